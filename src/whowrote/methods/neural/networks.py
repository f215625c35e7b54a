"""A backbone with a head: token ids and their mask in, logits out."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from whowrote.errors import WhowroteError
from whowrote.methods.neural.settings import FusionSettings, TransformerSettings
from whowrote.pretrained import Pretrained, quietly

_BACKBONE = "backbone"
_HEAD = "head.safetensors"


class PlainNetwork(nn.Module):
    """The backbone's own classification head."""

    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone = backbone

    @classmethod
    def start(cls, source: Pretrained, classes: int, settings: TransformerSettings) -> Self:
        config = _config(source)
        config.id2label = {index: str(index) for index in range(classes)}
        config.label2id = None
        kind = transformers.AutoModelForSequenceClassification
        return cls(source.model(kind, to_fine_tune=True, config=config))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        logits: Tensor = self.backbone(input_ids=input_ids, attention_mask=attention_mask).logits
        return logits

    def save(self, folder: Path) -> None:
        _save_backbone(self.backbone, folder)

    @classmethod
    def load(cls, folder: Path, settings: TransformerSettings) -> Self:
        return cls(_load_backbone(transformers.AutoModelForSequenceClassification, folder))


class FusionHead(nn.Module):
    """A convolution over each of two layers, joined, max-pooled, and mapped to the classes."""

    def __init__(self, width: int, classes: int, settings: FusionSettings) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, settings.channels, settings.kernel_size, padding="same")
            for _ in range(2)
        )
        self.dropout = nn.Dropout(settings.dropout)
        self.classifier = nn.Linear(2 * settings.channels, classes)

    def forward(self, layers: Sequence[Tensor], attention_mask: Tensor) -> Tensor:
        padding = (attention_mask == 0).unsqueeze(1)
        # Zeroed, the padding looks to the convolution just like the edge of an unpadded text.
        features = [
            convolution(layer.transpose(1, 2).masked_fill(padding, 0))
            for convolution, layer in zip(self.convolutions, layers, strict=True)
        ]
        pooled = torch.cat(features, dim=1).masked_fill(padding, -math.inf).amax(dim=2)
        logits: Tensor = self.classifier(self.dropout(pooled))
        return logits


class FusionNetwork(nn.Module):
    """The fusion head on the layers at half and three quarters of an encoder's depth."""

    def __init__(self, backbone: Any, head: FusionHead, taps: Sequence[int]) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = head
        self.taps = tuple(taps)

    @classmethod
    def start(cls, source: Pretrained, classes: int, settings: FusionSettings) -> Self:
        config = _config(source)
        if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
            raise WhowroteError(
                f"the fusion head needs one stack of layers, which '{source.name}' is not"
            )
        taps = [math.ceil(config.num_hidden_layers * share) for share in (0.5, 0.75)]
        # Nothing reads the layers above, so they are neither run nor stored.
        config.num_hidden_layers = taps[-1]
        if vars(config).get("layer_types"):
            config.layer_types = config.layer_types[: taps[-1]]
        backbone = source.model(transformers.AutoModel, to_fine_tune=True, config=config)
        return cls(backbone, FusionHead(config.hidden_size, classes, settings), taps)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        layers = self.backbone(
            input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=True
        ).hidden_states
        logits: Tensor = self.head([layers[tap] for tap in self.taps], attention_mask)
        return logits

    def save(self, folder: Path) -> None:
        _save_backbone(self.backbone, folder)
        save_file({**self.head.state_dict(), "taps": torch.tensor(self.taps)}, folder / _HEAD)

    @classmethod
    def load(cls, folder: Path, settings: FusionSettings) -> Self:
        backbone = _load_backbone(transformers.AutoModel, folder)
        weights = load_file(folder / _HEAD)
        taps = weights.pop("taps").tolist()
        head = FusionHead(backbone.config.hidden_size, len(weights["classifier.bias"]), settings)
        try:
            head.load_state_dict(weights)
        except RuntimeError as error:
            raise ValueError(f"{_HEAD} does not fit the settings") from error
        return cls(backbone, head, taps)


def _config(source: Pretrained) -> Any:
    config = source.config()
    if getattr(config, "pad_token_id", None) is None:
        # A decoder's head finds the end of a text by this token, so it must be no word.
        ending = getattr(config, "eos_token_id", None)
        config.pad_token_id = (ending[0] if isinstance(ending, list) else ending) or 0
    for memory in ("use_cache", "use_mems_eval"):
        if hasattr(config, memory):
            setattr(config, memory, False)
    return config


def _save_backbone(backbone: Any, folder: Path) -> None:
    with quietly():
        backbone.save_pretrained(folder / _BACKBONE)


def _load_backbone(kind: Any, folder: Path) -> Any:
    return Pretrained(str(folder.resolve() / _BACKBONE)).model(kind)
