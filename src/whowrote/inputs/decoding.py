"""Bytes to text."""

import io
import re

from whowrote.errors import WhowroteError

# With every code page on offer, short English and Spanish texts are taken for Central European.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "koi8-r"),
)
HEAD_BYTES = 4096  # UTF-16, UTF-32 and binary data show a zero byte this soon.
SAMPLE_BYTES = 4_000_000
LEAD_BYTES = 1000  # Of the ASCII before the first accent: it tells the language.
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


def decode(data: bytes, errors: str) -> str:
    """The text, with "\\n" line ends."""
    return io.TextIOWrapper(io.BytesIO(data), encoding_of(data), errors).read()


def encoding_of(data: bytes) -> str:
    if b"\0" not in data[:HEAD_BYTES]:
        if _is_mostly_utf8(data):  # chardet would take it for a code page at one stray byte.
            return "utf-8-sig"
        # chardet weighs only the letters at the start, and the first accent may come late.
        data = data[max(next(_NOT_ASCII.finditer(data)).start() - LEAD_BYTES, 0) :]
    import chardet

    found = chardet.detect(
        data, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, prefer_superset=False
    )
    if found["encoding"] is None:
        raise WhowroteError("the file holds binary data, not text")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="ignore")
    stray_bytes = len(data) - len(text.encode())
    return not stray_bytes or stray_bytes < len(text) - len(text.encode("ascii", "ignore"))


def mend_surrogates(text: str) -> str:
    """Join UTF-16 halves that pair up, and put U+FFFD for those that no output could hold."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
