"""The lines of a text table, in bounded memory."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain

from whowrote.errors import WhowroteError
from whowrote.inputs.decoding import HEAD_BYTES, LEAD_BYTES, SAMPLE_BYTES, encoding_of
from whowrote.inputs.limits import MAX_CHARACTERS
from whowrote.inputs.sources import Source

# JSON may spell a character with six.
_MAX_LINE = 6 * MAX_CHARACTERS
# Text is decoded with this handler, so that a stray byte spoils one row only.
KEEP_BAD_BYTES = "surrogateescape"
BAD_BYTES = "it is not in the same encoding as the rest of the file"


@contextmanager
def open_lines(source: Source) -> Iterator[Iterator[str]]:
    head = source.head(HEAD_BYTES)
    encoding = encoding_of(head) if b"\0" in head else "utf-8-sig"
    with io.TextIOWrapper(source.stream, encoding, KEEP_BAD_BYTES) as text:
        yield _in_their_code_page(_bounded(text))


def _bounded(text: io.TextIOWrapper) -> Iterator[str]:
    while line := text.readline(_MAX_LINE + 1):
        if len(line) > _MAX_LINE:
            raise WhowroteError(f"a line is over the limit of {_MAX_LINE:,} characters")
        yield line


def _in_their_code_page(lines: Iterator[str]) -> Iterator[str]:
    """The first line that is not ASCII shows whether a table is UTF-8, however late it comes."""
    lead = ""
    for line in lines:
        if has_bad_bytes(line):
            yield from _decoded_again(chain([line], lines), lead)
            return
        yield line
        if not line.isascii():
            break
        lead = (lead + line)[-LEAD_BYTES:]
    yield from lines


def _decoded_again(lines: Iterator[str], lead: str) -> Iterator[str]:
    ahead, size = [], 0
    for line in lines:
        ahead.append(line)
        if (size := size + len(line)) > SAMPLE_BYTES:
            break
    encoding = "utf-8"
    with suppress(WhowroteError):  # A stretch of binary data costs only its own rows.
        encoding = encoding_of("".join([lead, *ahead]).encode(errors=KEEP_BAD_BYTES))
    is_code_page = not encoding.lower().startswith("utf")
    for line in chain(ahead, lines):
        if is_code_page and has_bad_bytes(line):
            line = line.encode(errors=KEEP_BAD_BYTES).decode(encoding, KEEP_BAD_BYTES)
        yield line


def has_bad_bytes(text: str) -> bool:
    if text.isascii():
        return False
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False
