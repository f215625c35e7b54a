"""Rich Text Format, as it reads with every tracked change accepted.

The RTF libraries on offer keep deleted and hidden text and know nothing of paragraph styles.
"""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, replace

from whowrote.errors import WhowroteError
from whowrote.inputs.decoding import mend_surrogates
from whowrote.inputs.limits import MAX_FILE_BYTES, check_tags
from whowrote.inputs.prose.blocks import Blocks, Styles
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?[0-9]{1,10})? ?"
    rb"|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_SKIPPED = frozenset(
    {
        *("*", "colortbl", "info", "pict", "objdata", "fldinst", "footnote", "annotation"),
        *("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"),
        *("listtext", "pntext", "nonesttables", "shprslt", "xe", "tc", "sp", "NeXTGraphic"),
    }
)
_TEXT_BOX = "shpinst"  # Marked as skippable, but it holds text.
_BREAKS = frozenset({"par", "\n", "\r", "cell", "nestcell", "row", "sect", "page"})
_CHARACTERS = {
    **{"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"emspace": "\u2003", "enspace": "\u2002", "zwj": "\u200d", "zwnj": "\u200c"},
    **{"~": "\u00a0", "-": "\u00ad", "_": "\u2011", "\\": "\\", "{": "{", "}": "}"},
}
_CHARSET_PAGES = {
    **{0: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254},
    **{163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}
_MAX_DEPTH = 1000


def read(source: Source) -> Document:
    source.check_size(MAX_FILE_BYTES)
    data = source.stream.read().removeprefix(codecs.BOM_UTF8).lstrip()
    if not data.startswith(b"{\\rtf"):
        raise WhowroteError("the file is damaged, or is not really a .rtf file")
    spelt_letters = data.count(b"\\'") + data.count(b"\\u")
    check_tags(data.count(b"{") + data.count(b"\\") - spelt_letters)
    return Document(source.name, mend_surrogates(_Reader().read(data)))


@dataclass
class _Group:
    """The settings in force between a pair of braces."""

    destination: str = "body"
    font: int | None = None
    style: int = 0
    hidden: bool = False
    deleted: bool = False
    stand_in_length: int = 1  # After each Unicode character, for old programs.


class _Reader:
    def __init__(self) -> None:
        self._blocks = Blocks()
        self._styles = Styles()
        self._groups = [_Group()]
        self._encoding = "cp1252"
        self._default_font: int | None = None
        self._font_encodings: dict[int | None, str] = {}
        self._stand_ins = 0

    def read(self, data: bytes) -> str:
        self._blocks.open()
        position = 0
        while token := _TOKEN.match(data, position):
            position = token.end()
            if token["word"] == b"bin":
                position += max(0, int(token["number"] or 0))
            elif token["word"]:
                self._control(token["word"].decode(), int(token["number"] or 1))
            elif token["symbol"]:
                self._control(token["symbol"].decode("latin-1"), 1)
            elif token["brace"]:
                self._brace(token["brace"])
                if len(self._groups) == 1:
                    self._blocks.close()
                    return self._blocks.text()
            elif self._groups[-1].destination != "skipped":
                hexadecimal = (token["hex"] or b"").replace(b"\\'", b"").decode()
                self._bytes(bytes.fromhex(hexadecimal) or token["text"].translate(None, b"\r\n"))
        raise WhowroteError("the file is damaged (it ends before the document does)")

    def _brace(self, brace: bytes) -> None:
        self._stand_ins = 0
        if brace == b"}":
            self._groups.pop()
        elif len(self._groups) > _MAX_DEPTH:
            raise WhowroteError(f"the RTF is nested over the limit of {_MAX_DEPTH:,} deep")
        else:
            self._groups.append(replace(self._groups[-1]))

    def _control(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if word == "pict":
            self._blocks.has_images = True
        if word in _SKIPPED:
            group.destination = "skipped"
        elif word == _TEXT_BOX:
            group.destination = self._groups[-2].destination
        elif group.destination == "skipped":
            pass
        elif word in ("fonttbl", "stylesheet"):
            group.destination = word
        elif word == "u":
            self._write(chr(number % 0x10000))
            self._stand_ins = group.stand_in_length
        elif word in _CHARACTERS:
            if self._stand_ins:
                self._stand_ins -= 1
            else:
                self._write(_CHARACTERS[word])
        elif word in _BREAKS:
            if not group.deleted:
                self._blocks.close()
                self._blocks.open()
        else:
            self._set(group, word, number)

    def _set(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "f":
                group.font = number
            case "s":
                group.style = number
            case "pard":
                group.style = 0
            case "plain":
                group.font, group.hidden, group.deleted = None, False, False
            case "v":
                group.hidden = bool(number)
            case "deleted":
                group.deleted = bool(number)
            case "uc":
                group.stand_in_length = max(0, number)
            case "deff":
                self._default_font = number
            case "mac":
                self._encoding = "mac-roman"
            case "ansicpg":
                self._encoding = _codec(number) or self._encoding
            case "fcharset" if encoding := _codec(_CHARSET_PAGES.get(number, 0)):
                self._font_encodings[group.font] = encoding
            case "sbasedon":
                self._styles.parents[str(group.style)] = str(number)

    def _bytes(self, raw: bytes) -> None:
        raw, self._stand_ins = raw[self._stand_ins :], max(0, self._stand_ins - len(raw))
        font = self._groups[-1].font
        encoding = self._font_encodings.get(self._default_font if font is None else font)
        self._write(raw.decode(encoding or self._encoding, "replace"))

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination == "stylesheet":
            names, style = self._styles.names, str(group.style)
            names[style] = (names.get(style, "") + text)[:100]
        elif group.destination == "body" and text and not (group.hidden or group.deleted):
            if not self._blocks.current.pieces:
                self._blocks.current.kind = self._styles.kind(str(group.style))
            self._blocks.write(text)


def _codec(code_page: int) -> str | None:
    with suppress(LookupError):
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    return None
