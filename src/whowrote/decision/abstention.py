"""Reasons not to judge a text at all."""

from collections.abc import Collection

from whowrote.result import Reason
from whowrote.text.normalise import NormalText

_DIGITS = b"0123456789"
_CODE_SYMBOLS = b"=(){}[];<>_\\/+"
_MOST_DIGITS = 0.2
_MOST_CODE_SYMBOLS = 0.07
# Below this many words, shares of symbols and guesses at the language are unreliable.
_ENOUGH_TO_TELL = 20


def reason_to_abstain(
    normal: NormalText,
    words: list[str],
    language: str | None,
    *,
    languages: Collection[str],
    min_words: int,
) -> Reason | None:
    too_short = normal.words < min_words
    if too_short and normal.words_left_out > normal.words:
        return Reason.NOT_PROSE
    encoded = normal.text.encode()
    # Some scripts put no spaces between their words.
    if too_short and len(words) < _ENOUGH_TO_TELL and len(encoded) < 10 * _ENOUGH_TO_TELL:
        return Reason.TOO_SHORT
    if not normal.words or _is_not_prose(encoded, words):
        return Reason.NOT_PROSE
    if language not in languages and len(words) >= _ENOUGH_TO_TELL:
        return Reason.UNSUPPORTED_LANGUAGE
    if too_short and language not in languages and not normal.text.isascii():
        return Reason.UNSUPPORTED_LANGUAGE
    return Reason.TOO_SHORT if too_short else None


def _is_not_prose(encoded: bytes, words: list[str]) -> bool:
    def share(characters: bytes) -> float:
        return 1 - len(encoded.translate(None, characters)) / len(encoded)

    repetitive = 4 * len(set(words)) < min(len(words), 100)
    return repetitive or share(_DIGITS) > _MOST_DIGITS or share(_CODE_SYMBOLS) > _MOST_CODE_SYMBOLS
