"""Name the language of a normalised text."""

from collections import Counter
from functools import cache
from typing import Any

SEVERAL = "mul"
"""ISO 639's code for a text in which no language has the majority."""
# Frequent in the language and rare elsewhere: for English not "a", "in", "is", "of" or "to".
# The commonest come first.
_FUNCTION_WORDS = {
    "en": """the and that with this for you are have it they be not from which were been their would
    will can there what when she his him your our but or by has had more about its these than should
    because if how who it's don't into each also such""",
    "es": """de que la el y en los las del se por un una con para es no lo su sus al como pero más
    muy mi me fue son""",
}
_COMMONEST = {
    language: [f" {word} ".encode() for word in words.split()[:3]]
    for language, words in _FUNCTION_WORDS.items()
}
_ALL = {language: frozenset(words.encode().split()) for language, words in _FUNCTION_WORDS.items()}
# Danish has "for" and "have" too, but none of these.
_ONLY_ENGLISH = [b" %b " % word for word in b"the and you that with this they their which".split()]
# In bytes, since some scripts have no spaces to count words by.
_CHUNK_BYTES = 700
_MOST_BYTES_AN_ENGLISH_WORD = 150
_MOST_CHUNKS = 60
_LEAST_BYTES = 24
# A text counts as being in a language only when this much of it is.
_MAJORITY = 0.7


def detect_language(normal_text: str) -> str | None:
    """The ISO 639 code of the language, or None where there is too little to tell.

    Plainly English chunks skip the identifier, which takes half a second to load.
    """
    encoded = normal_text.encode()
    if len(encoded) < _LEAST_BYTES:
        return None
    count = max(len(encoded) // _CHUNK_BYTES, 1)
    chunks = [
        encoded[index * len(encoded) // count : (index + 1) * len(encoded) // count]
        for index in range(0, count, -(-count // _MOST_CHUNKS))
    ]
    doubtful = [chunk.decode(errors="ignore") for chunk in chunks if not _is_plain_english(chunk)]
    allowed = (1 - _MAJORITY) * len(chunks)
    if len(doubtful) <= allowed:
        return "en"
    found = Counter(str(_identifier().classify(chunk)[0]) for chunk in doubtful)
    found["en"] += len(chunks) - len(doubtful)
    language, own = found.most_common(1)[0]
    return language if len(chunks) - own <= allowed else SEVERAL


def lacks_function_words(encoded: bytes, language: str | None, least: float) -> bool:
    """Whether a text has fewer than `least` of them. False for a language without a list."""
    if language not in _ALL:
        return False
    missing = least
    for word in _COMMONEST[language]:  # These nearly always settle it, and are quicker to count.
        if (missing := missing - encoded.count(word)) <= 0:
            return False
    return sum(map(_ALL[language].__contains__, encoded.lower().split())) < least


def _is_plain_english(chunk: bytes) -> bool:
    unmistakable = any(map(chunk.__contains__, _ONLY_ENGLISH))
    least = len(chunk) / _MOST_BYTES_AN_ENGLISH_WORD
    return unmistakable and not lacks_function_words(chunk, "en", least)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
