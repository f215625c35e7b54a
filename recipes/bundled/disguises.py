"""Add two more linear models, which attend to disguised machine text, to a style model's own.

The network gives such text up in favour of the plain kind. Linear models add up in one table, so
the additions cost a scan nothing.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from whowrote.labels import HUMAN
from whowrote.methods.base import Training
from whowrote.methods.style import StyleMethod
from whowrote.methods.style.fitting import fit_linear_on
from whowrote.methods.style.tokens import slots
from whowrote.methods.style.windows import Corpus

# Weights of disguised and of other machine rows, turns of training, and share in the sum.
_ADDED = [(2, 1, 7000, 0.45), (1, 0.02, 2500, 0.32)]
_OWN_SHARE, _NETWORK_SHARE = 0.45, 0.9
# It lets short and long human texts score alike.
_SHIFT = -0.4
_SAMPLE_TOKENS = 200_000


def with_disguises(method: StyleMethod, training: Training, rows: pd.DataFrame) -> StyleMethod:
    """`rows` are those of the training."""
    weights, rng = method.weights, np.random.default_rng([training.seed, 1])
    size, sample = len(weights.linear), None
    linear = _OWN_SHARE * weights.linear.astype(np.float64)
    for of_disguised, of_others, turns, share in _ADDED:
        factors = np.select(
            [rows.label == HUMAN, rows.domain == "disguised"], [1, of_disguised], of_others
        )
        examples = replace(training.train, weights=training.train.weights * factors)
        corpus = Corpus.of(replace(training, train=examples), first_class=0)
        sample = sample or corpus.draw(1, _SAMPLE_TOKENS, rng).tokens
        added = fit_linear_on(corpus, turns, size, rng, training.seed)
        places = slots(sample.ngrams, size)
        own, new = (
            np.std(np.add.reduceat(table[places, 0].sum(axis=0, dtype=float), sample.starts))
            for table in (weights.linear, added)
        )
        linear += share * own / new * added
    scale = np.float32(_NETWORK_SHARE)
    changed = replace(
        weights,
        linear=linear.astype(np.float16),
        output=weights.output * scale,
        output_bias=weights.output_bias * scale + np.float32(_SHIFT),
    )
    return StyleMethod(changed, method.settings)
