"""The machine-written characters of each row, from the `spans` column."""

import json
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias

from whowrote.datasets.cells import cell_text
from whowrote.datasets.dataset import Dataset
from whowrote.errors import WhowroteError
from whowrote.inputs.records import find_column
from whowrote.labels import HUMAN, MACHINE

Spans: TypeAlias = list[tuple[int, int]]


def machine_spans(dataset: Dataset) -> list[Spans | None] | None:
    """None for a row that does not say, and in place of the list if there is no such column."""
    if (column := find_column(("spans",), dataset.columns)) is None:
        return None
    found: list[Spans | None] = []
    rows = zip(dataset.ids, dataset.texts, dataset.labels, dataset.columns[column], strict=True)
    for row_id, text, label, cell in rows:
        try:
            spans = _parsed(cell)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise WhowroteError(
                f"row {row_id!r}: spans must be a JSON list of [start, end] pairs or "
                f'{{"start", "end"}} objects, in whole numbers, not {cell_text(cell)[:60]!r}'
            ) from error
        for start, end in spans:
            if not 0 <= start <= end <= len(text):
                raise WhowroteError(
                    f"row {row_id!r}: the span [{start}, {end}) is not a part of the text, "
                    f"which has {len(text):,} characters"
                )
        without_spans = [(0, len(text))] if label == MACHINE else None
        found.append([] if label == HUMAN else spans or without_spans)
    return found


def _parsed(cell: Any) -> Spans:
    if isinstance(cell, str) or not isinstance(cell, Iterable):
        cell = json.loads(cell_text(cell) or "null")
    if isinstance(cell, str | Mapping):
        raise TypeError("not a list")
    pairs = [
        (span["start"], span["end"]) if isinstance(span, Mapping) else span
        for span in (() if cell is None else cell)
    ]
    return [(_offset(start), _offset(end)) for start, end in pairs]


def _offset(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer():
        raise ValueError("not a whole number")
    return int(float(value))
