"""Parquet, which cannot be appended to: the pieces are spooled as Arrow, each with its types."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.batch.encodings.base import SpooledEncoding, frame, frames
from whowrote.batch.encodings.column_types import AS_JSON, as_arrow, common_field, converted
from whowrote.batch.encodings.kept import ECHOES, new_names, renaming_note, unique_names
from whowrote.labels import KINDS
from whowrote.result import Result

_ROW_GROUP_BYTES = 32_000_000
_MOST_PIECES = 500  # In a row group: each costs memory beyond its bytes.
_SPOOLING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)
_FIELD_TYPES = {  # The others are strings.
    "score": pa.float64(),
    "human_rate": pa.float64(),
    "spans": pa.list_(
        pa.struct([("start", pa.int64()), ("end", pa.int64()), ("score", pa.float64())])
    ),
    "machine_share": pa.float64(),
    "kinds": pa.struct([(kind, pa.float64()) for kind in KINDS]),
    "classes": pa.map_(pa.string(), pa.float64()),
    "words": pa.int64(),
    "warnings": pa.list_(pa.string()),
}


class Parquet(SpooledEncoding):
    def encode(self, results: list[Result], kept: Any, notes: set[str]) -> bytes:
        table = self._table(results)
        columns = list(_kept_columns(kept, notes))
        names = new_names([field.name for field, _ in columns], self.fields)
        twins = {}  # Kept columns that say the same as a field, by the field's name.
        for field, values in columns:
            name = names.get(field.name, field.name)
            if field.name in ECHOES and name != field.name and _is_same(values, table[field.name]):
                twins[field.name] = name
            elif name != field.name:
                notes.add(renaming_note(field.name, name))
            table = table.append_column(field.with_name(name).with_nullable(True), values)
        body = pa.BufferOutputStream()
        with pa.ipc.new_stream(body, table.schema, options=_SPOOLING) as writer:
            writer.write_table(table)
        facts = {"twins": json.dumps(twins)} if results else {}
        return frame(bytes(table.schema.with_metadata(facts).serialize()), bytes(body.getvalue()))

    def assemble(self, spool: BinaryIO, out: BinaryIO, notes: set[str]) -> None:
        headers = {header: None for header, _ in frames(spool, bodies=False)}
        schemas = [pa.ipc.read_schema(pa.py_buffer(header)) for header in headers]
        fields = self._fields(schemas, spool)
        for name, twin in _twins_throughout(schemas):
            if fields[twin].metadata != AS_JSON:  # The field takes on the column's own type.
                fields[name] = fields.pop(twin)
        notes.update(
            f"the column {name!r} is kept as JSON text, since no one type holds all its values"
            for name, field in fields.items()
            if field.metadata == AS_JSON
        )
        schema = pa.schema([field.with_name(name) for name, field in fields.items()])
        tables = (
            pa.table([converted(table, field, notes) for field in fields.values()], schema=schema)
            for table in _tables(spool)
        )
        with pq.ParquetWriter(out, schema) as writer:
            for group in _row_groups(tables):
                writer.write_table(pa.concat_tables(group))

    def _table(self, results: list[Result]) -> pa.Table:
        """Ids become strings, as one run can mix row numbers and paths."""
        schema = pa.schema([(name, _FIELD_TYPES.get(name, pa.string())) for name in self.fields])
        records = [result.to_dict() | {"id": str(result.id)} for result in results]
        return pa.Table.from_pylist(records, schema)

    def _fields(self, schemas: list[pa.Schema], spool: BinaryIO) -> dict[str, pa.Field]:
        found: dict[str, list[pa.Field]] = {}
        for schema in [self._table([]).schema, *schemas]:
            for field in schema:
                found.setdefault(field.name, []).append(field)
        return {name: common_field(kinds, lambda: _tables(spool)) for name, kinds in found.items()}


def _kept_columns(kept: Any, notes: set[str]) -> Iterator[tuple[pa.Field, pa.Array]]:
    if isinstance(kept, list):
        for name in {name: None for cells in kept for name in cells}:
            yield as_arrow(name, [cells.get(name) for cells in kept], notes)
    elif kept is not None:
        names = unique_names(kept.schema.names)
        for name, field, values in zip(names, kept.schema, kept.columns, strict=True):
            yield field.with_name(name), values


def _is_same(values: pa.Array, strings: pa.ChunkedArray) -> bool:
    try:
        return bool(values.cast(pa.string()).equals(strings.combine_chunks()))
    except pa.ArrowException:
        return False


def _twins_throughout(schemas: list[pa.Schema]) -> set[tuple[str, str]]:
    each = [set(json.loads(one.metadata[b"twins"]).items()) for one in schemas if one.metadata]
    return set.intersection(*each) if each else set()


def _tables(spool: BinaryIO) -> Iterator[pa.Table]:
    for _, body in frames(spool):
        yield pa.ipc.open_stream(body, options=_READING).read_all()


def _row_groups(tables: Iterable[pa.Table]) -> Iterator[list[pa.Table]]:
    group, size = [], 0
    for table in filter(len, tables):
        group.append(table)
        size += table.get_total_buffer_size()
        if size > _ROW_GROUP_BYTES or len(group) == _MOST_PIECES:
            yield group
            group, size = [], 0
    if group:
        yield group
