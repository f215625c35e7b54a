"""The words and phrases that most separate the classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whowrote.errors import WhowroteError
from whowrote.explain.vocabulary.corpus import BREAK, Corpus, tokens_of
from whowrote.methods.base import Floats, Integers

_LONGEST_PHRASE = 3
_LEAST_TEXTS = 3
_LEAST_RATIO = 1.5
_CANDIDATES_PER_PHRASE = 5


@dataclass(frozen=True)
class Term:
    term: str
    per_10k_words: dict[str, float]
    share_of_texts: dict[str, float]


@dataclass(frozen=True)
class _Counts:
    """One row a term, one column a class."""

    length: int
    places: Integers
    """Where in the corpus each term occurs once."""
    uses: Integers
    texts: Integers


class Terms:
    def __init__(self, corpus: Corpus, classes: Sequence[str]) -> None:
        self._corpus, self._classes = corpus, classes
        self._words, *self._phrases = self._count_common()

    def telling_words(self, class_index: int, top: int) -> list[Term]:
        return [term for _, term in self._ranked(self._words, class_index, top)]

    def telling_phrases(self, class_index: int, top: int) -> list[Term]:
        """Of two phrases that hold one another, only the more telling is listed."""
        ranked = [
            pair
            for counts in self._phrases
            for pair in self._ranked(counts, class_index, _CANDIDATES_PER_PHRASE * top)
        ]
        chosen: dict[str, Term] = {}
        for _, term in sorted(ranked, key=lambda pair: (-pair[0], -len(pair[1].term))):
            padded = f" {term.term} "
            if len(chosen) < top and not any(padded in one or one in padded for one in chosen):
                chosen[padded] = term
        return list(chosen.values())

    def look_up(self, phrase: str) -> Term:
        """Any word or phrase, however rare."""
        words, tokens = tokens_of(phrase), self._corpus.tokens
        if not words or "" in words:
            raise WhowroteError(f"'{phrase}' is not a word, or a phrase without punctuation")
        places = np.arange(len(tokens))
        for offset, word in enumerate(words):  # The corpus ends in a break, where a match stops.
            places = places[tokens[places + offset] == self._corpus.numbers.get(word, -1)]
        uses, texts = self._by_class(places, np.zeros_like(places), 1)
        return self._term(" ".join(words), uses[0], texts[0])

    def _count_common(self) -> Iterator[_Counts]:
        """Only a common phrase and a common word can make a longer one, which keeps this small."""
        tokens = self._corpus.tokens
        is_common = np.bincount(tokens) >= _LEAST_TEXTS
        is_common[BREAK] = False
        places, terms = np.arange(len(tokens)), np.zeros_like(tokens)
        for length in range(1, _LONGEST_PHRASE + 1):
            last = tokens[places + length - 1]
            goes_on = is_common[last]
            places, uses = _repeated(places[goes_on], (terms * len(is_common) + last)[goes_on])
            terms = np.repeat(np.arange(len(uses)), uses)
            firsts = places[uses.cumsum() - uses]
            yield _Counts(length, firsts, *self._by_class(places, terms, len(uses)))

    def _by_class(self, places: Integers, terms: Integers, count: int) -> tuple[Integers, Integers]:
        """How often each class uses each term, and in how many texts."""
        class_of_text, width = self._corpus.class_of_text, len(self._classes)

        def table(terms: Integers, texts: Integers) -> Integers:
            cells = terms * width + class_of_text[texts]
            return np.bincount(cells, minlength=count * width).reshape(count, width)

        texts = self._corpus.text_of_token[places].astype(np.int64)
        pairs, _ = np.unique(terms * len(class_of_text) + texts, return_counts=True)
        return table(terms, texts), table(*np.divmod(pairs, len(class_of_text)))

    def _ranked(self, counts: _Counts, class_index: int, top: int) -> Iterator[tuple[float, Term]]:
        corpus = self._corpus
        inside, size = counts.uses[:, class_index], int(corpus.class_words[class_index])
        outside, rest = counts.uses.sum(axis=1) - inside, int(corpus.class_words.sum()) - size
        if not size or not rest:
            return
        least_texts = min(_LEAST_TEXTS, corpus.class_texts[class_index])
        rows = np.flatnonzero(
            (counts.texts[:, class_index] >= least_texts)
            & (inside / size >= _LEAST_RATIO * outside / rest)
        )
        scores = _log_likelihood_ratio(inside[rows], outside[rows], size / (size + rest))
        for rank in np.argsort(-scores, kind="stable")[:top]:
            row = rows[rank]
            numbers = corpus.tokens[counts.places[row] :][: counts.length]
            spelling = " ".join(corpus.spellings[number] for number in numbers)
            yield float(scores[rank]), self._term(spelling, counts.uses[row], counts.texts[row])

    def _term(self, spelling: str, uses: Integers, texts: Integers) -> Term:
        rates = 10_000 * uses / np.maximum(self._corpus.class_words, 1)
        shares = texts / self._corpus.class_texts
        return Term(
            spelling,
            dict(zip(self._classes, rates.tolist(), strict=True)),
            dict(zip(self._classes, shares.tolist(), strict=True)),
        )


def _repeated(places: Integers, keys: Integers) -> tuple[Integers, Integers]:
    """The places of the keys that are common, key after key, and how many each key has."""
    _, uses = np.unique(keys, return_counts=True)
    common = uses >= _LEAST_TEXTS
    return places[keys.argsort()[np.repeat(common, uses)]], uses[common]


def _log_likelihood_ratio(inside: Integers, outside: Integers, share: float) -> Floats:
    """Dunning's G², for a class that holds `share` of the corpus's words."""
    observed = np.array([inside, outside])
    expected = np.outer([share, 1 - share], inside + outside)
    return np.asarray(2 * (observed * np.log(np.maximum(observed, 1) / expected)).sum(axis=0))
