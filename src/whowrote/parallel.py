"""Spread a long job over the cores. A short one never pays for starting processes."""

import pickle
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from whowrote.errors import WhowroteError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ALONE_SECONDS = 0.05
_START_SECONDS = 0.3  # About what a worker needs.
_MOST_DEFAULT_WORKERS = 8  # One process reads and writes for all of them.
_ITEMS_A_WORKER = 2
_MOST_IN_HAND = 8
_IDLE_SECONDS = 30  # After which a worker ends, even one whose parent was killed.
_work_of_this_process: Callable[[Any], Any]


def map_in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int | None
) -> Iterator[Outcome]:
    """Like `map`, with at most a few items in hand. `work` is copied to each worker once."""
    remaining, busy = iter(items), 0.0
    for done, item in enumerate(remaining):
        if busy > _ALONE_SECONDS and (count := workers or _default_workers()) > 1:
            slow = busy / max(done, 1) > _START_SECONDS
            yield from _map_in_processes(work, chain([item], remaining), count, slow)
            return
        started = time.thread_time()
        outcome = work(item)
        busy += time.thread_time() - started
        yield outcome


@cache
def _default_workers() -> int:
    import multiprocessing

    import loky

    if multiprocessing.parent_process() is not None:  # The caller is sharing out cores already.
        return 1
    return min(int(loky.cpu_count()), _MOST_DEFAULT_WORKERS)


def _map_in_processes(
    work: Callable[[Item], Outcome], items: Iterator[Item], workers: int, slow: bool
) -> Iterator[Outcome]:
    """This process is one of the workers: it takes an item itself when the others have enough.

    Only `slow` items are worth queueing for a worker that is still starting.
    """
    # Unlike multiprocessing, loky neither forks nor runs the caller's script again.
    import cloudpickle
    from loky import ProcessPoolExecutor

    others = workers - 1
    pool = ProcessPoolExecutor(
        others,
        timeout=_IDLE_SECONDS,
        # As bytes, which a new process takes off our hands before it imports anything of ours.
        initializer=pickle.loads,
        initargs=(cloudpickle.dumps(_Assignment(work)),),
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    starter = ThreadPoolExecutor(1)
    ready = starter.submit(lambda: pool.submit(int).result())
    try:
        pending: deque[Future[Outcome]] = deque()
        for item in items:
            waiting = sum(not future.done() for future in pending)
            if (slow or ready.done()) and waiting < _ITEMS_A_WORKER * others:
                pending.append(pool.submit(_do, item))
            else:
                pending.append(Future())
                pending[-1].set_result(work(item))
            while pending and (pending[0].done() or len(pending) > _MOST_IN_HAND * workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise WhowroteError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(kill_workers=True)
        starter.shutdown()


class _Assignment:
    """Unpickling it gives the process its work."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._work = work

    def __reduce__(self) -> tuple[Any, ...]:
        return _take_on, (self._work,)


def _take_on(work: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    global _work_of_this_process
    _work_of_this_process = work


def _do(item: Any) -> Any:
    return _work_of_this_process(item)
