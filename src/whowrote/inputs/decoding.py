"""Bytes to text."""

import codecs
import io
from functools import partial
from typing import BinaryIO

from whowrote.errors import WhowroteError

# With every code page on offer, short English and Spanish texts are taken for Central European.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "koi8-r"),
)
_CHUNK_BYTES = 1 << 20


def open_text(stream: BinaryIO, errors: str = "replace") -> io.TextIOWrapper:
    """Read a seekable stream as text with "\\n" line ends."""
    sample = _sample(stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding=encoding_of(sample), errors=errors)


def encoding_of(sample: bytes) -> str:
    # chardet would believe a charset that valid UTF-8 text merely mentions.
    if is_utf8(sample):
        return "utf-8-sig"
    import chardet

    if 0 not in sample:  # It weighs only the start, and lines of plain ASCII tell it nothing.
        sample = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise WhowroteError("the file holds binary data, not text")
    return found["encoding"]


def is_utf8(sample: bytes) -> bool:
    """Whether this is UTF-8 text. UTF-16 can be valid UTF-8 too, but is full of zero bytes."""
    valid = sample.decode(errors="ignore")
    stray_bytes = len(sample) - len(valid.encode())
    accented = len(valid) - len(valid.encode("ascii", "ignore"))
    # A few stray bytes must not garble the rest; other encodings seldom form UTF-8 by chance.
    return 3 * stray_bytes <= accented and 100 * sample.count(0) <= len(sample)


def _sample(stream: BinaryIO) -> bytes:
    """The first stretch that tells encodings apart, which plain ASCII does not."""
    for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
        if not chunk.isascii() or b"\0" in chunk:
            if len(chunk) < _CHUNK_BYTES:
                return chunk
            chunk += stream.read(_CHUNK_BYTES // 16)
            _, whole_characters = codecs.utf_8_decode(chunk, "ignore", False)
            return chunk[:whole_characters]
    return b""


def mend_surrogates(text: str) -> str:
    """Join UTF-16 halves that pair up, and put U+FFFD for those that no output could hold."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
