"""What an evaluation returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from whowrote.datasets import Dataset
from whowrote.evaluation.intervals import CONFIDENCE, Estimate, Tree
from whowrote.evaluation.trial import Trial
from whowrote.probability import sigmoid, softmax

PREDICTION_FIELDS = (
    *("id", "group", "model", "label", "predicted", "correct", "score", "log_odds"),
    *("verdict", "reason", "words", "classes"),
)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """How one model, or one constant answer, did. docs/evaluate.md describes the measures."""

    name: str
    measures: Tree
    by: dict[str, dict[str, Tree]]
    """The same measures, by column and value."""
    official: dict[str, Estimate]
    """The shared task's own measures."""
    attacks: dict[str, Tree] = field(default_factory=dict)
    """By attack, with the clean texts under `none`. Empty unless attacks were asked for."""
    fpr: float | None = None
    """The rate that the verdicts were given at."""
    notes: tuple[str, ...] = ()
    epochs: list[dict[str, float]] = field(default_factory=list, repr=False)
    trial: Trial = field(repr=False)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.trial.match.classes

    def to_dict(self) -> dict[str, Any]:
        names = ("name", "classes", "fpr", "notes", "measures", "official", "by", "attacks")
        return {name: _as_json(getattr(self, name)) for name in names}

    def predictions(self) -> Iterator[dict[str, Any]]:
        """One record a row. The score is there even where the verdict abstains."""
        trial, dataset, scores = self.trial, self.trial.dataset, self.trial.scores
        shares = softmax(scores.logits)
        for row, result in enumerate(scores.results):
            log_odds = None if scores.log_odds is None else float(scores.log_odds[row])
            verdict = result.to_dict() if trial.verdicts else {}
            yield {
                "id": dataset.ids[row],
                "group": dataset.groups and dataset.groups[row].strip(),
                "model": self.name,
                "label": dataset.labels[row],
                "predicted": self.classes[trial.predicted[row]],
                "correct": bool(trial.correct[row]),
                "score": None if log_odds is None else sigmoid(log_odds),
                "log_odds": log_odds,
                "verdict": verdict.get("verdict"),
                "reason": verdict.get("reason"),
                "words": result.words,
                "classes": dict(zip(scores.labels, shares[row].tolist(), strict=True)),
            }


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    dataset: Dataset
    models: list[Entry]
    constants: list[Entry]
    """What one gets by giving the same answer every time."""
    groups: int
    resamples: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        """Everything as JSON values. An estimate is `{"value", "low", "high"}`."""
        labels = self.models[0].measures["labels"]
        return {
            "rows": len(self.dataset),
            "groups": self.groups,
            "labels": {label: measures["rows"] for label, measures in labels.items()},
            "task": self.dataset.task,
            "intervals": {"confidence": CONFIDENCE, "resamples": self.resamples, "seed": self.seed},
            "models": [entry.to_dict() for entry in self.models],
            "constants": [entry.to_dict() for entry in self.constants],
        }

    def predictions(self) -> Iterator[dict[str, Any]]:
        """Each row's prediction, model after model."""
        for entry in self.models:
            yield from entry.predictions()


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, Estimate):
        return dict(vars(value))
    return list(value) if isinstance(value, tuple) else value
