"""A corpus as one array of word numbers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from whowrote.methods.base import Integers
from whowrote.progress import with_progress
from whowrote.text.normalise import normalise

WORD = re.compile(r"\w+(?:['-]\w+)*")
_TOKEN = re.compile(rf"({WORD.pattern})|[^\w ]+")
BREAK = 0
"""Stands for punctuation and for a text's end, which no phrase crosses."""


def tokens_of(text: str) -> list[str]:
    """The normalised text's words in lower case, with an empty string for punctuation."""
    return _TOKEN.findall(normalise(text).text.lower())


class Corpus:
    def __init__(self, texts: Sequence[str], classes: Integers) -> None:
        numbers = defaultdict(count(BREAK + 1).__next__, {"": BREAK})
        tokens, lengths = array("q"), []
        for text in with_progress(texts, "texts counted"):
            words = [*tokens_of(text), ""]
            tokens.extend(map(numbers.__getitem__, words))
            lengths.append(len(words))
        self.numbers, self.spellings = dict(numbers), list(numbers)
        self.tokens: Integers = np.frombuffer(tokens, np.int64)
        self.text_of_token = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
        self.class_of_text = classes
        self.text_words = np.bincount(self.text_of_token, self.tokens != BREAK).astype(np.int64)
        self.class_texts = np.bincount(classes)
        self.class_words = np.bincount(classes, self.text_words).astype(np.int64)
        self._edges = np.r_[0, np.cumsum(lengths)]

    def words_of(self, text: int) -> Integers:
        tokens = self.tokens[self._edges[text] : self._edges[text + 1]]
        return np.asarray(tokens[tokens != BREAK])
