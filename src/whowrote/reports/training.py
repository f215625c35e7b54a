"""What a run of training or calibration has to tell at a terminal."""

from collections.abc import Iterator
from typing import Any

from whowrote.decision.calibration import DEFAULT_FPR
from whowrote.model import Model
from whowrote.reports.terminal_tables import aligned, wrapped
from whowrote.training.recalibration import describe_left_out

_SPLITS = {"column": "as the column 'split' says", "group": "by group", "row": "by row"}


def describe_training(model: Model) -> str:
    record = model.training
    rows = record["rows"]
    sentences = [
        f"Split {_SPLITS[record['split']]} (seed {record['seed']}): {rows['train']:,} rows to fit, "
        f"{rows['validation']:,} for validation, {rows['test']:,} to test.",
        f"Duplicates across the splits: {record['duplicates']:,}.",
    ]
    findings = [
        f"{name.replace('_', ' ')} {_shown(value)}"
        for name, value in record["findings"].items()
        if not isinstance(value, list | dict)
    ]
    if findings:
        sentences.append(f"The fit found: {', '.join(findings)}.")
    return "\n".join(
        [*map(wrapped, [*sentences, *_thresholds(model)]), *_epoch_table(record["epochs"])]
    )


def describe_recalibration(model: Model) -> str:
    record = model.training["recalibration"]
    sentence = f"Calibrated on {record['texts']:,} of your texts."
    if record["left_out"]:
        sentence += f" Left out: {describe_left_out(record['left_out'])}."
    return "\n".join(map(wrapped, [sentence, *_thresholds(model)]))


def _thresholds(model: Model) -> Iterator[str]:
    if not model.calibrations:
        yield "There is no human class, so the model names the likeliest class and has no verdicts."
        return
    for calibration in model.calibrations:
        yield (
            f"The thresholds ({', '.join(calibration.languages) or 'no known language'}; "
            f"{calibration.min_words} words or more) rest on "
            f"{len(calibration.bands[0].all_human_scores):,} human texts that were not fitted. "
            f"The lowest false-positive rate that they can support is {calibration.lowest_fpr:.2%}."
        )
    if max(calibration.lowest_fpr for calibration in model.calibrations) > DEFAULT_FPR:
        yield (
            f"Scans will aim at the usual {DEFAULT_FPR:.1%} with an estimated threshold, which may "
            f"accuse few texts or none. Pass a supported --fpr, or give whowrote calibrate "
            f"{round(1 / DEFAULT_FPR)} human texts or more."
        )


def _epoch_table(epochs: list[dict[str, Any]]) -> list[str]:
    names = list({name: None for row in epochs for name in row})
    rows = [[_shown(row.get(name), ".4f") for name in names] for row in epochs]
    return ["", *aligned([name.replace("_", " ") for name in names], rows)] if epochs else []


def _shown(value: Any, float_format: str = ".4g") -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format(value, float_format)
    return "n/a" if value is None else str(value)
