"""Find machine-written passages without accusing long human texts more often."""

import math
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from whowrote.decision.limits import Limits, LimitsByWords
from whowrote.methods.base import Evidence
from whowrote.text.sentences import sentence_starts

_SHORTEST_WINDOW = 90  # Tokens: about 75 words.
_WINDOW_GROWTH = 1.5
_LONGEST_WINDOW = 1600
# These were set on long documents joined from calibration texts: see benchmarks/passages.py.
_ALLOWANCE = 3.9
_NOISE_DECAY = 0.9
_CONTRAST = 0.5
_CONTRAST_TOKENS = 400
_PLAINLY_HUMAN_RATE = -4.0
_SWITCH_COST = 60.0


class Stretch(NamedTuple):
    """Tokens `start` to `end`, and by how much their log-odds clear the bar for such a search."""

    start: int
    end: int
    margin: float


class Passage(NamedTuple):
    """Whole sentences, as offsets into the normalised text."""

    start: int
    end: int
    log_odds: float


@dataclass
class PassageFinder:
    normal_text: str
    words: int
    evidence: Evidence
    limits_for_words: LimitsByWords

    def __post_init__(self) -> None:
        self._sums = np.zeros(len(self.evidence.rates) + 1)
        self.evidence.rates.cumsum(out=self._sums[1:])

    def strongest(self) -> Stretch | None:
        """The part that comes nearest to its bar, or clears it by most."""
        sums, count = self._sums, len(self.evidence.rates)
        best, size = None, _SHORTEST_WINDOW
        while size < min(count, _LONGEST_WINDOW):
            start = int((sums[size:] - sums[:-size]).argmax())
            margin = self._margin(start, start + size)
            if best is None or margin > best.margin:
                best = Stretch(start, start + size, margin)
            size = int(size * _WINDOW_GROWTH)
        return best

    def _margin(self, start: int, end: int) -> float:
        """The best of m noisy windows lies about sqrt(2 log m) deviations up, and a window's
        noise falls with its size. So the bar rises for short windows in long texts,
        and a search of a book errs no more often than one look at an essay. It falls a little
        where the text around shows that its writer scores low."""
        count, size = len(self.evidence.rates), end - start
        log_odds, limits = self._judged(start, end)
        noise = limits.tail * math.pow(_SHORTEST_WINDOW / size, _NOISE_DECAY)
        allowance = _ALLOWANCE * noise * math.sqrt(math.log(count / size))
        rest = self._sums.item(-1) - self._sum(start, end)
        rest_rate = max(rest / max(count - size, _CONTRAST_TOKENS), _PLAINLY_HUMAN_RATE)
        return log_odds - limits.passage_above - allowance - _CONTRAST * min(rest_rate, 0)

    def outline(self, found: Stretch | None) -> list[Passage]:
        """The machine-written passages of an accused text.

        `found` is the stretch that it was accused for, and the rest is then presumed human.
        With None it was accused as a whole, and only plainly human parts are spared.
        """
        sums = self._sums
        if found is None and (np.maximum.accumulate(sums) - sums).max() < _SWITCH_COST:
            # No part could pay for a change of author, which saves finding the sentences.
            return [Passage(0, len(self.normal_text), self._judged(0, len(sums) - 1)[0])]
        offsets = np.array([*sentence_starts(self.normal_text), len(self.normal_text) + 1])
        cuts = self.evidence.tokens_before(offsets)
        machine = _likeliest_states(np.diff(self._sums[cuts]).tolist())
        for first, after in _runs(machine):
            log_odds, limits = self._judged(cuts[first], cuts[after])
            if found is None:
                machine[first:after] |= log_odds >= limits.human_below
            elif cuts[after] <= found.start or cuts[first] >= found.end:
                machine[first:after] &= log_odds > limits.passage_above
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
        log_odds = self._sum(start, end) / size * self.evidence.scale(size)
        return log_odds, self.limits_for_words(size * self.words // len(self.evidence.rates))

    def _sum(self, start: int, end: int) -> float:
        return self._sums.item(end) - self._sums.item(start)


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
    return list(pairwise([0, *accumulate(len(list(run)) for _, run in groupby(states.tolist()))]))
