"""From texts to the windows of token ids that a network reads."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from whowrote.methods.base import Integers
from whowrote.methods.neural.settings import TransformerSettings
from whowrote.methods.preprocessing import paper_preprocess
from whowrote.methods.subwords import Subwords


@dataclass(frozen=True)
class Windows:
    subwords: Subwords
    settings: TransformerSettings
    config: Any
    """The backbone's."""

    def first(self, text: str) -> Integers:
        return self._framed(self._ids(text, self._room))

    def all(self, text: str) -> Iterator[tuple[Integers, float]]:
        """The fewest windows that hold the text, of even size, each with its share of it."""
        ids = self._ids(text)
        for part in np.array_split(ids, max(math.ceil(len(ids) / self._room), 1)):
            yield self._framed(part), len(part) / len(ids) if len(ids) else 1.0

    def batch(self, windows: Sequence[Integers]) -> dict[str, torch.Tensor]:
        # XLNet's head reads the last position. Elsewhere, padding in front would shift positions.
        side = "left" if getattr(self.config, "summary_type", None) == "last" else "right"
        ids = [torch.from_numpy(window) for window in windows]
        masks = [torch.ones_like(window) for window in ids]
        return {
            "input_ids": pad_sequence(ids, True, self.config.pad_token_id, side),
            "attention_mask": pad_sequence(masks, True, 0, side),
        }

    @property
    def _room(self) -> int:
        return self.settings.max_tokens - len(self.subwords.prefix) - len(self.subwords.suffix)

    def _ids(self, text: str, limit: int | None = None) -> Integers:
        prepared = paper_preprocess(text) if self.settings.preprocess else text
        return self.subwords.encode(prepared, limit).ids

    def _framed(self, ids: Integers) -> Integers:
        framed = [*self.subwords.prefix, *ids.tolist(), *self.subwords.suffix]
        return np.array(framed or [self.config.pad_token_id], np.int64)
