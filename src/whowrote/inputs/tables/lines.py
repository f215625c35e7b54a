"""The lines of a text table, in bounded memory."""

import io
from collections.abc import Iterator

from whowrote.errors import WhowroteError
from whowrote.inputs.limits import MAX_CHARACTERS

# JSON may spell a character with six.
_MAX_LINE = 6 * MAX_CHARACTERS
# Text is decoded with this handler, so that a stray byte spoils one row only.
KEEP_BAD_BYTES = "surrogateescape"
BAD_BYTES = "it is not in the file's encoding: save the file as UTF-8"


def bounded_lines(text: io.TextIOWrapper) -> Iterator[str]:
    while line := text.readline(_MAX_LINE + 1):
        if len(line) > _MAX_LINE:
            raise WhowroteError(f"a line is over the limit of {_MAX_LINE:,} characters")
        yield line


def has_bad_bytes(text: str) -> bool:
    if text.isascii():
        return False
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False
