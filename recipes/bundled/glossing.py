"""Put English texts into Spanish words, so that Spanish can borrow the breadth of English data.

The result is bad Spanish, for people's and machines' texts alike. What survives is the choice of
words, the repetition and the shape of the sentences.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

# Claude (Anthropic) wrote it: the commonest Spanish words, each with one English rendering.
_GLOSSARY = Path(__file__).with_name("glossary.tsv")
_TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|\d+|\S")
_LONGEST_PHRASE = 3
_UNSEEN_PAIR = 0.00005
# Spanish mostly does without these.
_DROPPED = frozenset(["it", "do", "does", "did", "will"])
_SPELLED_OUT = [("can't", "can not"), ("won't", "will not"), ("n't", " not"), ("it's", "it is")]
_SPELLED_OUT += [("'m", " am"), ("'re", " are"), ("'ve", " have"), ("'ll", " will"), ("'s", "")]


class Glosser:
    def __init__(self, spanish_texts: Iterable[str], seed: int) -> None:
        """The Spanish texts say which of a word's renderings fits after the word before."""
        self._rng = random.Random(seed)
        self._words, self._pairs = Counter(), Counter()
        for text in spanish_texts:
            words = _TOKEN.findall(text.lower())
            self._words.update(words)
            self._pairs.update(pairwise(words))
        self._renderings = defaultdict(list)
        for line in _GLOSSARY.read_text(encoding="utf-8").splitlines():
            spanish, english = line.split("\t")
            self._renderings[tuple(english.split())].append(spanish.split())
        self._renderings[("an",)] = self._renderings[("a",)]
        self._known = {word for phrase in self._renderings for word in phrase}

    def knows(self, english: str) -> bool:
        return self._known.issuperset(re.findall("[a-z]{2,}", english.lower()))

    def __call__(self, english: str) -> str:
        for short, long in _SPELLED_OUT:
            english = english.replace(short, long)
        tokens = _TOKEN.findall(english)
        lower = tuple(token.lower() for token in tokens)
        spanish, place = ["."], 0
        while place < len(tokens):
            phrases = (lower[place : place + size] for size in range(_LONGEST_PHRASE, 0, -1))
            phrase = next(filter(self._renderings.__contains__, phrases), lower[place : place + 1])
            if len(phrase) > 1 or phrase[0] not in _DROPPED:
                first, *rest = self._rendering(phrase, spanish[-1].lower())
                capital = spanish[-1] in ".!?" or (tokens[place].istitle() and phrase[0] != "i")
                spanish += [first.capitalize() if capital else first, *rest]
            place += len(phrase)
        return " ".join(spanish[1:])

    def _rendering(self, phrase: tuple[str, ...], before: str) -> list[str]:
        choices = self._renderings.get(phrase, [phrase])
        if len(choices) == 1:
            return choices[0]
        return self._rng.choices(choices, [self._odds(before, words) for words in choices])[0]

    def _odds(self, before: str, words: list[str]) -> float:
        uses = self._words[words[0]] + 1
        odds = self._pairs[before, words[0]] + _UNSEEN_PAIR * uses
        return odds * (self._pairs[words[0], words[1]] + 1) / uses if len(words) > 1 else odds
