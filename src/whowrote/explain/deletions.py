"""Score copies of a text with some of its units deleted, a bounded batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from whowrote.explain.target import Flags
from whowrote.methods.base import Floats
from whowrote.parallel import map_in_order
from whowrote.progress import with_progress

BLOCK = 256
"""Masks are drawn, scored and fitted at most this many at a time."""
_BATCH_CHARACTERS = 200_000


@dataclass(frozen=True)
class Deletions:
    """A mask has one flag a unit, true for those that stay. Nothing fills the gaps."""

    units: Sequence[str]
    score: Callable[[Sequence[str]], Floats]
    workers: int | None = 1

    def outputs(self, blocks: Iterable[Flags], total: int) -> Floats:
        """The output for each of the `total` masks in the blocks."""
        if total > (subsets := 2 ** len(self.units)):  # Masks must repeat: score each only once.
            bits = 1 << np.arange(len(self.units))
            every = self.outputs([np.c_[np.arange(subsets)] & bits > 0], subsets)
            return np.concatenate([every[block @ bits] for block in blocks])
        masks = (mask.tolist() for block in blocks for mask in block)
        texts = with_progress((" ".join(compress(self.units, m)) for m in masks), "samples", total)
        return np.concatenate(list(map_in_order(self.score, self._batches(texts), self.workers)))

    def _batches(self, texts: Iterator[str]) -> Iterator[list[str]]:
        """They start small, so that a slow model shows its progress early."""
        length = sum(map(len, self.units)) + len(self.units)
        size, largest = 1, min(BLOCK, max(_BATCH_CHARACTERS // length, 1))
        while batch := list(islice(texts, size)):
            yield batch
            size = min(2 * size, largest)


def random_masks(sizes: Sequence[int], units: int, seed: int) -> Iterator[Flags]:
    """Blocks of masks that keep the given numbers of units. A seed always gives the same."""
    rng = np.random.default_rng([seed, len(sizes)])
    for start in range(0, len(sizes), BLOCK):
        yield rng.permuted(np.arange(units) < np.c_[sizes[start : start + BLOCK]], axis=1)


def normal_equations(
    blocks: Iterable[Flags], weights: Floats, outputs: Floats
) -> tuple[Floats, Floats]:
    """XᵀWX and XᵀWy, where X holds the masks and then a column of ones."""
    gram, moments, start = np.zeros((1, 1)), np.zeros(1), 0
    for block in blocks:
        rows = slice(start, start := start + len(block))
        roots = np.sqrt(weights[rows])
        weighted = np.c_[block, np.ones(len(block))] * roots[:, None]
        gram = gram + weighted.T @ weighted
        moments = moments + weighted.T @ (roots * outputs[rows])
    return gram, moments
