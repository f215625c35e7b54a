"""The n-gram baseline of the character-frequency paper."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from whowrote.batches import batches, in_batches
from whowrote.methods.base import Contributions, Floats, Method, Training
from whowrote.methods.limits import require_positive
from whowrote.methods.linear import fit_logistic, word_spans
from whowrote.methods.ngram_lr.vocabulary import UNITS, Vocabulary
from whowrote.methods.stored import (
    Arrays,
    load_arrays,
    load_vocabulary,
    save_arrays,
    save_vocabulary,
)
from whowrote.progress import with_progress

# Enough text to tell which n-grams are the commonest, in under a gigabyte.
_SAMPLE_CHARACTERS = 10_000_000


@dataclass(frozen=True)
class NgramSettings:
    features: int = 10_000
    """Half of them are word n-grams and half are character n-grams."""
    longest: int = 6
    tfidf: bool = True
    """Without it the features are plain counts, and a text's logit grows with its length."""
    c: float = 1.0
    max_iterations: int = 100

    def __post_init__(self) -> None:
        require_positive(self, "features", "longest", "c", "max_iterations")


class NgramLr(Method):
    Settings = NgramSettings
    settings: NgramSettings

    def __init__(
        self, settings: NgramSettings, vocabularies: dict[str, Vocabulary], arrays: Arrays
    ) -> None:
        self.settings = settings
        self.vocabularies = vocabularies
        self._arrays = arrays

    @classmethod
    def fit(cls, training: Training, settings: NgramSettings) -> Self:
        texts = [text.lower() for text in training.train.texts]
        sample = _sample(texts, training.seed)
        sizes = settings.features // 2, settings.features - settings.features // 2
        vocabularies = {
            unit: Vocabulary.commonest(unit, sample, settings.longest, size)
            for unit, size in zip(UNITS, sizes, strict=True)
        }
        method = cls(settings, vocabularies, {})
        blocks = []
        for unit, vocabulary in vocabularies.items():
            parts = with_progress(list(batches(texts, len)), "batches")
            counts = vstack([vocabulary.counts(batch) for batch in parts], format="csr")
            holders = np.bincount(counts.indices, minlength=len(vocabulary.terms))
            idf = np.log((1 + len(texts)) / (1 + holders)) + 1
            method._arrays[f"{unit}_idf"] = idf
            blocks.append(method._weighted(unit, counts, counts))
        features = hstack(blocks, format="csr")
        training.findings["features"] = features.shape[1]
        method._arrays |= fit_logistic(features, training, settings.c, settings.max_iterations)
        return method

    def logits(self, texts: Sequence[str]) -> Floats:
        return in_batches(self._score, texts, len(self._arrays["bias"]))

    def contributions(self, text: str) -> Contributions:
        starts, ends = word_spans(text)
        if not len(starts):
            nothing = np.zeros((0, len(self._arrays["bias"])))
            return Contributions(starts, ends, nothing, self.logits([text])[0])
        lower = text.lower()  # It has the same words, though maybe not of the same lengths.
        blocks = [
            self._weighted(unit, vocabulary.counts_by_word(lower), vocabulary.counts([lower]))
            for unit, vocabulary in self.vocabularies.items()
        ]
        values = hstack(blocks, format="csr") @ self._arrays["weights"]
        return Contributions(starts, ends, values, self._arrays["bias"].copy())

    def save(self, folder: Path) -> None:
        save_arrays(folder, self._arrays)
        save_vocabulary(folder, {unit: self.vocabularies[unit].terms for unit in UNITS})

    @classmethod
    def load(cls, folder: Path, settings: NgramSettings) -> Self:
        terms = load_vocabulary(folder)
        vocabularies = {unit: Vocabulary(unit, terms[unit]) for unit in UNITS}
        method = cls(settings, vocabularies, load_arrays(folder))
        method.logits([""])  # Files that do not fit together fail here, not in a scan.
        return method

    def _score(self, texts: list[str]) -> Floats:
        lower = [text.lower() for text in texts]
        blocks = []
        for unit, vocabulary in self.vocabularies.items():
            counts = vocabulary.counts(lower)
            blocks.append(self._weighted(unit, counts, counts))
        features = hstack(blocks, format="csr")
        return np.asarray(features @ self._arrays["weights"] + self._arrays["bias"])

    def _weighted(self, unit: str, counts: csr_array, whole_texts: csr_array) -> csr_array:
        """Counts times their IDF, over the length of the whole text's vector."""
        if not self.settings.tfidf:
            return counts
        idf = self._arrays[f"{unit}_idf"]
        lengths = np.sqrt(whole_texts.power(2) @ np.square(idf))
        scales = np.broadcast_to(1 / np.where(lengths, lengths, 1), counts.shape[0])
        values = counts.data * idf[counts.indices] * np.repeat(scales, np.diff(counts.indptr))
        return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def _sample(texts: list[str], seed: int) -> list[str]:
    share = _SAMPLE_CHARACTERS / max(sum(map(len, texts)), 1)
    if share >= 1:
        return texts
    return random.Random(seed).sample(texts, max(round(share * len(texts)), 1))
