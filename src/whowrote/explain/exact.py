"""An additive model's own account of its output, by word and by phrase."""

import numpy as np

from whowrote.explain.target import Flags, Target
from whowrote.explain.words import Words
from whowrote.methods.base import Contributions, Floats

_MOST_PHRASE_WORDS = 4
_LEAST_SHARE_OF_STRONGEST = 0.5


def word_values(words: Words, contributions: Contributions, target: Target) -> Floats:
    """Share each span's value evenly among the words it touches; a space joins the next word."""
    logits = contributions.base + contributions.values.sum(axis=0)
    values = contributions.values @ target.weights(logits)
    first = np.searchsorted(words.ends, contributions.starts, side="right").clip(max=len(words) - 1)
    after = np.maximum(np.searchsorted(words.starts, contributions.ends), first + 1)
    shares = values / (after - first)
    size = len(words) + 1
    steps = np.bincount(first, shares, size) - np.bincount(after, shares, size)
    return np.cumsum(steps[:-1], dtype=np.float64)


def phrase_heads(values: Floats, clause_heads: Flags) -> Flags:
    """From the strongest word down, let each take in neighbours that pull much as it does.

    Weak neighbours stay out, so that a phrase's length never hides where its weight lies.
    """
    count = len(values)
    value, walls = values.tolist(), [*clause_heads.tolist(), True]
    taken, heads = [False] * count, np.zeros(count, dtype=bool)

    def likeness(word: int, seed: int) -> float:
        return 0.0 if taken[word] or not value[seed] else value[word] / value[seed]

    for seed in np.argsort(-np.abs(values), kind="stable").tolist():
        if taken[seed]:
            continue
        start, end = seed, seed + 1
        while end - start < _MOST_PHRASE_WORDS:
            left = 0.0 if walls[start] else likeness(start - 1, seed)
            right = 0.0 if walls[end] else likeness(end, seed)
            if max(left, right) < _LEAST_SHARE_OF_STRONGEST:
                break
            start, end = (start - 1, end) if left > right else (start, end + 1)
        taken[start:end] = [True] * (end - start)
        heads[start] = True
    return heads
