"""Reasons not to judge a text at all."""

from collections.abc import Collection

from whowrote.result import Reason
from whowrote.text.language import lacks_function_words
from whowrote.text.normalise import NormalText
from whowrote.text.prose import is_prose

# Below this, shares of symbols and guesses at the language are unreliable. It is in bytes, as
# some scripts put no spaces between their words.
_ENOUGH_TO_TELL = 150
_LEAST_FUNCTION_WORDS = 0.04


def reason_to_abstain(
    normal: NormalText, language: str | None, *, languages: Collection[str], min_words: int
) -> Reason | None:
    encoded, too_short = normal.text.encode(), normal.words < min_words
    if too_short and normal.words_left_out > normal.words:
        return Reason.NOT_PROSE
    if len(encoded) < _ENOUGH_TO_TELL and too_short:
        return Reason.TOO_SHORT
    if not normal.words or not is_prose(normal.text):
        return Reason.NOT_PROSE
    if language not in languages and len(encoded) >= _ENOUGH_TO_TELL:
        return Reason.UNSUPPORTED_LANGUAGE
    if too_short:
        return Reason.TOO_SHORT
    expected = int(_LEAST_FUNCTION_WORDS * normal.words)
    return Reason.NOT_PROSE if lacks_function_words(encoded, language, expected) else None
