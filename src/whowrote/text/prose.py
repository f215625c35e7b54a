"""Tell running prose from code, tables, lists of words and repetition."""

import re

_DIGITS = b"0123456789"
_CODE_SYMBOLS = b"=(){}[];<>_\\/+"
_MOST_DIGITS = 0.2
_MOST_CODE_SYMBOLS = 0.07
_MOST_COLONS_A_WORD = 0.2
_MOST_VARIETY = 0.95
_ENOUGH_WORDS = 100
_OPENING_WORDS = 50
_LEAST_WORDS_FOR_VARIETY = 40
_SENTENCE_END = re.compile(r"[^\W\d][.!?] ")


def is_prose(normal_text: str) -> bool:
    encoded, words = normal_text.encode(), normal_text.count(" ") + 1

    def share(characters: bytes) -> float:
        return 1 - len(encoded.translate(None, characters)) / len(encoded)

    return not (
        _is_repetition_or_list(normal_text, words)
        or share(_DIGITS) > _MOST_DIGITS
        or share(_CODE_SYMBOLS) > _MOST_CODE_SYMBOLS
        or encoded.count(b":") > _MOST_COLONS_A_WORD * words + 1
    )


def _is_repetition_or_list(normal_text: str, words: int) -> bool:
    # The opening of ordinary prose has enough of both variety and repeats to settle it.
    for looked_at in (min(words, _OPENING_WORDS + words // 8), words):
        distinct = len(set(normal_text.split(" ", looked_at)[:looked_at]))
        repetition = 4 * distinct < min(words, _ENOUGH_WORDS)
        most_distinct = distinct + words - looked_at
        # Sentences come back to their small words before long.
        word_list = most_distinct > max(_MOST_VARIETY * words, _LEAST_WORDS_FOR_VARIETY) and (
            words >= _ENOUGH_WORDS or not _SENTENCE_END.search(normal_text)
        )
        if not (repetition or word_list):
            return False
    return True
