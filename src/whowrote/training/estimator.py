"""Any method as a scikit-learn classifier of raw texts."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from whowrote.errors import WhowroteError
from whowrote.methods import method_class
from whowrote.methods.base import Examples, Floats, Scorer, Training
from whowrote.model import Model
from whowrote.probability import softmax
from whowrote.text.normalise import normalise
from whowrote.training.settings import check_seed, make_settings
from whowrote.training.splits import independent_units
from whowrote.training.stratify import stratified_parts

_SETTING = "settings__"


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts the likeliest class: it has no thresholds and never abstains.

    A grid reaches one setting as `settings__NAME`. `validation_share` holds some rows back from
    the fit, for a method that stops early.
    """

    method_: Scorer

    def __init__(
        self,
        method: str = "style",
        settings: Mapping[str, Any] | None = None,
        *,
        seed: int = 42,
        validation_share: float = 0.0,
    ) -> None:
        self.method = method
        self.settings = settings
        self.seed = seed
        self.validation_share = validation_share

    @classmethod
    def from_model(cls, model: Model | str | Path | None = None) -> Self:
        """A fitted classifier from a model, or from whatever `Model.load` takes."""
        model = model if isinstance(model, Model) else Model.load(model)
        classifier = cls(model.method_name, asdict(model.method.settings))
        classifier.method_ = model.method
        classifier.classes_, classifier._columns = np.unique(model.labels, return_index=True)
        return classifier

    def fit(
        self,
        X: Iterable[str],  # noqa: N803 (scikit-learn's name)
        y: Any,
        groups: Iterable[Any] | None = None,
    ) -> Self:
        check_seed(self.seed)
        settings = make_settings(self.method, self.settings)
        if not 0 <= self.validation_share < 1:
            raise WhowroteError(f"validation_share is from 0 to under 1: {self.validation_share}")
        texts, y = _normal_texts(X), column_or_1d(y)
        names = None if groups is None else list(map(str, groups))
        check_consistent_length(texts, y, names)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise WhowroteError("training needs texts of two classes or more")

        def examples(chosen: NDArray[np.bool_]) -> Examples:
            rows = np.flatnonzero(chosen)
            return Examples(
                [texts[row] for row in rows], labels[rows], names and [names[row] for row in rows]
            )

        held_back = np.zeros(len(texts), dtype=bool)
        if self.validation_share:
            shares = {False: 1 - self.validation_share, True: self.validation_share}
            units = independent_units(texts, names)
            held_back = np.array(stratified_parts(labels.tolist(), units, shares, self.seed))
        validation = examples(held_back) if held_back.any() else None
        training = Training(tuple(map(str, classes)), examples(~held_back), validation, self.seed)
        self.method_ = method_class(self.method).fit(training, settings)
        self.classes_, self._columns = classes, np.arange(len(classes))
        self.epochs_, self.findings_ = training.epochs, training.findings
        return self

    def decision_function(self, X: Iterable[str]) -> Floats:  # noqa: N803
        """With two classes, the log-odds of `classes_[1]`; with more, a logit for each."""
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Iterable[str]) -> Floats:  # noqa: N803
        return softmax(self._logits(X))

    def predict(self, X: Iterable[str]) -> NDArray[Any]:  # noqa: N803
        likeliest = self._logits(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def set_params(self, **params: Any) -> Self:
        super().set_params(**{k: v for k, v in params.items() if not k.startswith(_SETTING)})
        single = {k.removeprefix(_SETTING): v for k, v in params.items() if k.startswith(_SETTING)}
        if single:
            self.settings = {**(self.settings or {}), **single}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _logits(self, texts: Iterable[str]) -> Floats:
        check_is_fitted(self)
        return self.method_.logits(_normal_texts(texts))[:, self._columns]


def _normal_texts(texts: Iterable[str]) -> list[str]:
    # Iterating over a data frame would give the names of its columns.
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise TypeError("X must be a list, an array or a series with one text a row")
    normal = []
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"text {position} is {type(text).__name__}, not str")
        normal.append(normalise(text).text)
    return normal
