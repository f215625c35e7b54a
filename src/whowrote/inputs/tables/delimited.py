"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from whowrote.inputs.columns import Columns
from whowrote.inputs.limits import MAX_CHARACTERS, TOO_LONG
from whowrote.inputs.records import Row
from whowrote.inputs.sources import Source
from whowrote.inputs.tables.header import SEARCHED_ROWS, Header, find_header, is_blank
from whowrote.inputs.tables.lines import BAD_BYTES, has_bad_bytes, open_lines

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\uffff"  # Not a character: in a table of one column, commas are text.


def read(source: Source, columns: Columns) -> Iterator[Row]:
    # The csv module's limit is 131,072 characters a cell, and only the process can set it.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    with open_lines(source) as lines:
        head = list(islice(lines, SEARCHED_ROWS))
        delimiters = _DELIMITERS
        if head and (hint := re.fullmatch(r'"?sep=(.)"?[,;\t ]*\n', head[0], re.IGNORECASE)):
            delimiters, head = hint[1], head[1:]
        delimiter, header = _choose_delimiter(head, delimiters, columns)
        columns.check(header.names)
        header_line = "".join(head[header.index : header.index + 1])
        padded = delimiter != "\t" and f"{delimiter} " in header_line
        records = _records(chain(head, lines), delimiter, padded)
        for position, cells in enumerate(islice(records, header.index + 1, None), header.index + 2):
            if isinstance(cells, str):
                yield Row.failed(position, cells)
            elif not is_blank(cells):
                yield _row(position, cells, header, columns)


def _choose_delimiter(head: list[str], delimiters: str, columns: Columns) -> tuple[str, Header]:
    """The delimiter under which the header comes soonest and has the most columns."""
    headers = {}
    for delimiter in delimiters:
        records = _records(head, delimiter, padded=delimiter != "\t")
        grid = ([] if isinstance(cells, str) else cells for cells in records)
        headers[delimiter] = find_header(grid, columns)
    complete = [delimiter for delimiter, header in headers.items() if header.complete]
    candidates = complete or [d for d, header in headers.items() if header.width > 1] or delimiters
    if not columns.required:
        candidates = [d for d in candidates if headers[d].width > 1] or candidates
    best = min(candidates, key=lambda d: (headers[d].index, -len(headers[d].names)))
    return best if len(headers[best].names) > 1 else _NO_DELIMITER, headers[best]


def _records(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[list[str] | str]:
    """Each record's cells, or why it has none."""
    fresh = iter(lines)
    returned: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (returned.popleft() if returned else next(fresh, "")):
            taken.append(line)
            yield line

    while True:
        second_try = bool(returned)
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=padded, strict=True
            ):
                yield cells
                taken.clear()
                second_try = bool(returned)
            return
        except csv.Error as error:
            first, *swallowed = taken
            taken.clear()
            cause = TOO_LONG if "field limit" in str(error) else "a quote is unclosed or misplaced"
            if (
                delimiter == "\t"
                and cause != TOO_LONG
                and not swallowed
                and first.count('"') % 2 == 0
            ):
                yield first.rstrip("\n").split("\t")  # Many programs write TSV without quoting.
            elif swallowed and second_try:  # A third try could take quadratic time.
                yield f"{cause}, so this line and the next {len(swallowed):,} were not read"
            else:
                returned.extendleft(reversed(swallowed))  # They may be rows of their own.
                yield cause


def _row(position: int, cells: list[str], header: Header, columns: Columns) -> Row:
    count = len(header.names)
    if len(cells) != count and (any(header.names[len(cells) :]) or not is_blank(cells[count:])):
        return Row.failed(
            position,
            f"the header has {count} cells but this row has {len(cells)}: "
            "text that holds a delimiter or a line break needs quotes",
        )
    if any(map(has_bad_bytes, cells)):
        return Row.failed(position, BAD_BYTES)
    return Row(position, header.values(cells, columns))
