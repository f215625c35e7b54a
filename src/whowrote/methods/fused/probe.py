"""Fit the line from a language model's features to a logit for each token."""

import random
import zlib

import numpy as np
from sklearn.linear_model import LogisticRegression

from whowrote.errors import WhowroteError
from whowrote.methods.base import Examples, Floats, Integers
from whowrote.methods.fused.reader import PREDICTABILITY_FEATURES, Reader
from whowrote.progress import with_progress
from whowrote.text.sentences import excerpt

_EXCERPT_WORDS = [80] * 9 + [250]
# So little freedom leaves the states' probe near the difference of the two classes' means,
# which carries over to new sources far better than a close fit does.
_STATES_FREEDOM = 0.15
_PREDICTABILITY_FREEDOM = 200.0
_PREDICTABILITY_SHARE = 0.4
# About where the style method puts people's texts from new sources.
_HUMAN_MEAN, _HUMAN_DEVIATION = -2.0, 1.3


def fit_probe(reader: Reader, examples: Examples, max_rows: int, seed: int) -> Floats:
    """A weight for each feature, then the bias. Class 0 is people's."""
    excerpts, labels = _excerpts(examples, max_rows, seed)
    if len(set(labels.tolist())) < 2:
        raise WhowroteError(f"both classes need a training row, and max_rows is {max_rows}")
    means = np.array(
        [
            np.concatenate([features for _, features in reader.read(text)]).mean(axis=0)
            for text in with_progress(excerpts, "texts")
        ],
        np.float64,
    )
    predictability, states = np.hsplit(means, [PREDICTABILITY_FEATURES])
    weights = np.concatenate(
        [
            _PREDICTABILITY_SHARE * _direction(predictability, labels, _PREDICTABILITY_FREEDOM),
            _direction(states, labels, _STATES_FREEDOM),
        ]
    )
    humans = means[labels == 0] @ weights
    scale = _HUMAN_DEVIATION / _deviation(humans)
    return np.append(weights * scale, _HUMAN_MEAN - humans.mean() * scale)


def _excerpts(examples: Examples, count: int, seed: int) -> tuple[list[str], Integers]:
    """Drawn by weight. A text's lot hangs on the text alone, so other rows change few draws."""
    keys = [zlib.crc32(text.encode(), seed % 2**32) for text in examples.texts]
    weights = np.ones(len(keys)) if examples.weights is None else examples.weights
    weights = weights / np.bincount(examples.labels, weights)[examples.labels]
    waits = -np.log((np.array(keys) + 0.5) / 2**32) / weights
    rows = [row for row in np.argsort(waits).tolist() if examples.texts[row]][:count]
    return [_excerpt(examples.texts[row], keys[row]) for row in rows], examples.labels[rows]


def _excerpt(text: str, key: int) -> str:
    rng = random.Random(key)
    return excerpt(text, rng.choice(_EXCERPT_WORDS), rng)


def _direction(features: Floats, labels: Integers, freedom: float) -> Floats:
    """Weights under which people's texts have a deviation of 1."""
    scales = np.maximum(features.std(axis=0), 1e-6)
    regression = LogisticRegression(C=freedom / len(labels), class_weight="balanced", max_iter=500)
    weights = regression.fit((features - features.mean(axis=0)) / scales, labels).coef_[0] / scales
    return np.asarray(weights / _deviation(features[labels == 0] @ weights))


def _deviation(scores: Floats) -> float:
    return float(scores.std()) or 1.0
