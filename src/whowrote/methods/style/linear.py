"""Fit the linear model on hashed n-grams."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

from whowrote.methods.base import Floats, Integers
from whowrote.methods.style.tokens import slots
from whowrote.methods.style.windows import Windows

_LEAST_USES = 3


def fit_linear(draws: list[Windows], table_size: int, seed: int) -> Floats:
    """A row for each slot and a column for each class but the first."""
    columns = np.concatenate(
        [slots(draw.tokens.ngrams, table_size).T.ravel().astype(np.int32) for draw in draws]
    )
    sizes = np.concatenate([3 * draw.tokens.lengths for draw in draws])
    labels = np.concatenate([draw.labels for draw in draws])
    sides = np.repeat(np.concatenate([draw.sides for draw in draws]).astype(bool), sizes)
    scales = _scales(*(np.bincount(columns[sides == side], None, table_size) for side in (0, 1)))
    values = scales[columns] * np.repeat((sizes**-0.5).astype(np.float32), sizes)
    starts = np.append(0, np.cumsum(sizes)).astype(np.int32)
    classifier = SGDClassifier(
        loss="modified_huber",
        alpha=2e-6,
        fit_intercept=False,
        max_iter=1,
        tol=None,
        learning_rate="constant",
        eta0=0.25,
        average=len(labels) // 3,
        random_state=seed,
    ).fit(csr_matrix((values, columns, starts), shape=(len(labels), table_size)), labels)
    weights = classifier.coef_
    against_first = weights if len(weights) == 1 else weights[1:] - weights[0]
    return np.asarray((against_first * scales).T, np.float64)


def _scales(first: Integers, second: Integers) -> NDArray[np.float32]:
    """Favour n-grams that are rare and that lean to one side (Wang and Manning's NB-SVM)."""
    uses = first + second
    rarity = np.log(1.5 * (uses.max() + 1) / (uses + 1))
    lean = np.abs(np.log((second + 5) / second.sum() / ((first + 5) / first.sum()))) + 0.2
    scales = rarity * lean * (uses >= _LEAST_USES)
    return np.asarray(scales / np.sqrt(np.average(scales**2, weights=uses)), np.float32)
