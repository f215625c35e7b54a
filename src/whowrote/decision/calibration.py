"""Thresholds that keep the false-accusation promise, by length and for the worst group."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.methods.base import Floats

DEFAULT_FPR = 0.005
GROUP_FPR_FACTOR = 2
"""No group of writers may be accused more than this many times as often as `fpr` says."""
UNGROUPED = ""
_ENOUGH_PAST_THE_LINE = 5
_AIM = 2 / 3  # Of the rate allowed, as a fitted curve is uncertain too.


@dataclass(frozen=True)
class Band:
    """How people's texts of one range of lengths scored. All scores are log-odds."""

    min_words: int
    human_scores: Mapping[str, Floats]
    """Sorted, by group of writers. No text counts twice in a band."""
    human_below: float
    """Few machine texts of this length score lower."""

    @cached_property
    def all_human_scores(self) -> Floats:
        return np.sort(np.concatenate(list(self.human_scores.values())))

    @property
    def lowest_fpr(self) -> float:
        """A new text outscores all of n like it once in n + 1 times: no promise can be finer."""
        return 1 / (1 + len(self.all_human_scores))

    def human_rate(self, score: float) -> float:
        """The share of people's texts that score at least this high."""
        scores = self.all_human_scores
        return (len(scores) - int(scores.searchsorted(score))) / len(scores)

    @cached_property
    def tail(self) -> float:
        """The scale of an exponential curve through the highest scores."""
        scores = self.all_human_scores
        highest = max(len(scores) // 50, min(len(scores) // 4, 20), 2)
        return _mean_excess(scores, highest) if len(scores) > 1 else 1.0

    def threshold(self, fpr: float) -> float:
        """The score above which a text is accused."""
        by_group = [
            steady_tail(scores, GROUP_FPR_FACTOR * fpr)
            for group, scores in self.human_scores.items()
            if group != UNGROUPED
        ]
        overall = upper_tail(self.all_human_scores, fpr)
        if (shortfall := self.lowest_fpr / fpr) > 1:  # Only an estimate can go past the data.
            overall += self.tail * math.log(shortfall)
        # Below zero the model itself finds a person likelier.
        return max(0.0, overall, *by_group)


@dataclass(frozen=True)
class Calibration:
    """The bands for texts in some languages, shortest first. The last has no upper end."""

    languages: tuple[str, ...]
    bands: tuple[Band, ...]
    passage_margin: float = 0.0
    """How much higher than a whole text a passage must score, besides the search's allowance."""

    @property
    def min_words(self) -> int:
        return self.bands[0].min_words

    @property
    def lowest_fpr(self) -> float:
        return max(band.lowest_fpr for band in self.bands)

    def band(self, words: int) -> Band:
        return self.bands[self.band_index(words)]

    def band_index(self, words: int) -> int:
        return bisect_right(self._edges, words)

    @cached_property
    def _edges(self) -> list[int]:
        return [band.min_words for band in self.bands[1:]]


def upper_tail(sorted_scores: Floats, rate: float) -> float:
    """A score that new texts exceed at under `rate`, with one standard error to spare."""
    rate = min(rate, 1.0)
    expected = len(sorted_scores) * rate
    rank = math.floor(expected - math.sqrt(expected * (1 - rate)))
    return float(sorted_scores[-max(rank, 1)])


def steady_tail(sorted_scores: Floats, rate: float) -> float:
    """Where few texts lie past the line, the very highest would put it anywhere.
    An exponential curve through the highest tenth is steadier, and reaches past them."""
    size = len(sorted_scores)
    highest = max(size // 10, 10)
    if size * rate >= _ENOUGH_PAST_THE_LINE or size <= highest:
        return upper_tail(sorted_scores, rate)
    rarer = math.log(highest / (size * rate * _AIM))
    return float(sorted_scores[-highest - 1]) + _mean_excess(sorted_scores, highest) * rarer


def _mean_excess(sorted_scores: Floats, count: int) -> float:
    highest = sorted_scores[-count - 1 :]
    return float(highest[1:].mean() - highest[0])
