"""What can be chosen about the fused method."""

from dataclasses import dataclass

from whowrote.errors import WhowroteError
from whowrote.methods.style.settings import StyleSettings

_LEAST_TOKENS = 16


@dataclass(frozen=True)
class FusedSettings(StyleSettings):
    language_model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    lead_in: str = "<|im_start|>assistant\n"
    """Read before each text. In a chat model's own voice, machine text is the more expected."""
    depths: tuple[float, ...] = (0.53, 0.73)
    """The layers whose states are probed, as shares of the model's depth."""
    max_tokens: int = 512
    """The window. It shrinks to what the model takes."""
    max_rows: int = 1500
    """How many excerpts of training texts the language model reads."""
    softness: float = 2.0
    """Near 0 the more suspicious of the two sides decides alone; far above, their mean does."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.lead_in or max(self.depths) > 1 or self.max_tokens < _LEAST_TOKENS:
            raise WhowroteError(
                f"lead_in must not be empty, depths are at most 1, and max_tokens is "
                f"{_LEAST_TOKENS} or more"
            )
