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
    fpr: float
    colour: bool = False
