"""Count in how many sources each word and n-gram occurs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote.methods.base import Integers
from whowrote.methods.style.features import SPREAD_LEVELS, fingerprints
from whowrote.methods.style.tokens import Codes, Tokens, slots
from whowrote.methods.style.windows import PARTS, Corpus, Windows

_MOST_TOKENS_A_CELL = 1_200_000
_LEVEL_OF_COUNT = np.searchsorted([1, 2, 3, 4, 6, 9, 13], np.arange(PARTS + 1), side="right")


def widest_words(corpus: Corpus, count: int) -> Codes:
    """The words that many sources use, commonest first: topic words rank low."""
    found = [np.unique(cell.words, return_counts=True) for _, _, cell in _cells(corpus)]
    words, index = np.unique(np.concatenate([words for words, _ in found]), return_inverse=True)
    reach = np.bincount(index, np.concatenate([(uses / uses.sum()) ** 0.25 for _, uses in found]))
    return words[np.argsort(-reach, kind="stable")[:count]]


@dataclass(frozen=True)
class Spread:
    fingerprints: Integers
    parts: Codes
    """For each slot and side, one bit for each part in which the slot's n-gram occurs."""
    parts_by_side: list[Integers]

    @classmethod
    def of(cls, corpus: Corpus, table_size: int) -> Self:
        cells = [(part, side, _distinct(cell.ngrams)) for part, side, cell in _cells(corpus)]
        ngrams, counts = np.unique(np.concatenate([cell[2] for cell in cells]), return_counts=True)
        # Of the n-grams that want one slot, the most widespread gets it.
        ranked = ngrams[counts > 1][np.argsort(-counts[counts > 1], kind="stable")]
        taken, first = np.unique(slots(ranked, table_size), return_index=True)
        owners = np.zeros(table_size, np.uint64)
        owners[taken] = ranked[first]
        parts = np.zeros((table_size, 2), np.uint64)
        for part, side, found in cells:
            places = slots(found, table_size)
            parts[places[owners[places] == found], side] |= np.uint64(1 << part)
        by_side = [np.unique(corpus.parts[corpus.sides == side]) for side in (0, 1)]
        return cls(fingerprints(owners), parts, by_side)

    def table(self) -> NDArray[np.uint16]:
        """What `look_up_spread` reads."""
        return (self.fingerprints * SPREAD_LEVELS**2 + _levels(self.parts)).astype(np.uint16)

    def as_if_unseen(self, windows: Windows, rng: np.random.Generator) -> Integers:
        """The levels without each window's own part, as they will be for a new text.

        A side that lacks the part loses a random one, or the gap would give the label away.
        """
        left_out = [
            np.where(
                np.isin(windows.parts, parts), windows.parts, rng.choice(parts, len(windows.parts))
            )
            for parts in self.parts_by_side
        ]
        kept = ~(np.uint64(1) << np.stack(left_out, axis=1).astype(np.uint64))
        ngrams = windows.tokens.ngrams
        places = slots(ngrams, len(self.parts))
        parts = self.parts.take(places, axis=0) & np.repeat(kept, windows.tokens.lengths, axis=0)
        return np.where(self.fingerprints[places] == fingerprints(ngrams), _levels(parts), 0)


def _levels(parts: Codes) -> Integers:
    counts = np.bitwise_count(parts)
    first, second = counts[..., 0], counts[..., 1]
    levels = _LEVEL_OF_COUNT[first] * SPREAD_LEVELS + _LEVEL_OF_COUNT[second]
    return np.where(first + second > 1, levels, 0)


def _distinct(ngrams: Codes) -> Codes:
    ordered = np.sort(ngrams, axis=None)
    return np.asarray(ordered[np.append(True, ordered[1:] != ordered[:-1])])


def _cells(corpus: Corpus) -> Iterator[tuple[int, int, Tokens]]:
    """A capped, even sample of each part's texts on each side."""
    cells = corpus.parts * 2 + corpus.sides
    for cell in np.unique(cells).tolist():
        texts = [corpus.texts[row] for row in np.flatnonzero(cells == cell)]
        if size := sum(map(len, texts)):
            count = max(len(texts) * min(size, _MOST_TOKENS_A_CELL) // size, 1)
            sample = [texts[index * len(texts) // count] for index in range(count)]
            yield cell // 2, cell % 2, Tokens.join(sample)
