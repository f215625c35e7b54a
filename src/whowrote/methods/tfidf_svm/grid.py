"""The cross-validated grid over C and gamma, on distances that are worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from sklearn import config_context
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.svm import SVC

from whowrote.errors import WhowroteError
from whowrote.methods.base import Examples, Floats, Integers
from whowrote.methods.linear import by_class
from whowrote.progress import with_progress

Folds: TypeAlias = list[tuple[Integers, Integers]]


@dataclass(frozen=True)
class Search:
    c: float
    gamma: float
    accuracies: Floats
    """The mean over the folds, with a row for each C and a column for each gamma."""
    svm: SVC
    """Fitted on all the rows, at the best point."""
    held_out_scores: Floats
    held_out_labels: Integers


def make_folds(examples: Examples, count: int, seed: int) -> Folds:
    """Stratified, by group if there are enough groups. Each fold is fitted on every class."""
    labels, groups = examples.labels, examples.groups
    sizes = np.bincount(labels)
    count = min(count, int(sizes.min()))
    if count < 2:
        raise WhowroteError("tfidf-svm needs two training texts of each class to cross-validate")

    def complete(splits: Any) -> Folds:
        return [
            (fitted, held_out)
            for fitted, held_out in splits
            if len(held_out) and len(set(labels[fitted])) == len(sizes)
        ]

    if groups is not None and count <= len(set(groups)) < len(groups):
        by_group = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        if folds := complete(by_group.split(labels, labels, np.array(groups))):
            return folds
    return complete(StratifiedKFold(count, shuffle=True, random_state=seed).split(labels, labels))


def search_grid(
    features: Any, examples: Examples, folds: Folds, cs: Sequence[float], gammas: Sequence[float]
) -> Search:
    """Choose as `GridSearchCV` does: by mean accuracy, and among equals the first point."""
    labels = examples.labels
    distances = euclidean_distances(features, squared=True)
    accuracies = np.zeros((len(cs), len(gammas), len(folds)))
    scores: dict[tuple[int, int], list[Floats]] = {}
    steps = list(product(range(len(gammas)), range(len(folds))))
    with config_context(assume_finite=True):
        for column, fold in with_progress(steps, "kernels"):
            by_c = _try_each_c(distances, examples, *folds[fold], cs, gammas[column])
            for row, (accuracy, held_out_scores) in enumerate(by_c):
                accuracies[row, column, fold] = accuracy
                scores.setdefault((row, column), []).append(held_out_scores)
        means = accuracies.mean(axis=2)
        row, column = divmod(int(means.argmax()), len(gammas))
        svm = SVC(kernel="precomputed", C=cs[row])
        svm.fit(_kernel_in_place(distances, gammas[column]), labels, examples.weights)
    return Search(
        cs[row],
        gammas[column],
        means,
        svm,
        np.concatenate(scores[row, column]),
        np.concatenate([labels[held_out] for _, held_out in folds]),
    )


def _try_each_c(
    distances: Floats,
    examples: Examples,
    fitted: Integers,
    held_out: Integers,
    cs: Sequence[float],
    gamma: float,
) -> list[tuple[float, Floats]]:
    labels = examples.labels
    weights = None if examples.weights is None else examples.weights[fitted]
    kernel = _kernel_in_place(distances[np.ix_(fitted, fitted)], gamma)
    held_out_kernel = _kernel_in_place(distances[np.ix_(held_out, fitted)], gamma)
    results = []
    for c in cs:
        svm = SVC(kernel="precomputed", C=c).fit(kernel, labels[fitted], weights)
        accuracy = float(np.mean(svm.predict(held_out_kernel) == labels[held_out]))
        scores = svm.decision_function(held_out_kernel).reshape(len(held_out), -1)
        results.append((accuracy, by_class(scores)))
    return results


def _kernel_in_place(distances: Floats, gamma: float) -> Floats:
    distances *= -gamma
    np.exp(distances, out=distances)
    return distances
