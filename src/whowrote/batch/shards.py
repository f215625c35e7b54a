"""The files of a job, listed once, each with a stamp that changes when the file does."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from whowrote.errors import WhowroteError
from whowrote.inputs.failures import describe
from whowrote.inputs.sources import STANDARD_INPUT, Source, expand, open_source, shown_name

_URL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


class FetchError(WhowroteError):
    """Ends the run: a network's failure passes, and must not be recorded as the shard's."""


@dataclass(frozen=True)
class Shard:
    name: str
    """As ids and messages show it."""
    location: str
    """A URL, or a path that holds in any working folder."""
    size: int | None = None
    """None for a pipe, and where a server does not say."""
    stamp: str | None = None
    """None where a change could not be noticed."""
    error: str | None = None

    @classmethod
    def failed(cls, name: str, error: Exception) -> "Shard":
        return cls(name, name, 0, describe(error), describe(error))

    @property
    def is_pipe(self) -> bool:
        return self.size is None and not is_url(self.location)

    @contextmanager
    def open(self) -> Iterator[Source]:
        if is_url(self.location):
            from whowrote.batch.remote import downloaded

            with downloaded(self) as stream:
                yield Source(self.name, stream)
        else:
            with open_source(self.location) as source:
                yield replace(source, name=self.name)


def is_url(given: str) -> bool:
    return _URL.match(given) is not None


def without_file_scheme(given: str) -> str:
    if not given.lower().startswith("file://"):
        return given
    from urllib.request import url2pathname

    return url2pathname(given[len("file://") :].removeprefix("localhost"))


def list_shards(inputs: Iterable[str]) -> list[Shard]:
    shards = []
    for given in inputs:
        if is_url(given):
            from whowrote.batch.remote import list_url

            shards += list_url(given)
        else:
            shards += [_local(path, problem) for path, problem in expand([given])]
    return shards


def _local(path: str, problem: Exception | None) -> Shard:
    name = shown_name(path)
    if problem is not None:
        return Shard.failed(name, problem)
    if path == STANDARD_INPUT:
        return Shard(name, path)
    try:
        status = os.stat(path)  # noqa: PTH116 (Path would take "" for ".")
    except (OSError, ValueError) as error:
        return Shard.failed(name, error)
    if not stat.S_ISREG(status.st_mode):
        return Shard(name, path)
    # A program can set a file's time of modification back, but not its time of change.
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return Shard(name, str(Path(path).absolute()), status.st_size, stamp)
