"""A lane is a short queue for one kind of work, with worker processes of its own."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from whowrote.server.limits import BusyError, TooLargeError
from whowrote.server.workers import KILLED, Worker

Outcome = TypeVar("Outcome")

_GRACE_SECONDS = 2  # For a job that nobody awaits: finishing a short one beats a restart.
_CLOSED = "the server is shutting down"


class Lane:
    """`places` counts the jobs that run or wait, and `seconds` limits the running of each."""

    def __init__(
        self,
        work: str,
        workers: Sequence[Worker],
        *,
        places: int,
        seconds: float,
        retry_seconds: int,
    ) -> None:
        self._work, self._workers = work, workers
        self._free_places, self._seconds, self._retry_seconds = places, seconds, retry_seconds
        self._threads = ThreadPoolExecutor(len(workers))
        # The last one goes next, so a second process starts only under load.
        self._idle = list(workers)
        self._closed = False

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
            raise self._busy(_CLOSED if self._closed else f"{KILLED}; try again") from None
        finally:
            self._idle.append(worker)
        return outcome

    def _busy(self, message: str) -> BusyError:
        return BusyError(message, self._retry_seconds)
