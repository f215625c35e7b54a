"""Rows of results for programs and spreadsheets: JSON lines, CSV and Parquet."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import islice
from typing import Any, BinaryIO, TextIO

from whowrote.labels import KINDS
from whowrote.reports.escaping import printable, spreadsheet_cell
from whowrote.result import Result

_PARQUET_ROWS = 4096
_STRICT = json.JSONEncoder(allow_nan=False, check_circular=False)
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?")


def json_line(record: Mapping[str, Any]) -> str:
    """Strict JSON on one line, with whatever could steer a terminal escaped."""
    return _STRICT.encode(record).replace("\x7f", "\\u007f") + "\n"


def write_jsonl(records: Iterable[Mapping[str, Any]], out: TextIO) -> None:
    out.writelines(map(json_line, records))


def write_csv(records: Iterable[Mapping[str, Any]], out: TextIO, columns: Iterable[str]) -> None:
    """Lists and mappings become JSON, and no cell can become a formula."""
    columns = list(columns)
    writer = csv.writer(out)
    writer.writerow(map(csv_cell, columns))
    writer.writerows([csv_cell(record.get(column)) for column in columns] for record in records)


def csv_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return _STRICT.encode(value) if value else None
    if not isinstance(value, str) or _SIGNED_NUMBER.fullmatch(value):
        return value
    return spreadsheet_cell(printable(value, keep="\n\t"))


def result_columns(*, include_text: bool) -> list[str]:
    return [field.name for field in fields(Result) if include_text or field.name != "text"]


def write_parquet(results: Iterable[Result], out: BinaryIO, *, include_text: bool) -> None:
    import pyarrow.parquet as pq

    remaining = iter(results)
    with pq.ParquetWriter(out, result_table([], include_text=include_text).schema) as writer:
        while batch := list(islice(remaining, _PARQUET_ROWS)):
            writer.write_table(result_table(batch, include_text=include_text))


def result_table(results: Iterable[Result], *, include_text: bool) -> Any:
    """An Arrow table. Ids become strings, as one run can mix row numbers and paths."""
    import pyarrow as pa

    types = {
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
    columns = result_columns(include_text=include_text)
    schema = pa.schema([(column, types.get(column, pa.string())) for column in columns])
    records = [result.to_dict() | {"id": str(result.id)} for result in results]
    return pa.Table.from_pylist(records, schema)
