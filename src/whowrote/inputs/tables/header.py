"""Find the header of a grid of cells, and name the cells under it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from whowrote.inputs.columns import Columns

SEARCHED_ROWS = 100


@dataclass(frozen=True)
class Header:
    index: int  # How many rows lie above it.
    names: list[str]  # Empty for a column without a name.
    complete: bool  # Whether the required columns are there.

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))

    def values(self, cells: Sequence[Any]) -> dict[str, Any]:
        """Cells by column name. Of two columns with one name, the first is kept."""
        values: dict[str, Any] = {}
        for index, name in enumerate(self.names):
            if name:
                values.setdefault(name, cells[index] if index < len(cells) else "")
        return values


def find_header(first_rows: Iterable[Sequence[Any]], columns: Columns) -> Header:
    """The first row with the required names or, failing that, the likeliest header."""
    rows = []
    for index, cells in enumerate(first_rows):
        if not is_blank(cells):
            names = ["" if cell is None else str(cell).strip() for cell in cells]
            rows.append(Header(index, names, columns.first_missing(names) is None))
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        if row.complete:
            is_title = row.width == 1 and following and following.complete and following.width > 1
            if not is_title:
                return row
    return next((row for row in rows if row.width > 1), rows[0] if rows else Header(0, [], False))


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)
