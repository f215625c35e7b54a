"""The options of every command that reads labelled data."""

import click

from whowrote.cli import options
from whowrote.cli.option_groups import option_group
from whowrote.datasets import TASK_NAMES

data_argument = click.argument("data", metavar="DATA...", nargs=-1, required=True)
data_options = option_group(
    options.text_column_option,
    click.option("--label-column", metavar="NAME", help="The column of labels.  [default: label]"),
    click.option(
        "--group-column",
        metavar="NAME",
        help="The column that ties related rows together.  [default: group, if there is one]",
    ),
    options.id_column_option,
    click.option(
        "--human-label",
        metavar="LABEL",
        multiple=True,
        help="A label that means a person wrote it.",
    ),
    click.option(
        "--machine-label", metavar="LABEL", multiple=True, help="A label that means a machine did."
    ),
    click.option(
        "--where",
        metavar="COLUMN=VALUE[,VALUE]",
        multiple=True,
        help="Keep only such rows. Repeat it, and all must hold.",
    ),
    click.option("--task", type=click.Choice(TASK_NAMES), help="The data is this shared task's."),
)
"""The keywords of `read_dataset`: take them as `**reading` and pass them on."""
