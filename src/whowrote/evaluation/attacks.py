"""Mechanical edits that are meant to hide a machine's text from a detector.

They follow the attacks of the RAID benchmark (https://github.com/liamdugan/raid), at its strengths.
"""

import random
import re
import string
from collections.abc import Callable, Iterable
from typing import TypeAlias

from whowrote.evaluation.spellings import british, misspellings
from whowrote.text.sentences import sentence_starts

Attack: TypeAlias = Callable[[str, random.Random], str]
_Span: TypeAlias = tuple[int, int]

_CYRILLIC = zip("aceiopxyABCEHIKMOPTX", "асеіорхуАВСЕНІКМОРТХ", strict=True)
_GREEK = zip("ABEHIKMNOPTXZ", "ΑΒΕΗΙΚΜΝΟΡΤΧΖ", strict=True)
_PAIRS = (*_CYRILLIC, *_GREEK)
_TWINS = {letter: [twin for of, twin in _PAIRS if of == letter] for letter, _ in _PAIRS}
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_LETTERS = re.compile(r"[^\W\d_]+")
_SPACE = re.compile(" ")
_ARTICLE = re.compile("(?<= )(?:an?|the) ")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_DIGIT = re.compile(r"\d")


def look_alikes(text: str, rng: random.Random) -> str:
    """Every letter that has a Cyrillic or Greek twin becomes one."""
    return "".join(rng.choice(_TWINS[one]) if one in _TWINS else one for one in text)


def zero_width(text: str, rng: random.Random) -> str:
    """A zero-width space follows every character."""
    return "".join(f"{character}\u200b" for character in text)


def whitespace(text: str, rng: random.Random) -> str:
    """One more space for every five. A gap may be widened more than once."""
    gaps = [space.start() for space in _SPACE.finditer(text)]
    widened = rng.choices(gaps, k=len(gaps) // 5)
    return _replaced(text, ((gap, gap) for gap in widened), lambda _: " ")


def case_swaps(text: str, rng: random.Random) -> str:
    """The first letter of one word in twenty changes its case."""
    initials = [(word.start(), word.start() + 1) for word in _WORD.finditer(text)]
    return _replaced(text, rng.sample(initials, len(initials) // 20), str.swapcase)


def misspelled(text: str, rng: random.Random) -> str:
    """One word in eighty gets a slip of the kind that people make.

    RAID misspells every word that is on its list, which in English machine text is about as many.
    """
    words = list(_LETTERS.finditer(text))
    prone = [word.span() for word in words if misspellings(word[0])]
    chosen = rng.sample(prone, min(round(len(words) / 80), len(prone)))
    return _replaced(text, chosen, lambda word: rng.choice(misspellings(word)))


def british_spellings(text: str, rng: random.Random) -> str:
    """Every American spelling becomes the British one."""
    return _LETTERS.sub(lambda word: british(word[0]), text)


def dropped_articles(text: str, rng: random.Random) -> str:
    """Half of the articles inside sentences go."""
    articles = [article.span() for article in _ARTICLE.finditer(text)]
    return _replaced(text, _half(articles, rng), lambda _: "")


def changed_numbers(text: str, rng: random.Random) -> str:
    """Half of the numbers get random digits."""

    def redrawn(number: str) -> str:
        return _DIGIT.sub(lambda _: rng.choice(string.digits), number)

    numbers = [number.span() for number in _NUMBER.finditer(text)]
    return _replaced(text, _half(numbers, rng), redrawn)


def paragraph_breaks(text: str, rng: random.Random) -> str:
    """Half of the sentences that run on from another start a paragraph."""
    starts = [(start, start) for start in sentence_starts(text)[1:]]
    return _replaced(text, _half(starts, rng), lambda _: "\n\n")


def _half(spans: list[_Span], rng: random.Random) -> list[_Span]:
    return rng.sample(spans, len(spans) // 2)


def _replaced(text: str, spans: Iterable[_Span], change: Callable[[str], str]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces += [text[done:start], change(text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


ATTACKS: dict[str, Attack] = {
    "look-alikes": look_alikes,
    "zero-width": zero_width,
    "whitespace": whitespace,
    "case-swaps": case_swaps,
    "misspellings": misspelled,
    "british": british_spellings,
    "articles": dropped_articles,
    "numbers": changed_numbers,
    "paragraphs": paragraph_breaks,
}
