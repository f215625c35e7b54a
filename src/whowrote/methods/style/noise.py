"""Slips put into training windows of every class, so that adding some hides no machine."""

from dataclasses import replace

import numpy as np

from whowrote.methods.style.tokens import Tokens
from whowrote.methods.style.windows import Windows

_SHARE_OF_WINDOWS = 0.3
_MOST_TYPOS = 0.1
_MOST_CASE_SWAPS = 0.1
_MOST_SMALL_WORDS_DROPPED = 0.3
_SMALL_WORD_LETTERS = 3


def with_slips(windows: Windows, rng: np.random.Generator) -> Windows:
    """Each kind of slip hits some of the windows, each of those at a rate of its own."""
    tokens = windows.tokens
    count, codes = len(tokens.lengths), tokens.codes.copy()

    def hit(most: float) -> np.ndarray:
        rates = most * rng.random(count) * (rng.random(count) < _SHARE_OF_WINDOWS)
        return tokens.are_letters & (rng.random(len(codes)) < np.repeat(rates, tokens.lengths))

    typos = hit(_MOST_TYPOS)
    codes[typos] ^= rng.integers(1, 1 << 32, typos.sum(), dtype=np.uint64) << np.uint64(32)
    # The forms of small and of capitalised words differ by this bit.
    codes[hit(_MOST_CASE_SWAPS) & (tokens.forms < 4 * 16)] ^= np.uint64(16)
    dropped = hit(_MOST_SMALL_WORDS_DROPPED) & (tokens.forms % 16 <= _SMALL_WORD_LETTERS)
    kept = ~dropped | (tokens.positions == 0)
    lengths = np.add.reduceat(kept, tokens.starts, dtype=np.int64)
    return replace(windows, tokens=Tokens(codes[kept], lengths))
