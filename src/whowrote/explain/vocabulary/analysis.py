"""The whole analysis of a labelled corpus."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from whowrote.datasets import Dataset
from whowrote.errors import WhowroteError
from whowrote.explain.vocabulary import measures
from whowrote.explain.vocabulary.corpus import Corpus
from whowrote.explain.vocabulary.reliance import Reliance, reliance
from whowrote.explain.vocabulary.terms import Term, Terms
from whowrote.model import Model

MOST_CLASSES = 100


@dataclass(frozen=True)
class ClassProfile:
    """docs/vocabulary.md describes each field."""

    texts: int
    words: int
    median_words: float
    lexical_diversity: float | None
    similarity: measures.Similarity | None
    telling_words: list[Term]
    telling_phrases: list[Term]
    characters: dict[str, float]


@dataclass(frozen=True)
class Vocabulary:
    classes: dict[str, ClassProfile]
    terms: list[Term]
    """The words and phrases that were asked about."""
    reliance: Reliance | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def analyse_vocabulary(
    dataset: Dataset,
    model: Model | None = None,
    *,
    terms: Iterable[str] = (),
    top: int = 20,
    seed: int = 0,
) -> Vocabulary:
    """Compare the classes' words, and with a model, such as `detector.model`, its use of them.

    `terms` are looked up however rare they are, and `top` is the length of every other list.
    """
    names = dataset.classes
    if len(names) > MOST_CLASSES:
        raise WhowroteError(
            f"the data has {len(names):,} classes, and the limit is {MOST_CLASSES}: "
            f"is the label column the right one?"
        )
    if top < 1 or seed < 0:
        raise WhowroteError(f"top is at least 1 and seed at least 0, not {top} and {seed}")
    corpus = Corpus(dataset.texts, np.array([names.index(label) for label in dataset.labels]))
    counted = Terms(corpus, names)
    asked = [counted.look_up(term) for term in ([terms] if isinstance(terms, str) else terms)]
    idf = measures.inverse_document_frequencies(corpus)
    profiles = {}
    for index, name in enumerate(names):
        rows = np.flatnonzero(corpus.class_of_text == index)
        profiles[name] = ClassProfile(
            texts=len(rows),
            words=int(corpus.class_words[index]),
            median_words=float(np.median(corpus.text_words[rows])),
            lexical_diversity=measures.lexical_diversity(corpus, rows),
            similarity=measures.similarity(corpus, rows, idf, dataset.ids, seed),
            telling_words=counted.telling_words(index, top),
            telling_phrases=counted.telling_phrases(index, top),
            characters=measures.mean_character_shares([dataset.texts[row] for row in rows]),
        )
    leanings = None if model is None else reliance(dataset, model, top=top, seed=seed)
    return Vocabulary(profiles, asked, leanings)
