"""`whowrote train`."""

from typing import Any

import click

from whowrote.cli.data_options import data_argument, data_options
from whowrote.cli.output import text_output
from whowrote.methods import METHOD_NAMES
from whowrote.reports.escaping import printable


def _key_values(ctx: click.Context, _: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if bad := next((pair for pair in given if "=" not in pair), None):
        raise click.BadParameter(f"{bad!r} is not KEY=VALUE")
    return dict(pair.split("=", 1) for pair in given if pair)


@click.command("train")
@data_argument
@click.option("--method", required=True, type=click.Choice(METHOD_NAMES), help="What to fit.")
@click.option(
    "--output", "-o", required=True, metavar="DIR", help="A new folder, or a model to replace."
)
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_key_values,
    help="One of the method's settings. An unknown key lists them.",
)
@click.option("--backbone", metavar="NAME", help="A transformer's name or folder.")
@click.option("--epochs", type=int, help="[default: the method's own]")
@click.option("--seed", type=int, default=42, show_default=True)
@click.option(
    "--split",
    type=click.Choice(["auto", "group", "row"]),
    default="auto",
    show_default=True,
    help="auto follows a column named split, else goes by group; row ignores groups.",
)
@data_options
def command(
    data: tuple[str, ...],
    method: str,
    output: str,
    settings: dict[str, Any],
    backbone: str | None,
    epochs: int | None,
    seed: int,
    split: str,
    **reading: Any,
) -> None:
    """Fit a method to labelled tables, and save it for --model.

    The rows are split 70/15/15: to fit, to set thresholds, and to measure. An interrupted
    run of a neural method resumes when the same command is given again.
    """
    from whowrote.datasets import read_dataset
    from whowrote.evaluation import Evaluation
    from whowrote.reports.evaluation_text import write_text
    from whowrote.reports.training import describe_training
    from whowrote.training import train
    from whowrote.training.fitting import is_first_process

    tested: list[Evaluation] = []
    direct = {"backbone": backbone, "epochs": epochs}
    model = train(
        read_dataset(data, **reading),
        method,
        output=output,
        settings=settings | {name: value for name, value in direct.items() if value is not None},
        seed=seed,
        split=split,
        inputs=data if backbone is None else [*data, backbone],
        on_note=lambda note: click.echo(f"Note: {note}.", err=True),
        on_test=tested.append,
    )
    if not is_first_process():
        return
    with text_output(None, ()) as out:
        out.write(f"{describe_training(model)}\n\nScores on the test rows\n")
        write_text(tested[0], out)
        out.write("\n" + printable(f"Saved {model.title} in {output}.") + "\n")
