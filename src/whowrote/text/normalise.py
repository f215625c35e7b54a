"""The one path from a user's text to what a model sees, in training as in scanning."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from whowrote.text.asides import remove_asides
from whowrote.text.characters import clean_characters
from whowrote.text.edits import EditedText, Offsets
from whowrote.text.layout import flatten_layout

_LONE_PUNCTUATION = re.compile(r" [^\w ]+(?![^ ])")


@dataclass(frozen=True)
class NormalText:
    """Prose on one line, without markup, typography, code, quotations or references."""

    text: str
    words: int
    words_left_out: int
    left_out: list[tuple[int, int]]
    """Where those words lie in the user's text, in order."""
    warnings: tuple[str, ...]
    source_spans: Callable[[Offsets, Offsets], tuple[Offsets, Offsets]]
    """Maps the starts and ends of non-empty spans of `text` to those in the user's text."""


def normalise(text: str) -> NormalText:
    edited = EditedText(text)
    warnings = clean_characters(edited)
    words_left_out, left_out = remove_asides(edited)
    flatten_layout(edited)
    if words_left_out:
        warnings.append(
            f"code, block quotations or references were left out ({words_left_out} words)"
        )
    return NormalText(
        edited.text,
        count_words(edited.text),
        words_left_out,
        left_out,
        tuple(warnings),
        edited.source_spans,
    )


def count_words(normal_text: str) -> int:
    """The number of words in a normalised text."""
    if not normal_text:
        return 0
    return normal_text.count(" ") + 1 - len(_LONE_PUNCTUATION.findall(" " + normal_text))
