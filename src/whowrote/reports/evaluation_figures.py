"""The tables and figures that an evaluation is shown in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from whowrote.evaluation import Estimate
from whowrote.evaluation.intervals import Tree

NO_VALUE = "n/a"


@dataclass(frozen=True)
class Figure:
    value: str
    interval: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]
    """A string is a name; figures stand to the right."""
    caption: str = ""
    shades: Sequence[Sequence[float]] | None = None
    """For a confusion matrix, each count's share of its row."""


def confusion(title: str, matrix: Tree, only: Collection[str] | None = None) -> Table:
    """`only` names the true classes that get a row."""
    named = zip(matrix["classes"], matrix["counts"], strict=True)
    rows = {name: row for name, row in named if only is None or name in only}
    return Table(
        title,
        ["true \\ predicted", *matrix["classes"]],
        [[name, *map(count, row)] for name, row in rows.items()],
        shades=[[cell / max(sum(row), 1) for cell in row] for row in rows.values()],
    )


def count(number: int) -> Figure:
    return Figure(f"{number:,}")


def percent(estimate: Estimate | None, digits: int = 1) -> Figure:
    return _figure(estimate, 100, digits, "%")


def points(estimate: Estimate | None) -> Figure:
    """A difference between shares."""
    return _figure(estimate, 100, 1, "")


def decimal(estimate: Estimate | None) -> Figure:
    return _figure(estimate, 1, 3, "")


def _figure(estimate: Estimate | None, scale: int, digits: int, unit: str) -> Figure:
    if estimate is None or estimate.value is None:
        return Figure(NO_VALUE)
    value = f"{estimate.value * scale:.{digits}f}{unit}"
    if estimate.low is None or estimate.high is None:
        return Figure(value)
    low, high = estimate.low * scale, estimate.high * scale
    while round(high, digits) == round(low, digits) and digits < 6:  # Never "0.0 to 0.0".
        digits += 1
    return Figure(value, f"[{low:.{digits}f}, {high:.{digits}f}]")
