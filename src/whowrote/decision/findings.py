"""Build a verdict in steps: from the whole text, its passages, and the kind of authorship."""

import math
from typing import NamedTuple

from whowrote.decision.limits import Limits
from whowrote.decision.passages import Passage, PassageFinder
from whowrote.labels import GENERATED_KINDS, KINDS, PERSON_KINDS
from whowrote.methods.base import Floats
from whowrote.result import Verdict

_WHOLLY_MACHINE = 0.85
# Over three quarters, so that the likeliest of up to three kinds beats any other.
_LEAST_AGREEMENT = 0.8


class Finding(NamedTuple):
    verdict: Verdict
    strength: float
    """The log-odds to compare with human texts of the same length."""
    passages: list[Passage] | None = None
    kinds: dict[str, float] | None = None


def whole_text_verdict(log_odds: float, limits: Limits) -> Verdict:
    if log_odds > limits.accused_above:
        return Verdict.MACHINE
    return Verdict.HUMAN if log_odds < limits.human_below else Verdict.UNCERTAIN


def with_passages(finding: Finding, finder: PassageFinder) -> Finding:
    strength, found = finding.strength, None
    if finding.verdict is not Verdict.MACHINE:
        limits, found = finder.limits_for_words(finder.words), finder.strongest()
        if found is None or found.margin <= -limits.tail:
            return Finding(finding.verdict, strength, [])
        if found.margin <= 0:  # A near miss rules `human` out.
            return Finding(Verdict.UNCERTAIN, strength, [])
        strength = limits.accused_above + found.margin
    passages = finder.outline(found)
    share = sum(passage.end - passage.start for passage in passages) / len(finder.normal_text)
    return Finding(
        Verdict.MACHINE if share >= _WHOLLY_MACHINE else Verdict.MIXED, strength, passages
    )


def with_kinds(finding: Finding, logits: Floats, characters: int) -> Finding:
    """Make the kinds and the verdict agree. Kinds can soften a verdict, but never accuse."""
    by_kind = dict(zip(KINDS, logits.tolist(), strict=True))
    shares, likeliest = _shared_out(1.0, by_kind), max(by_kind, key=by_kind.__getitem__)
    verdict = finding.verdict
    if verdict is Verdict.HUMAN and likeliest not in PERSON_KINDS:
        verdict = Verdict.UNCERTAIN
    elif verdict is Verdict.MACHINE and likeliest == "human_polished":
        verdict = Verdict.MIXED
    if verdict is not Verdict.UNCERTAIN:
        allowed = _kinds_that_fit(verdict, finding.passages or [], characters)
        if sum(shares[kind] for kind in allowed) < _LEAST_AGREEMENT:
            fitting = {kind: by_kind.pop(kind) for kind in allowed}
            shares |= _shared_out(_LEAST_AGREEMENT, fitting)
            shares |= _shared_out(1 - _LEAST_AGREEMENT, by_kind)
    return Finding(verdict, finding.strength, finding.passages, shares)


def _shared_out(total: float, logits: dict[str, float]) -> dict[str, float]:
    """A softmax on plain floats, which for so few is quicker than numpy's."""
    highest = max(logits.values())
    odds = {kind: math.exp(logit - highest) for kind, logit in logits.items()}
    scale = total / sum(odds.values())
    return {kind: own * scale for kind, own in odds.items()}


def _kinds_that_fit(verdict: Verdict, passages: list[Passage], characters: int) -> tuple[str, ...]:
    if verdict is Verdict.HUMAN:
        return PERSON_KINDS
    if verdict is Verdict.MACHINE:
        return GENERATED_KINDS
    first = passages[0]
    if first.end == characters:
        return ("human_continued",) if first.start else ("human_polished",)
    return ("mixed", "human_polished")
