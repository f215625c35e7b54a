"""What the input stage hands on: documents, and the rows of tables."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    """One text, or the reason it could not be read."""

    id: str | int
    text: str = ""
    error: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a table. `get`, `[]` and `in` ignore case and surrounding space."""

    position: int  # From 1: a spreadsheet's row number, a JSONL line, a JSON or Parquet record.
    values: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    sheet: str | None = None  # Set where a workbook has several tables.
    warnings: tuple[str, ...] = ()
    # Parquet's kept cells as an Arrow batch and an index into it: not all have a Python value.
    stored: tuple[Any, int] | None = field(default=None, compare=False, repr=False)
    # The share of the table read with this row, where the place in the file does not tell.
    share: float | None = field(default=None, compare=False, repr=False)

    @classmethod
    def failed(cls, position: int, cause: str, sheet: str | None = None) -> "Row":
        """A row that could not be read. Its error begins with its place."""
        return cls(position, error=f"{cls(position, sheet=sheet).place}: {cause}", sheet=sheet)

    @property
    def place(self) -> str:
        """Where the row is, for a message."""
        row = f"row {self.position}"
        return row if self.sheet is None else f"sheet {self.sheet!r}, {row}"

    def get(self, *names: str, default: Any = None) -> Any:
        """The value under the first of `names` that is a column."""
        column = find_column(names, self.values)
        return default if column is None else self.values[column]

    def __getitem__(self, name: str) -> Any:
        column = find_column((name,), self.values)
        return self.values[name if column is None else column]

    def __contains__(self, name: str) -> bool:
        return find_column((name,), self.values) is not None


def find_column(names: Iterable[str], columns: Collection[str]) -> str | None:
    """The column that the first matching name stands for. An exact spelling wins."""
    for name in names:
        if name in columns:
            return name
        folded = name.strip().casefold()
        for column in columns:
            if column.strip().casefold() == folded:
                return column
    return None
