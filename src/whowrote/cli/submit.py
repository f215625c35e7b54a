"""`whowrote submit`."""

import csv
from pathlib import Path

import click

from whowrote.cli import options
from whowrote.cli.output import text_output
from whowrote.datasets import TASK_NAMES

_FILE_NAMES = {
    "pan25": "predictions.jsonl",
    "pan25-kinds": "predictions.jsonl",
    "autextification": "predictions.tsv",
    "raid": "predictions.json",
}


@click.command("submit")
@click.argument("task", type=click.Choice(TASK_NAMES))
@click.argument("input_", metavar="INPUT")
@click.argument("output")
@options.model_option
@options.fpr_option
def command(task: str, input_: str, output: str, model: str | None, fpr: float | None) -> None:
    """Write a shared task's submission. Nothing is sent anywhere.

    INPUT is the task's own file. OUTPUT is a file, - for standard output, or a folder (as PAN
    gives) in which a file named predictions is made.
    """
    from whowrote.detector import Detector
    from whowrote.evaluation.answers import check_model
    from whowrote.evaluation.submission import submission
    from whowrote.reports.records import json_line, write_jsonl

    detector = Detector.load(model, fpr=fpr)
    check_model(task, detector)
    if task == "pan25":  # The one task whose answers rest on the threshold.
        for warning in detector.warnings:
            click.echo(f"Note: {warning}.", err=True)
    records = submission(task, input_, detector)
    with text_output(_file_for(output, _FILE_NAMES[task]), [input_, model]) as out:
        if task == "autextification":  # Ids go back exactly as they came, for the task's scorer.
            writer = csv.DictWriter(out, ["id", "label"], delimiter="\t", lineterminator="\n")
            writer.writeheader()
            writer.writerows(records)
        elif task == "raid":
            for index, record in enumerate(records):
                out.write((",\n" if index else "[\n") + json_line(record).rstrip())
            out.write("\n]\n")
        else:
            write_jsonl(records, out)


def _file_for(output: str, name: str) -> str:
    path = Path(output)
    is_new_folder = not path.exists() and (output.endswith("/") or not path.suffix)
    if output == "-" or not (is_new_folder or path.is_dir()):
        return output
    path.mkdir(parents=True, exist_ok=True)
    return str(path / name)
