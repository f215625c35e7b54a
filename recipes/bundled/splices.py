"""Synthetic documents, spliced at sentence ends from people's and machines' normalised texts."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pandas as pd

from whowrote.text.sentences import sentence_starts

Part = tuple[str, bool]
"""Some sentences, and whether a machine wrote them."""


def sentences(prose: str) -> list[str]:
    return [prose[start:end].strip() for start, end in pairwise([*sentence_starts(prose), None])]


def take(remaining: list[str], words: int) -> str:
    """Remove sentences from the front until they hold this many words, or none is left."""
    taken = []
    while remaining and words > 0:
        taken.append(remaining.pop(0))
        words -= len(taken[-1].split())
    return " ".join(taken)


def joined(parts: Sequence[Part]) -> tuple[str, list[list[int]]]:
    """The text, and its machine-written spans."""
    text, spans = "", []
    for prose, by_machine in parts:
        if prose:
            text += " " if text else ""
            spans += [[len(text), len(text) + len(prose)]] if by_machine else []
            text += prose
    return text, spans


def pairs(rows: pd.DataFrame, count: int, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """A human text, a machine text of its group (else of its source), and another human text."""
    rows = rows[rows.words >= 100]
    humans, machines = (rows[rows.label == label] for label in ("human", "machine"))
    by_group = machines.groupby("group").prose.agg(list).to_dict()
    by_source = machines.groupby("source").prose.agg(list).to_dict()
    sources = [
        (source, list(zip(own.prose, own.group, strict=True)))
        for source, own in humans.groupby("source")
        if source in by_source
    ]
    for turn in range(count):
        source, own = sources[turn % len(sources)]
        (human, group), (other, _) = rng.choices(own, k=2)
        yield human, rng.choice(by_group.get(group) or by_source[source]), other


def splice(
    first: str, second: str, lengths: Sequence[int], *, by_machine: bool
) -> tuple[str, list[list[int]]]:
    """Take so many words from each text in turn."""
    remaining = sentences(first), sentences(second)
    return joined(
        [
            (take(remaining[turn % 2], words), by_machine and turn % 2 == 1)
            for turn, words in enumerate(lengths)
        ]
    )
