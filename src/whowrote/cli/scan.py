"""`whowrote scan`."""

from collections.abc import Iterator
from typing import Any

import click

from whowrote.cli import options
from whowrote.cli.failures import Failures
from whowrote.cli.output import as_text, binary_output, chosen_format
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.inputs import read_documents
from whowrote.progress import with_progress
from whowrote.reports.explanation_html import within_limits, write_report
from whowrote.reports.records import result_columns, write_csv, write_jsonl, write_parquet
from whowrote.reports.terminal import write_terminal
from whowrote.result import Result

_FORMATS = ("text", "jsonl", "csv", "parquet", "html")


@click.command("scan")
@options.inputs_argument
@options.model_option
@options.fpr_option
@options.format_option(_FORMATS)
@options.output_option
@options.text_column_option
@options.id_column_option
@click.option("--include-text", is_flag=True, help="Add each text, as it was read.")
def command(
    inputs: tuple[str, ...],
    model: str | None,
    fpr: float | None,
    format_: str | None,
    output: str | None,
    text_column: str | None,
    id_column: str | None,
    include_text: bool,
) -> None:
    """Give a verdict on each text.

    An INPUT is a document, a folder, a zip, a table with one text a row, or - for standard
    input. The exit status is 0 when all were read, whatever the verdicts; 1 when some could
    not be; and 2 when the command itself was refused.
    """
    format_ = chosen_format(format_, output, _FORMATS)
    detector = Detector.load(model, fpr=fpr)
    failures = Failures()
    documents = failures.reported(
        read_documents(inputs, text_column=text_column, id_column=id_column)
    )
    with binary_output(output, [*inputs, model]) as stream:
        results: Iterator[Any] = (
            detector.explain_documents(within_limits(documents), may_sample=False)
            if format_ == "html"
            else detector.scan_documents(documents, include_text=include_text or format_ == "text")
        )
        if not stream.isatty():  # Results that scroll past are progress enough.
            results = with_progress(results, "texts")
        elif format_ == "parquet":
            raise WhowroteError("Parquet is not for a terminal: name a file with --output")
        if format_ == "parquet":
            write_parquet(results, stream, include_text=include_text)
        else:
            with as_text(stream) as out:
                records = map(Result.to_dict, results)
                if format_ == "jsonl":
                    write_jsonl(records, out)
                elif format_ == "csv":
                    write_csv(records, out, result_columns(include_text=include_text))
                elif format_ == "html":
                    write_report(results, out, fpr=detector.fpr)
                else:
                    write_terminal(results, out, fpr=detector.fpr, include_text=include_text)
        failures.keep_older_output(output)
    failures.exit_if_any()
