"""The columns that a caller asks of a table."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from whowrote.errors import WhowroteError
from whowrote.inputs.records import find_column

Kept = tuple[str, ...] | Literal["all"]
"""The columns that go on, as they are, into the output."""
_MAX_LISTED = 20
_MAX_NAME = 40


class MissingColumnError(WhowroteError):
    """A table lacks a required column."""

    def __init__(self, names: tuple[str, ...], found: Collection[str]) -> None:
        super().__init__(missing_column(names, found))
        self.names = names


@dataclass(frozen=True)
class Columns:
    required: tuple[tuple[str, ...], ...] = ()  # Each is a tuple of alternatives.
    used: tuple[str, ...] | None = None  # If set, a reader may leave the other columns out.
    kept: Kept = ()

    def first_missing(self, found: Collection[str]) -> tuple[str, ...] | None:
        return next((names for names in self.required if find_column(names, found) is None), None)

    def check(self, found: Collection[str]) -> None:
        """Refuse a header in which a required column is missing, or stands twice."""
        if names := self.first_missing(found):
            raise MissingColumnError(names, found)
        for names in self.required:
            column = find_column(names, found)
            if list(found).count(column or "") > 1:
                raise WhowroteError(f"more than one column is named {column!r}: rename one")


def kept_columns(kept: Kept, found: Collection[str]) -> list[str]:
    if kept == "all":
        return list(found)
    matches = dict.fromkeys(find_column((name,), found) for name in kept)
    return [column for column in matches if column is not None]


def free_name(name: str, taken: Collection[str]) -> str:
    """The name of a kept column, with `input_` before it for as long as another has it."""
    while name in taken:
        name = f"input_{name}"
    return name


def missing_column(names: tuple[str, ...], found: Collection[str]) -> str:
    listed = [repr(name[:_MAX_NAME]) for name in found if name]
    if len(listed) > _MAX_LISTED:
        listed[_MAX_LISTED:] = ["..."]
    wanted = " or ".join(map(repr, names))
    return f"no column named {wanted} (columns found: {', '.join(listed) or 'none'})"
