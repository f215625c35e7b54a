"""Turn one text's scores into its verdict, at a chosen false-accusation rate."""

import math
from dataclasses import dataclass
from functools import partial

from whowrote.decision.abstention import reason_to_abstain
from whowrote.decision.calibration import DEFAULT_FPR, Band
from whowrote.decision.findings import Finding, whole_text_verdict, with_kinds, with_passages
from whowrote.decision.passages import Limits, Passage, PassageFinder
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN, PARTLY_HUMAN
from whowrote.methods.base import Floats, Reading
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
    strength: float | None = None
    passages: list[Passage] | None = None
    kinds: dict[str, float] | None = None


class Judge:
    def __init__(self, model: Model, fpr: float | None) -> None:
        self._model = model
        lowest = max((calibration.lowest_fpr for calibration in model.calibrations), default=0.0)
        shown = _rounded_up(lowest)
        self.warnings: tuple[str, ...] = ()
        aim = DEFAULT_FPR if fpr is None else fpr
        if fpr is None:
            fpr = max(DEFAULT_FPR, shown)
            if fpr > DEFAULT_FPR:
                self.warnings = (
                    f"this model aims to accuse {aim:.1%} of human texts at most, but was "
                    f"calibrated on so few that it may accuse {fpr:.1%}",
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
        self._limits = [[_limits(band, aim) for band in one.bands] for one in model.calibrations]

    def decide(self, normal: NormalText, reading: Reading, log_odds: float | None) -> Decision:
        language = detect_language(normal.text)
        if log_odds is None or not self._model.calibrations:
            return Decision(Verdict.UNCERTAIN, Reason.INCONCLUSIVE, language)

        index = self._model.calibration_index(language)
        calibration = self._model.calibrations[index]

        def limits_for_words(count: int) -> Limits:
            return self._limits[index][calibration.band_index(count)]

        limits, evidence = limits_for_words(normal.words), reading.evidence
        decision = partial(Decision, language=language, threshold=limits.accused_above)
        reason = reason_to_abstain(
            normal, language, languages=calibration.languages, min_words=calibration.min_words
        )
        if reason:
            return decision(Verdict.UNCERTAIN, reason, passages=None if evidence is None else [])

        finding = Finding(whole_text_verdict(log_odds, limits), log_odds)
        if evidence is not None:
            finding = with_passages(finding, PassageFinder(normal, evidence, limits_for_words))
            if evidence.kinds is not None:
                finding = with_kinds(finding, evidence.kinds, len(normal.text))
        verdict = finding.verdict
        if verdict is Verdict.MACHINE and self._likeliest_other(reading.logits) in PARTLY_HUMAN:
            verdict = Verdict.MIXED
        band = calibration.bands[calibration.band_index(normal.words)]
        return decision(
            verdict,
            Reason.INCONCLUSIVE if verdict is Verdict.UNCERTAIN else None,
            human_rate=band.human_rate(finding.strength),
            strength=finding.strength,
            passages=finding.passages,
            kinds=finding.kinds,
        )

    def _likeliest_other(self, logits: Floats) -> str:
        by_label = zip(logits.tolist(), self._model.labels, strict=True)
        return max(pair for pair in by_label if pair[1] != HUMAN)[1]


def _limits(band: Band, fpr: float) -> Limits:
    # The allowance for searching was measured at the default rate, and holds for no looser one.
    for_passages = band.threshold(min(fpr, DEFAULT_FPR))
    # A score that no person reached is not called human, however far machines lie above it.
    human_below = min(band.human_below, math.nextafter(band.all_human_scores[-1], math.inf))
    return Limits(band.threshold(fpr), human_below, for_passages, band.tail)


def _rounded_up(rate: float) -> float:
    """To two figures, upwards, so that the number in a message is itself accepted."""
    if not rate:
        return rate
    digits = 1 - math.floor(math.log10(rate))
    return round(math.ceil(rate * math.pow(10, digits)) / math.pow(10, digits), digits)
