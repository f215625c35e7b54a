"""Run the search for passages on human texts, and raise its bar until it spares them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whowrote.batches import batches
from whowrote.decision.calibration import DEFAULT_FPR, Calibration, steady_tail
from whowrote.decision.limits import LimitsByWords
from whowrote.decision.passages import PassageFinder
from whowrote.methods.base import Evidence, Scorer
from whowrote.text.normalise import count_words

_LONG_WORDS = 3000
Read = tuple[int, Evidence]
"""A text's words, and what the method saw along it."""


def with_passage_margin(
    calibration: Calibration, method: Scorer, human_texts: Sequence[str], seed: int
) -> Calibration:
    """The texts are searched one by one, and joined into long documents."""
    if not method.locates_passages:
        return calibration
    texts = [
        (count_words(text), reading.evidence)
        for batch in batches(human_texts, len)
        for text, reading in zip(batch, method.read(batch), strict=True)
        if reading.evidence is not None
    ]
    limits = LimitsByWords(replace(calibration, passage_margin=0.0), DEFAULT_FPR)
    margin = 0.0
    for documents in (texts, _joined(texts, seed)):
        stretches = (PassageFinder("", *document, limits).strongest() for document in documents)
        if found := [stretch.margin for stretch in stretches if stretch]:
            # Whole texts have spent part of the rate already.
            margin = max(margin, steady_tail(np.sort(found), DEFAULT_FPR / 2))
    return replace(calibration, passage_margin=margin)


def _joined(texts: list[Read], seed: int) -> Iterator[Read]:
    rates, total = [], 0
    for words, evidence in random.Random(seed).sample(texts, len(texts)):
        rates.append(evidence.rates)
        if (total := total + words) >= _LONG_WORDS:
            yield total, replace(evidence, rates=np.concatenate(rates))
            rates, total = [], 0
