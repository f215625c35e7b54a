"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import closing
from typing import Any, TypeVar

Item = TypeVar("Item")
_QUIET_SECONDS = 2.0
_WITHOUT_TOTAL = "{l_bar}{bar}| {n:,}{unit}, {rate_fmt}, {remaining} left"


def with_progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    """Pass the items on, and show a progress bar once they have taken two seconds."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    with closing(Progress(unit)) as progress:
        for done, item in enumerate(items, 1):
            yield item
            progress.update(done, total)


class Progress:
    """A bar that appears once the work has taken two seconds."""

    def __init__(self, unit: str, *, estimated: bool = False) -> None:
        """An `estimated` total gives the share and the time left, but is not shown itself."""
        self._unit, self._estimated = unit, estimated
        self._due = time.monotonic() + _QUIET_SECONDS
        self._bar: Any = None
        self._is_on_the_line = False

    def update(self, done: int, total: int | None) -> None:
        if self._bar is not None:
            self._bar.total = total
            self._is_on_the_line |= bool(self._bar.update(done - self._bar.n))
        elif time.monotonic() > self._due and done != total:
            from tqdm import tqdm

            terminal = sys.stderr.isatty()
            self._is_on_the_line = True
            self._bar = tqdm(
                total=total,
                initial=done,
                unit=f" {self._unit}",
                bar_format=_WITHOUT_TOTAL if self._estimated and total else None,
                leave=not terminal,  # So that a log's next line starts at its start.
                mininterval=0.2 if terminal else 10,  # A log needs few lines.
                miniters=1,
                smoothing=0,
            )

    def make_room(self) -> None:
        """For another line on standard error."""
        if self._is_on_the_line and sys.stderr.isatty():
            self._bar.clear()
        elif self._is_on_the_line:
            print(file=sys.stderr)
        self._is_on_the_line = False

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
