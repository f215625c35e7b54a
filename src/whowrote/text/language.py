"""Name the language of a normalised text."""

from collections import Counter
from functools import cache
from typing import Any

# Frequent in English and rare elsewhere: not "a", "in", "is", "of", "to" or "was".
_ENGLISH = frozenset(
    """the The and And that with this This for you You are have it It they They be not from
    which were been their would will can there There what when she his him your our but But
    or by has had more about its these than should because if If how who it's don't
    into each also such""".split()  # noqa: SIM905
)
_ENGLISH_SHARE = 0.08
_CHUNK_WORDS = 120
_MOST_CHUNKS = 60
_LEAST_CHARACTERS = 20
# A text counts as English only when this much of it is.
_ENGLISH_MAJORITY = 0.7


def detect_language(words: list[str]) -> str | None:
    """The ISO 639 code of the language, or None where there is too little to tell.

    Plainly English chunks skip the identifier, which takes half a second to load.
    """
    if sum(map(len, words[:_LEAST_CHARACTERS])) < _LEAST_CHARACTERS:
        return None
    count = max(len(words) // _CHUNK_WORDS, 1)
    chunks = [
        words[index * len(words) // count : (index + 1) * len(words) // count]
        for index in range(0, count, -(-count // _MOST_CHUNKS))
    ]
    doubtful = [
        chunk
        for chunk in chunks
        if sum(map(_ENGLISH.__contains__, chunk)) < _ENGLISH_SHARE * len(chunk)
    ]
    allowed = (1 - _ENGLISH_MAJORITY) * len(chunks)
    if len(doubtful) <= allowed:
        return "en"
    others = Counter(str(_identifier().classify(" ".join(chunk)[:2000])[0]) for chunk in doubtful)
    del others["en"]
    return "en" if others.total() <= allowed else others.most_common(1)[0][0]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
