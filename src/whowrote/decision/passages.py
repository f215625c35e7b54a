"""Find machine-written passages without accusing long human texts more often."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from whowrote.methods.base import Evidence, Floats
from whowrote.text.normalise import NormalText
from whowrote.text.sentences import sentence_starts

_SHORTEST_WINDOW = 90  # Tokens: about 75 words.
_WINDOW_GROWTH = 1.5
_LONGEST_WINDOW = 1600
# Overlapping windows of many sizes make more tries than the text holds windows end to end.
_EXTRA_TRIES = 1.5
_SWITCH_COST = 100.0


@dataclass(frozen=True)
class Limits:
    """What a text of some length must score, in log-odds."""

    accused_above: float
    human_below: float
    tail: float
    """Raising `accused_above` by this much makes false accusations e times rarer."""


@dataclass(frozen=True)
class Stretch:
    """Tokens `start` to `end`, and by how much their log-odds clear the bar for such a search."""

    start: int
    end: int
    log_odds: float
    margin: float


@dataclass(frozen=True)
class Passage:
    """Whole sentences, as offsets into the normalised text."""

    start: int
    end: int
    log_odds: float


@dataclass
class PassageFinder:
    normal: NormalText
    evidence: Evidence
    limits_for_words: Callable[[int], Limits]

    @cached_property
    def _sums(self) -> Floats:
        return np.concatenate([[0.0], self.evidence.rates.cumsum()])

    def strongest(self) -> Stretch | None:
        """The part that stands out most. The more places it could have stood, the higher the
        bar, so that a search of a book errs no more often than one look at an essay."""
        sums, count = self._sums, len(self.evidence.rates)
        best, size = None, _SHORTEST_WINDOW
        while size < min(count, _LONGEST_WINDOW):
            start = int((sums[size:] - sums[:-size]).argmax())
            log_odds, limits = self._judged(start, start + size)
            bar = limits.accused_above + limits.tail * (math.log(count / size) + _EXTRA_TRIES)
            if best is None or log_odds - bar > best.margin:
                best = Stretch(start, start + size, log_odds, log_odds - bar)
            size = int(size * _WINDOW_GROWTH)
        return best

    def outline(self, found: Stretch | None) -> list[Passage]:
        """The machine-written passages of an accused text.

        `found` is the stretch that it was accused for, and the rest is then presumed human.
        With None it was accused as a whole, and only plainly human parts are spared.
        """
        sums = self._sums
        if found is None and (np.maximum.accumulate(sums) - sums).max() < _SWITCH_COST:
            # No part could pay for a change of author, which saves finding the sentences.
            return [Passage(0, len(self.normal.text), self._judged(0, len(sums) - 1)[0])]
        offsets = np.array([*sentence_starts(self.normal.text), len(self.normal.text) + 1])
        cuts = self.evidence.token_starts().searchsorted(offsets)
        machine = _likeliest_states(np.diff(self._sums[cuts]).tolist())
        for first, after in _runs(machine):
            log_odds, limits = self._judged(cuts[first], cuts[after])
            if found is None:
                machine[first:after] |= log_odds >= limits.human_below
            elif cuts[after] <= found.start or cuts[first] >= found.end:
                machine[first:after] &= log_odds > limits.accused_above
        if not machine.any():
            start, end = (found.start, found.end) if found else (0, cuts[-1])
            machine = (cuts[1:] > start) & (cuts[:-1] < end)
        return [
            Passage(
                int(offsets[first]),
                int(offsets[after]) - 1,
                self._judged(cuts[first], cuts[after])[0],
            )
            for first, after in _runs(machine)
            if machine[first]
        ]

    def _judged(self, start: int, end: int) -> tuple[float, Limits]:
        size = max(int(end - start), 1)
        log_odds = float(self._sums[end] - self._sums[start]) / size * self.evidence.scale(size)
        return log_odds, self.limits_for_words(size * self.normal.words // len(self.evidence.rates))


def _likeliest_states(gains: list[float]) -> np.ndarray:
    """Viterbi over sentences: whether each is a machine's, where changing author has a cost."""
    lead, leads = 0.0, []  # Of the best path ending in machine over the best ending in human.
    for gain in gains:
        lead = min(max(lead, -_SWITCH_COST), _SWITCH_COST) + gain
        leads.append(lead)
    state, states = lead > 0, []
    for lead in reversed(leads):
        state = lead > 0 if abs(lead) > _SWITCH_COST else state
        states.append(state)
    return np.array(states[::-1])


def _runs(states: np.ndarray) -> list[tuple[int, int]]:
    return list(pairwise([0, *(np.flatnonzero(np.diff(states)) + 1).tolist(), len(states)]))
