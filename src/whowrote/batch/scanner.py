"""A worker's part: from a piece of the input to its bytes of the output."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress, groupby
from typing import Any

from whowrote.batch.counts import count
from whowrote.batch.encodings import encoding_for
from whowrote.batch.job import Job
from whowrote.batch.pieces import Piece, Position
from whowrote.batch.shards import Shard
from whowrote.detector import Detector
from whowrote.inputs import Document
from whowrote.inputs.documents import read_prose
from whowrote.inputs.failures import describe
from whowrote.inputs.formats import format_of


@dataclass(frozen=True)
class Chunk:
    data: bytes
    end: Position
    counts: Counter[str]
    failures: list[Document]
    notes: set[str]
    """How kept columns had to be altered."""


@dataclass(frozen=True)
class Scanner:
    job: Job
    detector: Detector
    """One that starts no workers of its own."""

    def __call__(self, piece: Piece) -> Chunk:
        job, kept = self.job, piece.kept
        documents = [_parsed(one) if isinstance(one, Shard) else one for one in piece.documents]
        # The terminal quotes passages.
        include_text = job.include_text or job.format == "text"
        results = list(self.detector.scan_documents(documents, include_text=include_text))
        counts = count(results)
        stays = [result.verdict not in job.dropped for result in results]
        notes: set[str] = set()
        if not all(stays):
            results, kept = list(compress(results, stays)), _filtered(kept, stays)
        data = encoding_for(job).encode(results, kept, notes)
        failures = [document for document in documents if document.error is not None]
        return Chunk(data, piece.end, counts, failures, notes)


def _parsed(shard: Shard) -> Document:
    try:
        with shard.open() as source:
            return read_prose(source, format_of(source))
    except Exception as error:
        return Document(shard.name, error=describe(error))


def _filtered(kept: Any, stays: list[bool]) -> Any:
    if kept is None or isinstance(kept, list):
        return kept and list(compress(kept, stays))
    import pyarrow as pa

    # By slices, because Arrow cannot filter every type.
    runs = (list(run) for stay, run in groupby(range(len(stays)), stays.__getitem__) if stay)
    # An empty batch still tells the output its columns.
    return pa.concat_batches([kept.slice(run[0], len(run)) for run in runs] or [kept[:0]])
