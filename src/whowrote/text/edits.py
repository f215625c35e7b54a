"""Replace parts of a text while remembering where each remaining character came from."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Edit: TypeAlias = tuple[int, int, str]
"""Start, end and replacement. A list of edits is in text order, without overlaps."""
Offsets: TypeAlias = NDArray[np.int64]


class EditedText:
    """A text under revision. Offsets cost nothing until `source_spans` asks for them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._rounds: list[list[Edit]] = []

    def apply(self, edits: Iterable[Edit]) -> None:
        edits = list(edits)
        if not edits:
            return
        pieces: list[str] = []
        position = 0
        for start, end, replacement in edits:
            pieces += (self.text[position:start], replacement)
            position = end
        self.text = "".join(pieces) + self.text[position:]
        self._rounds.append(edits)

    def substitute(self, pattern: re.Pattern[str], new: str | Callable[[str], str]) -> None:
        self.apply(matches_as_edits(pattern, self.text, new))

    def source_spans(self, starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
        """Map non-empty `[start, end)` spans of today's text to spans of the first one."""
        first, last = starts, ends - 1
        for edits in reversed(self._rounds):
            first, last = _undo(edits, first)[0], _undo(edits, last)[1]
        return first, last + 1


def matches_as_edits(
    pattern: re.Pattern[str], text: str, new: str | Callable[[str], str]
) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        yield match.start(), match.end(), new if isinstance(new, str) else new(match[0])


def _undo(edits: list[Edit], positions: Offsets) -> tuple[Offsets, Offsets]:
    """The first and last character that each position stood for before the edits."""
    start, end, length = np.array([(0, 0, 0)] + [(s, e, len(new)) for s, e, new in edits]).T
    new_end = end + np.cumsum(length - (end - start))
    edit = np.searchsorted(new_end - length, positions, side="right") - 1
    replaced = positions < new_end[edit]
    kept = positions - new_end[edit] + end[edit]
    return np.where(replaced, start[edit], kept), np.where(replaced, end[edit] - 1, kept)
