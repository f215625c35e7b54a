"""JSON and JSON Lines, told apart by content because each is often given the other's name."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from whowrote.errors import WhowroteError
from whowrote.inputs.columns import Columns
from whowrote.inputs.decoding import decode, mend_surrogates
from whowrote.inputs.limits import MAX_FILE_BYTES, check_bytes
from whowrote.inputs.records import Row
from whowrote.inputs.sources import Source
from whowrote.inputs.tables.header import SEARCHED_ROWS
from whowrote.inputs.tables.lines import BAD_BYTES, KEEP_BAD_BYTES, has_bad_bytes, open_lines

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_MAX_KEPT_DEPTH = 32  # Arrow and Parquet hold little more.
_DECODER = json.JSONDecoder(strict=False)  # A raw tab in a string has only one meaning.


def read(source: Source, columns: Columns) -> Iterator[Row]:
    with open_lines(source) as lines:
        numbered = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
        head = list(islice(numbered, 2))
        if _is_json_lines([line for _, line in head], source.inner_suffix):
            rows = _line_rows(chain(head, numbered))
        else:
            rows = _whole_file_rows(_whole_text(source), columns)
        if columns.kept:
            rows = map(_unless_too_deep, rows)
        # Records need not share their keys, so the first ones stand in for a header.
        first = list(islice(rows, SEARCHED_ROWS))
        if found := {name: None for row in first for name in row.values}:
            columns.check(found)
        yield from chain(first, rows)


def _is_json_lines(head: list[str], suffix: str) -> bool:
    first = head[0].strip() if head else ""
    if len(head) > 1 and first[0] + first[-1] in ("{}", "[]"):
        return True
    return suffix != "json" and first != "{" and not first.startswith("[")


def _line_rows(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    for position, line in lines:
        try:
            # Files joined end to end keep their byte-order marks.
            yield _row(position, _parse(line.removeprefix("\ufeff"), "column {0.colno}"))
        except WhowroteError as error:
            yield Row.failed(position, str(error))


def _whole_text(source: Source) -> str:
    data = source.head(MAX_FILE_BYTES + 1)  # A compressed file's size is not known beforehand.
    check_bytes(len(data), MAX_FILE_BYTES)
    return decode(data, KEEP_BAD_BYTES)


def _whole_file_rows(text: str, columns: Columns) -> Iterator[Row]:
    records = _records(_parse(text, "line {0.lineno}, column {0.colno}"), columns)
    for position, record in enumerate(records, 1):
        yield _row(position, record, position / len(records))


def _parse(text: str, place: str) -> Any:
    if has_bad_bytes(text):
        raise WhowroteError(BAD_BYTES)
    try:
        content = _DECODER.decode(text)
        return _mended(content) if _ESCAPED_SURROGATE.search(text) else content
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise WhowroteError(f"not valid JSON: {cause} at {place.format(error)}") from error
    except (RecursionError, ValueError) as error:
        raise WhowroteError("the JSON is nested too deeply or holds a huge number") from error


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return mend_surrogates(value)
    if isinstance(value, list):
        return [_mended(item) for item in value]
    if isinstance(value, dict):
        return {mend_surrogates(key): _mended(item) for key, item in value.items()}
    return value


def _unless_too_deep(row: Row) -> Row:
    level: list[Any] = [row.values]
    for _ in range(_MAX_KEPT_DEPTH + 1):
        inside = (one.values() if type(one) is dict else one for one in level)
        if not (
            level := [item for items in inside for item in items if type(item) in (dict, list)]
        ):
            return row
    return Row.failed(row.position, f"a value is nested over the limit of {_MAX_KEPT_DEPTH} deep")


def _records(content: Any, columns: Columns) -> list[Any]:
    """The records of a list, of an object that wraps one list, or of an object of columns."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    values = list(content.values())
    if columns.required and not columns.first_missing(content):
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
            return [dict(zip(content, cells, strict=True)) for cells in zip(*values, strict=True)]
        if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
            return [{name: cells[key] for name, cells in content.items()} for key in values[0]]
        return [content]
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) > 1:
        raise WhowroteError("the JSON object holds several lists of records: save one a file")
    return lists[0] if lists else [content]


def _row(position: int, record: Any, share: float | None = None) -> Row:
    if isinstance(record, str):
        return Row(position, {"text": record}, share=share)
    if isinstance(record, dict):
        return Row(position, record, share=share)
    return Row.failed(position, "it is neither a JSON object nor a string")
