"""What a model answers in each shared task. An answer depends on its own text alone."""

import numpy as np

from whowrote.datasets.cells import listed
from whowrote.datasets.layouts import AUTEXTIFICATION_GENERATORS, PAN_KINDS
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.evaluation.scores import Labels, Scores, probabilities
from whowrote.inputs import Document
from whowrote.labels import HUMAN, KINDS
from whowrote.methods.base import Floats, Integers
from whowrote.result import ACCUSATIONS, Result

PAN_NO_ANSWER = 0.5
NEED_TEXTS = ("pan25-kinds",)
"""The tasks whose answers need results that hold their texts."""
_LETTERS = {letter: letter for letter in AUTEXTIFICATION_GENERATORS} | {
    name: letter for letter, name in AUTEXTIFICATION_GENERATORS.items()
}


def pan_scores(scores: Scores) -> Floats:
    """Above 0.5 just where the score passes the model's threshold, and never exactly 0.5."""
    margins = machine_log_odds(scores) - scores.thresholds
    shares = probabilities(margins)
    just_below, just_above = np.nextafter(PAN_NO_ANSWER, [0, 1])
    shares[margins > 0] = shares[margins > 0].clip(min=just_above)
    shares[margins <= 0] = shares[margins <= 0].clip(max=just_below)
    return shares


def pan_kinds(scores: Scores) -> Integers:
    """The number of the likeliest of PAN's classes, which do not include plain `machine`."""
    known = [kind for kind in PAN_KINDS if kind in scores.labels]
    if len(known) > 1:
        return np.array([PAN_KINDS.index(kind) for kind in scores.likeliest(known)])
    if not scores.has_kinds:
        raise WhowroteError(
            "this task needs a model that gives kinds, or one trained on PAN's kinds, "
            f"not on {listed(scores.labels)}"
        )
    rows = zip(scores.results, machine_log_odds(scores) > scores.thresholds, strict=True)
    return np.array([PAN_KINDS.index(_pan_kind(scores, *row)) for row in rows])


def _pan_kind(scores: Scores, result: Result, passes_threshold: bool) -> str:
    if result.kinds:
        return max(PAN_KINDS, key=result.kinds.__getitem__)
    suspected = passes_threshold or result.verdict in ACCUSATIONS
    if not suspected or (logits := scores.raw_kinds(result.text or "")) is None:
        return HUMAN
    return max(PAN_KINDS[1:], key=lambda kind: logits[KINDS.index(kind)])


def autextification_labels(scores: Scores) -> Labels:
    """Subtask 1 from a model with a human class, subtask 2 from a model of the generators."""
    if HUMAN in scores.labels:
        return np.where(machine_log_odds(scores) > 0, "generated", "human")
    if unknown := [label for label in scores.labels if label not in _LETTERS]:
        raise WhowroteError(
            f"this task needs a model with a human class or the generators A to F, "
            f"not {listed(unknown)}"
        )
    return np.array([_LETTERS[label] for label in scores.likeliest(scores.labels)])


def raid_scores(scores: Scores) -> Floats:
    return probabilities(machine_log_odds(scores))


def machine_log_odds(scores: Scores) -> Floats:
    if scores.log_odds is None:
        raise WhowroteError("this task needs a model with a human class")
    return scores.log_odds


ANSWERS = {
    "pan25": pan_scores,
    "pan25-kinds": pan_kinds,
    "autextification": autextification_labels,
    "raid": raid_scores,
}


def check_model(task: str, detector: Detector) -> None:
    """Refuse a model that cannot answer the task, before any text is scored."""
    ANSWERS[task](Scores.collect(detector.model, detector.measure([Document(0, "")])))
