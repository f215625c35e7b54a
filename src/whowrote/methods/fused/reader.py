"""One pass of a language model over a text, as a row of features for each of its tokens."""

from collections.abc import Iterator

import numpy as np
import torch

from whowrote.errors import WhowroteError
from whowrote.methods.base import Integers
from whowrote.methods.causal_model import CausalModel, windows
from whowrote.methods.fused.settings import FusedSettings
from whowrote.methods.style.weights import Singles
from whowrote.methods.subwords import Subwords
from whowrote.pretrained import Pretrained, device

PREDICTABILITY_FEATURES = 7
"""The first columns. The rest are the model's states."""
_POSITIONS_AT_ONCE = 128
_MEMORY = 128


class Reader:
    def __init__(self, source: Pretrained, settings: FusedSettings) -> None:
        self.source = source
        self._model = CausalModel(source)
        self._subwords = Subwords.of(source)
        if self._subwords.highest_id() >= self._model.width:
            raise WhowroteError(f"the tokenizer of '{source.name}' does not belong to its weights")
        self._lead_in: list[int] = source.tokenizer()(settings.lead_in).input_ids
        self._layers = [max(round(depth * self._model.layers), 1) for depth in settings.depths]
        window = min(settings.max_tokens, self._model.longest_input or settings.max_tokens)
        self._room = window - len(self._lead_in)
        if self._room < window // 2:
            raise WhowroteError(f"the setting lead_in fills over half of {window} tokens")

    def read(self, text: str) -> Iterator[tuple[Integers, Singles]]:
        """Window by window: where each token ends in the text, and its features."""
        ids, spans = self._subwords.encode(text)
        for context, start, end in windows(0, len(ids), self._room):
            seen = self.see(ids[context:end])
            features = np.hstack([_predictability(ids[context:end], seen[:, 0]), seen[:, 1:]])
            yield spans[start:end, 1], features[start - context :]

    @torch.inference_mode()
    def see(self, ids: Integers) -> Singles:
        """For each token its surprise in nats, then the directions of the probed states."""
        window = torch.tensor([*self._lead_in, *ids.tolist()], device=device())
        last, layers = self._model.states_and_layers(window, self._layers)
        before, tokens = last[-len(ids) - 1 : -1], window[-len(ids) :, None]
        chunks = zip(
            torch.split(before, _POSITIONS_AT_ONCE),
            torch.split(tokens, _POSITIONS_AT_ONCE),
            strict=True,
        )
        surprise = [self._model.surprise(states, actual) for states, actual in chunks]
        directions = [
            torch.nn.functional.rms_norm(states[-len(ids) :].float(), states.shape[1:])
            for states in layers
        ]
        return torch.cat([torch.cat(surprise), *directions], dim=1).cpu().numpy()


def _predictability(ids: Integers, surprise: Singles) -> Singles:
    """Surprise, beside what explains it. A beginner's text is predictable because its words are
    common and repeated; a machine's is so although they are not."""
    order = np.argsort(ids, kind="stable")
    is_new = np.ones(len(ids), np.float32)
    is_new[order[1:]] = (np.diff(ids[order]) != 0) | (np.diff(order) > _MEMORY)
    rarity = np.log1p(ids)  # A tokenizer learns its commonest pieces first.
    slight, clear, great = (np.minimum(surprise, most) for most in (2, 5, 10))
    columns = [slight, clear, great, is_new, great * is_new, rarity, rarity * is_new]
    return np.stack(columns, axis=1, dtype=np.float32)
