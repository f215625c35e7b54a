"""Work through any number of texts in bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
_TEXTS = 256
_CHARACTERS = 100_000


def batches(items: Iterable[Item], characters_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += characters_of(item)
        if len(batch) == _TEXTS or characters > _CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def all_within(
    items: Iterable[Item], characters_of: Callable[[Item], int], most: int, most_characters: int
) -> list[Item] | None:
    """All the items, or None as soon as they pass either limit: the rest is then never read."""
    taken, characters = [], 0
    for item in items:
        taken.append(item)
        characters += characters_of(item)
        if len(taken) > most or characters > most_characters:
            return None
    return taken


def in_batches(
    score: Callable[[list[str]], NDArray[np.float64]], texts: Sequence[str], classes: int
) -> NDArray[np.float64]:
    return np.concatenate([np.empty((0, classes)), *map(score, batches(texts, len))])
