"""A fitted style model as arrays, and the logits that it gives each token."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from whowrote.methods.base import Floats, Integers
from whowrote.methods.stored import Arrays
from whowrote.methods.style.features import Vocabulary, embedding_rows, look_up_spread
from whowrote.methods.style.tokens import Codes, Tokens, slots

Singles: TypeAlias = NDArray[np.float32]
Halves: TypeAlias = NDArray[np.float16]
_PIECE_TOKENS = 1024
_ONES = np.ones(_PIECE_TOKENS, np.float32)
_SURROUNDINGS = 15
_RELEVANT_FROM_AND_FULLY = np.array([0.15, 0.4])


class Scored(NamedTuple):
    """One text. Logits have a row a token and a column for each class but the first."""

    network: Singles
    ngrams: Singles
    """The same for the n-grams of one, two and three tokens that end at each token."""
    states: Singles
    """The mean of the network's last states."""

    hashes: Codes
    """Of the n-grams."""
    relevance: Floats
    """A column: 1 for tokens amid prose like that of training, down to 0 elsewhere."""
    total: Floats
    """The logits of both models, times the relevance."""


@dataclass(frozen=True)
class Weights:
    words: Codes
    is_common: NDArray[np.bool_]
    """By word row: whether it is one of the commonest words."""
    common_share: Floats
    """One number: the share of those words in the training tokens."""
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
        word_rows = self._vocabulary.rows(tokens)
        rows = embedding_rows(tokens, word_rows, spread)
        relevance = self._relevance(tokens, word_rows)[:, None]
        ngrams = self.linear.take(slots(tokens.ngrams, len(self.linear)), axis=0).astype(np.float32)
        linear, scored = ngrams.sum(axis=0), []
        # Threads only slow products this small, and could change their rounding.
        with _thread_pools().limit(limits=1, user_api="blas"):
            for start, length in zip(tokens.starts.tolist(), tokens.lengths.tolist(), strict=True):
                own = slice(start, start + length)
                network, states = self._run_network(rows[:, own])
                total = (network + linear[own]) * relevance[own]
                hashes = tokens.ngrams[:, own]
                scored.append(
                    Scored(network, ngrams[:, own], states, hashes, relevance[own], total)
                )
        return scored

    def _relevance(self, tokens: Tokens, word_rows: Integers) -> Floats:
        """Lists, emoji and other scripts lack the small words of prose. The models never met
        them, and would take their want of repetition for a machine's."""
        sums = np.concatenate([[0], self.is_common.take(word_rows).cumsum()])
        index, lengths = np.arange(len(word_rows)), np.repeat(tokens.lengths, tokens.lengths)
        before = np.minimum(tokens.positions, _SURROUNDINGS)
        after = np.minimum(lengths - tokens.positions, _SURROUNDINGS + 1)
        share = (sums[index + after] - sums[index - before]) / (before + after)
        return np.asarray(np.interp(share, self.common_share * _RELEVANT_FROM_AND_FULLY, (0, 1)))

    def _run_network(self, rows: NDArray[np.int64]) -> tuple[Singles, Singles]:
        """In pieces that overlap by the network's reach, so that a book needs little memory."""
        length, reach = rows.shape[1], self._reach
        if length <= _PIECE_TOKENS:
            return self._outputs(self._states(rows), length)
        pieces = []
        for start in range(0, length, _PIECE_TOKENS):
            margin = min(start, reach)
            states = self._states(rows[:, start - margin : start + _PIECE_TOKENS + reach])
            pieces.append(self._outputs(states[margin : margin + _PIECE_TOKENS], length))
        logits, shares = zip(*pieces, strict=True)
        return np.concatenate(logits), np.sum(shares, axis=0)

    def _outputs(self, states: Singles, length: int) -> tuple[Singles, Singles]:
        """The tokens' logits, and their part in the mean state of a text of this length."""
        logits = states.dot(self.output)
        logits += self.output_bias
        return logits, _ONES[: len(states)].dot(states) / np.float32(max(length, 1))

    def _states(self, rows: NDArray[np.int64]) -> Singles:
        states: Singles = self.embeddings.take(rows, axis=0).sum(axis=0)
        for kernel, biases, zeros, step in self._layers:
            before, change, after = states @ kernel
            change[step:] += before[:-step]
            change[:-step] += after[step:]
            change += biases[: len(states)]
            states += np.maximum(change, zeros[: len(states)], out=change)
        return states

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    @cached_property
    def _reach(self) -> int:
        return int(self.dilations.sum())

    @cached_property
    def _layers(self) -> list[tuple[Singles, Singles, Singles, int]]:
        """With a row of constants for every token: numpy is slow to repeat a short row."""
        biases = np.repeat(self.biases[:, None], _PIECE_TOKENS + 2 * self._reach, axis=1)
        zeros = [np.zeros_like(biases[0])] * len(biases)
        return list(zip(self.kernels, biases, zeros, self.dilations.tolist(), strict=True))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def length_scale(tokens: int) -> float:
    """Turns a mean of token logits into a text's. Certainty grows with length, but slowly and
    only so far, since one writer's habits do not average out."""
    return float((min(tokens, 400) / 100) ** 0.25)


def token_share(tokens: int) -> float:
    """What each token's logit counts for in its text's."""
    return length_scale(tokens) / max(tokens, 1)
