"""The features, their reduction, and what every classifier on them has in common."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from whowrote.batches import in_batches
from whowrote.methods.base import Floats, Integers, Method, Training
from whowrote.methods.linear import code_points
from whowrote.methods.stored import Arrays, load_arrays, save_arrays

BINS = 257
"""One for each code up to 255, which takes in the Spanish letters, and one for all above."""


def bins_of(text: str) -> Integers:
    return np.minimum(code_points(text), BINS - 1)


def character_shares(texts: Sequence[str]) -> Floats:
    shares = np.zeros((len(texts), BINS))
    for row, text in zip(shares, texts, strict=True):
        row += np.bincount(bins_of(text), minlength=BINS) / max(len(text), 1)
    return shares


@dataclass(frozen=True)
class CharacterSettings:
    reduce: bool = True
    """Keep only the codes that occur in the training texts."""


class CharacterMethod(Method):
    def __init__(self, settings: Any, arrays: Arrays) -> None:
        self.settings = settings
        self.arrays = arrays
        self.codes: Integers = arrays["codes"]

    @classmethod
    def fit(cls, training: Training, settings: Any) -> Self:
        shares = character_shares(training.train.texts)
        codes = np.flatnonzero(shares.any(axis=0)) if settings.reduce else np.arange(BINS)
        training.findings["codes"] = len(codes)
        arrays = cls._fit_arrays(shares[:, codes], codes, training, settings)
        return cls(settings, {"codes": codes, **arrays})

    def logits(self, texts: Sequence[str]) -> Floats:
        def score(batch: list[str]) -> Floats:
            return self._score(character_shares(batch)[:, self.codes])

        return in_batches(score, texts, self._class_count())

    def save(self, folder: Path) -> None:
        save_arrays(folder, self.arrays)

    @classmethod
    def load(cls, folder: Path, settings: Any) -> Self:
        method = cls(settings, load_arrays(folder))
        method.logits([""])  # Arrays that do not fit together fail here, not in a scan.
        return method

    def _class_count(self) -> int:
        return len(self.arrays["bias"])

    @classmethod
    @abstractmethod
    def _fit_arrays(
        cls, shares: Floats, codes: Integers, training: Training, settings: Any
    ) -> Arrays: ...

    @abstractmethod
    def _score(self, shares: Floats) -> Floats: ...
