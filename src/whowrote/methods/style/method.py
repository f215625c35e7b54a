"""Style: a small convolutional network and a linear n-gram model, each with a logit a token."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from whowrote.batches import batches
from whowrote.errors import needs_extra
from whowrote.methods.base import Contributions, Evidence, Floats, Method, Reading, Training
from whowrote.methods.stored import arrays_of, load_arrays, save_arrays
from whowrote.methods.style.kinds import KindsHead
from whowrote.methods.style.settings import StyleSettings
from whowrote.methods.style.tokens import (
    Tokens,
    token_codes,
    token_ends,
    token_starts,
    tokens_before,
)
from whowrote.methods.style.weights import Scored, Weights, length_scale, token_share


class StyleMethod(Method):
    Settings = StyleSettings
    uses_one_core = True

    def __init__(
        self, weights: Weights, settings: StyleSettings, kinds: KindsHead | None = None
    ) -> None:
        self.kinds = kinds
        self.weights = weights
        self.settings = settings
        self.locates_passages = bool(weights.human_against_machine)

    @classmethod
    def fit(cls, training: Training, settings: StyleSettings) -> Self:
        with needs_extra("transformers"):
            from whowrote.methods.style.fitting import fit_weights
        return cls(fit_weights(training, settings), settings)

    def logits(self, texts: Sequence[str]) -> Floats:
        logits = [_text_logits(scored) for scored in self.score(texts)]
        return np.array(logits).reshape(len(texts), 1 + len(self.weights.output_bias))

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return [
            Reading(
                _text_logits(scored),
                self._evidence(text, scored),
                partial(contributions_of, text, scored),
            )
            for text, scored in zip(texts, self.score(texts), strict=True)
        ]

    def _evidence(self, text: str, scored: Scored) -> Evidence | None:
        if not self.locates_passages:
            return None
        kinds = None if self.kinds is None else self.kinds.logits(scored)
        return Evidence(scored.total[:, 0], length_scale, partial(tokens_before, text), kinds)

    def contributions(self, text: str) -> Contributions:
        return contributions_of(text, next(self.score([text])))

    def score(self, texts: Sequence[str]) -> Iterator[Scored]:
        for batch in batches(texts, len):
            yield from self.weights.score(Tokens.join([token_codes(text) for text in batch]))

    def save(self, folder: Path) -> None:
        save_arrays(folder, arrays_of(self.weights) | (arrays_of(self.kinds) if self.kinds else {}))

    @classmethod
    def load(cls, folder: Path, settings: StyleSettings) -> Self:
        arrays = load_arrays(folder)
        return cls(Weights.of(arrays), settings, KindsHead.of(arrays))


def contributions_of(text: str, scored: Scored) -> Contributions:
    starts, ends = token_starts(text), token_ends(text)
    index = np.arange(len(starts))
    firsts = np.concatenate([index, index, np.maximum(index - 1, 0), np.maximum(index - 2, 0)])
    values = np.concatenate([scored.network, *scored.ngrams], dtype=np.float64)
    values *= np.tile(scored.relevance, (4, 1)) * token_share(len(scored.total))
    values = np.pad(values, [(0, 0), (1, 0)])
    return Contributions(starts[firsts], np.tile(ends, 4), values, np.zeros(values.shape[1]))


def _text_logits(scored: Scored) -> Floats:
    logits = np.zeros(1 + scored.total.shape[1])
    logits[1:] = np.add.reduce(scored.total) * token_share(len(scored.total))
    return logits
