"""How well the `kinds` of results tell apart the kinds in the data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.datasets import Dataset
from whowrote.evaluation.classes import TWO_CLASSES
from whowrote.evaluation.classification import class_measures
from whowrote.evaluation.intervals import Estimate, Sample, Tree
from whowrote.evaluation.scores import Scores
from whowrote.labels import KINDS
from whowrote.methods.base import Integers

NO_KIND = "abstained"


@dataclass(frozen=True)
class KindAnswers:
    kinds: tuple[str, ...]
    truth: Integers
    """Indices into `kinds`. One past the end is another label, or in `said` no answer."""
    said: Integers

    @classmethod
    def of(cls, dataset: Dataset, scores: Scores) -> Self | None:
        kinds = tuple(label for label in dataset.classes if label in KINDS)
        # The likeliest of a single kind could never be wrong.
        if len(kinds) < 2 or kinds == TWO_CLASSES or not scores.has_kinds:
            return None
        index = {kind: number for number, kind in enumerate(kinds)}
        truth = [index.get(label, len(kinds)) for label in dataset.labels]
        said = [
            index[max(kinds, key=one.kinds.__getitem__)] if one.kinds else len(kinds)
            for one in scores.results
        ]
        return cls(kinds, np.array(truth), np.array(said))

    def measures(self, sample: Sample) -> Tree | None:
        if not len(sample := sample.where(self.truth < len(self.kinds))):
            return None
        found = class_measures(sample, self.truth, self.said, (*self.kinds, NO_KIND))
        present = {kind: of for kind, of in found["classes"].items() if of["rows"]}
        return {
            "rows": len(sample),
            "macro_recall": found["macro_recall"],
            "constant_macro_recall": Estimate(1 / len(present)),
            "classes": {
                kind: {"rows": of["rows"], "recall": of["recall"]} for kind, of in present.items()
            },
            "confusion": found["confusion"],
        }
