"""A fitted style model as arrays, and the logits that it gives each token."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from whowrote.methods.base import Floats
from whowrote.methods.stored import Arrays
from whowrote.methods.style.features import Vocabulary, embedding_rows, look_up_spread
from whowrote.methods.style.tokens import Codes, Tokens, slots

Singles: TypeAlias = NDArray[np.float32]
Halves: TypeAlias = NDArray[np.float16]
_PIECE_TOKENS = 1024


@dataclass(frozen=True)
class Scored:
    """One text. Logits have a row a token and a column for each class but the first."""

    network: Singles
    ngrams: Singles
    """The same for the n-grams of one, two and three tokens that end at each token."""
    states: Singles
    """The mean of the network's last states."""

    hashes: Codes
    """Of the n-grams."""

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.network + self.ngrams.sum(axis=0, dtype=np.float64))


@dataclass(frozen=True)
class Weights:
    words: Codes
    spread: NDArray[np.uint16]
    linear: Halves
    embeddings: Singles
    kernels: Singles
    """By layer, then for the token before, the token itself and the token after."""
    biases: Singles
    dilations: NDArray[np.int64]
    output: Singles
    output_bias: Singles
    human_against_machine: NDArray[np.bool_]
    """One flag: whether there are two classes and the first is human. Passages need that."""

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})

    def score(self, tokens: Tokens) -> list[Scored]:
        """Whole numbers are worked out for the batch, and sums of floats for each text alone,
        so that no rounding depends on the batch."""
        spread = look_up_spread(self.spread, tokens.ngrams)
        rows = embedding_rows(tokens, Vocabulary(self.words).rows(tokens), spread)
        ngrams = self.linear.take(slots(tokens.ngrams, len(self.linear)), axis=0).astype(np.float32)
        scored = []
        # Threads only slow products this small, and could change their rounding.
        with _thread_pools().limit(limits=1, user_api="blas"):
            for start, length in zip(tokens.starts.tolist(), tokens.lengths.tolist(), strict=True):
                own = slice(start, start + length)
                network, states = self._run_network(rows[:, own])
                scored.append(Scored(network, ngrams[:, own], states, tokens.ngrams[:, own]))
        return scored

    def _run_network(self, rows: NDArray[np.int64]) -> tuple[Singles, Singles]:
        """In pieces that overlap by the network's reach, so that a book needs little memory."""
        length, reach = rows.shape[1], int(self.dilations.sum())
        logits = np.empty((length, self.output.shape[1]), np.float32)
        summed_states = np.zeros(len(self.output), np.float32)
        for start in range(0, length, _PIECE_TOKENS):
            margin = min(start, reach)
            states = self._states(rows[:, start - margin : start + _PIECE_TOKENS + reach])
            states = states[margin : margin + _PIECE_TOKENS]
            logits[start : start + _PIECE_TOKENS] = states @ self.output
            summed_states += states.sum(axis=0)
        return logits + self.output_bias, summed_states / np.float32(max(length, 1))

    def _states(self, rows: NDArray[np.int64]) -> Singles:
        states: Singles = self.embeddings.take(rows, axis=0).sum(axis=0)
        for kernel, bias, step in zip(self.kernels, self.biases, self.dilations, strict=True):
            before, change, after = states @ kernel
            change[step:] += before[:-step]
            change[:-step] += after[step:]
            change += bias
            states += np.maximum(change, 0, out=change)
        return states


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def length_scale(tokens: int) -> float:
    """Turns a mean of token logits into a text's. Certainty grows with length, but slowly and
    only so far, since one writer's habits do not average out."""
    return float((min(tokens, 400) / 100) ** 0.25)
