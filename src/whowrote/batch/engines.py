"""Where the pieces are scanned. Every engine gives the same chunks, in the input's order."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

from whowrote.batch.job import Job
from whowrote.batch.pieces import Position, cut
from whowrote.batch.scanner import Chunk, Scanner
from whowrote.batch.shards import Shard
from whowrote.detector import Detector
from whowrote.model import Model
from whowrote.parallel import map_in_order


class Engine(Protocol):
    @property
    def model(self) -> Model: ...

    def chunks(
        self, job: Job, shards: list[Shard], start: Position
    ) -> Generator[Chunk, None, None]: ...


@dataclass(frozen=True)
class LocalEngine:
    model: Model
    workers: int | None = None

    def chunks(
        self, job: Job, shards: list[Shard], start: Position
    ) -> Generator[Chunk, None, None]:
        scanner = Scanner(job, Detector(self.model, fpr=job.asked_fpr, workers=1))
        workers = self.workers if self.model.method.uses_one_core else 1
        yield from map_in_order(scanner, cut(enumerate(shards), job.reader, start), workers)
