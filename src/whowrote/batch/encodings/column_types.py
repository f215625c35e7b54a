"""One Arrow type for a kept column, whatever its rows hold. JSON text is the last resort."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.batch.encodings.kept import json_value, python_values

AS_JSON = {b"content_type": b"application/json"}
"""The metadata of a field of strings that stand for other values."""
_DOES_NOT_FIT = (pa.ArrowException, OverflowError)


def as_arrow(name: str, values: list[Any], notes: set[str]) -> tuple[pa.Field, pa.Array]:
    kinds = set(map(type, values)) - {type(None)}
    # Beside floats, Arrow would take true for 1.0. Past int64 lie hashes.
    candidates = [] if kinds > {bool} else [None, pa.uint64()] if kinds == {int} else [None]
    for kind in candidates:
        with suppress(*_DOES_NOT_FIT):
            array = pa.array(values, kind)
            return pa.field(name, array.type), array
    return _json_field(name), _json_array(values, notes)


def common_field(fields: list[pa.Field], tables: Callable[[], Iterable[pa.Table]]) -> pa.Field:
    """The field that holds every value of a column which the tables have under these fields."""
    first = fields[0]
    if all(field.metadata != AS_JSON for field in fields):
        for field in _candidates(fields):
            with suppress(*_DOES_NOT_FIT):
                # Parquet lacks some types, such as that of an empty object.
                pq.ParquetWriter(pa.MockOutputStream(), pa.schema([field])).close()
                if any(one.type not in (field.type, pa.null()) for one in fields):
                    for table in tables():
                        converted(table, field, set())
                return field
    return _json_field(first.name)


def converted(table: pa.Table, field: pa.Field, notes: set[str]) -> Any:
    """The table's column as the field has it. Arrow refuses a cast that would lose a value."""
    if field.name not in table.schema.names or pa.types.is_null(table[field.name].type):
        return pa.nulls(len(table), field.type)
    column = table[field.name]
    if field.metadata == AS_JSON and table.field(field.name).metadata != AS_JSON:
        return _json_array(python_values(column), notes)
    return column if column.type == field.type else column.cast(field.type)


def _candidates(fields: list[pa.Field]) -> Iterator[pa.Field]:
    schemas = [pa.schema([field]) for field in fields]
    try:
        yield pa.unify_schemas(schemas, promote_options="permissive").field(0)
    except pa.ArrowException:
        # Writers differ in how they store strings.
        if all(_holds_strings(field.type) for field in fields):
            yield fields[0].with_type(pa.large_string())
    if all(pa.types.is_integer(field.type) or pa.types.is_null(field.type) for field in fields):
        yield fields[0].with_type(pa.uint64())


def _holds_strings(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def _json_field(name: str) -> pa.Field:
    return pa.field(name, pa.string(), metadata=AS_JSON)


def _json_array(values: list[Any], notes: set[str]) -> pa.Array:
    texts = [None if one is None else json.dumps(json_value(one, notes)) for one in values]
    return pa.array(texts, pa.string())
