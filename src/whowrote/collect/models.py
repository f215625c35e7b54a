"""What the collectors need from a chat model, wherever it runs."""

import math
from dataclasses import dataclass
from typing import Protocol

from whowrote.errors import WhowroteError

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Dropped:
    """Stands for a reply that is not kept. The reason reads well after a number."""

    reason: str


CUT_OFF = Dropped("cut off")
EMPTY = Dropped("empty")
REFUSED = Dropped("refused")
TOO_LONG = Dropped("too long for the model")


class ChatModel(Protocol):
    name: str
    """Goes into the `generator` column."""
    jobs: int
    """How many calls of `reply` may run at once."""
    settings: dict[str, object]
    """Whatever shapes the replies, and so must stay the same in one output. Never a key."""

    def reply(self, messages: Messages) -> str | Dropped: ...


def model_settings(
    name: str, temperature: float | None, max_tokens: int | None
) -> dict[str, object]:
    """Check the settings that all models share."""
    if not name.strip():
        raise WhowroteError("the model's name is required")
    if temperature is not None and not 0 <= temperature < math.inf:
        raise WhowroteError("the temperature must be a number, 0 or more")
    if max_tokens is not None and max_tokens < 1:
        raise WhowroteError("the token limit must be 1 or more")
    return {
        "model": name,
        "temperature": None if temperature is None else float(temperature),
        "max_tokens": max_tokens,
    }
