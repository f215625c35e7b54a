"""OpenDocument text, as it reads with every tracked change accepted."""

import re
from zipfile import ZipFile

from whowrote.errors import WhowroteError
from whowrote.inputs.archives import check_readable, open_zip
from whowrote.inputs.limits import MEGABYTE, check_characters
from whowrote.inputs.office import parse_part
from whowrote.inputs.prose.blocks import Blocks, Styles
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source

_SKIPPED = frozenset(
    {
        *("tracked-changes", "annotation", "note", "ruby-text", "master-styles"),
        *("title", "desc", "binary-data", "number", "forms"),
    }
)
_PARAGRAPHS = frozenset({"p", "h"})
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def read(source: Source) -> Document:
    content = _Content()
    with open_zip(source) as archive:
        if _is_encrypted(archive):
            raise WhowroteError("the file is encrypted: save it without a password")
        for part in ("styles.xml", "content.xml"):
            if part in archive.namelist():
                parse_part(source, archive, part, content)
    return Document(source.name, content.blocks.text())


def _is_encrypted(archive: ZipFile) -> bool:
    names = archive.namelist()
    if "encrypted-package" in names:
        return True
    if "META-INF/manifest.xml" not in names:
        return False
    check_readable(archive.getinfo("META-INF/manifest.xml"))
    with archive.open("META-INF/manifest.xml") as manifest:
        return b":encryption-data" in manifest.read(MEGABYTE)


class _Content:
    def __init__(self) -> None:
        self.blocks = Blocks()
        self._styles = Styles()
        self._style = ""
        self._hidden_styles: set[str] = set()
        self._open_paragraphs = 0

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        style = attributes.get("style-name")
        if tag in _SKIPPED or style in self._hidden_styles:
            return False
        if tag in _PARAGRAPHS:
            self.blocks.open(self._styles.kind(style or ""))
            self._open_paragraphs += 1
        elif tag == "s":
            count = int(attributes.get("c", 1))
            check_characters(count)
            self.blocks.write(" " * count)
        elif tag in _CHARACTERS:
            self.blocks.write(_CHARACTERS[tag])
        elif tag == "image":
            self.blocks.has_images = True
        elif tag == "style":
            self._style = attributes.get("name", "")
            self._styles.names[self._style] = self._style.replace("_20_", " ")
            if parent := attributes.get("parent-style-name"):
                self._styles.parents[self._style] = parent
        elif tag == "text-properties" and attributes.get("display") == "none":
            self._hidden_styles.add(self._style)
        elif tag in ("spreadsheet", "presentation"):
            raise WhowroteError(f"this is a {tag}, not a text document")
        return True

    def end(self, tag: str) -> None:
        if tag in _PARAGRAPHS:
            self.blocks.close()
            self._open_paragraphs -= 1
        elif tag == "style":
            self._style = ""

    def data(self, text: str) -> None:
        if self._open_paragraphs:
            self.blocks.write(_WHITE_SPACE.sub(" ", text))
