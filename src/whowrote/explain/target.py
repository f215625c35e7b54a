"""The number that is explained: the log-odds of some classes against the others."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whowrote.labels import HUMAN
from whowrote.methods.base import Floats
from whowrote.probability import log_odds_for, softmax

Flags: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Target:
    name: str | None
    """None stands for any class but `human`."""
    chosen: Flags

    @classmethod
    def of(cls, labels: tuple[str, ...], name: str | None, logits: Floats) -> Self:
        """A model without a human class is by default asked about its likeliest one."""
        if name is None and HUMAN not in labels:
            name = labels[int(logits.argmax())]
        classes = np.array(labels)
        return cls(name, classes != HUMAN if name is None else classes == name)

    def log_odds(self, logits: Floats) -> Floats:
        """Along the last axis."""
        return log_odds_for(self.chosen, logits)

    def weights(self, logits: Floats) -> Floats:
        """How much each class's logit counts in one text's log-odds.

        logsumexp(z) is softmax(z) · z plus the entropy of softmax(z), which goes to the base.
        """
        weights = np.empty(len(logits))
        weights[self.chosen] = softmax(logits[self.chosen])
        weights[~self.chosen] = -softmax(logits[~self.chosen])
        return weights
