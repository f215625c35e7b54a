"""Which rows are fitted, which set the thresholds, and which are only measured."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from whowrote.datasets import Dataset
from whowrote.datasets.cells import listed
from whowrote.errors import WhowroteError
from whowrote.progress import with_progress
from whowrote.text.normalise import normalise
from whowrote.training.stratify import stratified_parts

SPLIT_MODES = ("auto", "group", "row")
TRAIN, VALIDATION, TEST = "train", "validation", "test"
_SHARES = {TRAIN: 0.7, VALIDATION: 0.15, TEST: 0.15}
_MARKS = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), VALIDATION),
    "calibration": VALIDATION,
    **dict.fromkeys(("test", "testing", "testset", "holdout", "heldout"), TEST),
}
_LEAST_ROWS = 20
_LEAST_CLASS_ROWS = 5


@dataclass(frozen=True)
class Splits:
    """Positions of rows in a data set."""

    train: list[int]
    validation: list[int]
    test: list[int]
    by: str
    """`column`, `group` or `row`."""
    normal_texts: list[str]
    """Every row's text as the methods see it."""

    def shared(self, keys: Sequence[str]) -> int:
        """The held-out rows whose key, such as a text or a group, is in an earlier split."""
        seen = {keys[row] for row in self.train}
        count = sum(keys[row] in seen for row in self.validation)
        seen.update(keys[row] for row in self.validation)
        return count + sum(keys[row] in seen for row in self.test)


def split_dataset(dataset: Dataset, *, split: str = "auto", seed: int = 42) -> Splits:
    """Split 70/15/15 as `train` does. Rows with no prose in them are in no split.

    `auto` follows a `split` column and makes the parts that it lacks, by group. `group` and
    `row` split afresh, but still leave the rows that are marked as test where they are.
    """
    if split not in SPLIT_MODES:
        raise WhowroteError(f"unknown split {split!r}; the splits are {', '.join(SPLIT_MODES)}")
    _check_classes(dataset.labels)
    parts = _marked_parts(dataset, only_test=split != "auto")
    normal = [normalise(text).text for text in with_progress(dataset.texts, "texts")]
    usable = [row for row, text in enumerate(normal) if text]
    _check_classes([dataset.labels[row] for row in usable], " with prose in them")

    marked = {parts[row] for row in usable} - {TRAIN}
    free = [row for row in usable if parts[row] == TRAIN]
    if not free:
        raise WhowroteError(
            "the column 'split' marks no row as train (--split group uses dev rows)"
        )
    if split == "row":
        units = list(map(str, range(len(dataset))))
    else:
        units = independent_units(normal, dataset.groups)
    shares = {part: share for part, share in _SHARES.items() if part not in marked}
    labels = [dataset.labels[row] for row in free]
    dealt = stratified_parts(labels, [units[row] for row in free], shares, seed)
    _check_dealt(dataset.classes, labels, dealt, list(shares))
    for row, part in zip(free, dealt, strict=True):
        parts[row] = part

    by = "group" if dataset.groups is not None and split != "row" else "row"
    train, validation, test = ([row for row in usable if parts[row] == part] for part in _SHARES)
    return Splits(train, validation, test, "column" if marked and split == "auto" else by, normal)


def independent_units(texts: Sequence[str], groups: Sequence[str] | None) -> list[str]:
    """What must stay on one side: a group, or else the copies of a text."""
    return list(groups) if groups is not None else [text.casefold() for text in texts]


def _check_classes(labels: Sequence[str], which: str = "") -> None:
    sizes = Counter(labels)
    if len(sizes) == 1:
        raise WhowroteError(
            f"all the texts{which} have the label {listed(sizes)}, and training needs two "
            "classes or more (whowrote calibrate takes human texts alone)"
        )
    if len(labels) < _LEAST_ROWS:
        raise WhowroteError(
            f"too few rows: training needs {_LEAST_ROWS} texts{which}, and there are {len(labels)}"
        )
    if rare := [label for label, size in sizes.items() if size < _LEAST_CLASS_ROWS]:
        raise WhowroteError(
            f"too few rows of {listed(rare)}: each class needs {_LEAST_CLASS_ROWS} texts{which}"
        )


def _marked_parts(dataset: Dataset, *, only_test: bool) -> list[str]:
    """Each row's part as the data marks it. Unmarked rows count as train."""
    if not dataset.has_column("split"):
        return [TRAIN] * len(dataset)
    cells = dataset.column("split")
    meanings = {cell: marked_part(cell) for cell in set(cells)}
    unclear = [cell for cell, part in meanings.items() if part is None]
    if unclear and not only_test:
        raise WhowroteError(
            f"the column 'split' holds {listed(unclear)}, not train, dev, validation or test: "
            "rename them, or split afresh with --split group"
        )
    kept = (TEST,) if only_test else (VALIDATION, TEST)
    return [str(meanings[cell]) if meanings[cell] in kept else TRAIN for cell in cells]


def marked_part(cell: str) -> str | None:
    """Names such as `Test`, `test_ood` and `dev2` count too."""
    said = {_MARKS.get(word) for word in re.findall("[a-z]+", cell.casefold())} if cell else {TRAIN}
    return next((part for part in (TEST, VALIDATION, TRAIN) if part in said), None)


def _check_dealt(
    classes: Sequence[str], labels: list[str], dealt: list[str], parts: list[str]
) -> None:
    if unfitted := set(classes).difference(labels):
        raise WhowroteError(f"the column 'split' leaves no row of {listed(unfitted)} to train on")
    present = set(zip(labels, dealt, strict=True))
    if short := {label for label in classes for part in parts if (label, part) not in present}:
        raise WhowroteError(
            f"too few groups or distinct texts of {listed(short)} to have some in each of "
            f"{', '.join(parts)}: add data, name another --group-column, or use --split row"
        )
