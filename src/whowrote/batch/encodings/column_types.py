"""One Arrow type for a kept column, whatever its rows hold. JSON text is the last resort."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.batch.encodings.kept import json_value, python_values

AS_JSON = {b"content_type": b"application/json"}
"""The metadata of a field of strings that stand for other values."""
_DOES_NOT_FIT = (pa.ArrowException, OverflowError)
# Each key of an object is a column, so keys that differ from row to row would take quadratic space.
_MOST_KEYS = 1000
_MOST_ABSENT_KEYS = 100


def as_arrow(name: str, values: list[Any], notes: set[str]) -> tuple[pa.Field, pa.Array]:
    integers = all(value is None or type(value) is int for value in values)
    # None lets Arrow choose. Past int64 lie hashes.
    for kind in [None, pa.uint64()] if integers else [None] if _are_alike(values) else []:
        with suppress(*_DOES_NOT_FIT):
            array = pa.array(values, kind)
            return pa.field(name, array.type), array
    return _json_field(name), _json_array(values, notes)


def _are_alike(values: list[Any]) -> bool:
    """At every depth. Arrow would take true for 1.0 beside floats, and 5 for a time in 1970."""
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    if kinds == {list}:
        return _are_alike([item for items in present for item in items])
    if kinds == {dict}:
        by_key = defaultdict(list)
        for key, item in chain.from_iterable(map(dict.items, present)):
            by_key[key].append(item)
        absent = len(by_key) - max(map(len, present))
        return absent <= _MOST_ABSENT_KEYS and all(map(_are_alike, by_key.values()))
    return len(kinds) < 2 or kinds == {int, float}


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
    kinds = {field.type for field in fields} - {pa.null()}
    if len(kinds) > 1 and len({path for kind in kinds for path in _key_paths(kind)}) > _MOST_KEYS:
        return
    schemas = [pa.schema([field]) for field in fields]
    try:
        yield pa.unify_schemas(schemas, promote_options="permissive").field(0)
    except pa.ArrowException:
        # Writers differ in how they store strings.
        if all(_holds_strings(field.type) for field in fields):
            yield fields[0].with_type(pa.large_string())
    if all(pa.types.is_integer(field.type) or pa.types.is_null(field.type) for field in fields):
        yield fields[0].with_type(pa.uint64())


def _key_paths(kind: pa.DataType) -> Iterator[tuple[str, ...]]:
    for field in map(kind.field, range(kind.num_fields)):
        yield (field.name,)
        yield from ((field.name, *path) for path in _key_paths(field.type))


def _holds_strings(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def _json_field(name: str) -> pa.Field:
    return pa.field(name, pa.string(), metadata=AS_JSON)


def _json_array(values: list[Any], notes: set[str]) -> pa.Array:
    texts = [None if one is None else json.dumps(json_value(one, notes)) for one in values]
    return pa.array(texts, pa.string())
