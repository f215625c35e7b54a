"""An evaluation as tables of words and figures, for the terminal and the page alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from whowrote.evaluation import Entry, Estimate, Evaluation
from whowrote.evaluation.intervals import Tree
from whowrote.labels import HUMAN

NO_VALUE = "n/a"
_VERDICTS = {
    "accused": "accused",
    "called_human": "called human",
    "uncertain": "uncertain",
    "abstained": "abstained",
}


@dataclass(frozen=True)
class Figure:
    value: str
    interval: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]
    """A string is a name; figures stand to the right."""
    caption: str = ""
    shades: Sequence[Sequence[float]] | None = None
    """For a confusion matrix, each count's share of its row."""


def summary(evaluation: Evaluation) -> list[str]:
    labels = evaluation.models[0].measures["labels"]
    counts = ", ".join(f"{measures['rows']:,} {label}" for label, measures in labels.items())
    grouped = evaluation.dataset.groups is not None
    groups = f" in {evaluation.groups:,} groups" if grouped else ""
    sentences = [f"{len(evaluation.dataset):,} texts{groups}: {counts}."]
    if evaluation.resamples:
        sentences.append(
            f"Brackets hold 95% intervals, from {evaluation.resamples:,} resamples of the "
            f"{'groups' if grouped else 'texts'} (seed {evaluation.seed})."
        )
    return sentences


def comparison_tables(evaluation: Evaluation) -> Iterator[Table]:
    entries = [*evaluation.models, *evaluation.constants]
    all_measures = [entry.measures for entry in entries]
    rate = _shown_rate(all_measures)
    columns = {
        "accuracy": [_percent(one["accuracy"]) for one in all_measures],
        "macro-F1": [_decimal(one["macro_f1"]) for one in all_measures],
        "machine F1": [_decimal(_at(one, "classes", "machine", "f1")) for one in all_measures],
        "AUROC": [_decimal(one.get("auroc")) for one in all_measures],
        f"caught at {_rate(rate)}": [_percent(_at(one, "detection", rate)) for one in all_measures],
        "humans accused": [_percent(one.get("false_accusations"), 2) for one in all_measures],
        "abstained": [_percent(one.get("abstained")) for one in all_measures],
    }
    columns = {name: cells for name, cells in columns.items() if set(cells) != {Figure(NO_VALUE)}}
    names = [entry.name for entry in entries]
    if len({len(entry.classes) for entry in entries}) > 1:
        names = [f"{entry.name} ({len(entry.classes)} classes)" for entry in entries]
    pooled = " Caught pools all labels but human." if "auroc" in all_measures[0] else ""
    yield Table(
        "Models beside the constant answer",
        ["model", *columns],
        list(zip(names, *columns.values(), strict=True)),
        "Accuracy and F1 take the class with the highest logit as the prediction, for every text. "
        f"That is not the verdict, which needs more evidence before it accuses.{pooled}",
    )
    if official := next((entry.official for entry in entries if entry.official), None):
        yield Table(
            f"Official measures of {evaluation.dataset.task}",
            ["model", *(name.replace("_", " ") for name in official)],
            [
                [name, *(_decimal(entry.official.get(key)) for key in official)]
                for name, entry in zip(names, entries, strict=True)
                if entry.official
            ],
        )


def model_tables(entry: Entry) -> Iterator[Table]:
    measures = entry.measures
    if any(estimate.value is not None for estimate in _ranking_estimates(measures)):
        yield _detection(measures)
    if entry.fpr is not None:
        yield _verdicts(measures, entry.fpr)
    yield Table(
        "Predicted classes",
        ["class", "texts", "precision", "recall", "F1"],
        [
            [name, _count(of["rows"]), *(_decimal(of[k]) for k in ("precision", "recall", "f1"))]
            for name, of in measures["classes"].items()
        ],
    )
    classes, counts = measures["confusion"]["classes"], measures["confusion"]["counts"]
    yield Table(
        "Confusion matrix",
        ["true \\ predicted", *classes],
        [[name, *map(_count, row)] for name, row in zip(classes, counts, strict=True)],
        shades=[[count / max(sum(row), 1) for count in row] for row in counts],
    )
    for column, slices in entry.by.items():
        yield _sliced(column, slices, _shown_rate([measures]))


