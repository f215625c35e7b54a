"""The prose that a reader sees on a web page."""

import codecs
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from whowrote.errors import WhowroteError
from whowrote.inputs.decoding import encoding_of
from whowrote.inputs.limits import MAX_MARKUP_BYTES, check_tags
from whowrote.inputs.prose.blocks import Blocks, Kind
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source

_SKIPPED = frozenset(
    {
        *("title", "script", "style", "noscript", "template", "noframes", "noembed", "xml"),
        *("nav", "aside", "footer", "dialog", "button", "select", "textarea", "del", "rt", "rp"),
        *("svg", "canvas", "iframe", "object", "audio", "video", "annotation"),
    }
)
_SKIPPED_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "menu"}
)
_BLOCKS = frozenset(
    {
        *("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "address", "hr", "center"),
        *("body", "main", "article", "section", "header", "div", "form", "fieldset", "legend"),
        *("ul", "ol", "li", "dl", "dt", "dd", "figure", "figcaption", "details", "summary"),
        *("table", "caption", "tr", "td", "th", "nav", "aside", "footer"),
    }
)
_KINDS = {"blockquote": Kind.QUOTE, "pre": Kind.CODE}
_HIDING_STYLE = re.compile(r"(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPACES = re.compile(r"  +\n? *| \n *|\n +")  # Where two pieces of a block meet.
_DECLARED_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)


def read(source: Source) -> Document:
    source.check_size(MAX_MARKUP_BYTES)
    data = source.stream.read()
    check_tags(data.count(b"<"))
    markup = data.decode(_encoding(data), "replace")
    page = _Page()
    if markup.strip():
        parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
        etree.fromstring(markup.encode(errors="replace"), parser)
        if fatal := parser.error_log.filter_from_fatals():
            raise WhowroteError(f"the HTML cannot be read to its end ({fatal[0].message.strip()})")
    return Document(source.name, page.main.text() or page.whole.text())


def _encoding(data: bytes) -> str:
    """The declared charset, unless the bytes are UTF-8: editors leave old declarations in."""
    declared = _DECLARED_CHARSET.search(data, 0, 4096)
    detected = encoding_of(data)
    if declared and (data.isascii() or not detected.lower().startswith("utf")):
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(declared[1].decode()).name
            if name in ("iso8859-1", "ascii"):  # Browsers read both as Windows-1252.
                return "cp1252"
            if not name.startswith("utf"):
                data.decode(name)
                return name
    return detected


class _Context(NamedTuple):
    kind: Kind = Kind.PROSE
    skipped: bool = False
    in_main: bool = False
    in_article: bool = False


class _Page:
    """An lxml parser target. It gathers the whole page and, apart from that, its <main>."""

    def __init__(self) -> None:
        self.whole = Blocks()
        self.main = Blocks()
        self._contexts = [_Context()]
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._contexts[-1]
        if tag in _BLOCKS:
            self._end_block()
        if tag == "br" and not outer.skipped:
            self._pieces.append("\n")
        elif tag == "img":
            self.whole.has_images = True
        role = attributes.get("role")
        skipped = (
            outer.skipped
            or tag in _SKIPPED
            or role in _SKIPPED_ROLES
            or (tag == "div" and attributes.get("title") in ("header", "footer"))  # LibreOffice's.
            or (tag == "header" and not (outer.in_article or outer.in_main))
            or (tag != "body" and _is_hidden(attributes))  # Scripts unhide a page once loaded.
        )
        in_main = outer.in_main or "main" in (tag, role)
        in_article = outer.in_article or tag in ("article", "section")
        self._contexts.append(_Context(_KINDS.get(tag, outer.kind), skipped, in_main, in_article))

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block()
        self._contexts.pop()

    def data(self, text: str) -> None:
        context = self._contexts[-1]
        if not context.skipped:
            self._pieces.append(text if context.kind is Kind.CODE else _WHITE_SPACE.sub(" ", text))

    def close(self) -> None:
        self._end_block()

    def _end_block(self) -> None:
        context = self._contexts[-1]
        if context.skipped or not self._pieces:
            return
        text = "".join(self._pieces)
        self._pieces.clear()
        if context.kind is not Kind.CODE:
            text = _SPACES.sub(lambda spaces: spaces[0].strip(" ") or " ", text)
        self.whole.add(text, context.kind)
        if context.in_main:
            self.main.add(text, context.kind)


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return bool(attributes) and (
        "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", "")) is not None
    )
