"""Each method's settings. The defaults are its paper's, where the paper gives them."""

import math
from dataclasses import dataclass

from whowrote.methods.limits import require, require_counts, require_positive


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How any network is trained."""

    epochs: int = 10
    batch_size: int = 8
    """For each process."""
    learning_rate: float = 2e-5
    weight_decay: float = 0.01
    patience: int = 3
    """Training stops after this many epochs without a lower validation loss."""
    checkpoint_steps: int = 2000
    """A long epoch leaves a checkpoint this often, besides the one at its end."""

    def __post_init__(self) -> None:
        require_counts(self, "epochs", "batch_size", "patience", "checkpoint_steps")
        require_positive(self, "learning_rate")
        require(0 <= self.weight_decay < math.inf, "weight_decay must be 0 or more")


@dataclass(frozen=True, kw_only=True)
class TransformerSettings(Schedule):
    backbone: str = "FacebookAI/roberta-base"
    max_tokens: int = 512
    """The window, special tokens included. It shrinks to what the backbone takes."""
    preprocess: bool = False
    """Lower case, without punctuation, digits or stop words."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_counts(self, "max_tokens", least=8)


@dataclass(frozen=True, kw_only=True)
class XlnetSettings(TransformerSettings):
    backbone: str = "xlnet/xlnet-base-cased"
    preprocess: bool = True


@dataclass(frozen=True, kw_only=True)
class FusionSettings(TransformerSettings):
    backbone: str = "microsoft/deberta-v3-large"
    epochs: int = 3
    batch_size: int = 2
    learning_rate: float = 1e-5
    channels: int = 256
    kernel_size: int = 3
    dropout: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        require_counts(self, "channels", "kernel_size")
        require(self.kernel_size % 2 == 1, "kernel_size must be odd")
        require(0 <= self.dropout < 1, "dropout must be at least 0 and below 1")
