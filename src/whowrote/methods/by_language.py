"""Separate weights for some languages, behind the face of one method."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from whowrote.methods.base import Contributions, Floats, Reading, Scorer
from whowrote.text.language import detect_language


class ByLanguage(Scorer):
    """`main` scores every text whose language has no method of its own."""

    def __init__(self, main: Scorer, others: Mapping[str, Scorer]) -> None:
        self.main = main
        self.others = others
        self.settings = main.settings
        self.uses_one_core = main.uses_one_core
        self.locates_passages = main.locates_passages

    def for_language(self, language: str | None) -> Scorer:
        return self.others.get(language or "", self.main)

    def logits(self, texts: Sequence[str]) -> Floats:
        rows = [reading.logits for reading in self.read(texts)]
        return np.array(rows) if rows else self.main.logits([])

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self.read_in(list(map(detect_language, texts)), texts)

    def read_in(self, languages: Sequence[str | None], texts: Sequence[str]) -> list[Reading]:
        chosen = list(map(self.for_language, languages))
        shares = defaultdict(list)
        for method, text in zip(chosen, texts, strict=True):
            shares[method].append(text)
        readings = {method: iter(method.read(share)) for method, share in shares.items()}
        return [next(readings[method]) for method in chosen]

    def contributions(self, text: str) -> Contributions | None:
        return self.for_language(detect_language(text)).contributions(text)

    def save(self, folder: Path) -> None:
        self.main.save(folder)
        for language, method in self.others.items():
            (folder / language).mkdir(exist_ok=True)
            method.save(folder / language)
