"""Tables compressed with gzip or zstd, unpacked as they are read."""

import io
from dataclasses import replace
from typing import Any, BinaryIO

from whowrote.errors import WhowroteError
from whowrote.inputs.sources import Expansion, Source

_MAGIC = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\x50\x2a\x4d\x18": "zstd"}
_BUFFER_BYTES = 1 << 16


def _codec_of(source: Source) -> str | None:
    """Content outranks the name: browsers unpack a download and leave its `.gz`."""
    head = source.head(4)
    return next((codec for magic, codec in _MAGIC.items() if head.startswith(magic)), None)


def unpacked(source: Source) -> Source:
    """The source as it was before it was compressed, if it was."""
    if (codec := _codec_of(source)) is None:
        return source
    # Only a file on disk may unpack to any size: not one in a zip, or uploaded.
    limit = source.expansion if isinstance(source.stream, io.BytesIO) else None
    stream = io.BufferedReader(_Unpacking(source.stream, codec, limit), _BUFFER_BYTES)
    return replace(source, stream=stream)


class _Unpacking(io.RawIOBase):
    """Seeks only to the start, which is all that the readers of text tables need."""

    def __init__(self, packed: BinaryIO, codec: str, limit: Expansion | None) -> None:
        self._packed, self._codec, self._limit = packed, codec, limit
        self._furthest = 0
        self.seek(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        import pyarrow as pa

        if (offset, whence) != (0, io.SEEK_SET):
            raise io.UnsupportedOperation("a compressed stream can only be rewound")
        self._stream = pa.CompressedInputStream(_Borrowed(self._packed), self._codec)
        self._packed.seek(0)
        self._position = 0
        return 0

    def readinto(self, buffer: Any, /) -> int:
        try:
            data = self._stream.read(min(len(buffer), _BUFFER_BYTES))
        except OSError as error:
            if error.errno is not None:
                raise
            raise WhowroteError(
                f"the {self._codec} data is cut short or cannot be unpacked ({error})"
            ) from error
        buffer[: len(data)] = data
        self._position += len(data)
        if self._limit is not None and self._position > self._furthest:
            self._limit.add(self._position - self._furthest)
            self._furthest = self._position
        return len(data)


class _Borrowed(io.RawIOBase):
    """Arrow closes the file under a stream that is let go, but ours is read again."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        return self._stream.read(size)
