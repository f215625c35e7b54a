"""Logistic regression, Bernoulli naive Bayes and nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.errors import needs_extra
from whowrote.methods.base import Contributions, Floats, Integers, Training
from whowrote.methods.characters.frequencies import (
    BINS,
    CharacterMethod,
    CharacterSettings,
    bins_of,
)
from whowrote.methods.limits import require_positive
from whowrote.methods.linear import fit_logistic, word_at, word_spans
from whowrote.methods.stored import Arrays

# Added to every class's votes, so that a class with none keeps a finite logit.
_SPARE_VOTE = 0.5


@dataclass(frozen=True)
class LrSettings(CharacterSettings):
    c: float = 1.0
    max_iterations: int = 100

    def __post_init__(self) -> None:
        require_positive(self, "c", "max_iterations")


class CharLr(CharacterMethod):
    Settings = LrSettings

    @classmethod
    def _fit_arrays(
        cls, shares: Floats, codes: Integers, training: Training, settings: LrSettings
    ) -> Arrays:
        return fit_logistic(shares, training, settings.c, settings.max_iterations)

    def _score(self, shares: Floats) -> Floats:
        return np.asarray(shares @ self.arrays["weights"] + self.arrays["bias"])

    def contributions(self, text: str) -> Contributions:
        starts, ends = word_spans(text)
        values = np.zeros((len(starts), self._class_count()))
        if not len(starts):
            return Contributions(starts, ends, values, self.logits([text])[0])
        by_bin = np.zeros((BINS, self._class_count()))
        by_bin[self.codes] = self.arrays["weights"] / len(text)
        np.add.at(values, word_at(starts, np.arange(len(text))), by_bin[bins_of(text)])
        return Contributions(starts, ends, values, self.arrays["bias"].copy())


@dataclass(frozen=True)
class NbSettings(CharacterSettings):
    alpha: float = 1.0

    def __post_init__(self) -> None:
        require_positive(self, "alpha")


class CharNb(CharacterMethod):
    Settings = NbSettings

    @classmethod
    def _fit_arrays(
        cls, shares: Floats, codes: Integers, training: Training, settings: NbSettings
    ) -> Arrays:
        with needs_extra("train"):
            from sklearn.naive_bayes import BernoulliNB

        bayes = BernoulliNB(alpha=settings.alpha)
        bayes.fit(shares, training.train.labels, sample_weight=training.train.weights)
        present = bayes.feature_log_prob_.T
        absent = np.log1p(-np.exp(present))
        return {"weights": present - absent, "bias": bayes.class_log_prior_ + absent.sum(axis=0)}

    def _score(self, shares: Floats) -> Floats:
        return np.asarray((shares > 0) @ self.arrays["weights"] + self.arrays["bias"])


@dataclass(frozen=True)
class KnnSettings(CharacterSettings):
    neighbours: int = 5

    def __post_init__(self) -> None:
        require_positive(self, "neighbours")


class CharKnn(CharacterMethod):
    Settings = KnnSettings

    @classmethod
    def _fit_arrays(
        cls, shares: Floats, codes: Integers, training: Training, settings: KnnSettings
    ) -> Arrays:
        votes = np.eye(len(training.classes), dtype=np.uint8)[training.train.labels]
        return {"points": shares, "votes": votes}

    def _class_count(self) -> int:
        return int(self.arrays["votes"].shape[1])

    def _score(self, shares: Floats) -> Floats:
        points = self.arrays["points"]
        count = min(self.settings.neighbours, len(points))
        # A row's own length adds the same to all its squared distances, so it is left out.
        distances = (self._squared_lengths - 2 * row for row in shares @ points.T)
        nearest = np.array([row.argpartition(count - 1)[:count].copy() for row in distances])
        return np.asarray(np.log(self.arrays["votes"][nearest].sum(axis=1) + _SPARE_VOTE))

    @cached_property
    def _squared_lengths(self) -> Floats:
        return np.asarray(np.square(self.arrays["points"]).sum(axis=1))
