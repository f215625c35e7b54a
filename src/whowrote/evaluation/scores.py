"""One model's raw numbers for many texts, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN
from whowrote.measuring import Measurement
from whowrote.methods.base import Floats
from whowrote.model import Model
from whowrote.probability import softmax
from whowrote.result import Result
from whowrote.text.normalise import normalise

Flags: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.str_]
_CERTAIN = 1000.0  # Log-odds whose probability is exactly 1.


@dataclass(frozen=True)
class Scores:
    labels: tuple[str, ...]
    """The model's classes, one for each column of `logits`."""
    logits: Floats
    log_odds: Floats | None
    """Of machine against human. None for a model without a human class."""
    thresholds: Floats
    results: Sequence[Result] = ()
    """Empty for a constant answer, which gives no verdicts."""
    model: Model | None = None

    @classmethod
    def collect(cls, model: Model, measurements: Iterable[Measurement]) -> Self:
        labels, measured = model.labels, list(measurements)
        for one in measured:
            if one.logits is None:
                raise WhowroteError(f"{one.result.id}: {one.result.error}")
            if not np.isfinite(one.logits).all():
                raise WhowroteError(f"{one.result.id}: the model's score is not a finite number")
        return cls(
            labels,
            np.array([one.logits for one in measured], dtype=np.float64),
            np.array([one.log_odds for one in measured]) if HUMAN in labels else None,
            # A model without thresholds accuses where it finds the machine likelier.
            np.array([one.threshold or 0.0 for one in measured]),
            [one.result for one in measured],
            model,
        )

    @classmethod
    def constant(cls, labels: tuple[str, ...], answer: str, count: int) -> Self:
        logits = np.tile([_CERTAIN * (label == answer) for label in labels], (count, 1))
        log_odds = np.full(count, -_CERTAIN if answer == HUMAN else _CERTAIN)
        return cls(labels, logits, log_odds if HUMAN in labels else None, np.zeros(count))

    @cached_property
    def has_kinds(self) -> bool:
        """The results cannot tell, as every one of them may be an abstention."""
        return self.raw_kinds("") is not None

    def raw_kinds(self, text: str) -> Floats | None:
        """A logit for each kind, even where a result has none. The main weights give them."""
        if self.model is None or not self.model.locates_passages:
            return None
        found = self.model.method.for_language(None).read([normalise(text).text])[0].evidence
        return found.kinds if found else None

    def likeliest(self, among: Sequence[str]) -> Labels:
        """For each text, the one of these classes that has the highest logit."""
        columns = [self.labels.index(label) for label in among]
        return np.asarray(np.array(among)[self.logits[:, columns].argmax(axis=1)])


def probabilities(log_odds: Floats) -> Floats:
    return softmax(np.stack([np.zeros_like(log_odds), log_odds], axis=-1))[..., 1]
