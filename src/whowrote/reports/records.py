"""Rows of results for programs and spreadsheets: JSON lines and CSV."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import chain
from typing import Any, TextIO

from whowrote.reports.escaping import printable, spreadsheet_cell
from whowrote.result import Result

_STRICT = json.JSONEncoder(allow_nan=False, check_circular=False)
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]*[.,])?[0-9]+([eE][+-]?[0-9]+)?")


def json_line(record: Mapping[str, Any]) -> str:
    """Strict JSON on one line, with whatever could steer a terminal escaped."""
    return _STRICT.encode(record).replace("\x7f", "\\u007f") + "\n"


def write_jsonl(records: Iterable[Mapping[str, Any]], out: TextIO) -> None:
    out.writelines(map(json_line, records))


def write_csv(records: Iterable[Mapping[str, Any]], out: TextIO, columns: Iterable[str]) -> None:
    columns = list(columns)
    csv.writer(out).writerows(chain([map(csv_cell, columns)], csv_rows(records, columns)))


def csv_rows(records: Iterable[Mapping[str, Any]], columns: list[str]) -> Iterator[list[Any]]:
    return ([csv_cell(record.get(column)) for column in columns] for record in records)


def csv_cell(value: Any) -> Any:
    """Lists and mappings become JSON, and no cell can become a formula."""
    if isinstance(value, list | dict):
        return _STRICT.encode(value) if value else None
    if not isinstance(value, str) or _SIGNED_NUMBER.fullmatch(value):
        return value
    return spreadsheet_cell(printable(value, keep="\n\t"))


def result_columns(*, include_text: bool) -> list[str]:
    return [field.name for field in fields(Result) if include_text or field.name != "text"]
