"""The methods: a network, its tokenizer, and the way from a text to its logits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch

from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats, Method, Training
from whowrote.methods.neural.networks import FusionNetwork, PlainNetwork
from whowrote.methods.neural.settings import FusionSettings, TransformerSettings, XlnetSettings
from whowrote.methods.neural.windows import Windows
from whowrote.methods.subwords import Subwords
from whowrote.pretrained import Pretrained, device, longest_input

_TOKENIZER = "tokenizer.json"
# A CPU gains little from batches, and without them no bit of a score depends on other texts.
_WINDOWS_AT_ONCE = {"cpu": 1, "cuda": 16}


class Transformer(Method):
    """Any backbone under its own classification head."""

    Settings: ClassVar[type] = TransformerSettings
    Network: ClassVar[Any] = PlainNetwork

    def __init__(self, network: Any, subwords: Subwords, settings: TransformerSettings) -> None:
        self.network = network.eval()
        self.settings = settings
        self.windows = Windows(subwords, settings, network.backbone.config)

    @classmethod
    def fit(cls, training: Training, settings: TransformerSettings) -> Self:
        from whowrote.methods.neural.trainer import train_network  # Slow, and scans need none.

        source = Pretrained.find(settings.backbone)
        subwords = Subwords.of(source)
        torch.manual_seed(training.seed)
        network = cls.Network.start(source, len(training.classes), settings)
        if subwords.highest_id() >= len(network.backbone.get_input_embeddings().weight):
            raise WhowroteError(f"the tokenizer of '{source.name}' does not belong to its weights")
        window = min(settings.max_tokens, longest_input(network.backbone) or settings.max_tokens)
        method = cls(network, subwords, replace(settings, max_tokens=window))
        training.findings["backbone_revision"] = source.revision
        train_network(network, method.windows.first, method.windows.batch, training, settings)
        return method

    def logits(self, texts: Sequence[str]) -> Floats:
        """The mean of each text's windows, by their number of tokens."""
        if not len(texts):
            return self.logits([""])[:0]
        place = next(self.network.parameters()).device
        windows = (
            (row, window, share)
            for row, text in enumerate(texts)
            for window, share in self.windows.all(text)
        )
        totals: list[Any] = [0.0] * len(texts)
        while batch := list(islice(windows, _WINDOWS_AT_ONCE[place.type])):
            inputs = self.windows.batch([window for _, window, _ in batch])
            with torch.inference_mode():
                logits = self.network(**{name: ids.to(place) for name, ids in inputs.items()})
            for (row, _, share), values in zip(batch, logits.double().cpu().numpy(), strict=True):
                totals[row] += share * values
        return np.array(totals)

    def save(self, folder: Path) -> None:
        self.network.save(folder)
        self.windows.subwords.save(folder / _TOKENIZER)

    @classmethod
    def load(cls, folder: Path, settings: TransformerSettings) -> Self:
        network = cls.Network.load(folder, settings).to(device())
        return cls(network, Subwords.load(folder / _TOKENIZER), settings)


class Xlnet(Transformer):
    Settings = XlnetSettings


class DebertaFpn(Transformer):
    Settings = FusionSettings
    Network = FusionNetwork
