"""What `Detector.explain` returns."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from whowrote.explain.standing import Standing
from whowrote.result import Result


@dataclass(frozen=True, slots=True)
class Attribution:
    """How far `text[start:end]` moved the output."""

    start: int
    end: int
    value: float

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers send these by the hundred thousand, and a dataclass's own way is slow."""
        return Attribution, (self.start, self.end, self.value)


@dataclass(frozen=True, kw_only=True)
class Explanation(Result):
    """A scan's result, and the share that each part of the text has in it.

    docs/explain.md describes each field.
    """

    method: str | None = None
    target: str | None = None
    """The class that positive values point to. None stands for any class but `human`."""
    base: float | None = None
    output: float | None = None
    attributions: tuple[Attribution, ...] = field(default=(), repr=False)
    standing: Standing | None = field(default=None, repr=False)

    def to_dict(self, *, include_text: bool = False) -> dict[str, Any]:
        """The result's fields and the explanation's, side by side, as JSON values."""
        result = Result(**{one.name: getattr(self, one.name) for one in fields(Result)})
        return (result if include_text else replace(result, text=None)).to_dict() | {
            "method": self.method,
            "target": self.target,
            "base": self.base,
            "output": self.output,
            "attributions": [
                {"start": one.start, "end": one.end, "value": one.value}
                for one in self.attributions
            ],
        }

    def _repr_html_(self) -> str:
        # Notebooks look for the rendering on the object itself, hence this one upward import.
        from whowrote.reports.explanation_html import notebook_html

        return notebook_html(self)
