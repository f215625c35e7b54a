"""The one pass through an observer and a performer that every statistic is made from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor

from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats, Integers
from whowrote.methods.subwords import Subwords
from whowrote.pretrained import Pretrained, device, has_bfloat16, longest_input

_POSITIONS_AT_ONCE = 64
_LOWEST_LOG_PROBABILITY = -1e4  # A model may rule a token out, and 0 times infinity is no number.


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


class _LanguageModel:
    """A causal model in two halves, so that a window's logits need not exist all at once."""

    def __init__(self, source: Pretrained) -> None:
        dtype = torch.bfloat16 if has_bfloat16() else torch.float32
        self._model = source.model(transformers.AutoModelForCausalLM, dtype=dtype).to(device())
        self.longest_input = longest_input(self._model)
        self._head = self._model.get_output_embeddings()
        self._is_split = False
        with torch.inference_mode():
            probe = torch.tensor([1, 2, 3], device=device())
            logits = self.states(probe)
            other_ending = self.states(torch.tensor([1, 4, 5], device=device()))
            if not torch.allclose(logits[0], other_ending[0], rtol=1e-2, atol=1e-4):
                raise WhowroteError(f"'{source.name}' is not a left-to-right language model")
            self.width: int = logits.shape[1]
            # Some models cap, scale or transform on the way to their logits. They stay whole.
            self._is_split = self._model.base_model is not self._model
            states = self.states(probe)
            self._is_split = (
                self._is_split
                and states.shape[1] == getattr(self._head, "in_features", None)
                and torch.allclose(self._head(states), logits, rtol=1e-5, atol=1e-5)
            )

    def states(self, ids: Tensor) -> Tensor:
        model = self._model.base_model if self._is_split else self._model
        states: Tensor = model(input_ids=ids[None], use_cache=False)[0][0]
        return states

    def log_probabilities(self, states: Tensor, width: int) -> Tensor:
        logits: Tensor = self._head(states) if self._is_split else states
        return logits[:, :width].float().log_softmax(1).clamp_(min=_LOWEST_LOG_PROBABILITY)


class ModelPair:
    def __init__(self, observer: Pretrained, performer: Pretrained, max_tokens: int) -> None:
        sources = list(dict.fromkeys([observer, performer]))  # One model may play both parts.
        self._subwords, *others = [Subwords.of(source) for source in sources]
        if not all(self._subwords.agrees_with(other) for other in others):
            raise WhowroteError(
                f"the observer '{observer.name}' and the performer '{performer.name}' have "
                "different tokenizers: choose a base model and its instruction-tuned twin"
            )
        self._models = [_LanguageModel(source) for source in sources]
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
        for context, start, end in _windows(first, len(ids), self.max_tokens - len(prefix)):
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


def _windows(first: int, length: int, room: int) -> Iterator[tuple[int, int, int]]:
    """Where each window starts, where its scored tokens start, and where it ends.

    Every token from `first` on is scored once. A later window's first quarter is only context.
    """
    context, start = 0, first
    while start < length:
        end = min(context + room, length)
        yield context, start, end
        context, start = end - max(room // 4, 1), end
