"""Score any number of texts in bounded memory."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from whowrote.methods.base import Floats

_TEXTS = 256
_CHARACTERS = 500_000


def batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if len(batch) == _TEXTS or characters > _CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def in_batches(score: Callable[[list[str]], Floats], texts: Sequence[str], classes: int) -> Floats:
    return np.concatenate([np.empty((0, classes)), *map(score, batches(texts))])
