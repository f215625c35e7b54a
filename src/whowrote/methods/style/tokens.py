"""Words and punctuation marks as numbers. Saved models depend on every detail here."""

import re
import sys
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whowrote.methods.base import Integers

Codes: TypeAlias = NDArray[np.uint64]

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\d+|\S")
_LONGEST_CACHED = 60
_MOST_CACHED = 1 << 18
SUFFIXES = 4096
FORMS = 96


def token_codes(text: str) -> Codes:
    """One code a token: a hash of its spelling, then of its ending, then its form."""
    return np.frombuffer(b"".join(map(_PACKED_CODES.__getitem__, text.split(" "))), np.uint64)


def tokens_before(text: str, offsets: Integers) -> Integers:
    """How many tokens lie before each offset. The offsets rise, and none is inside a word."""
    parts = pairwise([0, *offsets.tolist()])
    return np.cumsum([len(token_codes(text[start:end])) for start, end in parts])


def token_starts(text: str) -> Integers:
    return np.fromiter(map(re.Match.start, _TOKEN.finditer(text)), np.int64)


def token_ends(text: str) -> Integers:
    return np.fromiter(map(re.Match.end, _TOKEN.finditer(text)), np.int64)


class _PackedCodes(dict[str, bytes]):
    """By word. A plain dictionary answers sooner than `lru_cache`."""

    def __missing__(self, word: str) -> bytes:
        tokens = [word] if word.isalpha() else _TOKEN.findall(word)
        if tokens == [word]:
            packed = _code(word).to_bytes(8, sys.byteorder)
        else:
            packed = b"".join(map(self.__getitem__, tokens))
        if len(word) <= _LONGEST_CACHED:
            if len(self) >= _MOST_CACHED:
                self.clear()
            self[word] = packed
        return packed


_PACKED_CODES = _PackedCodes()


def _code(token: str) -> int:
    # Numbers differ only by length. Hyphens go, as a line's end may have put them there.
    spelling = "0" * min(len(token), 5) if token.isdigit() else token.lower().replace("-", "")
    spelling = spelling or token
    suffix = zlib.crc32(spelling[-3:].encode()) % SUFFIXES
    form = _case(token) * 16 + min(len(spelling), 15)
    return zlib.crc32(spelling.encode()) << 32 | suffix << 8 | form


def _case(token: str) -> int:
    if not token[0].isalpha():
        return int(token.isdigit())
    if token.islower():
        return 2
    if len(token) == 1 or token[1:].islower():
        return 3
    return 4 if token.isupper() else 5


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, end to end."""

    codes: Codes
    lengths: Integers

    @classmethod
    def join(cls, texts: list[Codes]) -> Self:
        codes = np.concatenate([np.empty(0, np.uint64), *texts])
        return cls(codes, np.array([len(text) for text in texts], np.int64))

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def positions(self) -> Integers:
        """Each token's place in its own text."""
        return np.arange(len(self.codes)) - np.repeat(self.starts, self.lengths)

    @cached_property
    def ngrams(self) -> Codes:
        """In three rows, hashes of the one, two and three tokens that end at each token."""
        words = self.words
        ngrams = [_scrambled(words)]
        for distance in (1, 2):
            earlier = np.where(self.positions >= distance, np.roll(words, distance), 1)
            ngrams.append(_scrambled(ngrams[-1] + earlier))
        return np.stack(ngrams)

    @property
    def words(self) -> Codes:
        return self.codes >> np.uint64(32)

    @property
    def suffixes(self) -> Integers:
        return (self.codes.view(np.int64) >> 8) & (SUFFIXES - 1)

    @property
    def forms(self) -> Integers:
        return self.codes.view(np.int64) & 255

    @property
    def are_letters(self) -> NDArray[np.bool_]:
        return self.forms >= 2 * 16


def slots(ngrams: Codes, table_size: int) -> Integers:
    """Each n-gram's place in a table whose size is a power of two."""
    return (ngrams >> np.uint64(65 - table_size.bit_length())).view(np.int64)


def _scrambled(numbers: Codes) -> Codes:
    return (numbers ^ (numbers >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
