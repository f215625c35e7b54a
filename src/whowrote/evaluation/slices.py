"""The rows that share a value in a column, or a band of lengths."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from whowrote.datasets import Dataset
from whowrote.errors import WhowroteError
from whowrote.inputs.sources import natural_key
from whowrote.methods.base import Integers

Slices: TypeAlias = dict[str, Integers]
WORDS = "words"
MOST_SLICES = 500
_EDGES = (50, 80, 130, 200, 300)


def by_column(dataset: Dataset, column: str) -> Slices:
    own = {"label": dataset.labels, "group": dataset.groups}.get(column)
    values = own if own and not dataset.has_column(column) else dataset.column(column)
    distinct = set(values)
    if len(distinct) > MOST_SLICES:
        raise WhowroteError(
            f"--by {column} would give {len(distinct):,} slices, and the limit is {MOST_SLICES}"
        )
    return _slices(values, sorted(distinct, key=natural_key))


def by_length(words: Sequence[int]) -> Slices:
    names = [f"{low}-{high - 1}" for low, high in pairwise((0, *_EDGES))] + [f"{_EDGES[-1]}+"]
    return _slices([names[band] for band in np.digitize(words, _EDGES)], names)


def _slices(values: Sequence[str], order: Iterable[str]) -> Slices:
    rows: dict[str, list[int]] = {value: [] for value in order}
    for row, value in enumerate(values):
        rows[value].append(row)
    return {value: np.array(found) for value, found in rows.items() if found}
