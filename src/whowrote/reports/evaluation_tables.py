"""An evaluation as tables of words and figures, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import Any

from whowrote.evaluation import Entry, Estimate, Evaluation
from whowrote.evaluation.intervals import Tree
from whowrote.evaluation.robustness import CLEAN
from whowrote.labels import HUMAN, MACHINE
from whowrote.reports.evaluation_figures import (
    NO_VALUE,
    Figure,
    Table,
    confusion,
    count,
    decimal,
    percent,
    points,
)
from whowrote.reports.evaluation_mixed import mixed_comparison_tables, mixed_model_tables

_VERDICTS = {
    "accused": "accused",
    "called_human": "called human",
    "uncertain": "uncertain",
    "abstained": "abstained",
}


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
    labels = all_measures[0]["labels"].keys() - {HUMAN}
    machine_alone = MACHINE in labels and len(labels) > 1
    caught = ("labels", MACHINE, "detection", rate) if machine_alone else ("detection", rate)
    columns = {
        "accuracy": [percent(one["accuracy"]) for one in all_measures],
        "macro-F1": [decimal(one["macro_f1"]) for one in all_measures],
        "machine F1": [decimal(_at(one, "classes", "machine", "f1")) for one in all_measures],
        "AUROC": [decimal(one.get("auroc")) for one in all_measures],
        f"caught at {_rate(rate)}": [percent(_at(one, *caught)) for one in all_measures],
        "humans accused": [percent(one.get("false_accusations"), 2) for one in all_measures],
        "abstained": [percent(one.get("abstained")) for one in all_measures],
    }
    columns = {name: cells for name, cells in columns.items() if set(cells) != {Figure(NO_VALUE)}}
    names = [entry.name for entry in entries]
    if len({len(entry.classes) for entry in entries}) > 1:
        names = [f"{entry.name} ({len(entry.classes)} classes)" for entry in entries]
    pooled = " Caught pools all labels but human." if "auroc" in all_measures[0] else ""
    if pooled and machine_alone:
        pooled = " Caught is for the label machine alone; AUROC pools all labels but human."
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
                [name, *(decimal(entry.official.get(key)) for key in official)]
                for name, entry in zip(names, entries, strict=True)
                if entry.official
            ],
        )
    yield from mixed_comparison_tables(evaluation.models)


def model_tables(entry: Entry) -> Iterator[Table]:
    measures = entry.measures
    if any(estimate.value is not None for estimate in _ranking_estimates(measures)):
        yield _detection(measures)
    if entry.fpr is not None:
        yield _verdicts(measures, entry.fpr)
    if entry.attacks:
        yield _attacks(entry)
    yield Table(
        "Predicted classes",
        ["class", "texts", "precision", "recall", "F1"],
        [
            [name, count(of["rows"]), *(decimal(of[k]) for k in ("precision", "recall", "f1"))]
            for name, of in measures["classes"].items()
        ],
    )
    yield confusion("Confusion matrix", measures["confusion"])
    for column, slices in entry.by.items():
        yield _sliced(column, slices, _shown_rate([measures]))
    yield from mixed_model_tables(entry)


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
                *(label, count(of["rows"]), decimal(of["auroc"])),
                *map(percent, of["detection"].values()),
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
            [label, count(of["rows"]), *(_verdict_share(label, of, key) for key in _VERDICTS)]
            for label, of in measures["labels"].items()
        ],
        "Accused is called machine or mixed: for human texts, a false accusation. Uncertain "
        "includes the abstentions: too short, another language, or not prose.",
    )


def _attacks(entry: Entry) -> Table:
    rate = _shown_rate([entry.measures])
    rows: list[list[str | Figure]] = []
    for name, of in entry.attacks.items():
        caught_loss = accused_loss = Figure("")
        if name != CLEAN:
            caught_loss, accused_loss = (
                points(of["detection_loss"][rate]),
                points(of["accused_loss"]),
            )
        caught, accused = percent(of["detection"][rate]), percent(of["accused"])
        rows.append([name, count(of["changed"]), caught, caught_loss, accused, accused_loss])
    which = f"labelled {MACHINE}" if MACHINE in entry.measures["labels"] else "that are not human"
    return Table(
        "Under attack",
        ["attack", "changed", f"caught at {_rate(rate)}", "loss", "accused", "loss"],
        rows,
        f"Shares of all {entry.attacks[CLEAN]['rows']:,} texts {which}, changed or not. A loss is "
        "in points, against the clean texts. Human texts and thresholds stay as they are.",
    )


def _sliced(column: str, slices: dict[str, Tree], rate: str) -> Table:
    has_scores = "auroc" in next(iter(slices.values()))
    verdicts = ("accused", "called_human")
    rows: list[list[str | Figure]] = []
    for value, measures in slices.items():
        labels = measures["labels"]
        name = value or "(empty)"
        if len(labels) > 1:
            rows.append([name, "all", count(measures["rows"]), percent(measures["accuracy"])])
            rows[-1] += [decimal(measures.get("auroc")), *[Figure("")] * 3] * has_scores
            name = ""
        for label, of in labels.items():
            rows.append([name, label, count(of["rows"]), percent(of["accuracy"])])
            if has_scores:
                above = of.get("detection") or measures["false_positives"]
                auroc = decimal(of["auroc"]) if label != HUMAN and HUMAN in labels else Figure("")
                rows[-1] += [auroc, percent(above[rate])]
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
    return percent(measures[key], 2 if (label, key) == (HUMAN, "accused") else 1)
