"""The one pass through an observer and a performer that every statistic is made from."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats, Integers
from whowrote.methods.causal_model import CausalModel, windows
from whowrote.methods.subwords import Subwords
from whowrote.pretrained import Pretrained, device

_POSITIONS_AT_ONCE = 64


class Predictions(NamedTuple):
    """A number for each token that has something before it."""

    spans: Integers
    log_probability: Floats
    """Of the token, by the performer."""
    mean: Floats
    """Of the performer's log-probability, over the tokens that the observer expects."""
    variance: Floats
    rank: Floats
    """Of the token, by the observer: 1 for the likeliest."""


class ModelPair:
    def __init__(self, observer: Pretrained, performer: Pretrained, max_tokens: int) -> None:
        sources = list(dict.fromkeys([observer, performer]))  # One model may play both parts.
        self._subwords, *others = [Subwords.of(source) for source in sources]
        if not all(self._subwords.agrees_with(other) for other in others):
            raise WhowroteError(
                f"the observer '{observer.name}' and the performer '{performer.name}' have "
                "different tokenizers: choose a base model and its instruction-tuned twin"
            )
        self._models = [CausalModel(source) for source in sources]
        for source, model in zip(sources, self._models, strict=True):
            if self._subwords.highest_id() >= model.width:
                raise WhowroteError(
                    f"the tokenizer of '{source.name}' does not belong to its weights"
                )
        # Sizes of one family round their vocabulary up differently.
        self._width = min(model.width for model in self._models)
        limits = [model.longest_input or max_tokens for model in self._models]
        self.max_tokens = min(max_tokens, *limits)

    def predict(self, text: str) -> Predictions:
        ids, spans = self._subwords.encode(text)
        prefix = self._subwords.prefix
        first = 0 if prefix else 1
        columns = np.empty((4, len(ids)))
        for context, start, end in windows(first, len(ids), self.max_tokens - len(prefix)):
            window = torch.tensor([*prefix, *ids[context:end].tolist()], device=device())
            columns[:, start:end] = self._predict_last(end - start, window).cpu().numpy()
        return Predictions(spans[first:], *columns[:, first:])

    @torch.inference_mode()
    def _predict_last(self, count: int, window: Tensor) -> Tensor:
        states = [model.states(window[:-1])[-count:] for model in self._models]
        columns = []
        for start in range(0, count, _POSITIONS_AT_ONCE):
            chunk = slice(start, start + _POSITIONS_AT_ONCE)
            tokens = window[-count:][chunk, None]
            by_model = [
                model.log_probabilities(each[chunk], self._width)
                for model, each in zip(self._models, states, strict=True)
            ]
            observed, performed = by_model[0], by_model[-1]
            expected = observed.exp()
            mean = (expected * performed).sum(1)
            variance = (performed - mean[:, None]).square_().mul_(expected).sum(1)
            rank = 1 + (observed > observed.gather(1, tokens)).sum(1)
            columns.append(torch.stack([performed.gather(1, tokens)[:, 0], mean, variance, rank]))
        return torch.cat(columns, dim=1)
