"""The XML parts of docx, odt and xlsx files, read without expanding entities."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn, Protocol
from xml.parsers import expat
from zipfile import ZipFile, ZipInfo

from whowrote.errors import WhowroteError
from whowrote.inputs.archives import check_readable
from whowrote.inputs.limits import MAX_MARKUP_BYTES, MEGABYTE, check_bytes, check_tags
from whowrote.inputs.sources import Source

_MAX_DEPTH = 1000


class Handler(Protocol):
    """Takes an XML part's events. Names come without their namespace."""

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        """Return False to pass over the element, with its content and its end."""

    def end(self, tag: str) -> None: ...

    def data(self, text: str) -> None: ...


def parse_part(source: Source, archive: ZipFile, name: str, handler: Handler) -> None:
    member = archive.getinfo(name)
    check_readable(member)
    check_bytes(member.file_size, MAX_MARKUP_BYTES, "the unpacked document")
    source.expansion.add(member.file_size)
    check_tags(sum(chunk.count(b"<") for chunk in _chunks(archive, member)))
    events = _Events(handler)
    parser = _parser()
    parser.buffer_text = True
    parser.StartElementHandler = events.start
    parser.EndElementHandler = events.end
    parser.CharacterDataHandler = events.data
    for chunk in _chunks(archive, member):
        parser.Parse(chunk)
    parser.Parse(b"", True)


def refuse_entities(archive: ZipFile) -> None:
    """Check the prologue of every part, before a library with its own parser reads them."""

    def stop(*_: object) -> NoReturn:
        raise StopIteration

    for member in archive.infolist():
        check_readable(member)
        parser = _parser()
        parser.StartElementHandler = stop
        with suppress(StopIteration, expat.ExpatError):
            for chunk in _chunks(archive, member):
                parser.Parse(chunk)


def _chunks(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as part:
        while chunk := part.read(MEGABYTE):
            yield chunk


def _parser() -> expat.XMLParserType:
    def refuse(*_: object) -> NoReturn:
        raise WhowroteError("the file declares XML entities, which no office program writes")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    return parser


class _Events:
    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._depth = 0
        self._skipped_at = 0  # The depth of the element being passed over, if any.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise WhowroteError(f"the XML is nested over the limit of {_MAX_DEPTH:,} deep")
        if not self._skipped_at:
            if attributes:
                attributes = {key.rpartition(":")[2]: value for key, value in attributes.items()}
            if not self._handler.start(tag.rpartition(":")[2], attributes):
                self._skipped_at = self._depth

    def end(self, tag: str) -> None:
        if not self._skipped_at:
            self._handler.end(tag.rpartition(":")[2])
        elif self._skipped_at == self._depth:
            self._skipped_at = 0
        self._depth -= 1

    def data(self, text: str) -> None:
        if not self._skipped_at:
            self._handler.data(text)
