"""The points of a trial's curves."""

import numpy as np

from whowrote.evaluation.scores import probabilities
from whowrote.evaluation.trial import Trial
from whowrote.methods.base import Floats
from whowrote.probability import softmax

_BINS = 10
_MOST_POINTS = 600


def roc_curve(trial: Trial) -> tuple[Floats, Floats] | None:
    """False-positive and detection rates. None unless there are humans and others to rank."""
    scores, is_human = trial.scores.log_odds, trial.is_human
    if scores is None or is_human.all() or not is_human.any():
        return None
    cuts = np.unique(scores)[::-1]
    if len(cuts) > _MOST_POINTS:  # Keep more of the humans' highest scores, which matter most.
        highest = np.sort(scores[is_human])[::-1]
        ranks = np.geomspace(1, len(highest), _MOST_POINTS).astype(np.int64) - 1
        kept = np.concatenate([highest[ranks], np.nextafter(highest[ranks], np.inf), cuts[-1:]])
        cuts = np.unique(kept)[::-1]

    def at_or_above(values: Floats) -> Floats:
        return np.append(0, 1 - np.sort(values).searchsorted(cuts) / len(values))

    return at_or_above(scores[is_human]), at_or_above(scores[~is_human])


def calibration_curve(trial: Trial) -> tuple[Floats, Floats]:
    """The mean probability given, and the share that came true, in ten equal bins.

    The event is "not human"; for a model without a human class, "the predicted class is right".
    """
    if trial.scores.log_odds is None:
        given, happened = softmax(trial.scores.logits).max(axis=1), trial.correct
    else:
        given, happened = probabilities(trial.scores.log_odds), ~trial.is_human
    bins = np.linspace(0, 1, _BINS + 1)[1:-1].searchsorted(given)
    counts = np.bincount(bins)
    used = counts > 0
    return (
        np.bincount(bins, given)[used] / counts[used],
        np.bincount(bins, happened)[used] / counts[used],
    )
