"""Where a text's score lies among those of human texts like it."""

from dataclasses import dataclass

import numpy as np

from whowrote.model import Model
from whowrote.result import Result

_BINS = 48


@dataclass(frozen=True)
class Standing:
    """A histogram of the calibration's human scores from `low` to `high`, all in log-odds."""

    counts: tuple[int, ...]
    low: float
    high: float
    threshold: float
    strength: float
    """What the text was judged by, which may lie outside the histogram."""


def standing(model: Model, result: Result, strength: float, threshold: float) -> Standing:
    calibration = model.calibrations[model.calibration_index(result.language)]
    scores = calibration.band(result.words).all_human_scores
    # The range leaves the text's score out, so that one report's charts share their axis.
    low, high = float(scores[len(scores) // 500]), max(float(scores[-1]), threshold)
    width = (high - low) or 1.0
    low, high = low - 0.03 * width, high + 0.3 * width
    counts, _ = np.histogram(scores.clip(min=low), _BINS, (low, high))
    return Standing(tuple(counts.tolist()), low, high, threshold, strength)
