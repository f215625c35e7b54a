"""What every format does."""

import io
import struct
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

from whowrote.batch.job import Job
from whowrote.reports.records import result_columns
from whowrote.result import Result

_LENGTHS = struct.Struct("<QQ")


class Encoding(ABC):
    """The output is the opening, each encoded piece and the closing, end to end."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.fields = result_columns(include_text=job.include_text)

    def opening(self) -> bytes:
        return b""

    @abstractmethod
    def encode(self, results: list[Result], kept: Any, notes: set[str]) -> bytes:
        """`kept` is as in a `Piece`. Whatever has to be altered in it adds to `notes`."""

    def closing(self, counts: Counter[str]) -> bytes:
        return b""


class SpooledEncoding(Encoding):
    """For a format that must know all its columns first: the pieces are frames of a spool."""

    @abstractmethod
    def assemble(self, spool: BinaryIO, out: BinaryIO, notes: set[str]) -> None: ...


def frame(header: bytes, body: bytes) -> bytes:
    return _LENGTHS.pack(len(header), len(body)) + header + body


def frames(spool: BinaryIO, *, bodies: bool = True) -> Iterator[tuple[bytes, bytes]]:
    spool.seek(0)
    while lengths := spool.read(_LENGTHS.size):
        header_size, body_size = _LENGTHS.unpack(lengths)
        yield spool.read(header_size), spool.read(body_size if bodies else 0)
        if not bodies:
            spool.seek(body_size, io.SEEK_CUR)
