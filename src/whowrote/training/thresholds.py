"""Set a new model's thresholds on its validation rows."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from whowrote.datasets import Dataset
from whowrote.decision.calibrating import fit_calibration
from whowrote.decision.calibration import Calibration
from whowrote.decision.passage_margin import with_passage_margin
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN, PARTLY_HUMAN
from whowrote.model import Model
from whowrote.training.scoring import log_odds_with_progress
from whowrote.training.splits import Splits


@dataclass(frozen=True)
class ThresholdTexts:
    """Distinct normalised texts, none of which was fitted."""

    human: list[str]
    machine: list[str]
    writer_groups: list[str] | None

    @classmethod
    def choose(cls, dataset: Dataset, splits: Splits) -> Self:
        texts, labels = splits.normal_texts, dataset.labels
        fitted = {texts[row].casefold() for row in splits.train}
        distinct = {(texts[row].casefold(), labels[row]): row for row in splits.validation}
        rows = [row for (text, _), row in distinct.items() if text not in fitted]
        human = [row for row in rows if labels[row] == HUMAN]
        others = [row for row in rows if labels[row] != HUMAN]
        for kind, found in [("human", human), ("machine", others)]:
            if not found:
                raise WhowroteError(
                    f"no thresholds can be set: the validation rows hold no {kind} text that "
                    "is not also a training row"
                )
        machine = [row for row in others if labels[row] not in PARTLY_HUMAN] or others
        writers = dataset.subset(human).column("writer") if dataset.has_column("writer") else None
        return cls([texts[row] for row in human], [texts[row] for row in machine], writers)

    def calibration(self, model: Model, seed: int) -> Calibration:
        calibration = fit_calibration(
            partial(log_odds_with_progress, model),
            self.human,
            self.machine,
            writer_groups=self.writer_groups,
            seed=seed,
        )
        return with_passage_margin(calibration, model.method, self.human, seed)
