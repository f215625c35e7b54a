"""Build a verdict in steps: from the whole text, its passages, and the kind of authorship."""

from dataclasses import dataclass, replace

import numpy as np

from whowrote.decision.limits import Limits
from whowrote.decision.passages import Passage, PassageFinder
from whowrote.labels import GENERATED_KINDS, KINDS, PERSON_KINDS
from whowrote.methods.base import Floats
from whowrote.probability import softmax
from whowrote.result import Verdict

_WHOLLY_MACHINE = 0.85
# Over three quarters, so that the likeliest of up to three kinds beats any other.
_LEAST_AGREEMENT = 0.8


@dataclass(frozen=True)
class Finding:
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
            return replace(finding, passages=[])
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
    shares, likeliest = softmax(logits), KINDS[int(logits.argmax())]
    verdict = finding.verdict
    if verdict is Verdict.HUMAN and likeliest not in PERSON_KINDS:
        verdict = Verdict.UNCERTAIN
    elif verdict is Verdict.MACHINE and likeliest == "human_polished":
        verdict = Verdict.MIXED
    if verdict is not Verdict.UNCERTAIN:
        allowed = _kinds_that_fit(verdict, finding.passages or [], characters)
        fits = np.array([kind in allowed for kind in KINDS])
        if shares[fits].sum() < _LEAST_AGREEMENT:
            shares[fits] = _LEAST_AGREEMENT * softmax(logits[fits])
            shares[~fits] = (1 - _LEAST_AGREEMENT) * softmax(logits[~fits])
    return replace(finding, verdict=verdict, kinds=dict(zip(KINDS, shares.tolist(), strict=True)))


def _kinds_that_fit(verdict: Verdict, passages: list[Passage], characters: int) -> tuple[str, ...]:
    if verdict is Verdict.HUMAN:
        return PERSON_KINDS
    if verdict is Verdict.MACHINE:
        return GENERATED_KINDS
    first = passages[0]
    if first.end == characters:
        return ("human_continued",) if first.start else ("human_polished",)
    return ("mixed", "human_polished")