def _ranking_estimates(measures: Tree) -> list[Estimate]:
    return [measures["auroc"], *measures["detection"].values()] if "auroc" in measures else []


def _detection(measures: Tree) -> Table:
    labels = [(label, of) for label, of in measures["labels"].items() if label != HUMAN]
    if len(labels) > 1:
        labels.append(("all of these", measures | {"rows": sum(of["rows"] for _, of in labels)}))
    return Table(
        "Caught, by false-positive rate",
        ["label", "texts", "AUROC", *(f"at {_rate(rate)}" for rate in measures["detection"])],
        [
            [
                *(label, _count(of["rows"]), _decimal(of["auroc"])),
                *map(_percent, of["detection"].values()),
            ]
            for label, of in labels
        ],
        "Caught at 1% is the share that scores strictly above 99% of these human texts.",
    )


def _verdicts(measures: Tree, fpr: float) -> Table:
    return Table(
        f"Verdicts at the model's own thresholds (--fpr {fpr:g})",
        ["label", "texts", *_VERDICTS.values()],
        [
            [label, _count(of["rows"]), *(_verdict_share(label, of, key) for key in _VERDICTS)]
            for label, of in measures["labels"].items()
        ],
        "Accused is called machine or mixed: for human texts, a false accusation. Uncertain "
        "includes the abstentions: too short, another language, or not prose.",
    )


def _sliced(column: str, slices: dict[str, Tree], rate: str) -> Table:
    has_scores = "auroc" in next(iter(slices.values()))
    verdicts = ("accused", "called_human")
    rows: list[list[str | Figure]] = []
    for value, measures in slices.items():
        labels = measures["labels"]
        name = value or "(empty)"
        if len(labels) > 1:
            rows.append([name, "all", _count(measures["rows"]), _percent(measures["accuracy"])])
            rows[-1] += [_decimal(measures.get("auroc")), *[Figure("")] * 3] * has_scores
            name = ""
        for label, of in labels.items():
            rows.append([name, label, _count(of["rows"]), _percent(of["accuracy"])])
            if has_scores:
                above = of.get("detection") or measures["false_positives"]
                auroc = _decimal(of["auroc"]) if label != HUMAN and HUMAN in labels else Figure("")
                rows[-1] += [auroc, _percent(above[rate])]
                rows[-1] += [_verdict_share(label, of, key) for key in verdicts]
    header = [column, "label", "texts", "accuracy"]
    if not has_scores:
        return Table(f"By {column}", header, rows)
    return Table(
        f"By {column}",
        [*header, "AUROC", f"caught at {_rate(rate)}", *(_VERDICTS[key] for key in verdicts)],
        rows,
        "The threshold for caught comes from all the human texts, not from the slice's own.",
    )


def _shown_rate(all_measures: list[Tree]) -> str:
    """1%, unless there are too few humans for it."""
    estimates = (_at(measures, "false_positives", "0.01") for measures in all_measures)
    return "0.01" if any(one and one.value is not None for one in estimates) else "0.05"


def _rate(rate: str) -> str:
    return f"{float(rate) * 100:g}%"


def _at(tree: Any, *keys: str) -> Any:
    for key in keys:
        tree = tree and tree.get(key)
    return tree or None


def _verdict_share(label: str, measures: Tree, key: str) -> Figure:
    return _percent(measures[key], 2 if (label, key) == (HUMAN, "accused") else 1)


def _count(number: int) -> Figure:
    return Figure(f"{number:,}")


def _percent(estimate: Estimate | None, digits: int = 1) -> Figure:
    return _figure(estimate, 100, digits, "%")


def _decimal(estimate: Estimate | None) -> Figure:
    return _figure(estimate, 1, 3, "")


def _figure(estimate: Estimate | None, scale: int, digits: int, unit: str) -> Figure:
    if estimate is None or estimate.value is None:
        return Figure(NO_VALUE)
    value = f"{estimate.value * scale:.{digits}f}{unit}"
    if estimate.low is None or estimate.high is None:
        return Figure(value)
    low, high = estimate.low * scale, estimate.high * scale
    while round(high, digits) == round(low, digits) and digits < 6:  # Never "0.0 to 0.0".
        digits += 1
    return Figure(value, f"[{low:.{digits}f}, {high:.{digits}f}]")
