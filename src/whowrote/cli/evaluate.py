"""`whowrote evaluate`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from whowrote.cli import options
from whowrote.cli.data_options import data_argument, data_options
from whowrote.cli.output import chosen_format, text_output
from whowrote.errors import WhowroteError

_FORMATS = ("text", "json", "html")
_PREDICTION_FORMATS = (".jsonl", ".ndjson", ".csv", "")


@click.command("evaluate")
@data_argument
@click.option(
    "--model",
    "models",
    metavar="DIR",
    multiple=True,
    help="A model's folder, default or thorough. Repeat it to compare several.",
)
@options.fpr_option
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Break the measures down by a column, or by words for bands of length. Repeatable.",
)
@click.option(
    "--attack",
    "attacks",
    metavar="NAME",
    multiple=True,
    help="Measure the loss when machine texts are disguised: look-alikes, zero-width, whitespace, "
    "case-swaps, misspellings, british, articles, numbers, paragraphs, or all. Repeatable.",
)
@click.option(
    "--predictions", metavar="PATH", help="Write each row's prediction to a .jsonl or .csv file."
)
@options.format_option(_FORMATS)
@options.output_option
@data_options
@click.option(
    "--resamples",
    type=click.IntRange(0, 100_000),
    default=1000,
    show_default=True,
    help="For the intervals; 0 leaves them out.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=42,
    show_default=True,
    help="For the resamples and the attacks.",
)
def command(
    data: tuple[str, ...],
    models: tuple[str, ...],
    fpr: float | None,
    by: tuple[str, ...],
    attacks: tuple[str, ...],
    predictions: str | None,
    format_: str | None,
    output: str | None,
    resamples: int,
    seed: int,
    **reading: Any,
) -> None:
    """Measure models on labelled texts.

    DATA is a table with a text and a label in each row, or a folder of such tables.
    """
    from whowrote.datasets import read_dataset
    from whowrote.evaluation import evaluate
    from whowrote.evaluation.detectors import load_detectors
    from whowrote.evaluation.outcome import PREDICTION_FIELDS
    from whowrote.reports.evaluation_text import write_text
    from whowrote.reports.records import write_csv, write_jsonl

    format_ = chosen_format(format_, output, _FORMATS)
    if format_ == "html":
        from whowrote.reports.charts import require_charts
        from whowrote.reports.evaluation_html import evaluation_page

        require_charts()
    if predictions is not None:
        _check_predictions(predictions, output)
    detectors = load_detectors(models, fpr)
    inputs = [*data, *models]
    with ExitStack() as outputs:  # Opened first, so that a bad path costs no waiting.
        out = outputs.enter_context(text_output(output, inputs))
        if predictions is not None:
            rows_out = outputs.enter_context(text_output(predictions, inputs))
        dataset = read_dataset(data, **reading)
        evaluation = evaluate(
            dataset, detectors, by=by, attacks=attacks, resamples=resamples, seed=seed
        )
        if predictions is not None and predictions.lower().endswith(".csv"):
            write_csv(evaluation.predictions(), rows_out, PREDICTION_FIELDS)
        elif predictions is not None:
            write_jsonl(evaluation.predictions(), rows_out)
        if format_ == "json":
            content = json.dumps(evaluation.to_dict(), indent=2, allow_nan=False)
            out.write(content.replace("\x7f", "\\u007f") + "\n")
        elif format_ == "html":
            out.write(evaluation_page(evaluation))
        else:
            write_text(evaluation, out)


def _check_predictions(predictions: str, output: str | None) -> None:
    if Path(predictions).suffix.lower() not in _PREDICTION_FORMATS:
        raise WhowroteError(f"--predictions writes .jsonl or .csv, not {Path(predictions).suffix}")
    if Path(predictions).resolve() == Path(output or "-").resolve():
        raise WhowroteError("the predictions and the report cannot go to the same place")
