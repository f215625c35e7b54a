"""Kernel SHAP (Lundberg and Lee, 2017): Shapley values as a weighted least-squares fit."""

import math
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from whowrote.explain.deletions import BLOCK, Deletions, normal_equations, random_masks
from whowrote.explain.target import Flags
from whowrote.methods.base import Floats

_JITTER = 1e-10  # Keeps the fit solvable when no sample tells two units apart.


def shap(deletions: Deletions, samples: int, seed: int) -> tuple[float, Floats]:
    """The empty text's output, and values that add up to the rest of the whole text's.

    With 2ⁿ samples for n units every subset is scored, and these are the Shapley values.
    """
    units = len(deletions.units)
    empty, whole = deletions.score(["", " ".join(deletions.units)]).tolist()
    if units == 1:
        return empty, np.array([whole - empty])
    plan = _Plan(units, samples - 2, seed)
    outputs = deletions.outputs(plan.masks(), len(plan.weights)) - empty
    system, moments = normal_equations(plan.masks(), plan.weights, outputs)
    # The intercept's row and column make way for the constraint on the sum.
    system[-1], system[:, -1], system[-1, -1], moments[-1] = 1, 1, 0, whole - empty
    system[np.diag_indices(units)] += _JITTER
    return empty, np.asarray(np.linalg.solve(system, moments)[:-1])


class _Plan:
    """Which subsets to score, each followed by its complement, and their weights.

    The smallest subsets weigh most, so sizes are listed in full for as long as their share of
    the samples allows it. The other sizes are drawn in proportion to their weight.
    """

    def __init__(self, units: int, samples: int, seed: int) -> None:
        self._units, self._seed = units, seed
        sizes = np.arange(1, units // 2 + 1)
        # Subsets of half the units are one another's complements.
        mass = np.where(2 * sizes == units, 0.5, 1.0) / (sizes * (units - sizes))
        pairs = samples // 2
        affords_all = 2 ** (units - 1) - 1 <= pairs
        self._listed: list[tuple[int, int]] = []
        weights = []
        for index, size in enumerate(sizes.tolist()):
            count = math.comb(units, size) // (2 if 2 * size == units else 1)
            if not affords_all and count > pairs * mass[index] / mass[index:].sum():
                break
            self._listed.append((size, count))
            weights += [mass[index] / count] * count
            pairs -= count
        self._drawn: list[int] = []
        if len(rest := mass[len(self._listed) :]) and pairs:
            quantiles = (np.arange(pairs) + 0.5) / pairs * rest.sum()
            self._drawn = sizes[-len(rest) :][np.searchsorted(rest.cumsum(), quantiles)].tolist()
            weights += [rest.sum() / pairs] * pairs
        self.weights = np.repeat(weights, 2) / mass.sum()

    def masks(self) -> Iterator[Flags]:
        for blocks in (self._listed_masks(), random_masks(self._drawn, self._units, self._seed)):
            for block in blocks:
                yield np.stack([block, ~block], axis=1).reshape(-1, self._units)

    def _listed_masks(self) -> Iterator[Flags]:
        for size, count in self._listed:
            subsets = islice(combinations(range(self._units), size), count)
            while chosen := list(islice(subsets, BLOCK)):
                block = np.zeros((len(chosen), self._units), dtype=bool)
                np.put_along_axis(block, np.array(chosen), True, axis=1)
                yield block
