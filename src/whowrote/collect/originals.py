"""The user's questions and texts, all read and checked before a model is asked anything."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from whowrote.datasets.tables import is_table
from whowrote.errors import WhowroteError
from whowrote.inputs import Row, read_documents, read_rows
from whowrote.inputs.failures import describe
from whowrote.inputs.sources import STANDARD_INPUT, expand

Inputs = str | Path | Iterable[str | Path]


def read_originals(
    inputs: Inputs, columns: tuple[str, ...], output: str | Path
) -> Iterator[tuple[str, Row]]:
    """Each text that is not blank, with its row. A document is a row with only an id."""
    for path in _files(inputs, Path(output)):
        for text, row in _table(path, columns) if is_table(path) else _documents(path):
            if text.strip():
                yield text, row


def cell(row: Row, *names: str) -> str | None:
    """A cell as text, or None where it is missing or blank."""
    value = row.get(*names)
    if value is None or value != value:  # NaN is how pandas saves a gap
        return None
    return str(value) if str(value).strip() else None


def copied(row: Row, names: Iterable[str]) -> dict[str, str | None]:
    return {name: cell(row, name) for name in names}


def _files(inputs: Inputs, output: Path) -> Iterator[Path]:
    own = os.path.realpath(output)
    for given in [inputs] if isinstance(inputs, str | Path) else inputs:
        if os.path.realpath(given) == own:
            raise WhowroteError(f"{output} is an input, so it cannot be the output")
        if str(given) == STANDARD_INPUT:
            raise WhowroteError("a run cannot resume from standard input: save it to a file")
        for path, problem in expand([given]):
            if problem is not None:
                raise WhowroteError(f"{path}: {describe(problem)}")
            # An output inside an input folder is not read back when the run resumes.
            if os.path.realpath(path) not in (own, f"{own}.progress", f"{own}.progress-journal"):
                yield Path(path)


def _table(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[str, Row]]:
    for row in read_rows(path, required=[columns]):
        if row.error is not None:
            raise WhowroteError(f"{path}: {row.error}")
        if isinstance(row.get(*columns), list | dict | bytes):
            raise WhowroteError(f"{path}: {row.place}: {columns[0]!r} does not hold text")
        yield cell(row, *columns) or "", row


def _documents(path: Path) -> Iterator[tuple[str, Row]]:
    for document in read_documents([path]):
        if document.error is not None:
            raise WhowroteError(f"{document.id}: {document.error}")
        yield document.text, Row(1, {"id": path.name})
