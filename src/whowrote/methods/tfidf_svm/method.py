"""Fit the SVM, and score from its support vectors as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array
from scipy.special import log_softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

from whowrote.batches import in_batches
from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats, Integers, Method, Training
from whowrote.methods.limits import require_counts, require_positive
from whowrote.methods.linear import by_class
from whowrote.methods.preprocessing import paper_preprocess
from whowrote.methods.stored import (
    Arrays,
    load_arrays,
    load_vocabulary,
    save_arrays,
    save_vocabulary,
)
from whowrote.methods.tfidf_svm.grid import make_folds, search_grid

_GRID = (0.002, 0.02, 0.2, 2.0, 20.0, 200.0)
# All the distances, and one fold's kernel, in doubles.
_BYTES_A_PAIR = 15


@dataclass(frozen=True)
class SvmSettings:
    preprocess: bool = True
    """Drop punctuation, digits and stop words. Without it, the text is only put in lower case."""
    c: tuple[float, ...] = _GRID
    gamma: tuple[float, ...] = _GRID
    folds: int = 5
    max_rows: int = 15_000
    """Memory grows with the square of the training rows: this many take 3.4 GB."""

    def __post_init__(self) -> None:
        require_positive(self, "c", "gamma", "max_rows")
        require_counts(self, "folds", least=2)


def make_vectoriser(settings: SvmSettings, terms: list[str] | None = None) -> TfidfVectorizer:
    # Saved models depend on these choices, so none is left to scikit-learn's defaults.
    return TfidfVectorizer(
        preprocessor=paper_preprocess if settings.preprocess else str.lower,
        token_pattern=r"\w\w+",
        norm="l2",
        sublinear_tf=False,
        vocabulary=terms,
    )


class TfidfSvm(Method):
    Settings = SvmSettings
    settings: SvmSettings

    def __init__(self, settings: SvmSettings, terms: list[str], arrays: Arrays) -> None:
        self.settings = settings
        self._terms, self._arrays = terms, arrays
        self._vectoriser = make_vectoriser(settings, terms)
        self._vectoriser.idf_ = arrays["idf"]
        vectors = csr_array(
            (arrays["vector_values"], arrays["vector_terms"], arrays["vector_starts"]),
            shape=(len(arrays["pair_weights"]), len(terms)),
        )
        vectors.check_format(full_check=True)
        self._vectors_by_term = vectors.T.tocsr()
        self._squared_lengths = vectors.power(2).sum(axis=1)

    @classmethod
    def fit(cls, training: Training, settings: SvmSettings) -> Self:
        examples = training.train
        _check_size(len(examples.texts), settings.max_rows)
        folds = make_folds(examples, settings.folds, training.seed)
        vectoriser = make_vectoriser(settings)
        if not any(map(vectoriser.build_analyzer(), examples.texts)):
            raise WhowroteError("the training texts hold no words that tfidf-svm could use")
        features = vectoriser.fit_transform(examples.texts)
        search = search_grid(features, examples, folds, settings.c, settings.gamma)
        vectors = features[search.svm.support_]
        training.findings.update(
            c=search.c,
            gamma=search.gamma,
            cross_validated_accuracy=float(search.accuracies.max()),
            support_vectors=vectors.shape[0],
            grid_accuracies=search.accuracies.tolist(),
        )
        arrays = {
            "idf": vectoriser.idf_,
            "vector_values": vectors.data,
            "vector_terms": vectors.indices,
            "vector_starts": vectors.indptr,
            "gamma": np.array([search.gamma], dtype=np.float64),
            "scale": np.array([_fit_scale(search.held_out_scores, search.held_out_labels)]),
            **_by_pair(search.svm),
        }
        return cls(settings, vectoriser.get_feature_names_out().tolist(), arrays)

    def logits(self, texts: Sequence[str]) -> Floats:
        return in_batches(self._score, texts, self._arrays["pair_sides"].shape[1])

    def save(self, folder: Path) -> None:
        save_arrays(folder, self._arrays)
        save_vocabulary(folder, {"words": self._terms})

    @classmethod
    def load(cls, folder: Path, settings: SvmSettings) -> Self:
        method = cls(settings, load_vocabulary(folder)["words"], load_arrays(folder))
        method.logits([""])  # Files that do not fit together fail here, not in a scan.
        return method

    def _score(self, texts: list[str]) -> Floats:
        arrays = self._arrays
        features = csr_array(self._vectoriser.transform(texts))
        distances = self._squared_lengths - 2 * (features @ self._vectors_by_term).toarray()
        distances += features.power(2).sum(axis=1)[:, None]
        margins = np.exp(-arrays["gamma"] * distances) @ arrays["pair_weights"]
        margins += arrays["pair_bias"]
        return np.asarray(arrays["scale"] * _class_scores(margins, arrays["pair_sides"]))


def _check_size(rows: int, max_rows: int) -> None:
    if rows > max_rows:
        raise WhowroteError(
            f"tfidf-svm takes at most {max_rows:,} training rows, and these {rows:,} need about "
            f"{_BYTES_A_PAIR * rows**2 / 1e9:,.1f} GB: use fewer, raise the setting max_rows, "
            f"or choose ngram-lr"
        )


def _by_pair(svm: SVC) -> Arrays:
    """One machine for each pair of classes. Its margin is positive for the pair's first class."""
    classes = len(svm.classes_)
    pairs = list(combinations(range(classes), 2))
    owners = np.repeat(np.arange(classes), svm.n_support_)
    weights, sides = np.zeros((len(owners), len(pairs))), np.zeros((len(pairs), classes))
    for pair, (first, second) in enumerate(pairs):
        weights[owners == first, pair] = svm.dual_coef_[second - 1, owners == first]
        weights[owners == second, pair] = svm.dual_coef_[first, owners == second]
        sides[pair, [first, second]] = 1, -1
    sign = -1 if classes == 2 else 1  # scikit-learn turns the sign when there are two classes.
    return {"pair_weights": sign * weights, "pair_bias": sign * svm.intercept_, "pair_sides": sides}


def _class_scores(margins: Floats, sides: Floats) -> Floats:
    """As `SVC.decision_function`: the pairs that a class wins, with its margins to break ties."""
    if len(sides) == 1:
        return by_class(-margins)
    wins = (margins >= 0) @ np.maximum(sides, 0) + (margins < 0) @ np.maximum(-sides, 0)
    totals = margins @ sides
    return np.asarray(wins + totals / (3 * (np.abs(totals) + 1)))


def _fit_scale(scores: Floats, labels: Integers) -> float:
    """The factor that best turns held-out scores into logits. It changes none of the answers."""
    classes = scores.shape[1]
    # As in Platt's scaling, soft targets keep the factor finite when every answer is right.
    targets = (len(labels) * np.eye(classes)[labels] + 1) / (len(labels) + classes)
    spread = float(np.ptp(scores, axis=1).mean()) or 1.0

    def loss(factor: float) -> float:
        return float(-(targets * log_softmax(factor / spread * scores, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(0.01, 100), method="bounded").x) / spread
