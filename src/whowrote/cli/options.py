"""Options that several commands share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
model_option = click.option(
    "--model", metavar="DIR", help="A model's folder, or thorough.  [default: the bundled model]"
)
fpr_option = click.option(
    "--fpr",
    type=float,
    metavar="SHARE",
    help="The share of human texts that may be called machine or mixed.  [default: 0.005]",
)
text_column_option = click.option(
    "--text-column", metavar="NAME", help="A table's column of texts.  [default: text]"
)
id_column_option = click.option(
    "--id-column", metavar="NAME", help="A table's column of ids.  [default: id]"
)
output_option = click.option(
    "--output", "-o", metavar="PATH", help="Write to this file, not to standard output."
)


def format_option(formats: Sequence[str]) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "format_",
        type=click.Choice(formats),
        help="[default: as the output's extension says, else text]",
    )
