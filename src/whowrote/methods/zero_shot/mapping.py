"""The straight line from a statistic to logits, which is all that training fits."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from whowrote.methods.base import Examples, Floats, Integers
from whowrote.methods.linear import by_class


@dataclass(frozen=True)
class Mapping:
    """`logits = base + (statistic - centre) @ slopes`."""

    centre: Floats
    slopes: Floats
    base: Floats

    def __post_init__(self) -> None:
        finite = all(np.isfinite(each).all() for each in (self.centre, self.slopes, self.base))
        if not finite or self.slopes.shape != (*self.centre.shape, *self.base.shape):
            raise ValueError("the numbers of the mapping do not fit together")

    @classmethod
    def fit(cls, regression: Any, statistics: Floats, labels: Integers, weights: Floats) -> Self:
        centre = np.average(statistics, axis=0, weights=weights)
        spread = statistics.std(axis=0)
        spread[spread < 1e-9] = 1
        regression.fit((statistics - centre) / spread, labels, sample_weight=weights)
        return cls(centre, by_class((regression.coef_ / spread).T), by_class(regression.intercept_))

    def by_token(self, terms: Floats) -> Floats:
        """Each token's share in the logits, beyond `base`."""
        centred = terms - self.centre / max(len(terms), 1)
        return np.asarray((centred[:, :, None] * self.slopes).sum(axis=1))


def sample_rows(examples: Examples, max_rows: int, seed: int) -> tuple[Integers, Floats]:
    """Rows from each class in turn, with weights that give the classes their true shares back."""
    labels = examples.labels
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    turns = np.empty(len(labels), np.int64)
    for label in np.unique(labels):
        members = shuffled[labels[shuffled] == label]
        turns[members] = np.arange(len(members))
    rows = np.sort(np.argsort(turns, kind="stable")[:max_rows])
    weights = (np.bincount(labels) / np.maximum(np.bincount(labels[rows]), 1))[labels[rows]]
    if examples.weights is not None:
        weights *= examples.weights[rows]
    return rows, weights / weights.mean()
