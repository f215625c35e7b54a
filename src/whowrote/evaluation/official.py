"""Each shared task's own measures, taken on the very answers that `submit` writes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from whowrote.datasets.cells import listed
from whowrote.datasets.layouts import PAN_KINDS
from whowrote.errors import WhowroteError
from whowrote.evaluation import answers
from whowrote.evaluation.classification import class_measures
from whowrote.evaluation.intervals import Sample, Share, Tree, ratio
from whowrote.evaluation.ranking import HumanScores, humans_needed, weight_above
from whowrote.evaluation.scores import Flags
from whowrote.evaluation.slices import by_column
from whowrote.evaluation.trial import Trial
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Floats

Measure: TypeAlias = Callable[[Sample], Tree]
_RAID_RATE = 0.05


def official_measures(trial: Trial) -> Measure | None:
    """None without a task. Raises if the model cannot answer the task."""
    tasks = {"pan25": _pan, "pan25-kinds": _pan_kinds, "autextification": _autext, "raid": _raid}
    return None if trial.dataset.task is None else tasks[trial.dataset.task](trial)


def pan_measures(sample: Sample, is_machine: Flags, scores: Floats) -> Tree:
    """PAN 2025, subtask 1. A score of exactly 0.5 is no answer."""
    says_machine, says_human = scores > answers.PAN_NO_ANSWER, scores < answers.PAN_NO_ANSWER
    total, unanswered = sample.total, sample.sum(scores == answers.PAN_NO_ANSWER)
    caught, accused = sample.sum(says_machine & is_machine), sample.sum(says_machine & ~is_machine)
    missed = sample.sum(says_human & is_machine)
    right = caught + sample.sum(says_human & ~is_machine)
    humans = HumanScores.of(sample.where(~is_machine), scores)
    measures = {
        "roc-auc": humans.auroc(sample.where(is_machine)),
        "brier": 1 - sample.sum((scores - is_machine) ** 2) / total,
        "c@1": (right + unanswered * right / total) / total,
        "f1": ratio(2 * caught, caught + accused + sample.sum(is_machine)),
        "f05u": ratio(1.25 * caught, 1.25 * caught + 0.25 * (missed + unanswered) + accused),
    }
    return measures | {"mean": np.mean(list(measures.values()), axis=0)}


def _pan(trial: Trial) -> Measure:
    return partial(
        pan_measures, is_machine=~trial.is_human, scores=answers.pan_scores(trial.scores)
    )


def _pan_kinds(trial: Trial) -> Measure:
    said = [PAN_KINDS[number] for number in answers.pan_kinds(trial.scores)]
    return _by_class(trial.dataset.labels, said, ("macro_recall", "macro_f1", "accuracy"))


def _autext(trial: Trial) -> Measure:
    is_detection = set(trial.dataset.classes) <= {HUMAN, MACHINE}
    if is_detection != (HUMAN in trial.scores.labels):
        raise WhowroteError("this model answers the task's other subtask")
    truth = ["generated" if label == MACHINE else label for label in trial.dataset.labels]
    return _by_class(truth, answers.autextification_labels(trial.scores).tolist(), ("macro_f1",))


def _by_class(truth: Sequence[Any], said: Sequence[Any], names: Sequence[str]) -> Measure:
    classes, numbers = np.unique([truth, said], return_inverse=True)
    true_numbers, said_numbers = numbers.reshape(2, -1)

    def measure(sample: Sample) -> Tree:
        measures = class_measures(sample, true_numbers, said_numbers, classes.tolist())
        return {name: measures[name] for name in names}

    return measure


def _raid(trial: Trial) -> Measure:
    """Each domain has its own threshold, set on its human texts that were not attacked."""
    dataset, scores = trial.dataset, answers.raid_scores(trial.scores)
    sets_threshold = trial.is_human
    if dataset.has_column("attack"):
        sets_threshold = sets_threshold & np.isin(dataset.column("attack"), ("none", ""))
    everything = {"all": np.arange(len(dataset))}
    domains = by_column(dataset, "domain") if dataset.has_column("domain") else everything
    needed = humans_needed(_RAID_RATE)
    if short := [name for name, rows in domains.items() if sets_threshold[rows].sum() < needed]:
        raise WhowroteError(
            f"each domain needs {needed} human texts without an attack, unlike {listed(short)}"
        )

    def measure(sample: Sample) -> Tree:
        caught = np.zeros_like(sample.total)
        for domain in map(sample.take, domains.values()):
            threshold = HumanScores.of(domain.where(sets_threshold), scores).threshold(_RAID_RATE)
            caught += weight_above(domain.where(~trial.is_human), scores, threshold)
        machines = np.flatnonzero(~trial.is_human)
        return {"accuracy_at_5%_fpr": Share(ratio(caught, sample.sum(~trial.is_human)), machines)}

    return measure
