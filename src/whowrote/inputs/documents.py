"""From inputs to documents. No bad input stops the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from whowrote.errors import WhowroteError
from whowrote.inputs.columns import Columns, Kept, MissingColumnError, missing_column
from whowrote.inputs.failures import describe
from whowrote.inputs.formats import PROSE, ZIP, format_of
from whowrote.inputs.limits import MAX_CHARACTERS, TOO_LONG, check_characters
from whowrote.inputs.records import Document, Row, find_column
from whowrote.inputs.rows import table_rows
from whowrote.inputs.sources import Source, expand, open_source, shown_name

TEXT_COLUMNS = ("text", "generation")  # The second is the RAID benchmark's.


def read_documents(
    inputs: Iterable[str | Path], *, text_column: str | None = None, id_column: str | None = None
) -> Iterator[Document]:
    """Yield the texts of files, folders, zips, tables and `-` (standard input), in order.

    What cannot be read comes as a document with an `error`, and the rest goes on.
    """
    reader = Reader(text_column, id_column)
    for path, problem in expand([inputs] if isinstance(inputs, str | Path) else inputs):
        try:
            if problem is not None:
                raise problem
            with open_source(path) as source:
                yield from (document for document, _ in reader.read(source))
        except Exception as error:
            yield Document(shown_name(path), error=describe(error))


def read_prose(source: Source, file_format: str) -> Document:
    """The one text of a file whose format is a key of `PROSE`."""
    document: Document = import_module(f"whowrote.inputs.prose.{PROSE[file_format]}").read(source)
    check_characters(len(document.text))
    return document


@dataclass(frozen=True)
class Reader:
    """Reads open files, with the columns that the user named."""

    text_column: str | None = None
    id_column: str | None = None
    kept: Kept = ()

    def read(self, source: Source) -> Iterator[tuple[Document, Row | None]]:
        """Each text, with its row if it has one. A problem with the whole file is raised."""
        file_format = format_of(source)
        if file_format == ZIP:
            yield from self._read_zip(source)
        elif file_format in PROSE:
            yield read_prose(source, file_format), None
        else:
            yield from self._read_table(source, file_format)

    def _read_zip(self, source: Source) -> Iterator[tuple[Document, Row | None]]:
        from whowrote.inputs.archives import list_members, open_member, open_zip

        with open_zip(source) as archive:
            for name, member in list_members(source, archive):
                try:
                    yield from self.read(open_member(source, archive, name, member))
                except Exception as error:
                    yield Document(name, error=describe(error)), None

    def _read_table(self, source: Source, file_format: str) -> Iterator[tuple[Document, Row]]:
        text_names = TEXT_COLUMNS if self.text_column is None else (self.text_column,)
        id_name = self.id_column or "id"
        options: dict[tuple[str, ...], str] = {text_names: "--text-column"}
        if self.id_column:
            options.setdefault((id_name,), "--id-column")
        for name in () if self.kept == "all" else self.kept:
            options.setdefault((name,), "--keep-columns")
        columns = Columns(tuple(options), used=(*text_names, id_name), kept=self.kept)
        row = None
        try:
            for row in table_rows(source, file_format, columns):
                yield _document(row, _row_id(row, id_name, source.name), text_names), row
        except MissingColumnError as error:
            option = options[error.names]
            raise WhowroteError(f"{error}: name the right one with {option}") from error
        except Exception as error:
            if row is None:
                raise
            raise WhowroteError(f"{describe(error)}; nothing after {row.place} was read") from error
        if row is None:
            raise WhowroteError("the table has no rows")


def _document(row: Row, row_id: str | int, text_names: tuple[str, ...]) -> Document:
    if row.error is not None:
        return Document(row_id, error=row.error)
    column = find_column(text_names, row.values)
    if column is None:
        cause = missing_column(text_names, row.values)
    elif isinstance(value := row.values[column], (list, dict, bytes)):
        cause = f"column {column!r} holds a list, an object or binary data, not text"
    elif len(text := "" if _is_null(value) else str(value)) > MAX_CHARACTERS:
        cause = TOO_LONG
    else:
        return Document(row_id, text, warnings=row.warnings)
    return Document(row_id, error=f"{row.place}: {cause}")


def _row_id(row: Row, column: str, file_name: str) -> str | int:
    value = row.get(column)
    if _is_null(value) or (isinstance(value, str) and not value.strip()):
        sheet = "" if row.sheet is None else f"{row.sheet}:"
        return f"{file_name}:{sheet}{row.position}"
    if isinstance(value, float) and value.is_integer():  # pandas' integers, where one is missing.
        return int(value)
    return value if type(value) is int else str(value)


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)
