"""Plain text and Markdown, read as they are."""

from whowrote.inputs.decoding import decode
from whowrote.inputs.limits import MAX_TEXT_BYTES
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source

_STRAY_BYTES = "some bytes are not in the file's encoding, and became U+FFFD: save it as UTF-8"


def read(source: Source) -> Document:
    source.check_size(MAX_TEXT_BYTES)
    data = source.stream.read()
    try:
        return Document(source.name, decode(data, "strict"))
    except UnicodeError:
        return Document(source.name, decode(data, "replace"), warnings=(_STRAY_BYTES,))
