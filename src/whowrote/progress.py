"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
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
