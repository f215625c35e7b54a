"""Find the commonest n-grams in a row of integer symbols, and find them again.

No n-gram is commoner than its own beginning, so both searches extend only the shorter n-grams
that were kept. Listing every n-gram first, as a vectoriser does, takes gigabytes.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from whowrote.methods.base import Integers

Gram: TypeAlias = tuple[int, ...]
_BASE = 2**32
STOP = _BASE - 1
"""A symbol that no n-gram holds. Every row of symbols ends with it."""


def commonest_grams(symbols: Integers, longest: int, count: int) -> list[Gram]:
    """The commonest first. Every n-gram comes after its beginning."""
    counted: list[tuple[int, Gram]] = []
    starts, beginnings = np.arange(len(symbols)), np.zeros(len(symbols), dtype=np.int64)
    grams: list[Gram] = [()]
    for offset in range(longest):
        following = symbols[starts + offset]
        goes_on = following != STOP
        keys, which, counts = np.unique(
            (beginnings * _BASE + following)[goes_on], return_inverse=True, return_counts=True
        )
        best = np.argsort(-counts, kind="stable")[:count]
        grams = [(*grams[key // _BASE], key % _BASE) for key in keys[best].tolist()]
        counted += zip(counts[best].tolist(), grams, strict=True)
        ranks = np.full(len(keys), -1)
        ranks[best] = np.arange(len(best))
        kept = ranks[which] >= 0
        starts, beginnings = starts[goes_on][kept], ranks[which][kept]
        if not len(starts):
            break
    counted.sort(key=lambda pair: -pair[0])
    return [gram for _, gram in counted[:count]]


class GramFinder:
    """A tree of n-grams as a sorted array. The beginning of each must be among them."""

    def __init__(self, grams: Sequence[Gram]) -> None:
        nodes = {(): 0} | {gram: column + 1 for column, gram in enumerate(grams)}
        keys = [nodes[gram[:-1]] * _BASE + gram[-1] for gram in grams]
        with_end = np.array([*keys, np.iinfo(np.int64).max])
        self._columns = with_end.argsort()
        self._keys = with_end[self._columns]
        self.lengths = np.array([len(gram) for gram in grams], dtype=np.int64)

    def find(self, symbols: Integers) -> tuple[Integers, Integers]:
        """For every occurrence of an n-gram, where it starts and which n-gram it is."""
        all_starts: list[Integers] = []
        all_columns: list[Integers] = []
        starts, columns = np.arange(len(symbols)), np.full(len(symbols), -1)
        while len(starts):
            keys = (columns + 1) * _BASE + symbols[starts + len(all_starts)]
            places = self._keys.searchsorted(keys)
            found = self._keys[places] == keys
            starts, columns = starts[found], self._columns[places[found]]
            all_starts.append(starts)
            all_columns.append(columns)
        return np.concatenate(all_starts), np.concatenate(all_columns)
