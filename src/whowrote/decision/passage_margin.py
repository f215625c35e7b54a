"""Run the search for passages on human texts, and raise its bar until it spares them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whowrote.batches import batches
from whowrote.decision.calibration import DEFAULT_FPR, UNGROUPED, Band, Calibration
from whowrote.decision.limits import LimitsByWords
from whowrote.decision.passages import PassageFinder
from whowrote.methods.base import Method
from whowrote.text.normalise import count_words

_LONG_WORDS = 3000


def with_passage_margin(
    calibration: Calibration, method: Method, human_texts: Sequence[str], seed: int
) -> Calibration:
    """The texts are searched one by one, and joined into long documents."""
    if method.read([""])[0].evidence is None:
        return calibration
    limits = LimitsByWords(replace(calibration, passage_margin=0.0), DEFAULT_FPR)
    margin = 0.0
    for texts in (human_texts, _joined(human_texts, seed)):
        if found := list(_margins(texts, method, limits)):
            # Whole texts have spent part of the rate already.
            band = Band(0, {UNGROUPED: np.sort(found)}, human_below=0.0)
            margin = max(margin, band.threshold(DEFAULT_FPR / 2))
    return replace(calibration, passage_margin=margin)


def _joined(texts: Sequence[str], seed: int) -> list[str]:
    documents, parts, words = [], [], 0
    for text in random.Random(seed).sample(list(texts), len(texts)):
        parts.append(text)
        if (words := words + count_words(text)) >= _LONG_WORDS:
            documents.append(" ".join(parts))
            parts, words = [], 0
    return documents


def _margins(texts: Sequence[str], method: Method, limits: LimitsByWords) -> Iterator[float]:
    for batch in batches(texts, len):
        for text, reading in zip(batch, method.read(batch), strict=True):
            if reading.evidence is not None:
                finder = PassageFinder(text, count_words(text), reading.evidence, limits)
                if stretch := finder.strongest():
                    yield stretch.margin
