"""An additive model's own account of its output, by word and by phrase."""

import numpy as np

from whowrote.explain.target import Flags, Target
from whowrote.explain.words import Words
from whowrote.methods.base import Contributions, Floats

_MOST_PHRASE_WORDS = 4
_LEAST_SHARE_OF_STRONGEST = 0.5


def logits_of(contributions: Contributions) -> Floats:
    return np.asarray(contributions.base + contributions.values.sum(axis=0))


def word_values(words: Words, contributions: Contributions, target: Target) -> Floats:
    """Share each span's value evenly among the words it touches; a space joins the next word."""
    if not words:
        return np.zeros(0)
    values = contributions.values @ target.weights(logits_of(contributions))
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
    sizes = np.abs(values)
    weaker, stronger = np.minimum(sizes[1:], sizes[:-1]), np.maximum(sizes[1:], sizes[:-1])
    alike = (values[1:] * values[:-1] > 0) & (weaker >= _LEAST_SHARE_OF_STRONGEST * stronger)
    joinable = np.r_[False, alike & ~clause_heads[1:], False]  # Before each word, and after all.
    seeds = np.flatnonzero(joinable[:-1] | joinable[1:])
    value, is_joinable = values.tolist(), joinable.tolist()
    free, heads = [True] * len(value), [True] * len(value)

    for seed in seeds[np.argsort(-sizes[seeds], kind="stable")].tolist():
        if not free[seed]:
            continue
        start, end = seed, seed + 1
        while end - start < _MOST_PHRASE_WORDS:
            left = value[start - 1] / value[seed] if is_joinable[start] and free[start - 1] else 0
            right = value[end] / value[seed] if is_joinable[end] and free[end] else 0
            if max(left, right) < _LEAST_SHARE_OF_STRONGEST:
                break
            start, end = (start - 1, end) if left > right else (start, end + 1)
        free[start:end] = [False] * (end - start)
        heads[start + 1 : end] = [False] * (end - start - 1)
    return np.array(heads)
