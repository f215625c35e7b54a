"""Run models over a data set and measure them side by side."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from whowrote.datasets import Dataset
from whowrote.datasets.cells import listed
from whowrote.datasets.spans import machine_spans
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.evaluation import slices
from whowrote.evaluation.classes import TWO_CLASSES, Match, match_classes
from whowrote.evaluation.intervals import Sample, Tree, estimate, group_numbers
from whowrote.evaluation.measures import FALSE_POSITIVE_RATES, measure_trial
from whowrote.evaluation.official import official_measures
from whowrote.evaluation.outcome import Entry, Evaluation
from whowrote.evaluation.ranking import humans_needed
from whowrote.evaluation.robustness import (
    Answers,
    attack_names,
    changed_texts,
    measure_attacks,
    targets,
)
from whowrote.evaluation.scores import Scores
from whowrote.evaluation.trial import ABSTENTIONS, Trial
from whowrote.inputs import Document
from whowrote.labels import HUMAN
from whowrote.methods.base import Integers
from whowrote.model import Model
from whowrote.progress import with_progress

AnyModel: TypeAlias = Detector | Model | str | Path | None
RESAMPLES = 1000
_ENOUGH_GROUPS = 30


def evaluate(
    dataset: Dataset,
    models: AnyModel | Sequence[AnyModel] | Mapping[str, AnyModel] = None,
    *,
    fpr: float | None = None,
    by: str | Iterable[str] = (),
    attacks: str | Iterable[str] = (),
    resamples: int = RESAMPLES,
    seed: int = 42,
) -> Evaluation:
    """Measure one model or several; by default the bundled one. A mapping gives them names.

    `by` names columns to break the measures down by; `words` stands for bands of length.
    `attacks` names edits to make to the machine texts, one at a time: `all`, or keys of `ATTACKS`.
    `resamples=0` leaves the intervals out.
    """
    if not len(dataset):
        raise WhowroteError("there are no texts to evaluate on")
    if resamples < 0 or seed < 0:
        raise WhowroteError("the number of resamples and the seed cannot be negative")
    # All that can be refused is refused before the slow part.
    detectors = load_detectors(models, fpr)
    matches = [match_classes(name, one.model.labels, dataset) for name, one in detectors.items()]
    if attacks := attack_names(attacks):
        _check_attackable(dataset, detectors)
    sliced = {
        column: {} if column.casefold() == slices.WORDS else slices.by_column(dataset, column)
        for column in ([by] if isinstance(by, str) else by)
    }
    spans = [
        machine_spans(dataset)
        if dataset.has_column("spans") and one.model.locates_passages
        else None
        for one in detectors.values()
    ]

    trials = [
        Trial(dataset, _scores(detector, dataset), match, true_spans)
        for detector, match, true_spans in zip(detectors.values(), matches, spans, strict=True)
    ]
    lengths = slices.by_length([result.words for result in trials[0].scores.results])
    sliced = {column: found or lengths for column, found in sliced.items()}
    measurer = _Measurer(group_numbers(dataset), resamples, seed)

    entries = []
    for (name, detector), trial in zip(detectors.items(), trials, strict=True):
        attacked = {attack: _attacked(detector, trial, attack, seed) for attack in attacks}
        entry = measurer.entry(name, trial, sliced, attacked)
        entries.append(
            replace(
                entry,
                fpr=detector.fpr if trial.verdicts else None,
                notes=(*_notes(trial, measurer), *entry.notes, *map(_as_note, detector.warnings)),
                epochs=detector.model.training.get("epochs") or [],
            )
        )
    plain = replace(measurer, resamples=0)  # A constant answer needs no interval.
    return Evaluation(
        dataset=dataset,
        models=entries,
        constants=[plain.entry(name, trial, {}, {}) for name, trial in _constants(trials)],
        groups=measurer.group_count,
        resamples=resamples,
        seed=seed,
    )


def load_detectors(
    models: AnyModel | Sequence[AnyModel] | Mapping[str, AnyModel], fpr: float | None
) -> dict[str, Detector]:
    """By the names that reports give them: a folder's path, else the model's title."""
    if isinstance(models, Mapping):
        return {name: _detector(model, fpr) for name, model in models.items()}
    several = models if isinstance(models, Sequence) and not isinstance(models, str) else [models]
    detectors: dict[str, Detector] = {}
    for model in several or [None]:
        detector = _detector(model, fpr)
        is_folder = isinstance(model, str | Path) and model != "default"
        name = str(model) if is_folder else detector.model.title
        detectors[f"{name} ({len(detectors) + 1})" if name in detectors else name] = detector
    return detectors


def _detector(model: AnyModel, fpr: float | None) -> Detector:
    if isinstance(model, Detector):
        return model if fpr is None else Detector(model.model, fpr=fpr)
    return Detector(model, fpr=fpr) if isinstance(model, Model) else Detector.load(model, fpr=fpr)


def _scores(detector: Detector, dataset: Dataset) -> Scores:
    measurements = detector.measure(map(Document, dataset.ids, dataset.texts), include_text=True)
    return Scores.collect(detector.model, with_progress(measurements, "texts", len(dataset)))


def _check_attackable(dataset: Dataset, detectors: Mapping[str, Detector]) -> None:
    if not targets(dataset).any():
        raise WhowroteError("there are no machine texts to attack")
    for name, detector in detectors.items():
        if HUMAN not in detector.model.labels:
            raise WhowroteError(
                f"{name} has no human class, so there is nothing for attacks to evade"
            )


def _attacked(detector: Detector, trial: Trial, attack: str, seed: int) -> Answers:
    clean = Answers.clean(trial)
    if not (texts := changed_texts(trial.dataset, attack, seed)):
        return clean
    edited = replace(trial.dataset.subset(texts), texts=list(texts.values()))
    return clean.rescored(np.array(list(texts)), _scores(detector, edited))


@dataclass(frozen=True)
class _Measurer:
    """Every model meets the same resamples."""

    groups: Integers
    resamples: int
    seed: int

    @property
    def group_count(self) -> int:
        return int(self.groups.max()) + 1

    def entry(
        self,
        name: str,
        trial: Trial,
        by: Mapping[str, slices.Slices],
        attacked: Mapping[str, Answers],
    ) -> Entry:
        notes = []
        try:
            official = official_measures(trial)
        except WhowroteError as error:
            official = None
            notes.append(f"The task's own measures are left out: {error}.")

        def measure(sample: Sample) -> Tree:
            own = official(sample) if official else {}
            attacks = measure_attacks(trial, sample, attacked)
            return measure_trial(trial, sample, by) | {"official": own, "attacks": attacks}

        found = estimate(measure, self.groups, resamples=self.resamples, seed=self.seed)
        return Entry(name=name, notes=tuple(notes), trial=trial, **found)


def _constants(trials: list[Trial]) -> Iterator[tuple[str, Trial]]:
    """For each set of classes the commonest answer; of `human` and `machine`, both."""
    for classes, trial in {trial.match.classes: trial for trial in trials}.items():
        commonest = classes[np.bincount(trial.truth).argmax()]
        match = Match(classes, trial.match.of_data, {name: name for name in classes})
        for answer in classes if classes == TWO_CLASSES else [commonest]:
            scores = Scores.constant(classes, answer, len(trial.dataset))
            yield f"always {answer}", Trial(trial.dataset, scores, match)


def _as_note(warning: str) -> str:
    return f"{warning[0].upper()}{warning[1:]}."


def _notes(trial: Trial, measurer: _Measurer) -> Iterator[str]:
    if folded := trial.match.folded:
        yield f"This model has two classes, so these labels count as machine: {listed(folded)}."
    humans = int(trial.is_human.sum())
    too_few = [rate for rate in FALSE_POSITIVE_RATES if humans < humans_needed(rate)]
    if trial.scores.log_odds is None:
        yield "This model has no human class, so it has no detection rates and no verdicts."
    elif too_few:
        needs = ", ".join(f"{rate * 100:g}% needs {humans_needed(rate):,}" for rate in too_few)
        yield f"Too few human texts ({humans:,}) for some false-positive rates: {needs}."
    reasons = Counter(one.reason for one in trial.scores.results if one.reason in ABSTENTIONS)
    if reasons:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        yield f"Abstentions: {counts}. Their raw scores count in all but the verdicts."
    if measurer.resamples and measurer.group_count < _ENOUGH_GROUPS:
        yield f"With so few groups ({measurer.group_count}), the intervals are rough."
