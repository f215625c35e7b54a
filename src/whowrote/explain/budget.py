"""How much sampling a text gets. It depends on no clock, so that a call can be repeated."""

import sys
from dataclasses import dataclass

import numpy as np

from whowrote.explain.target import Flags

FEWEST_SAMPLES = 8
MOST_SAMPLES = 1_000_000
_SAMPLES_PER_UNIT = 4
_MOST_UNITS = 4_000  # The fit's matrix has the square of this many cells.
_NEURAL_METHODS = {
    "fused",
    "transformer",
    "xlnet",
    "deberta-fpn",
    "binoculars",
    "fast-detectgpt",
    "gltr",
}


@dataclass(frozen=True)
class Budget:
    fewest_samples: int
    most_samples: int
    words: int
    """Samples times the text's words."""

    def samples(self, words: int) -> int:
        return min(max(self.words // words, self.fewest_samples), self.most_samples)

    def announce(self, method: str, samples: int, words: int) -> None:
        """Say beforehand that a run is long; the progress bar then says how long."""
        if 4 * samples * words > self.words:
            print(
                f"whowrote: {method} is scoring {samples:,} shortened copies of {words:,} words; "
                f"fewer samples would be quicker",
                file=sys.stderr,
            )


def budget_for(method_name: str) -> Budget:
    if method_name in _NEURAL_METHODS:
        return Budget(fewest_samples=32, most_samples=500, words=100_000)
    return Budget(fewest_samples=64, most_samples=5_000, words=10_000_000)


def affordable_heads(heads: Flags, samples: int) -> Flags:
    """Join neighbouring units until the samples are enough to tell them apart."""
    firsts = np.flatnonzero(heads)
    most = min(samples // _SAMPLES_PER_UNIT, _MOST_UNITS)
    if len(firsts) <= most:
        return heads
    joined = np.zeros_like(heads)
    joined[firsts[np.arange(most) * len(firsts) // most]] = True
    return joined


def samples_needed(units: int) -> int | None:
    """The samples that keep so many units apart; None if no number does."""
    return units * _SAMPLES_PER_UNIT if units <= _MOST_UNITS else None
