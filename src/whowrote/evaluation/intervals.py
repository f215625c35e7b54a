"""Intervals from resampling whole groups.

A resample is a column of weights: how often each row's group was drawn. A measure takes all
the columns at once and gives one value for each, so it is written once for estimate and interval.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from whowrote.datasets import Dataset
from whowrote.evaluation.scores import Flags
from whowrote.methods.base import Floats, Integers
from whowrote.progress import with_progress

CONFIDENCE = 0.95
_Z = 1.959964
_WEIGHTS_AT_ONCE = 1_500_000
_LEAST_AT_ONCE = 16
_LEAST_DEFINED = 0.5
_FEW_EVENTS = 5

Tree: TypeAlias = dict[str, Any]
"""Nested measures. Each array or `Share` in it becomes an `Estimate`; the rest stays."""


@dataclass(frozen=True)
class Estimate:
    """A measure with its 95% interval. What the data cannot give is None."""

    value: float | None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Share:
    """A share of some rows in each resample."""

    values: Floats
    rows: Integers


@dataclass(frozen=True)
class Sample:
    """Some rows of the data set, with their weights in several resamples."""

    rows: Integers
    weights: Floats

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.weights.sum(axis=0))

    @property
    def undefined(self) -> Floats:
        return np.full(self.weights.shape[1], np.nan)

    def where(self, flags: Flags) -> Self:
        """Flags, here and below, are given for the whole data set."""
        return self if (kept := flags[self.rows]).all() else self.take(np.flatnonzero(kept))

    def take(self, positions: Integers) -> Self:
        return type(self)(self.rows[positions], self.weights[positions])

    def sum(self, values: Flags | Floats) -> Floats:
        return np.asarray(values[self.rows] @ self.weights)

    def share(self, flags: Flags) -> Share:
        return Share(ratio(self.sum(flags), self.total), self.rows)


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(above / np.where(below == 0, np.nan, below))


def group_numbers(dataset: Dataset) -> Integers:
    """Each row's group, numbered from 0. Without groups, each row is one."""
    numbers: dict[str | int, int] = {}
    groups = dataset.groups or range(len(dataset))
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups])


def estimate(
    measure: Callable[[Sample], Tree], groups: Integers, *, resamples: int, seed: int
) -> Tree:
    """Run `measure` on the data and on resamples of it. `groups` numbers them from 0."""
    rows = np.arange(len(groups))
    tree = measure(Sample(rows, np.ones((len(rows), 1))))
    leaves = list(_leaves(tree))
    at_once = max(_LEAST_AT_ONCE, _WEIGHTS_AT_ONCE // len(rows))
    drawn = np.full((len(leaves), max(resamples, 1)), np.nan)
    random = np.random.default_rng(seed)
    count = int(groups.max()) + 1
    for start in with_progress(range(0, resamples, at_once), "batches of resamples"):
        size = min(at_once, resamples - start)
        times = [np.bincount(random.integers(count, size=count), None, count) for _ in range(size)]
        sample = Sample(rows, np.stack(times, axis=1).astype(np.float64)[groups])
        drawn[:, start : start + size] = list(map(_values, _leaves(measure(sample))))
    estimates = (
        _estimate(leaf, bounds, groups) if resamples else Estimate(_number(_values(leaf)[0]))
        for leaf, bounds in zip(leaves, _percentiles(drawn), strict=True)
    )
    filled: Tree = _filled(tree, estimates)
    return filled


def _leaves(tree: Tree) -> Iterator[Floats | Share]:
    for value in tree.values():
        if isinstance(value, dict):
            yield from _leaves(value)
        elif isinstance(value, np.ndarray | Share):
            yield value


def _filled(node: Any, estimates: Iterator[Estimate]) -> Any:
    if isinstance(node, dict):
        return {key: _filled(value, estimates) for key, value in node.items()}
    return next(estimates) if isinstance(node, np.ndarray | Share) else node


def _values(leaf: Floats | Share) -> Floats:
    return leaf.values if isinstance(leaf, Share) else leaf


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _percentiles(drawn: Floats) -> list[list[float]]:
    """Over the resamples in which each measure is defined; NaN if those are few."""
    drawn.sort(axis=1)  # NaN goes last.
    defined = (~np.isnan(drawn)).sum(axis=1)
    tail = (defined * (1 - CONFIDENCE) / 2).astype(np.int64)
    bounds = np.take_along_axis(drawn, np.stack([tail, defined - 1 - tail], axis=1), axis=1)
    bounds[defined < _LEAST_DEFINED * drawn.shape[1]] = np.nan
    return list(bounds.tolist())


def _estimate(leaf: Floats | Share, bounds: Sequence[float], groups: Integers) -> Estimate:
    value, (low, high) = _number(_values(leaf)[0]), bounds
    if value is None:
        return Estimate(None)
    varies = high - low > 1e-12
    if not isinstance(leaf, Share):
        return Estimate(value, min(low, value), max(high, value)) if varies else Estimate(value)
    # Resampling cannot show what was seldom or never seen. Then each group counts as one trial.
    rare = not varies or min(value, 1 - value) * len(leaf.rows) < _FEW_EVENTS
    least, most = wilson(value, len(np.unique(groups[leaf.rows])) if rare else len(leaf.rows))
    return Estimate(value, *((min(least, low), max(most, high)) if varies else (least, most)))


def wilson(share: float, trials: int) -> tuple[float, float]:
    """Wilson's score interval."""
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return 0.0 if share == 0 else centre - reach, 1.0 if share == 1 else centre + reach
