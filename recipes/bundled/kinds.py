"""Fit the head that names the kind of collaboration."""

import random
import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from recipes.bundled.splices import pairs, splice
from whowrote.labels import KINDS
from whowrote.methods.style import StyleMethod
from whowrote.methods.style.kinds import KindsHead, ngram_features, profile
from whowrote.progress import with_progress

_TABLE_SIZE = 1 << 17
_SPLICES = 1500
_MOST_ROWS_A_SOURCE = {"human": 400, "machine": 300}
_MOST_ROWS_OF_A_RARE_KIND = 900
_MOST_TWINS = 2000
_PROFILE_SCALE, _NGRAM_SCALE = 0.3, 0.5
# The head is fitted on balanced classes. In use, most texts are plainly one side's.
PRIOR = {"human": 1.5, "machine": 1.0}


def kinds_rows(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A sample of each source, and splices: the corpus's mixed texts are all of one source.

    Splices of two people's texts count as human, so that a seam is no sign of a machine.
    """
    # Condensed reviews would teach that any machine-written review is a polished one.
    rows = rows[rows.variant != "condense"].sample(frac=1, random_state=seed)
    rows["label"] = rows.label.mask(rows.domain == "disguised", "machine_humanized")
    most = rows.label.map(_MOST_ROWS_A_SOURCE).fillna(_MOST_ROWS_OF_A_RARE_KIND)
    most = most.mask(rows.source == "twins", _MOST_TWINS)
    sample = rows[rows.groupby(["source", "label"]).cumcount() < most]
    rng, made = random.Random(seed), []
    for turn, (human, machine, other) in enumerate(pairs(rows, _SPLICES, rng)):
        continued = [rng.randint(40, 200), rng.randint(80, 250)]
        mixed = [rng.randint(25, 110) for _ in range(5)]
        made += [
            (splice(human, machine, continued, by_machine=True)[0], "human_continued"),
            (splice(human, machine, mixed, by_machine=True)[0], "mixed"),
            (splice(human, other, (continued, mixed)[turn % 2], by_machine=False)[0], "human"),
        ]
    return pd.concat([sample[["prose", "label"]], pd.DataFrame(made, columns=["prose", "label"])])


def fit_kinds(method: StyleMethod, rows: pd.DataFrame) -> KindsHead:
    profiles, columns, values = [], [], []
    for scored in with_progress(method.score(list(rows.prose)), "texts", len(rows)):
        places, value = ngram_features(scored, _TABLE_SIZE)
        profiles.append(profile(scored))
        columns.append(places.astype(np.int32))
        values.append(np.full(len(places), value * _NGRAM_SCALE))
    starts = np.cumsum([0, *map(len, columns)])
    ngrams = sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(columns), starts), (len(rows), _TABLE_SIZE)
    )
    mean, scale = np.mean(profiles, axis=0), _PROFILE_SCALE / np.std(profiles, axis=0)
    features = sparse.hstack([(profiles - mean) * scale, ngrams], format="csr")
    features.sum_duplicates()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression = LogisticRegression(C=0.3, max_iter=80, class_weight="balanced")
        regression.fit(features, rows.label.map(KINDS.index))
    dense = regression.coef_.T[: len(mean)] * scale[:, None]
    return KindsHead(
        kinds_profile=dense,
        kinds_ngrams=(regression.coef_.T[len(mean) :] * _NGRAM_SCALE).astype(np.float16),
        kinds_bias=regression.intercept_ - mean @ dense + [PRIOR.get(kind, 0) for kind in KINDS],
    )
