"""`whowrote scan`."""

import sys
from pathlib import Path

import click

from whowrote.batch.counts import UNREADABLE, summary, total
from whowrote.batch.engines import Engine, LocalEngine
from whowrote.batch.job import Job
from whowrote.batch.run import Run
from whowrote.batch.shards import is_url, list_shards, without_file_scheme
from whowrote.cli import EXIT_SOME_INPUTS_FAILED, options
from whowrote.cli.failures import Failures, say
from whowrote.cli.output import (
    binary_output,
    chosen_format,
    exiting_on_termination,
    output_file,
    text_output,
)
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.inputs import read_documents
from whowrote.inputs.columns import Kept
from whowrote.inputs.documents import Reader
from whowrote.inputs.sources import CODECS
from whowrote.progress import with_progress
from whowrote.result import Verdict

_FORMATS = ("text", "jsonl", "csv", "parquet", "html")
_SUMMARY_FROM = 1000  # Texts. Fewer get one only when rows are dropped.


@click.command("scan")
@options.inputs_argument
@options.model_option
@options.fpr_option
@options.format_option(_FORMATS)
@options.output_option
@options.text_column_option
@options.id_column_option
@click.option("--include-text", is_flag=True, help="Add each text, as it was read.")
@click.option(
    "--keep-columns",
    metavar="NAMES",
    multiple=True,
    help="Copy these columns of a table, as in url,date, or all.  [default: all with --drop or "
    "--keep, else none]",
)
@click.option(
    "--drop",
    metavar="VERDICTS",
    multiple=True,
    help="Leave out the rows with these verdicts, as in machine,mixed.",
)
@click.option(
    "--keep", metavar="VERDICTS", multiple=True, help="Leave out the rows with any other verdict."
)
@click.option("--engine", type=click.Choice(["local", "ray"]), default="local", show_default=True)
@click.option(
    "--address",
    metavar="HOST:PORT",
    help="A Ray cluster, or auto on one of its nodes.  [default: a private Ray on this machine]",
)
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="The processes that scan.  [default: one a core]",
)
def command(
    inputs: tuple[str, ...],
    model: str | None,
    fpr: float | None,
    format_: str | None,
    output: str | None,
    text_column: str | None,
    id_column: str | None,
    include_text: bool,
    keep_columns: tuple[str, ...],
    drop: tuple[str, ...],
    keep: tuple[str, ...],
    engine: str,
    address: str | None,
    workers: int | None,
) -> None:
    """Give a verdict on each text.

    An INPUT is a document, a folder, a zip, a table with one text a row, a URL, or - for
    standard input. With --output, a scan that was cut short goes on when it is run again.

    The exit status is 0 when all were read, whatever the verdicts; 1 when some could not be;
    and 2 when the command itself was refused.
    """
    inputs = tuple(map(without_file_scheme, inputs))
    format_, codec = _format_and_codec(format_, output)
    if address is not None and engine != "ray":
        raise WhowroteError("--address is for --engine ray")
    detector = Detector.load(model, fpr=fpr, workers=workers)
    if format_ == "html":
        if keep_columns or drop or keep or engine == "ray" or any(map(is_url, inputs)):
            raise WhowroteError("an HTML report takes no URL, Ray, kept columns or dropped rows")
        _report(detector, inputs, model, output, text_column, id_column)
        return
    dropped = _dropped(drop, keep)
    reader = Reader(text_column, id_column, _kept(keep_columns, bool(drop or keep), format_))
    target = output_file(output, [*inputs, model])
    on_terminal = output in (None, "-") and sys.stdout.isatty()
    if on_terminal and format_ == "parquet":
        raise WhowroteError("Parquet is not for a terminal: name a file with --output")
    job = Job(
        reader=reader,
        format=format_,
        codec=codec,
        include_text=include_text,
        dropped=dropped,
        asked_fpr=fpr,
        fpr=detector.fpr,
        colour=on_terminal,
    )
    run = Run(job, list_shards(inputs), _engine(engine, detector, model, address, workers), say)
    with exiting_on_termination():
        if target is not None:
            counts = run.to_file(target)
        else:
            with binary_output(output, []) as stream:
                counts = run.to_stream(stream)
    if drop or keep or (total(counts) >= _SUMMARY_FROM and not (on_terminal and format_ == "text")):
        say(summary(counts, dropped))
    if counts[UNREADABLE]:
        raise click.exceptions.Exit(EXIT_SOME_INPUTS_FAILED)


def _format_and_codec(given: str | None, output: str | None) -> tuple[str, str | None]:
    name = Path(output or "")
    codec = CODECS.get(name.suffix.lower().removeprefix("."))
    format_ = chosen_format(given, name.stem if codec else output, _FORMATS)
    if codec and format_ in ("parquet", "html"):
        raise WhowroteError(f"{format_} output takes no {name.suffix}: leave that off its name")
    return format_, codec


def _dropped(drop: tuple[str, ...], keep: tuple[str, ...]) -> tuple[Verdict, ...]:
    if drop and keep:
        raise WhowroteError("give --drop or --keep, not both")
    named = [name.lower() for name in _names(drop or keep)]
    if unknown := [name for name in named if name not in list(Verdict)]:
        raise WhowroteError(f"{unknown[0]!r} is no verdict; they are {', '.join(Verdict)}")
    return tuple(verdict for verdict in Verdict if (verdict in named) != bool(keep))


def _kept(given: tuple[str, ...], filters: bool, format_: str) -> Kept:
    if format_ == "text":
        if given:
            raise WhowroteError("--keep-columns needs the format jsonl, csv or parquet")
        return ()
    names = _names(given)
    if "" in names:
        raise WhowroteError("--keep-columns has an empty name")
    return "all" if names == ("all",) or (filters and not names) else names


def _names(given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for value in given for name in value.split(","))


def _engine(
    name: str, detector: Detector, model: str | None, address: str | None, workers: int | None
) -> Engine:
    if name == "local":
        return LocalEngine(detector.model, workers)
    from whowrote.batch.ray_engine import RayEngine

    return RayEngine(detector.model, model, address, workers)


def _report(
    detector: Detector,
    inputs: tuple[str, ...],
    model: str | None,
    output: str | None,
    text_column: str | None,
    id_column: str | None,
) -> None:
    from whowrote.reports.explanation_html import within_limits, write_report

    failures = Failures()
    documents = read_documents(inputs, text_column=text_column, id_column=id_column)
    with text_output(output, [*inputs, model]) as out:
        read = within_limits(failures.reported(documents))
        explanations = detector.explain_documents(read, may_sample=False)
        write_report(with_progress(explanations, "texts", len(read)), out, fpr=detector.fpr)
        failures.keep_older_output(output)
    failures.exit_if_any()
