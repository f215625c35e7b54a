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
    token_starts: Callable[[], Integers]
    kinds: Floats | None = None
    """A logit for each of `labels.KINDS`, if the method was taught them."""


@dataclass(frozen=True)
class Reading:
    logits: Floats
    evidence: Evidence | None = None


class Method(ABC):
    """A fitted detection method."""

    Settings: ClassVar[type]
    """A frozen dataclass of JSON values, with a default for each. Saved in `model.json`."""
    settings: Any
    uses_one_core: ClassVar[bool] = False
    """If so, long jobs run copies of the method side by side."""

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, settings: Any) -> Self: ...

    @abstractmethod
    def logits(self, texts: Sequence[str]) -> Floats:
        """One finite row a text and one column a class; their softmax is the probability.

        The whole text counts, an empty one is allowed, and no row depends on the other texts.
        """

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """The logits again, with the evidence for passages where the method has any."""
        return [Reading(logits) for logits in self.logits(texts)]

    def contributions(self, text: str) -> Contributions | None:
        """The exact share of each span in the logits; None if the method is not additive."""
        return None

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the weights as plain data, which can be loaded without running code."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any) -> Self: ...
