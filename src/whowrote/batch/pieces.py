"""Cut the shards into pieces of work, from any position on."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from whowrote.batch.shards import FetchError, Shard, is_url
from whowrote.batches import batches
from whowrote.errors import WhowroteError
from whowrote.inputs import Document, Row
from whowrote.inputs.columns import Kept, kept_columns
from whowrote.inputs.documents import Reader
from whowrote.inputs.failures import describe
from whowrote.inputs.formats import PROSE, ZIP, format_of

_LAST = sys.maxsize  # The number of the error that ends a shard, wherever it came.


class Position(NamedTuple):
    """All the shards before one are done, and so are its first texts."""

    shard: int = 0
    texts: int = 0
    share: float = 0.0  # Of that shard: an estimate, for the time left.


@dataclass(frozen=True)
class Piece:
    documents: list[Document | Shard]
    """A shard here holds one text, and is left for the worker to parse."""
    kept: Any
    """The kept columns: None, a dict for each document, or an Arrow batch."""
    end: Position


class _Entry(NamedTuple):
    document: Document | Shard
    row: Row | None
    shard: int
    number: int
    share: float


def cut(shards: Iterable[tuple[int, Shard]], reader: Reader, start: Position) -> Iterator[Piece]:
    """The shards come with their numbers in the job."""
    entries = (
        entry
        for index, shard in shards
        if (index, _LAST) > start[:2]
        for entry in _entries(index, shard, reader)
        if (index, entry.number) > start[:2]
    )
    for _, alike in groupby(entries, _arrow_batch):
        for batch in batches(alike, _characters):
            last = batch[-1]
            yield Piece(
                [entry.document for entry in batch],
                _kept([entry.row for entry in batch], reader.kept),
                Position(last.shard, last.number, last.share),
            )


def _entries(index: int, shard: Shard, reader: Reader) -> Iterator[_Entry]:
    try:
        if shard.error is not None:
            raise WhowroteError(shard.error)
        with shard.open() as source:
            on_disk = not shard.is_pipe and not is_url(shard.location)
            if on_disk and format_of(source) in PROSE:
                yield _Entry(shard, None, index, 1, 1.0)
                return
            before = os.fstat(source.stream.fileno()) if on_disk else None
            share = 0.0
            for number, (document, row) in enumerate(reader.read(source), 1):
                if row is not None and row.share is not None and source.suffix != ZIP:
                    share = row.share
                elif shard.size and number % 16 == 1:  # Asking is a system call.
                    share = source.stream.tell() / shard.size
                yield _Entry(document, row, index, number, share)
            if before is not None and _has_changed(shard.location, before):
                raise WhowroteError("the file changed while it was being read: scan it again")
    except FetchError:
        raise
    except Exception as error:
        # Numbered by its place, it could be skipped as one of the rows that an earlier run did.
        yield _Entry(Document(shard.name, error=describe(error)), None, index, _LAST, 1.0)


def _has_changed(path: str, before: os.stat_result) -> bool:
    """Whether it was written to. To be moved, deleted or replaced does an open file no harm."""
    try:
        now = os.stat(path)  # noqa: PTH116
    except OSError:
        return False
    return os.path.samestat(before, now) and (before.st_size, before.st_mtime_ns) != (
        now.st_size,
        now.st_mtime_ns,
    )


def _arrow_batch(entry: _Entry) -> tuple[int, int] | None:
    """Rows whose kept cells lie in one Arrow batch have the same shard and first row."""
    if entry.row is None or entry.row.stored is None:
        return None
    return entry.shard, entry.number - entry.row.stored[1]


def _characters(entry: _Entry) -> int:
    document = entry.document
    return (document.size or 0) if isinstance(document, Shard) else len(document.text)


def _kept(rows: list[Row | None], names: Kept) -> Any:
    if not names:
        return None
    if rows[0] is not None and rows[0].stored is not None:
        import pyarrow as pa

        batch, first = rows[0].stored
        # A copy, because a slice would be pickled with all of its batch.
        return pa.concat_batches([batch.slice(first, len(rows))])
    cells = [{} if row is None else row.values for row in rows]
    if names == "all":
        return cells
    return [{name: values[name] for name in kept_columns(names, values)} for values in cells]
