"""What a scan returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Verdict(StrEnum):
    HUMAN = "human"
    MACHINE = "machine"
    MIXED = "mixed"
    UNCERTAIN = "uncertain"


ACCUSATIONS = frozenset({Verdict.MACHINE, Verdict.MIXED})


class Reason(StrEnum):
    """Why a verdict is `uncertain`."""

    TOO_SHORT = "too_short"
    UNSUPPORTED_LANGUAGE = "unsupported_language"
    NOT_PROSE = "not_prose"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Span:
    """A machine-written passage: `text[start:end]` of the text as read."""

    start: int
    end: int
    score: float


@dataclass(frozen=True, kw_only=True)
class Result:
    """The verdict on one text. docs/scan.md describes each field."""

    id: str | int | None = None
    verdict: Verdict | None = None
    reason: Reason | None = None
    score: float | None = None
    human_rate: float | None = None
    spans: tuple[Span, ...] | None = None
    machine_share: float | None = None
    kinds: dict[str, float] | None = None
    classes: dict[str, float] | None = None
    language: str | None = None
    words: int = 0
    model: str
    warnings: tuple[str, ...] = ()
    error: str | None = None
    text: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values. `text` is there only when it was asked for."""
        fields = vars(self) | {
            "verdict": self.verdict and self.verdict.value,
            "reason": self.reason and self.reason.value,
            "spans": None if self.spans is None else [dict(vars(span)) for span in self.spans],
            "warnings": list(self.warnings),
        }
        if self.text is None:
            del fields["text"]
        return fields
