"""Turn one text's scores into its verdict, at a chosen false-accusation rate."""

import math
from typing import NamedTuple

from whowrote.decision.abstention import reason_to_abstain
from whowrote.decision.calibration import DEFAULT_FPR
from whowrote.decision.findings import Finding, whole_text_verdict, with_kinds, with_passages
from whowrote.decision.limits import LimitsByWords
from whowrote.decision.passages import Passage, PassageFinder
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN, PARTLY_HUMAN
from whowrote.methods.base import Floats, Reading
from whowrote.model import Model
from whowrote.result import Reason, Verdict
from whowrote.text.normalise import NormalText

_HIGHEST_FPR = 0.5


class Decision(NamedTuple):
    verdict: Verdict
    reason: Reason | None
    human_rate: float | None = None
    threshold: float | None = None
    """The log-odds above which a text of this length is accused."""
    strength: float | None = None
    passages: list[Passage] | None = None
    kinds: dict[str, float] | None = None


class Judge:
    def __init__(self, model: Model, fpr: float | None) -> None:
        self._model = model
        lowest = max((calibration.lowest_fpr for calibration in model.calibrations), default=0.0)
        shown = _rounded_up(lowest)
        self.warnings: tuple[str, ...] = ()
        if fpr is None:
            fpr = DEFAULT_FPR
            if lowest > fpr:
                self.warnings = (
                    f"this model was calibrated on too few human texts to promise {fpr:.1%} "
                    f"false accusations, so its threshold is a guess; it can promise {shown:.1%}",
                )
        elif not 0 < fpr <= _HIGHEST_FPR:
            raise WhowroteError(
                f"fpr is a share above 0 and at most {_HIGHEST_FPR} (0.01 is 1%), not {fpr}"
            )
        elif fpr < lowest:
            raise WhowroteError(
                f"fpr {fpr} is lower than this model's calibration data can support; "
                f"the lowest is {shown}"
            )
        self.fpr = fpr
        self._limits = [LimitsByWords(one, fpr) for one in model.calibrations]

    def decide(
        self, normal: NormalText, language: str | None, reading: Reading, log_odds: float | None
    ) -> Decision:
        if log_odds is None or not self._model.calibrations:
            return Decision(Verdict.UNCERTAIN, Reason.INCONCLUSIVE)

        index = self._model.calibration_index(language)
        calibration, limits_for_words = self._model.calibrations[index], self._limits[index]
        limits, evidence = limits_for_words(normal.words), reading.evidence
        reason = reason_to_abstain(
            normal, language, languages=calibration.languages, min_words=calibration.min_words
        )
        if reason:
            passages: list[Passage] | None = None if evidence is None else []
            return Decision(
                Verdict.UNCERTAIN, reason, threshold=limits.accused_above, passages=passages
            )

        finding = Finding(whole_text_verdict(log_odds, limits), log_odds)
        if evidence is not None:
            finder = PassageFinder(normal.text, normal.words, evidence, limits_for_words)
            finding = with_passages(finding, finder)
            if evidence.kinds is not None:
                finding = with_kinds(finding, evidence.kinds, len(normal.text))
        verdict = finding.verdict
        if verdict is Verdict.MACHINE and self._likeliest_other(reading.logits) in PARTLY_HUMAN:
            verdict = Verdict.MIXED
        band = calibration.band(normal.words)
        return Decision(
            verdict,
            Reason.INCONCLUSIVE if verdict is Verdict.UNCERTAIN else None,
            human_rate=band.human_rate(finding.strength),
            threshold=limits.accused_above,
            strength=finding.strength,
            passages=finding.passages,
            kinds=finding.kinds,
        )

    def _likeliest_other(self, logits: Floats) -> str:
        by_label = zip(logits.tolist(), self._model.labels, strict=True)
        return max(pair for pair in by_label if pair[1] != HUMAN)[1]


def _rounded_up(rate: float) -> float:
    """To two figures, upwards, so that the number in a message is itself accepted."""
    if not rate:
        return rate
    digits = 1 - math.floor(math.log10(rate))
    return round(math.ceil(rate * math.pow(10, digits)) / math.pow(10, digits), digits)
