"""Sentence boundaries in normalised text."""

import random
import re

_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs|al)\.)(?<!\bMrs\.)[\"')\]]{0,3} (?=[^a-z])"
)


def sentence_starts(normal_text: str) -> list[int]:
    """The offset at which each sentence starts; the first is 0."""
    return [0, *(end.end() for end in _END.finditer(normal_text))]


def excerpt(normal_text: str, words: int, rng: random.Random, *, opening: bool = False) -> str:
    """So many words from the start of a random sentence that leaves room, or of the first."""
    has_room = not opening and normal_text.count(" ") >= words
    latest = len(normal_text.rsplit(" ", words)[0]) if has_room else 0
    start = rng.choice([start for start in sentence_starts(normal_text) if start <= latest])
    return " ".join(normal_text[start:].split(" ", words)[:words])
