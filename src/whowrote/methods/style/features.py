"""What the network is told about each token. Saved models depend on every detail here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from whowrote.methods.base import Integers
from whowrote.methods.style.tokens import FORMS, SUFFIXES, Codes, Tokens, slots, token_codes

SPREAD_LEVELS = 8
_SPREADS = SPREAD_LEVELS**2
_STOP, _EXCLAMATION, _QUESTION = Tokens.join([token_codes(". ! ?")]).words
_INDEX_BITS = np.uint64(28)
_BUCKET_SHIFT = np.uint64(16)
_MEMORY = 128
# 0 for no repeat within memory, else 1 to 7 by the doubling of the distance.
_DISTANCE_LEVEL = np.array([0, *(min(d.bit_length(), 7) for d in range(1, _MEMORY + 1)), 0])
# Rows of the embedding table for each feature but the word itself, which comes last.
_SIZES = [FORMS, 8 * 3 * 8, 8 * _SPREADS, _SPREADS, _SPREADS, 32 + 9 * 9, SUFFIXES]
_OFFSETS = np.cumsum([0, *_SIZES[:-1]])[:, None]


@dataclass(frozen=True)
class Vocabulary:
    words: Codes
    """Sorted hashes."""

    @property
    def embedding_rows(self) -> int:
        return sum(_SIZES) + len(self.words)

    def rows(self, tokens: Tokens) -> Integers:
        """Each token's own row, or that of its ending."""
        words, (firsts, most_alike) = tokens.words, self._buckets
        found = firsts.take((words >> _BUCKET_SHIFT).view(np.int64))
        for _ in range(most_alike - 1):
            found += self.words.take(found, mode="clip") < words
        is_known = self.words.take(found, mode="clip") == words
        return np.where(is_known, SUFFIXES + found, tokens.suffixes)

    @cached_property
    def _buckets(self) -> tuple[Integers, int]:
        """Where each value of the hashes' high bits starts: far quicker than a binary search."""
        sizes = np.bincount((self.words >> _BUCKET_SHIFT).view(np.int64), minlength=1 << 16)
        return sizes.cumsum() - sizes, int(sizes.max())


def fingerprints(ngrams: Codes) -> Integers:
    """Nine bits that tell an n-gram from the others that share its slot."""
    return (ngrams.view(np.int64) >> 28) & 511


def look_up_spread(table: NDArray[np.uint16], ngrams: Codes) -> Integers:
    """For each n-gram, in how many human and machine sources it was seen, as one level.

    It stands in for a language model: generated text keeps to phrases that many sources use.
    """
    entries = table.take(slots(ngrams, len(table)))
    is_own = entries // _SPREADS == fingerprints(ngrams).astype(np.uint16)
    return np.asarray((entries & (_SPREADS - 1)) * is_own, np.int64)


def embedding_rows(tokens: Tokens, word_rows: Integers, spread: Integers) -> Integers:
    """One row a feature and one column a token: the embeddings to add up."""
    distance = _repeat_distances(tokens)
    longest_repeat = (distance[1] > 0).astype(np.int64) + (distance[2] > 0)
    remembered = np.minimum(tokens.positions // 16, 7)
    features = [
        tokens.forms,
        (distance[0] * 3 + longest_repeat) * 8 + remembered,
        distance[0] * _SPREADS + spread[0],
        spread[1],
        spread[2],
        _places_in_sentence(tokens),
        word_rows,
    ]
    rows = np.stack(features)
    rows += _OFFSETS
    return rows


def _repeat_distances(tokens: Tokens) -> Integers:
    """How far back in its own text each n-gram last stood, as a level."""
    ngrams = tokens.ngrams.ravel()
    # With the index in its low bits, a plain sort lines up the uses of each n-gram in order.
    keys = np.sort(ngrams >> _INDEX_BITS << _INDEX_BITS | np.arange(len(ngrams), dtype=np.uint64))
    order = keys.view(np.int64) & ((1 << int(_INDEX_BITS)) - 1)
    hashes = keys >> _INDEX_BITS
    distances = np.zeros(len(ngrams), np.int64)
    repeats = np.flatnonzero(hashes[1:] == hashes[:-1])
    later = order.take(repeats + 1)
    distances[later] = later - order.take(repeats)
    by_order = distances.reshape(tokens.ngrams.shape)
    in_own_text = by_order <= tokens.positions
    return np.asarray(_DISTANCE_LEVEL.take(by_order * in_own_text, mode="clip"))


def _places_in_sentence(tokens: Tokens) -> Integers:
    """How far into its sentence a token is. A closing mark gets the length of its sentence and
    of the one before: people vary theirs more."""
    words, positions = tokens.words, tokens.positions
    ends = (words == _STOP) | (words == _EXCLAMATION) | (words == _QUESTION)
    index = np.arange(len(words))
    start = np.maximum.accumulate(index * (np.roll(ends, 1) | (positions == 0)))
    place = index - start
    # A text may have been cut in mid-sentence, so its first sentence has no places.
    counted = place < positions
    previous = counted * (1 + np.minimum(place[start - 1] // 6, 7))
    lengths = 32 + previous * 9 + counted * np.minimum(place // 6, 8)
    return np.asarray(np.where(ends, lengths, counted * (1 + np.minimum(place // 2, 30))))
