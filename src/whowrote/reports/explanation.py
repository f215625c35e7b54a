"""What every rendering of an explanation shows: the marked text and the strongest phrases."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whowrote.explain import Attribution, Explanation
from whowrote.labels import HUMAN, MACHINE

STRONGEST = 10
_LONGEST_PHRASE = 90
_MOST_MARKS = 10_000
_LEVELS = (0.33, 0.55, 0.8)
"""Shares of a strong attribution's size at which a mark appears, and then darkens."""
_LINE_END = re.compile("[\r\v\f\x85\u2028\u2029]")
# A long line wraps if the next begins with a small letter, or if it ends in mid-sentence.
_WRAPPED_LINE = re.compile(r"\n(?<=.{50}\n)(?=[^\W\d_])(?:(?![A-Z])|(?<=[\w,]\n)|(?<=[\w,] \n))")
_METHODS = {
    "exact": "The weights are exact: they are the terms of the model's own sum.",
    "lime": "The weights are estimates (LIME), from copies of the text with parts deleted.",
    "shap": "The weights are estimates (SHAP), from copies of the text with parts deleted.",
}


class Piece(NamedTuple):
    """A stretch of the text. Level 0 is unmarked."""

    text: str
    level: int = 0
    value: float = 0.0
    tone: str = ""


class Block(NamedTuple):
    """A machine-written passage, or what lies between such passages."""

    pieces: list[Piece]
    machine_written: bool


class Phrase(NamedTuple):
    text: str
    value: float
    share: float
    """Of the strongest phrase on either side."""


@dataclass(frozen=True)
class Side:
    name: str
    tone: str
    """`human` or `machine`: which of the two colours stands for this side."""
    phrases: list[Phrase]


def shown_attributions(explanation: Explanation) -> tuple[Attribution, ...]:
    """None for a text whose score means nothing, as its marks would mean no more."""
    scored = explanation.score is not None or explanation.classes
    return explanation.attributions if scored else ()


def method_sentence(explanation: Explanation) -> str:
    return _METHODS[explanation.method] if explanation.method else ""


def sides(explanation: Explanation) -> list[Side]:
    """The side of positive values, then the other. A phrase is listed once, at its strongest."""
    attributions = sorted(shown_attributions(explanation), key=lambda one: -abs(one.value))
    if not attributions:
        return []
    target, text = explanation.target, explanation.text or ""
    names = (MACHINE, HUMAN) if target is None else (target, "another class")
    found = []
    for name, tone, sign in zip(names, _tones(explanation), (1, -1), strict=True):
        phrases: dict[str, Phrase] = {}
        for one in attributions:
            if sign * one.value > 0:
                words = _shortened(text[one.start : one.end])
                share = abs(one.value / attributions[0].value)
                phrases.setdefault(words.casefold(), Phrase(words, one.value, share))
                if len(phrases) == STRONGEST:
                    break
        found.append(Side(name, tone, list(phrases.values())))
    return found


def decimals(both: list[Side]) -> int:
    """Enough to tell the phrases apart: in a long text each one weighs little."""
    strongest = max((abs(phrase.value) for side in both for phrase in side.phrases), default=1)
    return min(max(1 - math.floor(math.log10(strongest)), 2), 6)


def unwrapped(text: str) -> str:
    """The same length of text, with spaces for the line ends that only wrapped a paragraph."""
    return _WRAPPED_LINE.sub(" ", _LINE_END.sub("\n", text.replace("\r\n", " \n")))


def blocks(explanation: Explanation, text: str) -> Iterator[Block]:
    """Cut `text`, the explanation's own or one laid out anew at the same length."""
    marks, (positive, negative) = _marks(explanation), _tones(explanation)
    edges = [0, *(edge for span in explanation.spans or () for edge in (span.start, span.end))]
    for index, (start, end) in enumerate(pairwise([*edges, len(text)])):
        stretch = text[start:end]
        position, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
        pieces = []
        first = bisect_right(marks, position, key=lambda mark: mark[0].end)
        for one, level in marks[first : bisect_left(marks, end, key=lambda mark: mark[0].start)]:
            left, right = max(one.start, position), min(one.end, end)
            tone = positive if one.value > 0 else negative
            pieces += [Piece(text[position:left]), Piece(text[left:right], level, one.value, tone)]
            position = right
        if stretch.strip():
            yield Block([*pieces, Piece(text[position:end])], machine_written=index % 2 == 1)


def _marks(explanation: Explanation) -> list[tuple[Attribution, int]]:
    """The attributions that are strong enough to show, each with its level."""
    attributions = shown_attributions(explanation)
    sizes = np.abs([one.value for one in attributions])
    if not sizes.any():
        return []
    strong = np.quantile(sizes, 0.97) or sizes.max()
    levels = np.digitize(sizes / strong, _LEVELS)
    levels[sizes < np.sort(sizes)[-_MOST_MARKS:][0]] = 0
    return [(one, level) for one, level in zip(attributions, levels.tolist(), strict=True) if level]


def _tones(explanation: Explanation) -> tuple[str, str]:
    return (HUMAN, MACHINE) if explanation.target == HUMAN else (MACHINE, HUMAN)


def _shortened(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    return phrase if len(phrase) <= _LONGEST_PHRASE else phrase[: _LONGEST_PHRASE - 1] + "…"
