"""What a scan is asked to do."""

from dataclasses import dataclass, field

from whowrote.inputs.documents import Reader
from whowrote.result import Verdict


@dataclass(frozen=True, kw_only=True)
class Job:
    """Beside the inputs and the model, all that decides the bytes of the output."""

    reader: Reader = field(default_factory=Reader)
    format: str = "jsonl"
    codec: str | None = None
    include_text: bool = False
    dropped: tuple[Verdict, ...] = ()
    asked_fpr: float | None = None
    fpr: float
    """The rate in force. Unasked, a model that cannot support the default takes another."""
    colour: bool = False
