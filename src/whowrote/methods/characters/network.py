"""Train the perceptron in torch, and hand its layers back as arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from whowrote.methods.base import Floats, Integers, Training
from whowrote.methods.characters.frequencies import BINS, bins_of
from whowrote.methods.linear import by_class
from whowrote.methods.neural.settings import Schedule
from whowrote.methods.neural.trainer import train_network

if TYPE_CHECKING:
    from whowrote.methods.characters.perceptron import MlpSettings

# Shares differ by hundredths, too little for fresh weights to notice. The network trains on
# percentage points from the mean, which its first layer then absorbs.
_INPUT_SCALE = 100


class Perceptron(nn.Module):
    mean: Tensor

    def __init__(self, mean: Floats, classes: int, settings: "MlpSettings") -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean, dtype=torch.float32))
        self.layers = nn.Sequential()
        for layer, sizes in enumerate(pairwise([len(mean), *settings.hidden])):
            self.layers.extend([nn.Linear(*sizes), nn.ReLU()])
            if layer < len(settings.dropout) and settings.dropout[layer]:
                self.layers.append(nn.Dropout(settings.dropout[layer]))
        self.layers.append(nn.Linear(settings.hidden[-1], classes if classes > 2 else 1))
        # Under torch's own start the signal fades through five layers, and the last can die.
        for linear in self._linear_layers():
            nn.init.xavier_uniform_(linear.weight)
            nn.init.zeros_(linear.bias)

    def forward(self, shares: Tensor) -> Tensor:
        scores: Tensor = self.layers(_INPUT_SCALE * (shares - self.mean))
        # The softmax of zero and one score is that score's sigmoid.
        return scores if scores.shape[1] > 1 else nn.functional.pad(scores, (1, 0))

    def as_arrays(self) -> list[tuple[Floats, Floats]]:
        """Each layer's weights and bias, for plain shares."""

        def array(tensor: Tensor) -> Floats:
            return tensor.detach().cpu().double().numpy()

        layers = [(array(one.weight).T, array(one.bias)) for one in self._linear_layers()]
        weights = _INPUT_SCALE * layers[0][0]
        layers[0] = weights, layers[0][1] - array(self.mean) @ weights
        layers[-1] = by_class(layers[-1][0]), by_class(layers[-1][1])
        return layers

    def _linear_layers(self) -> list[nn.Linear]:
        return [layer for layer in self.layers if isinstance(layer, nn.Linear)]


def fit_layers(
    shares: Floats, codes: Integers, training: Training, settings: "MlpSettings"
) -> list[tuple[Floats, Floats]]:
    def encode(text: str) -> Integers:
        return np.append(np.bincount(bins_of(text), minlength=BINS)[codes], max(len(text), 1))

    def collate(rows: Sequence[Integers]) -> dict[str, Tensor]:
        counts = torch.from_numpy(np.array(rows))
        return {"shares": counts[:, :-1] / counts[:, -1:]}

    torch.manual_seed(training.seed)
    network = Perceptron(shares.mean(axis=0), len(training.classes), settings)
    schedule = Schedule(
        epochs=settings.epochs,
        batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        weight_decay=0.0,  # Which makes AdamW plain Adam.
        patience=settings.epochs,
    )
    train_network(network, encode, collate, training, schedule)
    return network.as_arrays()
