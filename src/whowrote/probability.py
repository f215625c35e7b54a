"""From logits to probabilities, without overflow."""

import math

import numpy as np
from numpy.typing import NDArray

from whowrote.methods.base import Floats


def sigmoid(log_odds: float) -> float:
    odds = math.exp(-abs(log_odds))
    return (1 if log_odds >= 0 else odds) / (1 + odds)


def softmax(logits: Floats) -> Floats:
    """Probabilities along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def log_odds_for(chosen: NDArray[np.bool_], logits: Floats) -> Floats:
    """Of the chosen classes against the others, along the last axis."""
    pool = np.logaddexp.reduce
    return np.asarray(pool(logits[..., chosen], axis=-1) - pool(logits[..., ~chosen], axis=-1))
