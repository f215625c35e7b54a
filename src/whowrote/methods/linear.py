"""What the linear methods share: logistic regression, and the words that get its shares."""

import re
import warnings
from typing import Any

import numpy as np

from whowrote.errors import needs_extra
from whowrote.methods.base import Floats, Integers, Training
from whowrote.methods.stored import Arrays

_WORD = re.compile(r"\S+")


def fit_logistic(features: Any, training: Training, c: float, max_iterations: int) -> Arrays:
    """`weights`, with a row a feature and a column a class, and `bias`."""
    with needs_extra("train"):
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=c, max_iter=max_iterations)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(features, training.train.labels, sample_weight=training.train.weights)
    training.findings["converged"] = bool(regression.n_iter_.max() < max_iterations)
    return {
        "weights": by_class(regression.coef_.T),
        "bias": by_class(regression.intercept_),
    }


def by_class(scores: Floats) -> Floats:
    """Two classes come with one score, that of the second: give the first a zero."""
    if scores.shape[-1] > 1:
        return scores
    return np.concatenate([np.zeros_like(scores), scores], axis=-1)


def word_spans(text: str) -> tuple[Integers, Integers]:
    """The start and the end of each run of characters between spaces."""
    spans = np.array([word.span() for word in _WORD.finditer(text)], dtype=np.int64)
    starts, ends = spans.reshape(-1, 2).T
    return starts, ends


def word_at(word_starts: Integers, positions: Integers) -> Integers:
    """The word that each position counts towards. A space goes with the word before it."""
    return np.maximum(word_starts.searchsorted(positions, side="right") - 1, 0)


def code_points(text: str) -> Integers:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)
