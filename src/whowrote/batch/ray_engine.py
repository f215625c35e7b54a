"""The scan on Ray Data: tasks read the shards, actors scan the pieces, and this process writes.

Pieces and chunks travel pickled, one a row, so that Ray converts none of the users' values.
"""

import pickle
import warnings
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from whowrote.batch.job import Job
from whowrote.batch.pieces import Piece, Position, cut
from whowrote.batch.ray_session import ray_session
from whowrote.batch.scanner import Chunk, Scanner
from whowrote.batch.shards import Shard
from whowrote.batches import batches
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.model import BUNDLED_PREFIXES, Model

_READERS = 4  # The output is in order, so more would only wait their turn.
_RETRIES = 5  # Of one share of the work. Ray's default is to try for ever.
_MOST_READ_TASKS = 10_000
_TASK_BYTES = 1_000_000
_SLOW_TASK_BYTES = 20_000


@dataclass(frozen=True)
class RayEngine:
    model: Model
    source: str | None
    """What the model was loaded from, as each worker will."""
    address: str | None = None
    workers: int | None = None

    def chunks(
        self, job: Job, shards: list[Shard], start: Position
    ) -> Generator[Chunk, None, None]:
        if pipe := next((shard for shard in shards if shard.is_pipe), None):
            raise WhowroteError(f"Ray cannot read the pipe {pipe.name}: save it to a file")
        remaining = list(enumerate(shards))[start.shard :]
        groups = list(batches(remaining, lambda numbered: numbered[1].size or _TASK_BYTES))
        with ray_session(self.address, self.workers) as ray:
            self._configure(ray.data.DataContext.get_current())
            errors, reached = ray.exceptions, start
            try:
                blocks = self._plan(ray, job, groups, start).iter_batches(
                    batch_size=None, batch_format="pyarrow", prefetch_batches=0
                )
                for chunk in _checked(chain.from_iterable(map(_unpacked, blocks)), len(groups)):
                    reached = chunk.end
                    yield chunk
            except (errors.RayActorError, errors.WorkerCrashedError) as error:
                raise WhowroteError(
                    f"Ray's workers died {_RETRIES + 1} times on the same work, in or soon after "
                    f"{shards[reached.shard].name}: a file may crash them, or memory may be short"
                ) from error
            except errors.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise WhowroteError(f"Ray could not finish the scan: {cause}") from error

    def _configure(self, context: Any) -> None:
        context.execution_options.preserve_order = True
        is_fast = self.model.method.uses_one_core
        context.target_max_block_size = _TASK_BYTES if is_fast else _SLOW_TASK_BYTES
        # To fetch a large shard, or skip its done rows, can take longer than Ray would wait.
        context.execution_no_progress_timeout_s = -1
        context.enable_progress_bars = context.print_on_execution_start = False
        # It gives advice on the plan, which the user cannot act on.
        warnings.filterwarnings("ignore", category=UserWarning, module=r"ray\.data")

    def _plan(self, ray: Any, job: Job, groups: list[Any], start: Position) -> Any:
        source = self.source
        if source is not None and source not in BUNDLED_PREFIXES:
            source = str(Path(source).resolve())
        workers = self.workers or max(int(ray.cluster_resources().get("CPU", 1)), 1)
        rows = [{"item": pickle.dumps(numbered)} for numbered in enumerate(groups)]
        return (
            ray.data.from_items(rows, override_num_blocks=min(len(rows), _MOST_READ_TASKS))
            .map_batches(
                _read,
                fn_args=(job, start),
                batch_size=None,
                batch_format="pyarrow",
                compute=ray.data.TaskPoolStrategy(size=_READERS),
                num_cpus=0,  # Reading is light, and the actors hold every core.
                max_retries=_RETRIES,
            )
            .map_batches(
                _ScanningActor,
                fn_constructor_args=(job, source, self.model.fingerprint),
                batch_size=None,
                batch_format="pyarrow",
                compute=ray.data.ActorPoolStrategy(size=workers),
                num_cpus=1,
                max_task_retries=_RETRIES,
            )
        )


def _read(block: Any, job: Job, start: Position) -> Iterator[Any]:
    """Each group's pieces, numbered, and then None, so that a gap or a repeat would show."""
    for group, shards in _unpacked(block):
        number = 0
        try:
            for piece in chain(cut(shards, job.reader, start), [None]):
                yield _packed((group, number, piece))
                number += 1
        except WhowroteError as error:
            yield _packed((group, number, WhowroteError(str(error))))


class _ScanningActor:
    def __init__(self, job: Job, source: str | None, fingerprint: str) -> None:
        self._job, self._source, self._fingerprint = job, source, fingerprint

    def __call__(self, block: Any) -> Iterator[Any]:
        for group, number, item in _unpacked(block):
            try:
                outcome = self._scanner(item) if isinstance(item, Piece) else item
            except WhowroteError as error:  # Raised, it would reach the user as a traceback.
                outcome = WhowroteError(f"on a Ray worker: {error}")
            yield _packed((group, number, outcome))

    @cached_property
    def _scanner(self) -> Scanner:
        detector = Detector.load(self._source, fpr=self._job.asked_fpr, workers=1)
        if detector.model.fingerprint != self._fingerprint:
            raise WhowroteError("the model's files differ from those where the scan was started")
        return Scanner(self._job, detector)


def _checked(outcomes: Iterable[tuple[int, int, Any]], groups: int) -> Iterator[Chunk]:
    expected = (0, 0)
    for group, number, outcome in outcomes:
        if isinstance(outcome, WhowroteError):
            raise outcome
        if (group, number) != expected:
            break
        expected = (group + 1, 0) if outcome is None else (group, number + 1)
        if outcome is not None:
            yield outcome
    if expected != (groups, 0):
        raise WhowroteError("Ray lost or repeated a piece of the input, so the scan was stopped")


def _packed(item: Any) -> Any:
    import pyarrow as pa

    return pa.table({"item": pa.array([pickle.dumps(item)], pa.large_binary())})


def _unpacked(block: Any) -> Iterator[Any]:
    return map(pickle.loads, block["item"].to_pylist() if len(block) else [])
