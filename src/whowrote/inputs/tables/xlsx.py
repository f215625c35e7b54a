"""Excel workbooks. Every sheet that has the required columns is read."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from whowrote.errors import WhowroteError
from whowrote.inputs.archives import open_zip
from whowrote.inputs.columns import Columns
from whowrote.inputs.decoding import mend_surrogates
from whowrote.inputs.limits import MAX_FILE_BYTES, check_bytes
from whowrote.inputs.office import refuse_entities
from whowrote.inputs.records import Row
from whowrote.inputs.sources import Source
from whowrote.inputs.tables.header import SEARCHED_ROWS, Header, find_header, is_blank

_LAST_ROW = 1_048_576


def read(source: Source, columns: Columns) -> Iterator[Row]:
    with open_zip(source) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_bytes(size, MAX_FILE_BYTES, "the unpacked workbook")
        source.expansion.add(size)
        refuse_entities(archive)
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(source.stream, read_only=True, data_only=True)
    with closing(book):
        headers = {
            sheet.title: find_header(islice(_cells(sheet), SEARCHED_ROWS), columns)
            for sheet in book.worksheets
        }
        tables = [title for title, header in headers.items() if header.complete]
        others = [
            title for title, header in headers.items() if header.names and not header.complete
        ]
        for title in tables or others[:1]:
            columns.check(headers[title].names)
        notes = tuple(f"sheet {title!r} was not read: it lacks the columns" for title in others)
        for title in tables:
            sheet_name = title if len(tables) > 1 else None
            for row in _rows(book[title], headers[title], sheet_name, columns):
                yield replace(row, warnings=notes) if notes else row
                notes = ()


def _rows(sheet: Any, header: Header, title: str | None, columns: Columns) -> Iterator[Row]:
    for position, cells in enumerate(_cells(sheet), 1):
        if position > _LAST_ROW:
            raise WhowroteError(f"the file is damaged (a row lies past Excel's {_LAST_ROW:,})")
        if position > header.index + 1 and not is_blank(cells):
            yield Row(
                position, header.values([_value(cell) for cell in cells], columns), sheet=title
            )


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs declare a smaller sheet than they write.
    rows = sheet.iter_rows(values_only=True)
    while True:
        # openpyxl warns of features that it would lose in saving.
        with warnings.catch_warnings(action="ignore"):
            batch = list(islice(rows, SEARCHED_ROWS))
        if not batch:
            return
        yield from batch


def _value(cell: Any) -> Any:
    if not isinstance(cell, str):
        return "" if cell is None else cell
    if "_x" in cell:  # Excel's spelling of control characters, such as _x000D_.
        cell = mend_surrogates(unescape(cell))
    return cell.replace("\r\n", "\n").replace("\r", "\n")
