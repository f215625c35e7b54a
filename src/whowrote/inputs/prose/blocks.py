"""Blocks of any format to plain text, with quotations and code marked as in Markdown."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter

from whowrote.errors import WhowroteError
from whowrote.inputs.limits import check_characters

IMAGE_ONLY = "the file holds only images, no text: run text recognition (OCR) on it first"
_QUOTE_STYLE = re.compile(r"quot(e|ation)|\bblock ?text\b", re.IGNORECASE)
_CODE_STYLE = re.compile(r"\b(source ?)?code(block)?\b|preformatted|verbatim", re.IGNORECASE)


class Kind(Enum):
    PROSE = auto()
    QUOTE = auto()
    CODE = auto()


@dataclass
class Paragraph:
    kind: Kind = Kind.PROSE
    pieces: list[str] = field(default_factory=list)


class Blocks:
    """Collects a document's text. A paragraph may open inside another, as in a text box."""

    def __init__(self) -> None:
        self.has_images = False
        self.characters = 0
        self._open = [Paragraph()]
        self._closed: list[tuple[Kind, str]] = []

    @property
    def current(self) -> Paragraph:
        return self._open[-1]

    def open(self, kind: Kind = Kind.PROSE) -> None:
        self._open.append(Paragraph(kind))

    def write(self, text: str) -> None:
        self.characters += len(text)
        check_characters(self.characters)
        self.current.pieces.append(text)

    def close(self) -> None:
        paragraph = self._open.pop()
        self._keep("".join(paragraph.pieces), paragraph.kind)

    def add(self, text: str, kind: Kind = Kind.PROSE) -> None:
        """Add a whole paragraph."""
        self.open(kind)
        self.write(text)
        self.close()

    def text(self) -> str:
        # A plain text file that a word processor opened and saved is preformatted throughout.
        if self._closed and all(kind is Kind.CODE for kind, _ in self._closed):
            return "\n".join(text for _, text in self._closed)
        blocks = []
        for kind, group in groupby(self._closed, itemgetter(0)):
            texts = [text for _, text in group]
            if kind is Kind.CODE:  # Word processors make each line of code a paragraph.
                blocks.append(_fenced("\n".join(texts)))
            elif kind is Kind.QUOTE:
                blocks.extend("> " + text.replace("\n", "\n> ") for text in texts)
            else:
                blocks.extend(texts)
        if self.has_images and not blocks:
            raise WhowroteError(IMAGE_ONLY)
        return "\n\n".join(blocks)

    def _keep(self, text: str, kind: Kind) -> None:
        if text.strip():
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            # An indent would make prose look like Markdown's other kind of code block.
            self._closed.append((kind, text.strip("\n" if kind is Kind.CODE else " \t\n")))


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


class Styles:
    """A word processor's paragraph styles: which of them mark quotations or code."""

    _MAX_ANCESTORS = 20  # Also ends a cycle.

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.parents: dict[str, str] = {}

    def kind(self, style: str) -> Kind:
        for _ in range(self._MAX_ANCESTORS):
            name = self.names.get(style, style)
            if _QUOTE_STYLE.search(name):
                return Kind.QUOTE
            if _CODE_STYLE.search(name):
                return Kind.CODE
            if style not in self.parents:
                break
            style = self.parents[style]
        return Kind.PROSE
