"""The human texts in documents, folders and tables, labelled or not."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whowrote.datasets import read_dataset
from whowrote.datasets.cells import cell_text
from whowrote.datasets.filters import Where, conditions
from whowrote.datasets.layouts import is_raid
from whowrote.datasets.tables import format_by_name, is_table
from whowrote.errors import WhowroteError
from whowrote.inputs import TEXT_COLUMNS, Document, read_documents, read_rows
from whowrote.inputs.formats import TABLES, ZIP
from whowrote.inputs.sources import expand, shown_name
from whowrote.labels import HUMAN
from whowrote.training.splits import TEST, marked_part

_ABOUT_LABELS = ("label_column", "human_label", "machine_label", "task")


@dataclass
class HumanTexts:
    texts: list[str] = field(default_factory=list)
    writer_groups: list[str] = field(default_factory=list)
    unreadable: list[Document] = field(default_factory=list)
    other_labels: int = 0
    """Rows that were left out because their label is not `human`."""
    test_rows: int = 0
    """Human rows that were left out because the data keeps them for measuring."""

    def add(self, document: Document, writer: str = "", split: str = "") -> None:
        if document.error is not None:
            self.unreadable.append(document)
        elif marked_part(split) == TEST:
            self.test_rows += 1
        else:
            self.texts.append(document.text)
            self.writer_groups.append(writer)


def read_human_texts(
    inputs: str | Path | Iterable[str | Path],
    *,
    text_column: str | None = None,
    where: Where = (),
    **labelling: Any,
) -> HumanTexts:
    """Every document, every row of a table without labels, and the human rows of one with them.

    `labelling` takes the other keywords of `read_dataset`.
    """
    found, labelled = HumanTexts(), []
    filters = conditions(where)
    names_labels = any(labelling.get(keyword) not in (None, (), []) for keyword in _ABOUT_LABELS)
    text_names = TEXT_COLUMNS if text_column is None else (text_column,)
    for path, problem in expand([inputs] if isinstance(inputs, str | Path) else inputs):
        documents = read_documents([path], text_column=text_column)
        if problem is not None or not is_table(path):
            if format_by_name(path) == ZIP:
                _refuse_packed_tables(path)
            for document in documents:
                found.add(document)
            continue
        try:
            rows = list(read_rows(path, required=[text_names]))
        except WhowroteError as error:
            failures = (document for document in documents if document.error is not None)
            found.add(next(failures, Document(shown_name(path), error=str(error))))
            continue
        if names_labels or any("label" in row or is_raid(row) for row in rows):
            labelled.append(path)
            continue
        for row, document in zip(rows, documents, strict=False):
            if row.error is not None or all(condition.holds(row) for condition in filters):
                found.add(document, cell_text(row.get("writer")), cell_text(row.get("split")))

    if labelled:
        dataset = read_dataset(labelled, text_column=text_column, where=where, **labelling)
        writers, splits = (
            dataset.column(name) if dataset.has_column(name) else [""] * len(dataset)
            for name in ("writer", "split")
        )
        for at, label in enumerate(dataset.labels):
            if label == HUMAN:
                found.add(Document(dataset.ids[at], dataset.texts[at]), writers[at], splits[at])
            else:
                found.other_labels += 1
    return found


def _refuse_packed_tables(path: str) -> None:
    """Their labels would go unseen, and machine texts would count as human."""
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as archive:
            formats = set(map(format_by_name, archive.namelist()))
    except (OSError, BadZipFile):
        return  # The reader names the cause.
    if not formats.isdisjoint([*TABLES, ZIP]):
        raise WhowroteError(f"{shown_name(path)} holds tables or zips: unpack it first")
