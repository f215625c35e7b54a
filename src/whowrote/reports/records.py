"""Rows of results for programs and spreadsheets: JSON lines, CSV and Parquet."""

import csv
import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import islice
from typing import Any, BinaryIO, TextIO

from whowrote.labels import KINDS
from whowrote.reports.escaping import printable, spreadsheet_cell
from whowrote.result import Result

_PARQUET_ROWS = 4096


def json_line(record: Mapping[str, Any]) -> str:
    """Strict JSON on one line, with whatever could steer a terminal escaped."""
    return json.dumps(record, allow_nan=False).replace("\x7f", "\\u007f") + "\n"


def write_jsonl(records: Iterable[Mapping[str, Any]], out: TextIO) -> None:
    out.writelines(map(json_line, records))


def write_csv(records: Iterable[Mapping[str, Any]], out: TextIO, columns: Iterable[str]) -> None:
    """Lists and mappings become JSON, and no cell can become a formula."""
    columns = list(columns)
    writer = csv.writer(out)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(record.get(column)) for column in columns] for record in records)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, allow_nan=False) if value else None
    return spreadsheet_cell(printable(value, keep="\n\t")) if isinstance(value, str) else value


def result_columns(*, include_text: bool) -> list[str]:
    return [field.name for field in fields(Result) if include_text or field.name != "text"]


def write_parquet(results: Iterable[Result], out: BinaryIO, *, include_text: bool) -> None:
    """Ids become strings, as one run can mix row numbers and paths."""
    import pyarrow as pa
    import pyarrow.parquet as pq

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
    records = (result.to_dict() | {"id": str(result.id)} for result in results)
    with pq.ParquetWriter(out, schema) as writer:
        while batch := list(islice(records, _PARQUET_ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
