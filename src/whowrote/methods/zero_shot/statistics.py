"""The three statistics, each as one row of terms a token. A text's statistic is their sum."""

import numpy as np

from whowrote.methods.base import Floats
from whowrote.methods.zero_shot.language_models import Predictions

_RANK_BANDS = (10, 100, 1000)
_TINY = 1e-9


def binoculars(tokens: Predictions) -> Floats:
    """One minus log-perplexity over cross-perplexity, so that higher means more predictable."""
    return _surplus(tokens) / max(-float(tokens.mean.sum()), _TINY)


def fast_detectgpt(tokens: Predictions) -> Floats:
    """The conditional probability curvature."""
    return _surplus(tokens) / max(float(np.sqrt(tokens.variance.sum())), _TINY)


def gltr(tokens: Predictions) -> Floats:
    """The shares of tokens ranked up to 10, to 100, to 1,000, and beyond."""
    bands = np.searchsorted(_RANK_BANDS, tokens.rank)
    return np.eye(len(_RANK_BANDS) + 1)[bands] / max(len(bands), 1)


def _surplus(tokens: Predictions) -> Floats:
    """How much likelier each token is than the one that the observer would have drawn."""
    return (tokens.log_probability - tokens.mean)[:, None]
