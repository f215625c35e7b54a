"""Random windows of the training texts, so that neither length nor openings can be learnt."""

import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats, Integers, Training
from whowrote.methods.style.tokens import Codes, Tokens, token_codes
from whowrote.progress import with_progress

PARTS = 64
_LEAST_SOURCES = 8
_WINDOW_TOKENS = (56, 96, 160, 256)
_LEAST_SHARE_LONG_ENOUGH = 0.2


@dataclass(frozen=True)
class Windows:
    tokens: Tokens
    labels: Integers
    parts: Integers
    sides: Integers


@dataclass(frozen=True)
class Corpus:
    texts: list[Codes]
    labels: Integers
    parts: Integers
    """Each text's source, or where there are few sources a random share of the groups."""
    sides: Integers
    """0 for people's texts (or the first class, where none is human) and 1 for the rest."""
    odds_by_length: dict[int, Floats]
    """Summed chances of each text to be drawn for a window, equal for all classes."""

    @classmethod
    def of(cls, training: Training, first_class: int) -> Self:
        examples = training.train
        texts = [token_codes(text) for text in with_progress(examples.texts, "texts")]
        lengths = np.array([len(text) for text in texts])
        weights = np.ones(len(texts)) if examples.weights is None else examples.weights
        labels, classes = examples.labels, len(training.classes)
        class_weights = np.bincount(labels, weights, classes)
        odds: dict[int, Floats] = {}
        for length in _WINDOW_TOKENS:
            # Short texts go whole into the shortest windows.
            eligible = weights * (lengths >= (length if odds else 1))
            shares = np.bincount(labels, eligible, classes)
            if (shares > _LEAST_SHARE_LONG_ENOUGH * class_weights).all():
                odds[length] = np.cumsum(eligible / shares[labels])
        if not odds:
            raise WhowroteError("one class has next to no text to learn from")
        if examples.sources is not None and len(set(examples.sources)) >= _LEAST_SOURCES:
            parts = np.unique(examples.sources, return_inverse=True)[1] % PARTS
        else:
            groups = examples.texts if examples.groups is None else examples.groups
            parts = np.array([zlib.crc32(ascii(group).encode()) % PARTS for group in groups])
        return cls(texts, labels, parts, (labels != first_class).astype(np.int64), odds)

    @property
    def size(self) -> int:
        return sum(map(len, self.texts))

    def draw(self, turn: int, tokens: int, rng: np.random.Generator) -> Windows:
        """About `tokens` tokens, in windows of the length whose turn it is."""
        length = list(self.odds_by_length)[turn % len(self.odds_by_length)]
        odds = self.odds_by_length[length]
        count = max(tokens // length, 1)
        rows = odds.searchsorted(rng.random(count) * odds[-1], side="right")
        windows = []
        for row, place in zip(rows.tolist(), rng.random(count).tolist(), strict=True):
            start = int(place * max(len(self.texts[row]) - length + 1, 1))
            windows.append(self.texts[row][start : start + length])
        return Windows(Tokens.join(windows), self.labels[rows], self.parts[rows], self.sides[rows])
