"""Spread a long job over the cores. A short one never pays for starting processes."""

import pickle
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from whowrote.errors import WhowroteError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ALONE_SECONDS = 0.2
_MOST_DEFAULT_WORKERS = 8  # One process reads and writes for all of them.
_ITEMS_A_WORKER = 3
_MOST_IN_HAND = 8
_IDLE_SECONDS = 30  # After which a worker ends, even one whose parent was killed.
_work_of_this_process: Callable[[Any], Any]


def map_in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int | None
) -> Iterator[Outcome]:
    """Like `map`, with at most a few items in hand. `work` is copied to each worker once."""
    remaining, busy = iter(items), 0.0
    for item in remaining:
        if busy > _ALONE_SECONDS and (count := workers or _default_workers()) > 1:
            yield from _map_in_processes(work, chain([item], remaining), count)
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
    work: Callable[[Item], Outcome], items: Iterator[Item], workers: int
) -> Iterator[Outcome]:
    """This process is one of the workers: it takes an item itself when the others have enough."""
    # Unlike multiprocessing, loky neither forks nor runs the caller's script again.
    import cloudpickle
    from loky import ProcessPoolExecutor

    others = workers - 1
    pool = ProcessPoolExecutor(
        others,
        timeout=_IDLE_SECONDS,
        initializer=_take_on,
        initargs=(cloudpickle.dumps(work),),  # As bytes, so that we do not wait for its imports.
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        pending: deque[Future[Outcome]] = deque()
        for item in items:
            if sum(not future.done() for future in pending) < _ITEMS_A_WORKER * others:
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


def _take_on(pickled_work: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    global _work_of_this_process
    _work_of_this_process = pickle.loads(pickled_work)


def _do(item: Any) -> Any:
    return _work_of_this_process(item)
