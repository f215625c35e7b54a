"""Find the commonest n-grams in a row of integer symbols, and find them again.

No n-gram is commoner than its own beginning, so both searches extend only the shorter n-grams
that were kept. Listing every n-gram first, as a vectoriser does, takes gigabytes.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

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
        occurring = beginnings * _BASE + symbols[starts + offset]
        keys, counts = np.unique(occurring, return_counts=True)
        whole = np.flatnonzero(keys % _BASE != STOP)
        best = whole[np.argsort(-counts[whole], kind="stable")[:count]]
        grams = [(*grams[key // _BASE], key % _BASE) for key in keys[best].tolist()]
        counted += zip(counts[best].tolist(), grams, strict=True)
        kept, beginnings = _KeyIndex(keys[best]).find(occurring)
        if not len(starts := starts[kept]):
            break
    counted.sort(key=lambda pair: -pair[0])
    return [gram for _, gram in counted[:count]]


class GramFinder:
    """A tree of n-grams. The beginning of each must be among them."""

    def __init__(self, grams: Sequence[Gram]) -> None:
        nodes = {(): 0} | {gram: column + 1 for column, gram in enumerate(grams)}
        keys = [nodes[gram[:-1]] * _BASE + gram[-1] for gram in grams]
        self._index = _KeyIndex(np.array(keys, dtype=np.int64))
        self.lengths = np.array([len(gram) for gram in grams], dtype=np.int64)

    def find(self, symbols: Integers) -> tuple[Integers, Integers]:
        """For every occurrence of an n-gram, where it starts and which n-gram it is."""
        all_starts: list[Integers] = []
        all_columns: list[Integers] = []
        starts, columns = np.arange(len(symbols)), np.full(len(symbols), -1)
        while len(starts):
            keys = (columns + 1) * _BASE + symbols[starts + len(all_starts)]
            found, columns = self._index.find(keys)
            starts = starts[found]
            all_starts.append(starts)
            all_columns.append(columns)
        return np.concatenate(all_starts), np.concatenate(all_columns)


class _KeyIndex:
    """A hash table for whole arrays of keys. Each row of a sparse array is one bucket."""

    def __init__(self, keys: Integers) -> None:
        self._buckets = 2 * len(keys) + 1
        numbers = np.arange(1, len(keys) + 1)  # Every other key finds 0.
        shape = self._buckets, np.iinfo(np.int64).max
        self._table = csr_array((numbers, (keys % self._buckets, keys)), shape=shape)

    def find(self, keys: Integers) -> tuple[Integers, Integers]:
        """Which of these keys are in the table, and the position that each was given at."""
        numbers = self._table[keys % self._buckets, keys]
        found = np.flatnonzero(numbers)
        return found, numbers[found] - 1
