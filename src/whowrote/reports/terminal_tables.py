"""Tables and sentences laid out for a terminal."""

import sys
import textwrap
from collections.abc import Container, Iterable, Sequence

from whowrote.reports.escaping import printable

WIDTH = 100
_GAP = "  "


def aligned(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    names: Container[int] = (),
    widest: int = sys.maxsize,
    ruled: bool = False,
) -> list[str]:
    """The columns numbered in `names` stand to the left, the rest to the right.

    A cell past `widest` pushes its own row out of line, instead of widening every row.
    """
    grid = [list(map(printable, row)) for row in (header, *rows)]
    widths = [min(max(map(len, column)), widest) for column in zip(*grid, strict=True)]
    if ruled:
        grid.insert(1, ["-" * width for width in widths])

    def padded(column: int, cell: str) -> str:
        return (cell.ljust if column in names else cell.rjust)(widths[column])

    return [_GAP.join(padded(*cell) for cell in enumerate(row)).rstrip() for row in grid]


def wrapped(sentence: str) -> str:
    return textwrap.fill(printable(sentence), WIDTH, break_on_hyphens=False)
