"""New thresholds for an existing model, from the user's own human texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from whowrote.decision.calibrating import fit_calibration
from whowrote.decision.calibration import UNGROUPED, Calibration
from whowrote.decision.judge import Judge
from whowrote.decision.passage_margin import with_passage_margin
from whowrote.digests import short_hash
from whowrote.errors import WhowroteError
from whowrote.methods.base import Reading
from whowrote.model import BUNDLED, BUNDLED_PREFIXES, Model
from whowrote.progress import with_progress
from whowrote.result import Reason
from whowrote.text.language import detect_language
from whowrote.text.normalise import normalise
from whowrote.training.scoring import log_odds_with_progress
from whowrote.training.store import model_folder

# Fewer could not promise even 5%.
LEAST_TEXTS = 20


def calibrate(
    human_texts: Sequence[str],
    model: Model | str | Path | None = None,
    *,
    output: str | Path | None = None,
    writer_groups: Sequence[str] | None = None,
    seed: int = 42,
    inputs: Iterable[str | Path] = (),
) -> Model:
    """A copy of the model, the bundled one by default, whose accusations these texts limit.

    The weights, the minimum length, the languages and the line for the verdict `human` stay.
    Languages with too few of the texts keep their thresholds too.
    """
    if isinstance(human_texts, str):
        raise TypeError("calibrate takes several texts, not one string")
    groups = [UNGROUPED] * len(human_texts) if writer_groups is None else writer_groups
    if len(groups) != len(human_texts):
        raise WhowroteError(f"there are {len(human_texts):,} texts but {len(groups):,} groups")
    with model_folder(output, [*inputs, _folder_of(model)]) as folder:
        old = model if isinstance(model, Model) else Model.load(model)
        new = _recalibrated(old, human_texts, groups, seed)
        return new if folder is None else folder.store(new)


def _folder_of(model: Model | str | Path | None) -> str | Path | None:
    if isinstance(model, Model):
        return None
    return BUNDLED if model is None or model in BUNDLED_PREFIXES else model


def _recalibrated(
    old: Model, human_texts: Sequence[str], groups: Sequence[str], seed: int
) -> Model:
    if not old.calibrations:
        raise WhowroteError("this model has no human class, so it has no thresholds to set")
    by_calibration, left_out = _judged_texts(old, human_texts, groups)
    if (most := max(map(len, by_calibration))) < LEAST_TEXTS:
        raise WhowroteError(
            f"too few texts: calibration needs {LEAST_TEXTS} human texts in one language "
            f"that the model can judge, and there are {most}"
            + (f" (left out: {describe_left_out(left_out)})" if left_out else "")
        )
    calibrations, used = list(old.calibrations), 0
    for index, texts in enumerate(by_calibration):
        if len(texts) < LEAST_TEXTS:
            left_out["too_few_in_their_language"] += len(texts)
        else:
            calibrations[index] = _refitted(old, calibrations[index], texts, seed)
            used += len(texts)

    scores = (band.all_human_scores.tobytes() for one in calibrations for band in one.bands)
    # The test scores were those of the old thresholds.
    record = {name: value for name, value in old.training.items() if name != "test"}
    return replace(
        old,
        version=f"{old.version.partition('+')[0]}+{short_hash(scores)}",
        calibrations=tuple(calibrations),
        training=record | {"recalibration": {"texts": used, "left_out": dict(+left_out)}},
    )


def _refitted(
    model: Model, before: Calibration, group_of_text: dict[str, str], seed: int
) -> Calibration:
    # A window of a text must not pass for another language, and get other weights.
    model = model.for_language(next(iter(before.languages), None))
    texts = list(group_of_text)
    after = fit_calibration(
        partial(log_odds_with_progress, model),
        texts,
        before,
        writer_groups=list(group_of_text.values()),
        min_words=before.min_words,
        seed=seed,
    )
    after = with_passage_margin(after, model.method, texts, seed)
    return replace(after, languages=before.languages)


def describe_left_out(left_out: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {why.replace('_', ' ')}" for why, count in left_out.items())


def _judged_texts(
    model: Model, texts: Sequence[str], groups: Sequence[str]
) -> tuple[list[dict[str, str]], Counter[str]]:
    """For each of the model's calibrations, its distinct normalised texts with their groups."""
    judge, neutral = Judge(model, None), Reading(np.zeros(len(model.labels)))
    judged: list[dict[str, str]] = [{} for _ in model.calibrations]
    left_out: Counter[str] = Counter()
    for text, group in zip(with_progress(texts, "texts"), groups, strict=True):
        normal = normalise(text)
        language = detect_language(normal.text)
        # No reason to abstain depends on a score.
        decision = judge.decide(normal, language, neutral, 0.0)
        kept = judged[model.calibration_index(language)]
        if decision.reason not in (None, Reason.INCONCLUSIVE):
            left_out[str(decision.reason)] += 1
        elif normal.text in kept:
            left_out["duplicate"] += 1
        else:
            kept[normal.text] = group
    return judged, left_out
