"""How much less a model catches once the machine texts are attacked."""

import random
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.datasets import Dataset
from whowrote.datasets.cells import listed
from whowrote.errors import WhowroteError
from whowrote.evaluation.attacks import ATTACKS
from whowrote.evaluation.intervals import Sample, Tree
from whowrote.evaluation.measures import human_thresholds
from whowrote.evaluation.ranking import share_above
from whowrote.evaluation.scores import Flags, Scores
from whowrote.evaluation.trial import Trial
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Floats, Integers
from whowrote.result import ACCUSATIONS

ALL, CLEAN = "all", "none"


def attack_names(asked: str | Iterable[str]) -> list[str]:
    """Each once, with `all` spelled out."""
    names = [asked] if isinstance(asked, str) else list(asked)
    if unknown := [name for name in names if name not in (*ATTACKS, ALL)]:
        raise WhowroteError(
            f"there is no attack {listed(unknown)}: choose from {', '.join(ATTACKS)} or {ALL}"
        )
    return list(ATTACKS if ALL in names else dict.fromkeys(names))


def targets(dataset: Dataset) -> Flags:
    """The label `machine` if the data has it, else every label but `human`."""
    labels = np.array(dataset.labels, dtype=object)
    return np.asarray(labels == MACHINE if MACHINE in dataset.classes else labels != HUMAN)


def changed_texts(dataset: Dataset, attack: str, seed: int) -> dict[int, str]:
    """By row. A text's edits do not depend on the other rows, or on the other attacks."""
    changed = {}
    for row in np.flatnonzero(targets(dataset)).tolist():
        text = dataset.texts[row]
        checksum = zlib.crc32(text.encode(errors="surrogatepass"))
        if (edited := ATTACKS[attack](text, random.Random(f"{seed} {checksum}"))) != text:
            changed[row] = edited
    return changed


@dataclass(frozen=True)
class Answers:
    """What a model made of each row of the data set under one attack."""

    log_odds: Floats
    accused: Flags
    changed: int = 0

    @classmethod
    def clean(cls, trial: Trial) -> Self:
        assert trial.scores.log_odds is not None
        return cls(trial.scores.log_odds, trial.verdicts["accused"])

    def rescored(self, rows: Integers, scores: Scores) -> Self:
        log_odds, accused = self.log_odds.copy(), self.accused.copy()
        log_odds[rows] = scores.log_odds
        accused[rows] = [result.verdict in ACCUSATIONS for result in scores.results]
        return type(self)(log_odds, accused, len(rows))


def measure_attacks(trial: Trial, sample: Sample, attacked: Mapping[str, Answers]) -> Tree:
    """A loss sets each resample against itself, so its interval is that of a paired difference."""
    if not attacked:
        return {}
    thresholds = human_thresholds(trial, sample)
    texts = sample.where(targets(trial.dataset))

    def measures(answers: Answers) -> Tree:
        return {
            "rows": len(texts),
            "changed": answers.changed,
            "detection": {
                rate: share_above(texts, answers.log_odds, at) for rate, at in thresholds.items()
            },
            "accused": texts.share(answers.accused),
        }

    clean = measures(Answers.clean(trial))

    def with_losses(found: Tree) -> Tree:
        return found | {
            "detection_loss": {
                rate: clean["detection"][rate].values - share.values
                for rate, share in found["detection"].items()
            },
            "accused_loss": clean["accused"].values - found["accused"].values,
        }

    return {CLEAN: clean} | {name: with_losses(measures(one)) for name, one in attacked.items()}
