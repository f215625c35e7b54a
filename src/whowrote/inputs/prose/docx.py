"""Word documents, as they read with every tracked change accepted."""

from whowrote.inputs.archives import DOCX_BODIES, open_zip
from whowrote.inputs.office import parse_part
from whowrote.inputs.prose.blocks import Blocks, Styles
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source

# Former properties, tab stops and ruby annotations.
_SKIPPED = frozenset({"pPrChange", "rPrChange", "tabs", "rt"})
_REMOVED = frozenset({"del", "moveFrom"})
_CHARACTERS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "\u2011",
    "softHyphen": "\u00ad",
}
_OFF = frozenset({"0", "false", "off"})


def read(source: Source) -> Document:
    styles = Styles()
    body = _Body(styles)
    with open_zip(source) as archive:
        names = archive.namelist()
        if "word/styles.xml" in names:
            parse_part(source, archive, "word/styles.xml", _StyleSheet(styles))
        parse_part(source, archive, next(name for name in DOCX_BODIES if name in names), body)
    return Document(source.name, body.blocks.text(), warnings=tuple(body.warnings))


class _StyleSheet:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._style = ""

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag == "style":
            self._style = attributes.get("styleId", "")
        elif tag == "name":
            self._styles.names[self._style] = attributes.get("val", "")
        elif tag == "basedOn":
            self._styles.parents[self._style] = attributes.get("val", "")
        return tag in ("styles", "style")

    def end(self, tag: str) -> None:
        pass

    def data(self, text: str) -> None:
        pass


class _Body:
    def __init__(self, styles: Styles) -> None:
        self.blocks = Blocks()
        self.warnings: set[str] = set()
        self._styles = styles
        self._path: list[str] = []
        self._hidden_run = False
        self._break_removed: list[bool] = []  # For each open paragraph.
        self._carried: list[str] = []  # The text before a removed paragraph break.
        self._written_before_choice: list[int] = []

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in _REMOVED:
            if self._path[-3:] == ["p", "pPr", "rPr"]:
                self._break_removed[-1] = True
            return False
        if tag in _SKIPPED:
            return False
        if tag == "r":
            self._hidden_run = False
        elif tag == "p":
            self.blocks.open()
            self.blocks.current.pieces, self._carried = self._carried, []
            self._break_removed.append(False)
        elif tag == "pStyle":
            self.blocks.current.kind = self._styles.kind(attributes.get("val", ""))
        elif tag == "vanish":
            self._hidden_run = attributes.get("val") not in _OFF
        elif tag in _CHARACTERS:
            self._write(_CHARACTERS[tag])
        elif tag in ("blip", "imagedata"):
            self.blocks.has_images = True
        elif tag == "altChunk":
            self.warnings.add("an embedded file was not read: save the document again in Word")
        elif tag == "AlternateContent":
            self._written_before_choice.append(self.blocks.characters)
        elif tag == "Fallback" and self._written_before_choice[-1:] != [self.blocks.characters]:
            return False  # A second copy of a text box, for older programs.
        self._path.append(tag)
        return True

    def end(self, tag: str) -> None:
        self._path.pop()
        if tag == "p":
            if self._break_removed.pop():
                self._carried, self.blocks.current.pieces = self.blocks.current.pieces, []
            self.blocks.close()
        elif tag == "AlternateContent":
            self._written_before_choice.pop()
        elif tag in ("body", "tc", "txbxContent") and self._carried:
            self.blocks.open()
            self.blocks.current.pieces, self._carried = self._carried, []
            self.blocks.close()

    def data(self, text: str) -> None:
        if self._path[-1] == "t":
            self._write(text)

    def _write(self, text: str) -> None:
        if not self._hidden_run:
            self.blocks.write(text)
