"""Plain text and Markdown, read as they are."""

from whowrote.inputs.decoding import open_text
from whowrote.inputs.limits import MAX_CHARACTERS, MAX_TEXT_BYTES
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source


def read(source: Source) -> Document:
    source.check_size(MAX_TEXT_BYTES)
    with open_text(source.stream) as text:
        return Document(source.name, text.read(MAX_CHARACTERS + 1))
