"""Bytes to text."""

import io
from typing import BinaryIO

from whowrote.errors import WhowroteError

# With every code page on offer, short English and Spanish texts are taken for Central European.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "koi8-r"),
)
_SAMPLE_BYTES = 4_000_000


def open_text(stream: BinaryIO, errors: str = "replace") -> io.TextIOWrapper:
    """Read a seekable stream as text with "\\n" line ends."""
    sample = stream.read(_SAMPLE_BYTES + 1)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding=encoding_of(sample), errors=errors)


def encoding_of(sample: bytes) -> str:
    import chardet

    found = chardet.detect(
        sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, prefer_superset=False
    )
    if found["encoding"] is None:
        raise WhowroteError("the file holds binary data, not text")
    # What follows an ASCII sample is likeliest UTF-8, and shows if it is not.
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def mend_surrogates(text: str) -> str:
    """Join UTF-16 halves that pair up, and put U+FFFD for those that no output could hold."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
