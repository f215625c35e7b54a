"""Uploaded files to documents, in a worker process, by the readers that the command uses."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace

from whowrote.batches import all_within
from whowrote.inputs import Document
from whowrote.inputs.documents import Reader
from whowrote.inputs.failures import describe
from whowrote.inputs.sources import Source
from whowrote.server.headings import characters_by_column
from whowrote.server.limits import TooLargeError


@dataclass(frozen=True)
class Upload:
    files: list[tuple[str, bytes]]
    """Names and contents. A name is a label, and is never opened."""
    text_column: str | None
    id_column: str | None

    def read(self, most_texts: int, most_characters: int) -> list[Document]:
        """A small file can unpack to a great deal, so reading stops at the limits."""
        read = map(_without_command_options, self._documents())
        documents = all_within(read, lambda one: len(one.text), most_texts, most_characters)
        if documents is None:
            raise TooLargeError(
                f"the upload holds more than the limit of {most_texts:,} texts and "
                f"{most_characters:,} characters"
            )
        return documents

    def columns(self) -> dict[str, int]:
        """Those of the first file: the page sends one at a time."""
        name, content = self.files[0]
        return characters_by_column(Source(name, io.BytesIO(content)))

    def _documents(self) -> Iterator[Document]:
        reader = Reader(self.text_column, self.id_column)
        for name, content in self.files:
            try:
                for document, _ in reader.read(Source(name, io.BytesIO(content))):
                    yield document
            except Exception as error:
                yield Document(name, error=describe(error))


def _without_command_options(document: Document) -> Document:
    if document.error is None:
        return document
    error = document.error.replace("--text-column", "text_column")
    return replace(document, error=error.replace("--id-column", "id_column"))
