"""A process that runs one job at a time.

Scoring holds the GIL, so only a process keeps it from stalling the other requests, and only a
process can be stopped halfway or crash alone on a damaged file.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from tqdm import tqdm

from whowrote.errors import WhowroteError
from whowrote.server.faults import WorkerFaultError, without_message
from whowrote.server.limits import BusyError, TooLargeError

KILLED = "a worker process was killed, perhaps for lack of memory"


class Worker:
    """The process starts with the first job, and again after it was stopped.

    Where it has died, `begin` and `outcome` raise `EOFError` or `OSError`.
    """

    _process: BaseProcess | None = None

    def prepare(self, job: Callable[[], Any]) -> Any:
        """Run a job before serving starts, with no time limit and with its progress shown."""
        try:
            self.begin(job, may_print=True)
            return self.outcome()
        except (EOFError, OSError):
            raise WhowroteError(KILLED) from None

    def begin(self, job: Callable[[], Any], *, may_print: bool = False) -> None:
        if self._process is None or not self._process.is_alive():
            context = multiprocessing.get_context("spawn")
            self._connection, theirs = context.Pipe()
            process = context.Process(target=_serve_jobs, args=(theirs,), daemon=True)
            with theirs:
                process.start()
            self._process = process
        self._connection.send((job, may_print))

    def is_done_within(self, seconds: float) -> bool:
        return self._connection.poll(seconds)

    def outcome(self) -> Any:
        outcome = self._connection.recv()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.join()


def _serve_jobs(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a killed process would leak.
    threading.Thread(target=_end_with_server, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send(_outcome(*connection.recv()))


def _end_with_server() -> None:
    """A server that is killed cannot stop its workers, and a job can take many minutes."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _outcome(job: Callable[[], Any], may_print: bool) -> Any:
    try:
        if may_print:
            return job()
        # A library's warning can quote the text.
        with Path(os.devnull).open("w", errors="ignore") as nowhere, redirect_stderr(nowhere):
            return job()
    except (TooLargeError, BusyError) as error:
        return error
    except WhowroteError as error:
        return WhowroteError(str(error))  # Not every subclass survives pickling.
    except Exception as error:
        return WorkerFaultError(without_message(error))
