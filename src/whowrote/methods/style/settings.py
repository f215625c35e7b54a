"""What can be chosen about the style method."""

from dataclasses import dataclass

from whowrote.methods.limits import require_positive


@dataclass(frozen=True)
class StyleSettings:
    width: int = 48
    dilations: tuple[int, ...] = (1, 2, 4)
    vocabulary: int = 6000
    """Other words are known to the network by their ending alone."""
    epochs: float = 3.0
    """The network sees this many times the training set's tokens, in random windows."""
    learning_rate: float = 0.006
    network_share: float = 0.6
    """The network's weight in the score. The linear model has the rest."""

    def __post_init__(self) -> None:
        require_positive(
            self, "width", "dilations", "vocabulary", "epochs", "learning_rate", "network_share"
        )
