"""Sentence boundaries in normalised text."""

import re

_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs|al)\.)(?<!\bMrs\.)[\"')\]]{0,3} (?=[^a-z])"
)


def sentence_starts(normal_text: str) -> list[int]:
    """The offset at which each sentence starts; the first is 0."""
    return [0, *(end.end() for end in _END.finditer(normal_text))]
