"""A pretrained left-to-right language model, and the windows in which it reads a long text."""

from collections.abc import Iterator, Sequence

import torch
import transformers
from torch import Tensor

from whowrote.errors import WhowroteError
from whowrote.pretrained import Pretrained, device, has_bfloat16, longest_input

_LOWEST_LOG_PROBABILITY = -1e4  # A model may rule a token out, and 0 times infinity is no number.


class CausalModel:
    """A causal model in two halves, so that a window's logits need not exist all at once."""

    def __init__(self, source: Pretrained) -> None:
        dtype = torch.bfloat16 if has_bfloat16() else torch.float32
        self._model = source.model(transformers.AutoModelForCausalLM, dtype=dtype).to(device())
        self.longest_input = longest_input(self._model)
        self.layers: int = self._model.config.get_text_config().num_hidden_layers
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
        """What `log_probabilities` takes: a row for each position."""
        return self.states_and_layers(ids, ())[0]

    def states_and_layers(self, ids: Tensor, layers: Sequence[int]) -> tuple[Tensor, list[Tensor]]:
        """Also the outputs of some layers, counted from 1."""
        model = self._model.base_model if self._is_split else self._model
        output = model(input_ids=ids[None], use_cache=False, output_hidden_states=bool(layers))
        return output[0][0], [output.hidden_states[layer][0] for layer in layers]

    def log_probabilities(self, states: Tensor, width: int) -> Tensor:
        return self._logits(states)[:, :width].log_softmax(1).clamp_(min=_LOWEST_LOG_PROBABILITY)

    def surprise(self, states: Tensor, tokens: Tensor) -> Tensor:
        """A column: minus the log-probability of each token. It makes no copy of the logits."""
        logits = self._logits(states)
        logits -= logits.amax(1, keepdim=True)
        own = logits.gather(1, tokens)
        return (logits.exp_().sum(1, keepdim=True).log_() - own).clamp_(
            max=-_LOWEST_LOG_PROBABILITY
        )

    def _logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self._head(states) if self._is_split else states.clone()
        return logits.float()


def windows(first: int, length: int, room: int) -> Iterator[tuple[int, int, int]]:
    """Where each window starts, where its scored tokens start, and where it ends.

    Every token from `first` on is scored once. A later window's first quarter is only context.
    """
    context, start = 0, first
    while start < length:
        end = min(context + room, length)
        yield context, start, end
        context, start = end - max(room // 4, 1), end
