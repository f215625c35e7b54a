"""Keep the rows whose columns hold given values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from whowrote.datasets.cells import cell_text, cell_texts
from whowrote.errors import WhowroteError
from whowrote.inputs import Row

Where: TypeAlias = str | Iterable[str] | Mapping[str, Any]
"""`"split=test"`, several such strings, or `{"split": "test", "language": ["en", "es"]}`."""


@dataclass(frozen=True)
class Condition:
    column: str
    values: frozenset[str]

    def holds(self, row: Row) -> bool:
        return cell_text(row.get(self.column)).casefold() in self.values


def conditions(where: Where) -> list[Condition]:
    if isinstance(where, Mapping):
        return [_condition(column, values) for column, values in where.items()]
    return [_parsed(text) for text in ([where] if isinstance(where, str) else where)]


def _parsed(text: str) -> Condition:
    column, equals, values = text.partition("=")
    if not equals or not column.strip():
        raise WhowroteError(f"--where takes COLUMN=VALUE or COLUMN=VALUE,VALUE, not {text!r}")
    # The whole counts too, for a value that holds a comma.
    return _condition(column.strip(), [values, *values.split(",")])


def _condition(column: str, values: Any) -> Condition:
    return Condition(column, frozenset(text.casefold() for text in cell_texts(values)))
