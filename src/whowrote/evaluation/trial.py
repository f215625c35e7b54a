"""One model's answers beside the truth: what every measure is computed from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.datasets import Dataset
from whowrote.datasets.spans import Spans
from whowrote.evaluation.classes import TWO_CLASSES, Match
from whowrote.evaluation.kinds import KindAnswers
from whowrote.evaluation.passages import Characters
from whowrote.evaluation.scores import Flags, Scores
from whowrote.labels import HUMAN
from whowrote.methods.base import Integers
from whowrote.result import ACCUSATIONS, Reason, Verdict

ABSTENTIONS = tuple(reason for reason in Reason if reason != Reason.INCONCLUSIVE)


@dataclass(frozen=True)
class Trial:
    """Each array has one entry for each row of the data set."""

    dataset: Dataset
    scores: Scores
    match: Match
    spans: list[Spans | None] | None = None
    """The true ones, if the data has them and the model gives any."""

    @cached_property
    def characters(self) -> Characters | None:
        if self.spans is None:
            return None
        return Characters.count(self.dataset.texts, self.spans, self.scores.results)

    @cached_property
    def kinds(self) -> KindAnswers | None:
        return KindAnswers.of(self.dataset, self.scores)

    @cached_property
    def truth(self) -> Integers:
        """Indices into `match.classes`."""
        index = {label: self.match.classes.index(to) for label, to in self.match.of_data.items()}
        return np.array([index[label] for label in self.dataset.labels])

    @cached_property
    def predicted(self) -> Integers:
        """The class with the highest logit. Classes that are folded into one add up first."""
        if self.match.classes == TWO_CLASSES and self.scores.log_odds is not None:
            return (self.scores.log_odds > 0).astype(np.int64)
        index = [self.match.classes.index(self.match.of_model[one]) for one in self.scores.labels]
        return np.asarray(np.array(index)[self.scores.logits.argmax(axis=1)])

    @cached_property
    def correct(self) -> Flags:
        return np.asarray(self.truth == self.predicted)

    @cached_property
    def has_label(self) -> dict[str, Flags]:
        """By the data's own labels, before any folding."""
        labels = np.array(self.dataset.labels, dtype=object)
        return {label: labels == label for label in self.dataset.classes}

    @cached_property
    def is_human(self) -> Flags:
        return self.has_label.get(HUMAN, np.zeros(len(self.dataset), dtype=bool))

    @cached_property
    def verdicts(self) -> dict[str, Flags]:
        """Empty where there are none: for a constant, and a model without a human class."""
        if not self.scores.results or self.scores.log_odds is None:
            return {}
        verdicts = [result.verdict for result in self.scores.results]
        return {
            "accused": np.array([verdict in ACCUSATIONS for verdict in verdicts]),
            "called_human": np.array([verdict == Verdict.HUMAN for verdict in verdicts]),
            "uncertain": np.array([verdict == Verdict.UNCERTAIN for verdict in verdicts]),
            "abstained": np.array([one.reason in ABSTENTIONS for one in self.scores.results]),
        }
