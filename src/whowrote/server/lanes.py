"""A lane is a short queue for one kind of work, with worker processes of its own."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from whowrote.errors import WhowroteError
from whowrote.server.limits import BusyError, TooLargeError
from whowrote.server.workers import Worker

Outcome = TypeVar("Outcome")

_GRACE_SECONDS = 2  # For a job that nobody awaits: finishing a short one beats a restart.
_CLOSED = "the server is shutting down"
_KILLED = "a worker process was killed, perhaps for lack of memory"


class Lane:
    """`places` counts the jobs that run or wait, and `seconds` limits the running of each."""

    def __init__(
        self, work: str, *, places: int, seconds: float, retry_seconds: int, workers: int = 1
    ) -> None:
        self._work, self._seconds = work, seconds
        self.resize(places=places, retry_seconds=retry_seconds, workers=workers)
        self._workers = [Worker() for _ in range(workers)]
        # The one that worked last goes next, so a second process starts only under load.
        self._idle = self._workers.copy()
        self._closed = False

    def resize(self, *, places: int, retry_seconds: int, workers: int) -> None:
        """Only before the first `run`, and never to more workers."""
        self._free_places, self._retry_seconds = places, retry_seconds
        self._threads = ThreadPoolExecutor(workers)

    def prepare(self, job: Callable[[], Outcome]) -> Outcome:
        """Run a job before serving starts, with no time limit and with its progress shown."""
        try:
            self._idle[-1].begin(job, may_print=True)
            outcome: Outcome = self._idle[-1].outcome()
        except (EOFError, OSError):
            raise WhowroteError(_KILLED) from None
        return outcome

    async def run(self, job: Callable[[], Outcome]) -> Outcome:
        """Wait for a turn. Cancelling this gives up the place, or stops the job."""
        if not self._free_places:
            raise self._busy(f"the server is busy with other {self._work}; try again shortly")
        self._free_places -= 1
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._threads.submit(self._call, job, abandoned))
        finally:
            abandoned.set()
            self._free_places += 1

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.stop()

    def _call(self, job: Callable[[], Outcome], abandoned: threading.Event) -> Outcome:
        if self._closed:
            raise self._busy(_CLOSED)
        worker, deadline = self._idle.pop(), time.monotonic() + self._seconds
        try:
            worker.begin(job)
            while not worker.is_done_within(min(_GRACE_SECONDS, self._seconds)):
                if abandoned.is_set() or self._closed or time.monotonic() > deadline:
                    worker.stop()
                    raise TooLargeError(f"the work took over the limit of {self._seconds} seconds")
            outcome: Outcome = worker.outcome()
        except (EOFError, OSError):
            worker.stop()
            raise self._busy(_CLOSED if self._closed else f"{_KILLED}; try again") from None
        finally:
            self._idle.append(worker)
        return outcome

    def _busy(self, message: str) -> BusyError:
        return BusyError(message, self._retry_seconds)
