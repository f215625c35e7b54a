"""`whowrote explain`."""

from collections.abc import Iterable
from typing import Any

import click

from whowrote.cli import options
from whowrote.cli.failures import Failures
from whowrote.cli.output import chosen_format, text_output
from whowrote.detector import Detector
from whowrote.explain import METHODS, UNITS
from whowrote.inputs import Document, read_documents
from whowrote.progress import with_progress
from whowrote.reports.explanation_html import within_limits, write_report
from whowrote.reports.explanation_terminal import write_explanations
from whowrote.reports.records import write_jsonl

_FORMATS = ("text", "jsonl", "html")


@click.command("explain")
@options.inputs_argument
@options.model_option
@options.fpr_option
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default="auto",
    help="[default: auto, which is exact where the model allows it, else lime]",
)
@click.option("--target", metavar="CLASS", help="Explain this class.  [default: any but human]")
@click.option("--unit", type=click.Choice(UNITS), default="word", show_default=True)
@click.option(
    "--samples",
    type=int,
    help="The copies that lime or shap scores.  [default: 5000, fewer where that is slow]",
)
@click.option("--seed", type=int, default=0, help="For lime and shap.  [default: 0]")
@options.format_option(_FORMATS)
@options.output_option
@options.text_column_option
@options.id_column_option
@click.option("--include-text", is_flag=True, help="Add each text to jsonl, as it was read.")
def command(
    inputs: tuple[str, ...],
    model: str | None,
    fpr: float | None,
    format_: str | None,
    output: str | None,
    text_column: str | None,
    id_column: str | None,
    include_text: bool,
    **explaining: Any,
) -> None:
    """Show the phrases behind each verdict.

    An INPUT and the exit status are as for scan.
    """
    format_ = chosen_format(format_, output, _FORMATS)
    detector = Detector.load(model, fpr=fpr)
    failures = Failures()
    documents: Iterable[Document] = failures.reported(
        read_documents(inputs, text_column=text_column, id_column=id_column)
    )
    with text_output(output, [*inputs, model]) as out:
        if format_ == "html":
            documents = within_limits(documents)
        explanations = detector.explain_documents(documents, **explaining)
        if not out.isatty():  # Results that scroll past are progress enough.
            explanations = with_progress(explanations, "texts")
        if format_ == "html":
            write_report(explanations, out, fpr=detector.fpr)
        elif format_ == "jsonl":
            write_jsonl((one.to_dict(include_text=include_text) for one in explanations), out)
        else:
            write_explanations(explanations, out)
        failures.keep_older_output(output)
    failures.exit_if_any()
