"""From inputs to documents. No bad input stops the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from whowrote.errors import WhowroteError
from whowrote.inputs.columns import Columns, MissingColumnError, missing_column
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
    reader = _Reader(TEXT_COLUMNS if text_column is None else (text_column,), id_column)
    for path, problem in expand([inputs] if isinstance(inputs, str | Path) else inputs):
        try:
            if problem is not None:
                raise problem
            with open_source(path) as source:
                yield from reader.read(source)
        except Exception as error:
            yield Document(shown_name(path), error=describe(error))


@dataclass(frozen=True)
class _Reader:
    text_names: tuple[str, ...]
    id_column: str | None

    def read(self, source: Source) -> Iterator[Document]:
        file_format = format_of(source)
        if file_format == ZIP:
            yield from self._read_zip(source)
        elif file_format in PROSE:
            document = import_module(f"whowrote.inputs.prose.{PROSE[file_format]}").read(source)
            check_characters(len(document.text))
            yield document
        else:
            yield from self._read_table(source, file_format)

    def _read_zip(self, source: Source) -> Iterator[Document]:
        from whowrote.inputs.archives import list_members, open_member, open_zip

        with open_zip(source) as archive:
            for name, member in list_members(source, archive):
                try:
                    yield from self.read(open_member(source, archive, name, member))
                except Exception as error:
                    yield Document(name, error=describe(error))

    def _read_table(self, source: Source, file_format: str) -> Iterator[Document]:
        id_name = self.id_column or "id"
        required = (self.text_names, (id_name,)) if self.id_column else (self.text_names,)
        columns = Columns(required, used=(*self.text_names, id_name))
        row = None
        try:
            for row in table_rows(source, file_format, columns):
                yield self._document(row, _row_id(row, id_name, source.name))
        except MissingColumnError as error:
            option = "--text-column" if error.names == self.text_names else "--id-column"
            raise WhowroteError(f"{error}: name the right one with {option}") from error
        if row is None:
            raise WhowroteError("the table has no rows")

    def _document(self, row: Row, row_id: str | int) -> Document:
        if row.error is not None:
            return Document(row_id, error=row.error)
        column = find_column(self.text_names, row.values)
        if column is None:
            cause = missing_column(self.text_names, row.values)
        elif isinstance(value := row.values[column], list | dict | bytes):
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
