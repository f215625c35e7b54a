"""A linear head that names the kind of collaboration from what the style model saw."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from whowrote.methods.base import Floats, Integers
from whowrote.methods.stored import Arrays
from whowrote.methods.style.tokens import slots
from whowrote.methods.style.weights import Halves, Scored

_STRETCHES = 6
_STEPS = np.arange(_STRETCHES + 1)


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
        wording = value * np.einsum("tk->k", self.kinds_ngrams.take(places, axis=0).astype(float))
        return np.asarray(profile(scored) @ self.kinds_profile + wording + self.kinds_bias)


def profile(scored: Scored) -> Floats:
    """The network's mean state, and how its logits run from the text's start to its end."""
    count = len(scored.network)
    sums = np.concatenate([[0.0], scored.network[:, 0].cumsum(dtype=np.float64)])
    edges = sums[_STEPS * count // _STRETCHES]
    course = (edges[1:] - edges[:-1]) * (_STRETCHES / max(count, 1))
    return np.concatenate([scored.states, course, np.sort(course)])


def ngram_features(scored: Scored, table_size: int) -> tuple[Integers, float]:
    """The slots of the words and pairs of words, and the value that each of them has."""
    count = max(len(scored.network), 1)
    return slots(scored.hashes[:2], table_size).ravel(), min(count, 300) ** 0.5 / count
