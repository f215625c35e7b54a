"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from datetime import timedelta
from typing import TypeVar

Item = TypeVar("Item")
_QUIET_SECONDS = 2.0


def with_progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    """Pass the items on, and show a progress bar once they have taken two seconds."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    iterator = iter(items)
    started = time.monotonic()
    for done, item in enumerate(iterator, 1):
        yield item
        if time.monotonic() - started > _QUIET_SECONDS and done != total:
            from tqdm import tqdm

            terminal = sys.stderr.isatty()
            yield from tqdm(
                iterator,
                total=total,
                initial=done,
                unit=f" {unit}",
                leave=False,
                mininterval=0.2 if terminal else 10,  # A log needs few lines.
                maxinterval=30,
            )


class Meter:
    """Progress and time left where only the share that is done is known, not the total count."""

    def __init__(self, unit: str, count: int, share: float | None, *, hidden: bool) -> None:
        """`count` and `share` are what an earlier run did."""
        self._unit, self._hidden = unit, hidden
        self._count, self._share = count, share
        self._first: tuple[float, int, float] | None = None
        self._on_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_SECONDS * (1 if self._on_terminal else 2)
        self._width = 0

    def update(self, count: int, share: float | None) -> None:
        now = time.monotonic()
        self._count = count
        self._share = None if share is None else min(max(share, self._share or 0), 1)
        if self._first is None:  # Rates leave out the start-up, and the skipping of done rows.
            self._first = now, count, self._share or 0
            self._due = max(self._due, now + _QUIET_SECONDS)
        elif now >= self._due and not self._hidden:
            self._due = now + (0.2 if self._on_terminal else 10)  # A log needs few lines.
            line = self._line(now - self._first[0], *self._first[1:])
            if self._on_terminal:
                line, self._width = "\r" + line.ljust(self._width), len(line)
            print(line, end="" if self._on_terminal else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        """Make room for another line."""
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0

    close = clear

    def _line(self, seconds: float, first_count: int, first_share: float) -> str:
        rate = (self._count - first_count) / seconds
        line = f"{self._count:,} {self._unit}, {rate:,.{0 if rate >= 10 else 1}f} a second"
        if self._share is None or self._share <= first_share:
            return line
        left = seconds * (1 - self._share) / (self._share - first_share)
        return f"{int(100 * self._share)}%: {line}, {timedelta(seconds=round(left))} left"
