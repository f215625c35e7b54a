"""A linear head that names the kind of collaboration from what the style model saw."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from whowrote.labels import KINDS
from whowrote.methods.base import Floats, Integers
from whowrote.methods.stored import Arrays
from whowrote.methods.style.tokens import slots
from whowrote.methods.style.weights import Halves, Scored, Singles

_STRETCHES = 6


@dataclass(frozen=True)
class KindsHead:
    """Each array has a column for each of `labels.KINDS`."""

    kinds_profile: Floats
    kinds_ngrams: Halves
    kinds_bias: Floats

    @classmethod
    def of(cls, arrays: Arrays) -> Self | None:
        found = {field.name: arrays[field.name] for field in fields(cls) if field.name in arrays}
        return cls(**found) if found else None

    def logits(self, scored: Scored) -> Floats:
        places, value = ngram_features(scored, len(self.kinds_ngrams))
        wording = np.full(len(places), value, np.float32).dot(self._ngrams.take(places, axis=0))
        logits: Floats = profile(scored).dot(self.kinds_profile) + wording[: len(KINDS)]
        return logits + self.kinds_bias

    @cached_property
    def _ngrams(self) -> Singles:
        """In rows of eight singles, which are much quicker to fetch and to add."""
        return np.pad(self.kinds_ngrams.astype(np.float32), [(0, 0), (0, -len(KINDS) % 8)])


def profile(scored: Scored) -> Floats:
    """The network's mean state, and how its logits run from the text's start to its end."""
    count = len(scored.network)
    sums = scored.network[:, 0].astype(np.float64).cumsum()
    ends = [step * count // _STRETCHES for step in range(_STRETCHES + 1)]
    edges = [sums.item(end - 1) if end else 0.0 for end in ends]
    course = [(after - before) * _STRETCHES / max(count, 1) for before, after in pairwise(edges)]
    return np.array(scored.states.tolist() + course + sorted(course))


def ngram_features(scored: Scored, table_size: int) -> tuple[Integers, float]:
    """The slots of the words and pairs of words, and the value that each of them has."""
    count = max(len(scored.network), 1)
    return slots(scored.hashes[:2], table_size).ravel(), min(count, 300) ** 0.5 / count
