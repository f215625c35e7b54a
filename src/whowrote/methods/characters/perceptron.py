"""The paper's multilayer perceptron. Training needs torch; scoring does not."""

from dataclasses import dataclass

import numpy as np

from whowrote.errors import needs_extra
from whowrote.methods.base import Floats, Integers, Training
from whowrote.methods.characters.frequencies import CharacterMethod, CharacterSettings
from whowrote.methods.limits import require, require_positive
from whowrote.methods.stored import Arrays


@dataclass(frozen=True)
class MlpSettings(CharacterSettings):
    hidden: tuple[int, ...] = (300, 250, 500, 100, 10)
    dropout: tuple[float, ...] = (0.0, 0.2, 0.5)
    """After each hidden layer in turn. The layers beyond the list have none."""
    epochs: int = 50
    batch_size: int = 128
    learning_rate: float = 1e-3

    def __post_init__(self) -> None:
        require_positive(self, "hidden", "epochs", "batch_size", "learning_rate")
        are_shares = all(0 <= share < 1 for share in self.dropout)
        require(are_shares, "dropout takes shares from 0 to under 1")


class CharMlp(CharacterMethod):
    Settings = MlpSettings

    @classmethod
    def _fit_arrays(
        cls, shares: Floats, codes: Integers, training: Training, settings: MlpSettings
    ) -> Arrays:
        with needs_extra("transformers"):
            from whowrote.methods.characters.network import fit_layers

        *hidden, (weights, bias) = fit_layers(shares, codes, training, settings)
        arrays = {"weights": weights, "bias": bias}
        for layer, (weights, bias) in enumerate(hidden):
            arrays |= {f"weights_{layer}": weights, f"bias_{layer}": bias}
        return arrays

    def _score(self, shares: Floats) -> Floats:
        arrays, values = self.arrays, shares
        for layer in range(len(self.settings.hidden)):
            values = np.maximum(values @ arrays[f"weights_{layer}"] + arrays[f"bias_{layer}"], 0)
        return np.asarray(values @ arrays["weights"] + arrays["bias"])
