"""The scores that decide a verdict, at one false-accusation rate."""

import math
from dataclasses import dataclass

from whowrote.decision.calibration import DEFAULT_FPR, Band, Calibration


@dataclass(frozen=True)
class Limits:
    """What a text of some length must score, in log-odds."""

    accused_above: float
    human_below: float
    passage_above: float
    """The same as `accused_above`, for a passage, before the allowance for the search."""
    tail: float
    """How far apart the highest human scores lie: the unit of that allowance."""


class LimitsByWords:
    def __init__(self, calibration: Calibration, fpr: float) -> None:
        self._calibration = calibration
        self._by_band = [self._of_band(band, fpr) for band in calibration.bands]

    def __call__(self, words: int) -> Limits:
        return self._by_band[self._calibration.band_index(words)]

    def _of_band(self, band: Band, fpr: float) -> Limits:
        # The search for passages is calibrated at the default rate, and holds for no looser one.
        for_passages = band.threshold(min(fpr, DEFAULT_FPR)) + self._calibration.passage_margin
        # A score that no person reached is not called human, however far machines lie above it.
        human_below = min(band.human_below, math.nextafter(band.all_human_scores[-1], math.inf))
        return Limits(band.threshold(fpr), human_below, for_passages, band.tail)
