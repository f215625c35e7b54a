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
        places = np.array([starts, ends - 1])
        for edits in reversed(self._rounds):
            places = _undo(edits, places)
        return places[0], places[1] + 1


def matches_as_edits(
    pattern: re.Pattern[str], text: str, new: str | Callable[[str], str]
) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        yield match.start(), match.end(), new if isinstance(new, str) else new(match[0])


def _undo(edits: list[Edit], places: Offsets) -> Offsets:
    """Where spans' first characters (one row) and last ones (another) stood before the edits."""
    start, end, length = np.array([(0, 0, 0)] + [(s, e, len(new)) for s, e, new in edits]).T
    new_end = end + (length - end + start).cumsum()
    edit = (new_end - length).searchsorted(places, side="right") - 1
    past = places - new_end[edit]
    return np.where(past < 0, [start[edit[0]], end[edit[1]] - 1], past + end[edit])
