"""Lexical diversity, similarity between texts, and character frequencies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from whowrote.batches import batches
from whowrote.explain.vocabulary.corpus import Corpus
from whowrote.methods.base import Floats, Integers
from whowrote.methods.characters.frequencies import BINS, character_shares

SEGMENT_WORDS = 50
MOST_COMPARED = 1_000
OTHER_CHARACTERS = "other"
_BLOCK_WORDS = 4_096


@dataclass(frozen=True)
class Similarity:
    """TF-IDF cosines between the texts of one class, or of a random sample of them."""

    texts: int
    mean: float
    nearest: float
    """Each text's highest, averaged."""
    highest: float
    highest_pair: tuple[str | int, str | int]


def lexical_diversity(corpus: Corpus, texts: Integers) -> float | None:
    """The share of distinct words in stretches of 50. Unlike a whole text's, it ignores length."""
    shares = []
    for words in map(corpus.words_of, texts.tolist()):
        if segments := len(words) // SEGMENT_WORDS:
            rows = np.sort(words[: segments * SEGMENT_WORDS].reshape(segments, -1))
            shares.append((np.count_nonzero(np.diff(rows)) / segments + 1) / SEGMENT_WORDS)
    return float(np.mean(shares)) if shares else None


def inverse_document_frequencies(corpus: Corpus) -> Floats:
    """Smoothed as in scikit-learn."""
    count = len(corpus.class_of_text)
    frequencies = np.zeros(len(corpus.spellings))
    for text in range(count):
        frequencies[corpus.words_of(text)] += 1  # A repeated index counts once.
    return np.log((1 + count) / (1 + frequencies)) + 1


def similarity(
    corpus: Corpus, texts: Integers, idf: Floats, ids: Sequence[str | int], seed: int
) -> Similarity | None:
    if len(texts) < 2:
        return None
    chosen = np.sort(np.random.default_rng(seed).permutation(texts)[:MOST_COMPARED]).tolist()
    cosines = _cosines(map(corpus.words_of, chosen), idf).clip(max=1)
    np.fill_diagonal(cosines, -1)
    first, second = divmod(int(cosines.argmax()), len(chosen))
    return Similarity(
        texts=len(chosen),
        mean=float(cosines[np.triu_indices(len(chosen), 1)].mean()),
        nearest=float(cosines.max(axis=1).mean()),
        highest=float(cosines[first, second]),
        highest_pair=(ids[chosen[first]], ids[chosen[second]]),
    )


def _cosines(texts: Iterable[Integers], idf: Floats) -> Floats:
    """Right off the diagonal only. Dense blocks of the shared words keep memory flat."""
    counted = [np.unique(words, return_counts=True) for words in texts]
    rows = np.repeat(np.arange(len(counted)), [len(words) for words, _ in counted])
    words, counts = map(np.concatenate, zip(*counted, strict=True))
    weights = counts * idf[words]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    shared = np.bincount(words)[words] > 1
    rows, weights = rows[shared], weights[shared]
    distinct, columns = np.unique(words[shared], return_inverse=True)
    cosines = np.zeros((len(counted), len(counted)))
    for start in range(0, len(distinct), _BLOCK_WORDS):
        inside = (columns >= start) & (columns < start + _BLOCK_WORDS)
        block = np.zeros((len(counted), min(_BLOCK_WORDS, len(distinct) - start)))
        block[rows[inside], columns[inside] - start] = weights[inside]
        cosines += block @ block.T
    return cosines


def mean_character_shares(texts: Sequence[str]) -> dict[str, float]:
    """Each character's mean share of a text as it was read. Codes above 255 count as one."""
    shares = np.sum([character_shares(part).sum(axis=0) for part in batches(texts, len)], axis=0)
    names = [*map(chr, range(BINS - 1)), OTHER_CHARACTERS]
    means = (shares / len(texts)).tolist()
    return {name: mean for name, mean in zip(names, means, strict=True) if mean}
