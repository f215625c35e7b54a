"""Turn one text's scores into its verdict, at a chosen false-accusation rate."""

import math
from dataclasses import dataclass

from whowrote.decision.abstention import reason_to_abstain
from whowrote.decision.calibration import DEFAULT_FPR
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN, PARTLY_HUMAN
from whowrote.methods.base import Floats
from whowrote.model import Model
from whowrote.result import Reason, Verdict
from whowrote.text.language import detect_language
from whowrote.text.normalise import NormalText

_HIGHEST_FPR = 0.5


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: Reason | None
    language: str | None
    human_rate: float | None = None
    threshold: float | None = None
    """The log-odds above which a text of this length is accused."""


class Judge:
    def __init__(self, model: Model, fpr: float | None) -> None:
        self._model = model
        lowest = max((calibration.lowest_fpr for calibration in model.calibrations), default=0.0)
        shown = _rounded_up(lowest)
        self.warnings: tuple[str, ...] = ()
        if fpr is None:
            fpr = max(DEFAULT_FPR, shown)
            if fpr > DEFAULT_FPR:
                self.warnings = (
                    f"this model was calibrated on so few human texts that it may accuse "
                    f"{fpr:.1%} of them, not the usual {DEFAULT_FPR:.1%}",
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
        self._thresholds = [
            [band.threshold(fpr) for band in calibration.bands]
            for calibration in model.calibrations
        ]

    def decide(self, normal: NormalText, logits: Floats, log_odds: float | None) -> Decision:
        words = normal.text.split(" ")
        language = detect_language(words)
        if log_odds is None or not self._model.calibrations:
            return Decision(Verdict.UNCERTAIN, Reason.INCONCLUSIVE, language)

        calibrations = self._model.calibrations
        index = next((i for i, one in enumerate(calibrations) if language in one.languages), 0)
        calibration = calibrations[index]
        band_index = calibration.band_index(normal.words)
        band, threshold = calibration.bands[band_index], self._thresholds[index][band_index]
        reason = reason_to_abstain(
            normal,
            words,
            language,
            languages=calibration.languages,
            min_words=calibration.min_words,
        )
        if reason:
            return Decision(Verdict.UNCERTAIN, reason, language, threshold=threshold)

        if log_odds > threshold:
            verdict = self._accusation(logits)
        elif log_odds < band.human_below:
            verdict = Verdict.HUMAN
        else:
            verdict, reason = Verdict.UNCERTAIN, Reason.INCONCLUSIVE
        return Decision(verdict, reason, language, band.human_rate(log_odds), threshold)

    def _accusation(self, logits: Floats) -> Verdict:
        by_label = zip(logits.tolist(), self._model.labels, strict=True)
        _, likeliest = max(pair for pair in by_label if pair[1] != HUMAN)
        return Verdict.MIXED if likeliest in PARTLY_HUMAN else Verdict.MACHINE


def _rounded_up(rate: float) -> float:
    """To two figures, upwards, so that the number in a message is itself accepted."""
    if not rate:
        return rate
    digits = 1 - math.floor(math.log10(rate))
    return round(math.ceil(rate * 10**digits) / 10.0**digits, digits)
