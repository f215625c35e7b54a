"""`whowrote calibrate`."""

from typing import Any

import click

from whowrote.cli import options
from whowrote.cli.data_options import data_argument, data_options
from whowrote.cli.failures import Failures
from whowrote.reports.escaping import printable


@click.command("calibrate")
@data_argument
@options.model_option
@click.option(
    "--output", "-o", required=True, metavar="DIR", help="A new folder, or a model to replace."
)
@click.option("--seed", type=int, default=42, show_default=True)
@data_options
def command(
    data: tuple[str, ...], model: str | None, output: str, seed: int, **reading: Any
) -> None:
    """Copy a model, with thresholds set on your own human texts.

    DATA is documents, folders or tables of texts that people wrote and that the model was not
    fitted on. Of a table with a column of labels, only the human rows count.
    """
    from whowrote.reports.training import describe_recalibration
    from whowrote.training import calibrate, read_human_texts

    found = read_human_texts(data, **reading)
    failures = Failures()
    list(failures.reported(found.unreadable))
    for count, why in [(found.other_labels, "not human"), (found.test_rows, "marked as test")]:
        if count:
            click.echo(f"Note: rows left out as {why}: {count:,}.", err=True)
    if not found.other_labels:
        click.echo(
            f"Note: all {len(found.texts):,} texts are taken as human. If a table holds machine "
            "texts too, name its labels with --label-column.",
            err=True,
        )
    calibrated = calibrate(
        found.texts, model, output=output, writer_groups=found.writer_groups, seed=seed, inputs=data
    )
    click.echo(describe_recalibration(calibrated))
    click.echo(printable(f"Saved {calibrated.title} in {output}."))
    failures.exit_if_any()
