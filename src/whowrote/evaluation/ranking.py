"""Measures of how scores order the texts, which need no threshold of the model's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.evaluation.intervals import Sample, Share, ratio
from whowrote.methods.base import Floats

_ROUNDING = 1e-9


def humans_needed(rate: float) -> int:
    """With fewer, not even one human text may lie above the threshold."""
    return round(1 / rate)


@dataclass(frozen=True)
class HumanScores:
    """The human texts of a sample in order of score, to set other texts against."""

    scores: Floats
    """For the whole data set."""
    ordered: Floats
    below: Floats
    """Row i is the weight of the i lowest."""

    @classmethod
    def of(cls, humans: Sample, scores: Floats) -> Self:
        order = scores[humans.rows].argsort()
        below = np.zeros((len(humans) + 1, humans.weights.shape[1]))
        np.cumsum(humans.weights[order], axis=0, out=below[1:])
        return cls(scores, scores[humans.rows[order]], below)

    def auroc(self, others: Sample) -> Floats:
        """The chance that one of `others` outscores a human text. A tie counts half."""
        scores = self.scores[others.rows]
        wins = sum(
            np.einsum("ij,ij->j", others.weights, self.below[self.ordered.searchsorted(scores, s)])
            for s in ("left", "right")
        )
        return ratio(np.asarray(wins) / 2, others.total * self.below[-1])

    def threshold(self, rate: float) -> Floats:
        """The lowest score that at most `rate` of the humans exceed. NaN for too few humans."""
        total = self.below[-1]
        if len(self.ordered) < humans_needed(rate):
            return np.full(len(total), np.nan)
        at_or_below = total - np.floor(total * rate + _ROUNDING)
        index = (self.below[1:] < at_or_below).sum(axis=0)
        return np.where(total > 0, self.ordered[index], np.nan)


def weight_above(sample: Sample, scores: Floats, thresholds: Floats) -> Floats:
    """Strictly above each resample's own threshold."""
    weight = np.einsum("ij,ij->j", sample.weights, scores[sample.rows, None] > thresholds)
    return np.where(np.isnan(thresholds), np.nan, weight)


def share_above(sample: Sample, scores: Floats, thresholds: Floats) -> Share:
    return Share(ratio(weight_above(sample, scores, thresholds), sample.total), sample.rows)
