"""Labelled texts in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, SupportsIndex

from whowrote.datasets.cells import cell_text
from whowrote.datasets.naming import Named, class_names
from whowrote.errors import WhowroteError
from whowrote.inputs import MAX_CHARACTERS
from whowrote.inputs.columns import missing_column
from whowrote.inputs.limits import TOO_LONG
from whowrote.inputs.records import find_column
from whowrote.labels import KINDS


@dataclass(frozen=True, kw_only=True, repr=False)
class Dataset:
    """Texts with their classes. Build one with `read_dataset` or `Dataset.from_texts`."""

    texts: list[str]
    labels: list[str]
    """People's class is `human`."""
    ids: list[str | int]
    groups: list[str] | None = None
    """Rows that share a group, such as answers to one question, are not independent."""
    columns: Mapping[str, list[Any]] = field(default_factory=dict)
    """The cells as they were read, with None where a file lacks the column."""
    task: str | None = None
    """The shared task that the data was declared to come from."""

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        labels: Iterable[Any],
        groups: Iterable[Any] | None = None,
        *,
        ids: Iterable[str | int] | None = None,
        columns: Mapping[str, Iterable[Any]] | None = None,
        human_label: Named = None,
        machine_label: Named = None,
    ) -> Self:
        """Labels follow the rules of `read_dataset`. Ids default to positions, from 0."""
        if isinstance(texts, str):
            raise TypeError("from_texts takes several texts, not one string")
        texts = list(texts)
        if not texts:
            raise WhowroteError("there are no texts")

        def one_each(values: Iterable[Any], name: str) -> list[Any]:
            if len(values := list(values)) != len(texts):
                raise WhowroteError(f"there are {len(texts):,} texts but {len(values):,} {name}")
            return values

        labels = one_each(labels, "labels")
        for position, (text, label) in enumerate(zip(texts, labels, strict=True)):
            if problem := row_problem(text, label):
                raise WhowroteError(f"text {position}: {problem}")
        written = list(map(cell_text, labels))
        names = class_names(set(written), human_label, machine_label)
        return cls(
            texts=list(map(str, texts)),
            labels=[names[label] for label in written],
            ids=one_each(range(len(texts)) if ids is None else map(plain_id, ids), "ids"),
            groups=None if groups is None else group_names(one_each(groups, "groups")),
            columns={
                name: one_each(values, f"values of {name!r}")
                for name, values in (columns or {}).items()
            },
        )

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"Dataset({len(self):,} texts: {', '.join(self.classes)})"

    @property
    def classes(self) -> tuple[str, ...]:
        """The distinct labels: `human` and the other kinds first, then the rest by name."""
        return in_class_order(self.labels)

    def has_column(self, name: str) -> bool:
        return find_column((name,), self.columns) is not None

    def column(self, name: str) -> list[str]:
        """A column's cells as text, empty where there is no value. Case does not matter."""
        found = find_column((name,), self.columns)
        if found is None:
            raise WhowroteError(missing_column((name,), self.columns))
        return list(map(cell_text, self.columns[found]))

    def subset(self, indices: Iterable[SupportsIndex]) -> Self:
        """The rows at these positions, in that order."""
        positions = list(indices)

        def pick(values: list[Any]) -> list[Any]:
            return [values[position] for position in positions]

        return replace(
            self,
            texts=pick(self.texts),
            labels=pick(self.labels),
            ids=pick(self.ids),
            groups=None if self.groups is None else pick(self.groups),
            columns={name: pick(values) for name, values in self.columns.items()},
        )


def in_class_order(labels: Iterable[str]) -> tuple[str, ...]:
    present = set(labels)
    return (*(kind for kind in KINDS if kind in present), *sorted(present.difference(KINDS)))


def row_problem(text: Any, label: Any) -> str | None:
    """Why a text and its label cannot be used."""
    if isinstance(label, list | dict | bytes):
        return "the label is a list, an object or binary data, not a word or a number"
    return text_problem(text) or (None if cell_text(label) else "no label")


def text_problem(text: Any) -> str | None:
    if not isinstance(text, str):
        return f"the text is {type(text).__name__}, not text" if cell_text(text) else "no text"
    return TOO_LONG if len(text) > MAX_CHARACTERS else None


def plain_id(value: Any) -> str | int:
    """An id that suits JSON. Whole numbers stay numbers, as submissions must give them back."""
    if isinstance(value, str):
        return str(value)
    text = cell_text(value)
    return int(text) if text.removeprefix("-").isdecimal() else text


def group_names(values: Iterable[Any]) -> list[str]:
    """A row without a group stands alone. No cell's text begins with a space."""
    return [cell_text(value) or f" row {position}" for position, value in enumerate(values)]
