"""Kept columns beside a result's fields: their names, and their values outside Parquet."""

import base64
import datetime
import math
from collections.abc import Collection, Iterator
from itertools import starmap
from typing import Any

from whowrote.inputs.columns import free_name
from whowrote.result import Result

ECHOES = ("id", "text")
"""The fields that repeat a column of the input, and so are mostly written once."""


def new_names(columns: Collection[str], fields: Collection[str]) -> dict[str, str]:
    """A name for each column that has a field's. A field's name always means the field."""
    return {name: free_name(name, {*columns, *fields}) for name in columns if name in fields}


def renaming_note(old: str, new: str) -> str:
    return f"the column {old!r} is kept as {new!r}, since a result has a field of its name"


def records(
    results: list[Result], kept: Any, fields: Collection[str], notes: set[str]
) -> Iterator[dict[str, Any]]:
    """Each result's fields, then its row's columns."""
    if kept is None:
        yield from map(Result.to_dict, results)
        return
    for result, cells in zip(results, kept if isinstance(kept, list) else _rows(kept), strict=True):
        record = result.to_dict()
        others = {
            column: value
            for column, value in cells.items()
            if not (column in ECHOES and _is_same(value, record.get(column)))
        }
        if names := new_names(others, fields):
            notes.update(starmap(renaming_note, names.items()))
        for column, value in others.items():
            record[names.get(column, column)] = json_value(value, notes)
        yield record


def _is_same(value: Any, field: Any) -> bool:
    return field is not None and type(value) is type(field) and value == field


def json_value(value: Any, notes: set[str]) -> Any:
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        if math.isfinite(value):
            return value
        notes.add("NaN and infinities in kept columns became null; Parquet can hold them")
        return None
    if isinstance(value, dict):
        return {key: json_value(item, notes) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [json_value(item, notes) for item in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def python_values(column: Any) -> list[Any]:
    """An Arrow array's values, with times as text: Python's have no nanoseconds."""
    return list(column.cast(_without_times(column.type)).to_pylist())


def unique_names(names: list[str]) -> list[str]:
    """Parquet lets two columns have one name."""
    unique: list[str] = []
    for name in names:
        unique.append(free_name(name, {*names, *unique}) if name in unique else name)
    return unique


def _rows(batch: Any) -> list[dict[str, Any]]:
    names = unique_names(batch.schema.names)
    rows = zip(*map(python_values, batch.columns), strict=True)
    return [dict(zip(names, cells, strict=True)) for cells in rows]


def _without_times(kind: Any) -> Any:
    import pyarrow as pa

    if pa.types.is_temporal(kind):
        return pa.string()
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_times(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_without_times(kind.key_type), _without_times(kind.item_type))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.large_list(_without_times(kind.value_type))
    return kind
