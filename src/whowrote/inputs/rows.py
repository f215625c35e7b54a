"""The streaming table reader."""

import os
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from whowrote.errors import WhowroteError
from whowrote.inputs.columns import Columns, missing_column
from whowrote.inputs.compressed import unpacked
from whowrote.inputs.failures import describe
from whowrote.inputs.formats import TABLES, TEXT_TABLES, format_of
from whowrote.inputs.records import Row
from whowrote.inputs.sources import Source, open_source, shown_name


def read_rows(path: str | Path, *, required: Sequence[str | tuple[str, ...]] = ()) -> Iterator[Row]:
    """Yield the rows of a CSV, TSV, xlsx, JSON, JSONL or Parquet file, text ones compressed or not.

    `required` names the columns that must be there, a tuple standing for alternatives; they
    also locate the header under title rows. A bad row comes with its `error` set, and a
    problem with the whole file raises `WhowroteError`.
    """
    columns = Columns(tuple((name,) if isinstance(name, str) else name for name in required))
    try:
        with open_source(os.fspath(path)) as source:
            for row in table_rows(source, format_of(source), columns):
                if row.error is None and (names := columns.first_missing(row.values)):
                    row = Row.failed(row.position, missing_column(names, row.values), row.sheet)
                yield row
    except Exception as error:
        raise WhowroteError(f"{shown_name(os.fspath(path))}: {describe(error)}") from error


def table_rows(source: Source, file_format: str, columns: Columns) -> Iterator[Row]:
    if file_format not in TABLES:
        raise WhowroteError("this is not a table: give a CSV, TSV, xlsx, JSON(L) or Parquet file")
    if TABLES[file_format] in TEXT_TABLES:
        source = unpacked(source)
    yield from import_module(f"whowrote.inputs.tables.{TABLES[file_format]}").read(source, columns)
