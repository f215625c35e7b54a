"""Run a job into a stream, or into a file that a later run can finish."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from whowrote.batch.checkpoint import Checkpoint, identity_of
from whowrote.batch.counts import UNREADABLE, total
from whowrote.batch.encodings import encoding_for
from whowrote.batch.encodings.base import SpooledEncoding
from whowrote.batch.engines import Engine
from whowrote.batch.job import Job
from whowrote.batch.pieces import Position
from whowrote.batch.shards import Shard
from whowrote.errors import WhowroteError
from whowrote.inputs.failures import describe
from whowrote.progress import Progress

if TYPE_CHECKING:
    from whowrote.batch.unfinished import Unfinished

_SAVE_SECONDS = 1.0
_SLOW_ASSEMBLY_BYTES = 100_000_000


@dataclass(frozen=True)
class Run:
    job: Job
    shards: list[Shard]
    engine: Engine
    say: Callable[[str], None]
    """Takes each line for the user: a bad row, a resumption, an altered column."""

    def to_stream(self, out: BinaryIO) -> Counter[str]:
        encoding, state = encoding_for(self.job), Checkpoint()
        if isinstance(encoding, SpooledEncoding):
            with tempfile.TemporaryFile() as spool:
                self._scan(spool, state)
                self._assemble(encoding, spool, out, state)
        else:
            self._scan(out, state)
        return state.counts

    def to_file(self, target: Path) -> Counter[str]:
        """The file appears once it is complete. Until then, an older one stays as it is."""
        from whowrote.batch.unfinished import unfinished

        try:
            with unfinished(target, identity_of(self.job, self.shards, self.engine.model)) as work:
                try:
                    return self._finish(work, target)
                except BaseException:
                    if work.can_resume:
                        self.say(f"the same command will go on from the work in {work.folder}")
                    raise
        except OSError as error:
            raise WhowroteError(f"cannot write {target}: {describe(error)}") from error

    def _finish(self, work: "Unfinished", target: Path) -> Counter[str]:
        state = work.saved or Checkpoint()
        if work.saved:
            self.say(f"resuming after {total(state.counts):,} texts")
            for note in sorted(state.notes):
                self.say(note)
        elif work.changes:
            self.say(
                f"starting afresh: {' and '.join(work.changes)} changed since a run was cut short"
            )
        can_notice_changes = all(shard.stamp is not None for shard in self.shards)
        self._scan(work.data, state, work.save if can_notice_changes else None)
        encoding = encoding_for(self.job)
        if state.counts[UNREADABLE] == total(state.counts) and (work.changes or target.exists()):
            work.discard()  # A mistyped input costs no earlier results.
        elif isinstance(encoding, SpooledEncoding):
            with work.assembled_output() as out:
                self._assemble(encoding, work.data, out, state)
        else:
            work.publish_data()
        return state.counts

    def _scan(
        self, out: BinaryIO, state: Checkpoint, save: Callable[[Checkpoint], None] | None = None
    ) -> None:
        encoding, share_at = encoding_for(self.job), _share_function(self.shards)
        if state.position == Position():
            state.size += out.write(encoding.opening())
        chunks = self.engine.chunks(self.job, self.shards, state.position)
        progress, on_terminal = Progress("texts", estimated=True), out.isatty()
        started = saved = time.monotonic()
        with closing(chunks), closing(progress):
            for chunk in chunks:
                lines = [f"{document.id}: {document.error}" for document in chunk.failures]
                for line in lines + sorted(chunk.notes - state.notes):
                    progress.make_room()
                    self.say(line)
                state.size += out.write(chunk.data)
                out.flush()
                state.position = chunk.end
                state.counts += chunk.counts
                state.notes |= chunk.notes
                if not on_terminal:  # Results that scroll past are progress enough.
                    done, share = total(state.counts), share_at(chunk.end)
                    progress.update(done, round(done / min(share, 1)) if share else None)
                if save and time.monotonic() - saved > _SAVE_SECONDS:
                    save(state)
                    saved = time.monotonic()
            progress.update(total(state.counts), total(state.counts))
        if save and saved > started and isinstance(encoding, SpooledEncoding):
            save(state)
        out.write(encoding.closing(state.counts))

    def _assemble(
        self, encoding: SpooledEncoding, spool: BinaryIO, out: BinaryIO, state: Checkpoint
    ) -> None:
        if state.size > _SLOW_ASSEMBLY_BYTES:
            self.say("all is scanned; putting the output together")
        notes: set[str] = set()
        encoding.assemble(spool, out, notes)
        for note in sorted(notes - state.notes):
            self.say(note)


def _share_function(shards: list[Shard]) -> Callable[[Position], float | None]:
    """The share of the input's bytes that lie before a position, if their number is known."""
    starts = [0, *accumulate(shard.size or 0 for shard in shards)]
    if not starts[-1] or any(shard.size is None for shard in shards):
        return lambda _: None
    return lambda at: (starts[at.shard] + at.share * (shards[at.shard].size or 0)) / starts[-1]
