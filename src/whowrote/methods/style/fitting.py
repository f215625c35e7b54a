"""Fit the style method's two models, and put them on one scale."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from whowrote.labels import HUMAN
from whowrote.methods.base import Floats, Integers, Training
from whowrote.methods.style.features import Vocabulary, embedding_rows
from whowrote.methods.style.linear import fit_linear
from whowrote.methods.style.network import train_network
from whowrote.methods.style.noise import with_slips
from whowrote.methods.style.settings import StyleSettings
from whowrote.methods.style.spread import Spread, widest_words
from whowrote.methods.style.tokens import SUFFIXES, Codes, Tokens
from whowrote.methods.style.weights import Weights
from whowrote.methods.style.windows import Corpus, Windows

_BATCH_TOKENS = 4096
_LEAST_STEPS = 40
_MOST_LINEAR_TOKENS = 60_000_000
_COMMON_WORDS = 150
_HIDDEN_SHARE = 0.6
_LOGIT_DEVIATION = 4.0


def fit_weights(training: Training, settings: StyleSettings) -> Weights:
    classes = training.classes
    corpus = Corpus.of(training, classes.index(HUMAN) if HUMAN in classes else 0)
    table_size = 1 << min(corpus.size.bit_length() + 3, settings.table_bits)
    steps = max(round(settings.epochs * corpus.size / _BATCH_TOKENS), _LEAST_STEPS)
    ranked_words = widest_words(corpus, settings.vocabulary)
    vocabulary = Vocabulary(np.sort(ranked_words))
    spread = Spread.of(corpus, table_size)

    def batch_of_step(step: int) -> tuple[Windows, Integers]:
        rng = np.random.default_rng([training.seed, step])
        windows = with_slips(corpus.draw(step, _BATCH_TOKENS, rng), rng)
        tokens = windows.tokens
        # Hiding content words keeps the network off the topic, and unlike the linear model.
        hidden = rng.random(len(tokens.codes)) < _HIDDEN_SHARE
        hidden[hidden] = ~np.isin(tokens.words[hidden], ranked_words[:_COMMON_WORDS])
        word_rows = np.where(hidden, tokens.suffixes, vocabulary.rows(tokens))
        return windows, embedding_rows(tokens, word_rows, spread.as_if_unseen(windows, rng))

    rng = np.random.default_rng(training.seed)
    turns = min(steps, _MOST_LINEAR_TOKENS // _BATCH_TOKENS)
    linear = fit_linear_on(corpus, turns, table_size // 2, rng, training.seed)
    network = train_network(
        batch_of_step,
        steps=steps,
        embedding_rows=vocabulary.embedding_rows,
        classes=len(classes),
        settings=settings,
        seed=training.seed,
    )
    sample = corpus.draw(1, 50 * _BATCH_TOKENS, rng)
    is_common, common_share = _common_words(sample.tokens, vocabulary, ranked_words)
    weights = Weights(
        words=vocabulary.words,
        is_common=is_common,
        common_share=common_share,
        spread=spread.table(),
        linear=linear.astype(np.float16, order="C"),
        human_against_machine=np.array([len(classes) == 2 and classes[0] == HUMAN]),
        **network,
    )
    return _on_one_scale(weights, sample, settings.network_share)


def fit_linear_on(
    corpus: Corpus, turns: int, table_size: int, rng: np.random.Generator, seed: int
) -> Floats:
    draws = [with_slips(corpus.draw(turn, _BATCH_TOKENS, rng), rng) for turn in range(turns)]
    return fit_linear(draws, table_size, seed)


def _common_words(
    tokens: Tokens, vocabulary: Vocabulary, ranked_words: Codes
) -> tuple[NDArray[np.bool_], Floats]:
    rows = vocabulary.rows(tokens)
    common = np.isin(tokens.words, ranked_words[:_COMMON_WORDS]) & tokens.are_letters
    is_common = np.bincount(rows[common], minlength=SUFFIXES + len(vocabulary.words)) > 0
    return is_common, np.array([common.mean()])


def _on_one_scale(weights: Weights, windows: Windows, network_share: float) -> Weights:
    """Scale each model so that its part in the spread of the texts' logits is its share."""
    scored = weights.score(windows.tokens)
    network = np.std([each.network.mean(axis=0) for each in scored], axis=0).mean()
    linear = np.std([each.ngrams.sum(axis=0).mean(axis=0) for each in scored], axis=0).mean()
    network_scale = np.float32(_LOGIT_DEVIATION * network_share / max(network, 1e-3))
    linear_scale = np.float32(_LOGIT_DEVIATION * max(1 - network_share, 0) / max(linear, 1e-3))
    return replace(
        weights,
        linear=(weights.linear * linear_scale).astype(np.float16),
        output=weights.output * network_scale,
        output_bias=weights.output_bias * network_scale,
    )
