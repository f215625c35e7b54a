"""The measures of a trial, for all rows and for each slice.

To add a family of measures, write a function like those in `_SECTIONS` and list it there.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from whowrote.evaluation.classification import class_measures
from whowrote.evaluation.intervals import Sample, Share, Tree
from whowrote.evaluation.ranking import HumanScores, share_above
from whowrote.evaluation.slices import Slices
from whowrote.evaluation.trial import Trial
from whowrote.labels import HUMAN
from whowrote.methods.base import Floats

FALSE_POSITIVE_RATES = (0.05, 0.01, 0.001)


@dataclass(frozen=True)
class Part:
    """All rows of a trial, or one slice of them."""

    trial: Trial
    sample: Sample
    thresholds: Mapping[str, Floats]
    """By false-positive rate. Even in a slice, they come from all the humans."""

    @cached_property
    def by_label(self) -> dict[str, Sample]:
        samples = {label: self.sample.where(has) for label, has in self.trial.has_label.items()}
        return {label: sample for label, sample in samples.items() if len(sample)}

    @cached_property
    def humans(self) -> Sample:
        return self.by_label.get(HUMAN) or self.sample.where(self.trial.is_human)

    @cached_property
    def others(self) -> Sample:
        return self.sample.where(~self.trial.is_human)


def human_thresholds(trial: Trial, sample: Sample) -> dict[str, Floats]:
    """By false-positive rate; none for a model without a human class."""
    if (log_odds := trial.scores.log_odds) is None:
        return {}
    humans = HumanScores.of(sample.where(trial.is_human), log_odds)
    return {str(rate): humans.threshold(rate) for rate in FALSE_POSITIVE_RATES}


def measure_trial(trial: Trial, sample: Sample, by: Mapping[str, Slices]) -> Tree:
    thresholds = human_thresholds(trial, sample)
    return {
        "measures": _measure(Part(trial, sample, thresholds)),
        "by": {
            column: {
                value: _measure(Part(trial, sample.take(rows), thresholds))
                for value, rows in slices.items()
            }
            for column, slices in by.items()
        },
    }


def _measure(part: Part) -> Tree:
    labels = {label: {"rows": len(sample)} for label, sample in part.by_label.items()}
    measures: Tree = {"rows": len(part.sample)}
    for section in _SECTIONS:
        found = section(part)
        for label, more in found.pop("labels", {}).items():
            labels[label] |= more
        measures |= found
    return measures | {"labels": labels}


def _classes(part: Part) -> Tree:
    trial = part.trial
    labels = {label: {"accuracy": of.share(trial.correct)} for label, of in part.by_label.items()}
    measures = class_measures(part.sample, trial.truth, trial.predicted, trial.match.classes)
    return measures | {"labels": labels}


def _ranking(part: Part) -> Tree:
    if (log_odds := part.trial.scores.log_odds) is None:
        return {}
    humans = HumanScores.of(part.humans, log_odds)

    def above(sample: Sample) -> dict[str, Share]:
        return {rate: share_above(sample, log_odds, at) for rate, at in part.thresholds.items()}

    def against_humans(sample: Sample) -> Tree:
        return {"auroc": humans.auroc(sample), "detection": above(sample)}

    labels = {label: against_humans(of) for label, of in part.by_label.items() if label != HUMAN}
    pooled = next(iter(labels.values())) if len(labels) == 1 else against_humans(part.others)
    return pooled | {"false_positives": above(part.humans), "labels": labels}


def _verdicts(part: Part) -> Tree:
    if not (verdicts := part.trial.verdicts):
        return {}
    return {
        "false_accusations": part.humans.share(verdicts["accused"]),
        "true_accusations": part.others.share(verdicts["accused"]),
        "abstained": part.sample.share(verdicts["abstained"]),
        "labels": {
            label: {name: sample.share(flags) for name, flags in verdicts.items()}
            for label, sample in part.by_label.items()
        },
    }


def _passages(part: Part) -> Tree:
    characters = part.trial.characters
    return {"passages": characters.measures(part.sample)} if characters else {}


def _kinds(part: Part) -> Tree:
    found = part.trial.kinds and part.trial.kinds.measures(part.sample)
    return {"kinds": found} if found else {}


_SECTIONS: tuple[Callable[[Part], Tree], ...] = (_classes, _ranking, _verdicts, _passages, _kinds)
"""Each gives measures of the part, and under `labels` those of each label in it."""
