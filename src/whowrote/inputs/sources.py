"""From what the user named to open files, in order."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from whowrote.errors import WhowroteError
from whowrote.inputs.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, check_bytes

STANDARD_INPUT = "-"
CODECS = {"gz": "gzip", "zst": "zstd", "zstd": "zstd"}
_LITTER = frozenset(
    {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "_success", "_metadata", "_common_metadata"}
)


@dataclass
class Expansion:
    """The bytes unpacked so far from one file, with everything nested in it."""

    total: int = 0

    def add(self, count: int) -> None:
        check_bytes(self.total + count, MAX_UNPACKED_BYTES, "the unpacked size")
        self.total += count


@dataclass(frozen=True)
class Source:
    """An open, seekable file: on disk, in a zip or from a pipe."""

    name: str
    stream: BinaryIO
    depth: int = 0  # How many zips it lies in.
    expansion: Expansion = field(default_factory=Expansion)

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    @property
    def inner_suffix(self) -> str:
        """The extension under that of compression, if there is one: "jsonl" for "a.jsonl.gz"."""
        return _suffix(self.name.rpartition(".")[0]) if self.suffix in CODECS else self.suffix

    def check_size(self, limit: int) -> None:
        size = self.stream.seek(0, io.SEEK_END)
        self.stream.seek(0)
        check_bytes(size, limit)

    def head(self, count: int) -> bytes:
        self.stream.seek(0)
        head = self.stream.read(count)
        self.stream.seek(0)
        return head


def _suffix(name: str) -> str:
    """The extension in lower case; none for a name such as "J. Smith" or "draft.2"."""
    match = re.search(r"\.([a-z][a-z0-9]{0,7}|7z)\Z", name.lower())
    return match[1] if match else ""


@contextmanager
def open_source(path: str) -> Iterator[Source]:
    if path == STANDARD_INPUT:
        yield Source(path, _buffered(sys.stdin.buffer))
        return
    with open(path, "rb") as stream:  # noqa: PTH123 (Path would take "" for ".")
        seekable = Path(path).is_file()
        yield Source(shown_name(path), stream if seekable else _buffered(stream))


def _buffered(pipe: BinaryIO) -> BinaryIO:
    data = pipe.read(MAX_FILE_BYTES + 1)
    check_bytes(len(data), MAX_FILE_BYTES, "piped input")
    return io.BytesIO(data)


def shown_name(path: str) -> str:
    """The path as given, with bytes that are not UTF-8 spelt out so that it can be written."""
    try:
        return os.fsencode(path).decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return path.encode(errors="backslashreplace").decode()


def input_files(inputs: Iterable[str | Path]) -> Iterator[Path]:
    """The files that reading `inputs` would open: folders are expanded, `-` is left out."""
    for path, error in expand(inputs):
        if error is None and path != STANDARD_INPUT:
            yield Path(path)


def expand(inputs: Iterable[str | Path]) -> Iterator[tuple[str, Exception | None]]:
    """Each path to read, with the reason if it is known to be unreadable."""
    for given in map(str, inputs):
        if given == STANDARD_INPUT or not os.path.isdir(given):  # noqa: PTH112 (never raises)
            yield given, None
            continue
        # Listed before the first is read, so that an output written there is not read back.
        found = list(_walk(given, set()))
        yield from found or [(given, WhowroteError("the folder holds no files"))]


def _walk(folder: str, seen: set[str]) -> Iterator[tuple[str, Exception | None]]:
    real = os.path.realpath(folder)
    if real in seen:  # A link to a folder whose files are listed already.
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: natural_key(entry.name))
    except OSError as error:
        yield folder, error
        return
    for entry in entries:
        if is_litter(entry.name):
            continue
        try:
            if entry.is_dir():
                yield from _walk(entry.path, seen)
            elif entry.is_file():
                yield entry.path, None
            else:  # Opening a pipe would wait for ever.
                yield entry.path, WhowroteError("this is a broken link or not a regular file")
        except (OSError, RecursionError) as error:
            yield entry.path, error


def is_litter(name: str) -> bool:
    """Whether the system or an editor left this file or folder behind."""
    hidden = name.startswith((".", "~$")) and name not in (".", "..")
    return hidden or name.lower() in _LITTER


def natural_key(name: str) -> tuple[list[tuple[int, str]], str]:
    """Sort as a file manager does: case aside, and essay2 before essay10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    numbers_by_size = [
        (len(digits := part.lstrip("0")), digits) if index % 2 else (0, part)
        for index, part in enumerate(parts)
    ]
    return numbers_by_size, name
