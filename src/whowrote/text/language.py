"""Name the language of a normalised text."""

from collections import Counter
from functools import cache
from typing import Any

# Frequent in English and rare elsewhere: not "a", "in", "is", "of", "to" or "was".
_ENGLISH = frozenset(
    b"""the and that with this for you are have it they be not from which were been their would will
    can there what when she his him your our but or by has had more about its these than should
    because if how who it's don't into each also such""".split()
)
# In bytes, since some scripts have no spaces to count words by.
_CHUNK_BYTES = 700
_MOST_BYTES_AN_ENGLISH_WORD = 150
_MOST_CHUNKS = 60
_LEAST_BYTES = 24
# A text counts as English only when this much of it is.
_ENGLISH_MAJORITY = 0.7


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
    allowed = (1 - _ENGLISH_MAJORITY) * len(chunks)
    if len(doubtful) <= allowed:
        return "en"
    others = Counter(str(_identifier().classify(chunk)[0]) for chunk in doubtful)
    del others["en"]
    return "en" if others.total() <= allowed else others.most_common(1)[0][0]


def english_function_words(encoded: bytes) -> int:
    return sum(map(_ENGLISH.__contains__, encoded.lower().split()))


def _is_plain_english(chunk: bytes) -> bool:
    # Danish has "for" and "have" too, but none of these.
    unmistakable = b" the " in chunk or b" and " in chunk or b" you " in chunk or b" that " in chunk
    return unmistakable and english_function_words(chunk) * _MOST_BYTES_AN_ENGLISH_WORD >= len(
        chunk
    )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
