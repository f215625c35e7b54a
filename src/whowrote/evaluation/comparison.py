"""Run models over a data set and measure them side by side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from whowrote.datasets import Dataset
from whowrote.datasets.spans import machine_spans
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.evaluation import slices
from whowrote.evaluation.answers import NEED_TEXTS
from whowrote.evaluation.classes import TWO_CLASSES, Match, match_classes
from whowrote.evaluation.detectors import AnyModel, load_detectors
from whowrote.evaluation.intervals import Sample, Tree, estimate, group_numbers
from whowrote.evaluation.measures import measure_trial
from whowrote.evaluation.notes import as_note, notes_on
from whowrote.evaluation.official import official_measures
from whowrote.evaluation.outcome import Entry, Evaluation
from whowrote.evaluation.robustness import (
    Answers,
    attack_names,
    changed_texts,
    measure_attacks,
    targets,
)
from whowrote.evaluation.scores import Scores
from whowrote.evaluation.trial import Trial
from whowrote.inputs import Document
from whowrote.labels import HUMAN
from whowrote.methods.base import Integers
from whowrote.progress import with_progress

RESAMPLES = 1000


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
    resampler = _Resampler(group_numbers(dataset), resamples, seed)

    entries = []
    for (name, detector), trial in zip(detectors.items(), trials, strict=True):
        attacked = {attack: _attacked(detector, trial, attack, seed) for attack in attacks}
        entry = resampler.entry(name, trial, sliced, attacked)
        notes = notes_on(trial, resampler.group_count, resamples)
        entries.append(
            replace(
                entry,
                fpr=detector.fpr if trial.verdicts else None,
                notes=(*notes, *entry.notes, *map(as_note, detector.warnings)),
                epochs=detector.model.training.get("epochs") or [],
            )
        )
    plain = replace(resampler, resamples=0)  # A constant answer needs no interval.
    return Evaluation(
        dataset=dataset,
        models=entries,
        constants=[plain.entry(name, trial, {}, {}) for name, trial in _constants(trials)],
        groups=resampler.group_count,
        resamples=resamples,
        seed=seed,
    )


def _scores(detector: Detector, dataset: Dataset) -> Scores:
    documents = map(Document, dataset.ids, dataset.texts)
    measurements = detector.measure(documents, include_text=dataset.task in NEED_TEXTS)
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
class _Resampler:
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
