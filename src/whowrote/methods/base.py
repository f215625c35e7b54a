"""What a detection method must do. Methods see normalised text only."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True)
class Examples:
    """Labelled texts. A label is an index into the model's list of classes."""

    texts: Sequence[str]
    labels: Integers
    groups: Sequence[str] | None = None
    sources: Sequence[str] | None = None
    weights: Floats | None = None


@dataclass(frozen=True)
class Training:
    """Everything that one fit may use, and the place for what it has to report."""

    classes: tuple[str, ...]
    train: Examples
    validation: Examples | None = None
    """For early stopping and choices between settings. Never the test rows."""
    seed: int = 42
    checkpoints: Path | None = None
    """A folder that outlives an interruption: a long fit resumes from what it finds there."""
    epochs: list[dict[str, float]] = field(default_factory=list)
    """The method appends a row an epoch: `epoch`, `train_loss`, `validation_loss`, ..."""
    findings: dict[str, Any] = field(default_factory=dict)
    """Whatever else the fit found out, such as the grid's best point. Must suit JSON."""


@dataclass(frozen=True)
class Contributions:
    """A text's logits taken apart: `base + values.sum(axis=0)` equals them."""

    starts: Integers
    ends: Integers
    values: Floats
    """One row for each `[start, end)` span of the text, one column a class."""
    base: Floats


@dataclass(frozen=True)
class Evidence:
    """What a method saw along a text, token by token: enough to judge any stretch of it."""

    rates: Floats
    """A stretch's log-odds of machine are `scale(its tokens)` times the mean of its rates."""
    scale: Callable[[int], float]
    tokens_before: Callable[[Integers], Integers]
    """For rising offsets of words in the text."""
    kinds: Floats | None = None
    """A logit for each of `labels.KINDS`, if the method was taught them."""


@dataclass(frozen=True)
class Reading:
    logits: Floats
    evidence: Evidence | None = None
    contributions: Callable[[], Contributions] | None = None
    """What the method's `contributions` gives, without a second pass over the text."""


class Scorer(ABC):
    """Whatever turns texts into logits."""

    settings: Any
    uses_one_core = False
    """If so, long jobs run copies of it side by side."""
    locates_passages = False
    """If so, every reading has evidence."""

    @abstractmethod
    def logits(self, texts: Sequence[str]) -> Floats:
        """One finite row a text and one column a class; their softmax is the probability.

        The whole text counts, an empty one is allowed, and no row depends on the other texts.
        """

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """The logits again, with the evidence for passages where there is any."""
        return [Reading(logits) for logits in self.logits(texts)]

    def read_in(self, languages: Sequence[str | None], texts: Sequence[str]) -> list[Reading]:
        """Like `read`, for a caller who knows each text's language already."""
        return self.read(texts)

    def for_language(self, language: str | None) -> "Scorer":
        """The part that scores texts in this language."""
        return self

    def contributions(self, text: str) -> Contributions | None:
        """The exact share of each span in the logits; None if the method is not additive."""
        return None

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the weights as plain data, which can be loaded without running code."""


class Method(Scorer):
    """A detection method that can be fitted, and loaded by its name."""

    Settings: ClassVar[type]
    """A frozen dataclass of JSON values, with a default for each. Saved in `model.json`."""

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, settings: Any) -> Self: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any) -> Self: ...
