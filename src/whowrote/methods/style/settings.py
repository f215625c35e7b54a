"""What can be chosen about the style method."""

from dataclasses import dataclass, fields

from whowrote.methods.limits import require_positive


@dataclass(frozen=True)
class StyleSettings:
    width: int = 32
    dilations: tuple[int, ...] = (1, 2, 4)
    vocabulary: int = 6000
    """Other words are known to the network by their ending alone."""
    table_bits: int = 22
    """The tables of n-grams have at most two to this power of slots, at three bytes a slot."""
    epochs: float = 3.0
    """The network sees this many times the training set's tokens, in random windows."""
    learning_rate: float = 0.006
    network_share: float = 0.5
    """The network's weight in the score. The linear model has the rest."""

    def __post_init__(self) -> None:
        numbers = [one.name for one in fields(self) if not isinstance(one.default, str)]
        require_positive(self, *numbers)
