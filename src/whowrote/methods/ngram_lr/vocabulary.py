"""Count a fixed list of n-grams, of words or of characters, in lower-case texts."""

import re
from collections.abc import Sequence
from itertools import repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from whowrote.methods.base import Integers
from whowrote.methods.linear import code_points, word_at, word_spans
from whowrote.methods.ngram_lr.grams import STOP, GramFinder, commonest_grams

_TOKEN = re.compile(r"\w+")


class _Characters:
    def symbols(self, text: str) -> Integers:
        return code_points(text)

    def positions(self, text: str) -> Integers:
        return np.arange(len(text))

    def spell(self, gram: Sequence[int]) -> str:
        return "".join(map(chr, gram))


class _Words:
    def __init__(self, texts: Sequence[str]) -> None:
        self._words = sorted({word for text in texts for word in set(_TOKEN.findall(text))})
        self._ids = {word: index for index, word in enumerate(self._words)}

    def symbols(self, text: str) -> Integers:
        return np.fromiter(map(self._ids.get, _TOKEN.findall(text), repeat(STOP)), np.int64)

    def positions(self, text: str) -> Integers:
        return np.array([token.start() for token in _TOKEN.finditer(text)], dtype=np.int64)

    def spell(self, gram: Sequence[int]) -> str:
        return " ".join(self._words[symbol] for symbol in gram)


UNITS = ("words", "characters")


def _alphabet(unit: str, texts: Sequence[str]) -> _Words | _Characters:
    return _Words(texts) if unit == "words" else _Characters()


def _joined(alphabet: _Words | _Characters, texts: Sequence[str]) -> tuple[Integers, Integers]:
    """All the texts' symbols with a stop after each text, and the text that each belongs to."""
    rows = [np.append(alphabet.symbols(text), STOP) for text in texts]
    return np.concatenate(rows), np.repeat(np.arange(len(rows)), [len(row) for row in rows])


class Vocabulary:
    def __init__(self, unit: str, terms: list[str]) -> None:
        self.terms = terms
        self._alphabet = _alphabet(unit, terms)
        self._finder = GramFinder([tuple(self._alphabet.symbols(term).tolist()) for term in terms])

    @classmethod
    def commonest(cls, unit: str, texts: Sequence[str], longest: int, count: int) -> Self:
        alphabet = _alphabet(unit, texts)
        grams = commonest_grams(_joined(alphabet, texts)[0], longest, count)
        return cls(unit, [alphabet.spell(gram) for gram in grams])

    def counts(self, texts: Sequence[str]) -> csr_array:
        """A row a text and a column an n-gram."""
        symbols, rows = _joined(self._alphabet, texts)
        starts, columns = self._finder.find(symbols)
        places = rows[starts].astype(np.int32), columns.astype(np.int32)
        return csr_array((np.ones(len(starts)), places), shape=(len(texts), len(self.terms)))

    def counts_by_word(self, text: str) -> csr_array:
        """A row a word. An occurrence is shared equally among the symbols that it covers."""
        word_starts, _ = word_spans(text)
        starts, columns = self._finder.find(_joined(self._alphabet, [text])[0])
        lengths = self._finder.lengths[columns]
        covered = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
        covered += np.arange(len(covered))
        words = word_at(word_starts, self._alphabet.positions(text))[covered]
        return csr_array(
            (np.repeat(1 / lengths, lengths), (words, np.repeat(columns, lengths))),
            shape=(len(word_starts), len(self.terms)),
        )
