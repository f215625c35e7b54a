"""How well marked passages match the true ones, character by character."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.datasets.spans import Spans
from whowrote.evaluation.intervals import Sample, Tree, ratio
from whowrote.evaluation.scores import Flags
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Floats
from whowrote.result import Result


@dataclass(frozen=True)
class Characters:
    """Counts for each row. They are all 0 where the truth is not known."""

    known: Flags
    total: Floats
    machine: Floats
    marked: Floats
    rightly_marked: Floats

    @classmethod
    def count(
        cls, texts: Sequence[str], truth: Sequence[Spans | None], results: Sequence[Result]
    ) -> Self:
        counts = np.zeros((4, len(texts)))
        for row, (text, spans, result) in enumerate(zip(texts, truth, results, strict=True)):
            if spans is not None:
                machine = _inside(spans, text)
                marked = _inside(((span.start, span.end) for span in result.spans or ()), text)
                counts[:, row] = len(text), machine.sum(), marked.sum(), (machine & marked).sum()
        return cls(np.array([spans is not None for spans in truth]), *counts)

    def measures(self, sample: Sample) -> Tree:
        total, machine, marked, right = map(
            sample.sum, (self.total, self.machine, self.marked, self.rightly_marked)
        )
        rows = int(self.known[sample.rows].sum())
        return {
            "rows": rows,
            "left_out": len(sample) - rows,
            **_both_sides(total, machine, marked, right),
            "marking_everything": _both_sides(total, machine, total, machine),
        }


def _inside(spans: Iterable[tuple[int, int]], text: str) -> Flags:
    inside = np.zeros(len(text), dtype=bool)
    for start, end in spans:
        inside[start:end] = True
    return inside


def _both_sides(total: Floats, machine: Floats, marked: Floats, right: Floats) -> Tree:
    sides = {
        MACHINE: _side(machine, marked, right),
        HUMAN: _side(total - machine, total - marked, total - machine - marked + right),
    }
    mean = (sides[MACHINE]["f1"] + sides[HUMAN]["f1"]) / 2
    # With one side absent, a single wrong character would halve the mean.
    return sides | {"mean_f1": np.where((machine > 0) & (machine < total), mean, np.nan)}


def _side(true: Floats, said: Floats, right: Floats) -> dict[str, Floats]:
    return {
        "precision": ratio(right, said),
        "recall": ratio(right, true),
        "f1": ratio(2 * right, true + said),
    }
