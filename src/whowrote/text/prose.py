"""Tell running prose from code, tables, lists of words and repetition."""

import re

_DIGITS = b"0123456789"
_CODE_SYMBOLS = b"=(){}[];<>_\\/+"
_MOST_DIGITS = 0.2
_MOST_CODE_SYMBOLS = 0.07
_MOST_COLONS_A_WORD = 0.2
_MOST_VARIETY = 0.95
_ENOUGH_WORDS = 100
_LEAST_WORDS_FOR_VARIETY = 40
_SENTENCE_END = re.compile(r"[^\W\d][.!?] ")


def is_prose(normal_text: str) -> bool:
    encoded, words = normal_text.encode(), normal_text.split(" ")
    distinct = len(set(words))

    def share(characters: bytes) -> float:
        return 1 - len(encoded.translate(None, characters)) / len(encoded)

    repetition = 4 * distinct < min(len(words), _ENOUGH_WORDS)
    # Sentences come back to their small words before long.
    word_list = distinct > max(_MOST_VARIETY * len(words), _LEAST_WORDS_FOR_VARIETY) and (
        len(words) >= _ENOUGH_WORDS or not _SENTENCE_END.search(normal_text)
    )
    return not (
        repetition
        or word_list
        or share(_DIGITS) > _MOST_DIGITS
        or share(_CODE_SYMBOLS) > _MOST_CODE_SYMBOLS
        or encoded.count(b":") > _MOST_COLONS_A_WORD * len(words) + 1
    )
