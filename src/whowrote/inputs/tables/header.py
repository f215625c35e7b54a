"""Find the header of a grid of cells, and name the cells under it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from whowrote.inputs.columns import Columns, free_name

SEARCHED_ROWS = 100
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Header:
    index: int  # How many rows lie above it.
    names: list[str]  # Empty for a column without a name.
    complete: bool  # Whether the required columns are there.

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))

    def values(self, cells: Sequence[Any], columns: Columns) -> dict[str, Any]:
        """Cells by column name. Of two columns with one name, the first has it."""
        values: dict[str, Any] = {}
        for index, name in enumerate(self.names):
            if name:
                values.setdefault(name, cells[index] if index < len(cells) else "")
        if columns.kept == "all" and len(cells) > len(values):
            for index, cell in enumerate(cells):
                name = self.names[index] if index < len(self.names) else ""
                if (not name or name in self.names[:index]) and not is_blank([cell]):
                    values[free_name(f"column_{index + 1}", values)] = cell
        return values


def find_header(first_rows: Iterable[Sequence[Any]], columns: Columns) -> Header:
    """The first row with the required names or, failing that, the likeliest header."""
    rows = []
    for index, cells in enumerate(first_rows):
        if not is_blank(cells):
            names = ["" if cell is None else str(cell).strip() for cell in cells]
            rows.append(Header(index, names, columns.first_missing(names) is None))
    for index, row in enumerate(rows):
        if row.complete and not _is_title(rows, index):
            return _true_header(rows, index)
    return next((row for row in rows if row.width > 1), rows[0] if rows else Header(0, [], False))


def _is_title(rows: list[Header], index: int) -> bool:
    """Whether a lone cell such as "Text" stands right above the real header."""
    below = rows[index + 1 : index + 2]
    return rows[index].width == 1 and any(row.complete and row.width > 1 for row in below)


def _true_header(rows: list[Header], index: int) -> Header:
    """The row at `index`, unless it is data that happens to hold a name, as a "type" column may."""
    row = rows[index]
    looks_like_data = any(name.isdigit() or len(name) > _LONGEST_NAME for name in row.names) or any(
        other.complete and other.names != row.names for other in rows[index + 1 :]
    )
    as_wide = (above for above in rows[:index] if above.width >= max(row.width, 2))
    return next(as_wide, row) if looks_like_data else row


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)
