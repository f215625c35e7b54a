"""Make a calibration from texts that the model was not fitted on."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from whowrote.decision.calibration import UNGROUPED, Band, Calibration, upper_tail
from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats
from whowrote.text.language import SEVERAL, detect_language
from whowrote.text.normalise import count_words
from whowrote.text.sentences import excerpt

DEFAULT_MIN_WORDS = 50
_BAND_EDGES = (80, 130, 200, 300)
_LEAST_BAND_TEXTS = 200
_LEAST_GROUP_TEXTS = 30
_LEAST_LANGUAGE_SHARE = 0.05


def fit_calibration(
    log_odds: Callable[[Sequence[str]], Floats],
    human_texts: Sequence[str],
    machine_texts: Sequence[str] | Calibration,
    *,
    writer_groups: Sequence[str] | None = None,
    min_words: int | None = None,
    machine_called_human: float = 0.1,
    openings: bool = False,
    seed: int = 0,
) -> Calibration:
    """Score a window of every normalised text for each band of lengths that the text reaches.

    In place of machine texts, an earlier calibration can supply the line below which a text is
    called human. `writer_groups` names each human text's group ("" for none): each sizeable
    group gets a limit of its own. `min_words` is 50 unless most of the texts are shorter.
    With `openings`, each window starts where its text does.
    """
    lengths = np.array([count_words(text) for text in human_texts])
    if min_words is None and len(lengths):
        typical = np.median(lengths) >= 1.5 * DEFAULT_MIN_WORDS
        shortest = int(np.quantile(lengths, 0.1, method="lower"))
        min_words = DEFAULT_MIN_WORDS if typical else min(max(shortest, 1), DEFAULT_MIN_WORDS)
    if min_words is None or not (usable := int((lengths >= min_words).sum())):
        raise WhowroteError("there is no human text long enough to set thresholds on")

    needed = min(usable, max(_LEAST_BAND_TEXTS, usable // 5))
    edges = [min_words]
    edges += [
        edge for edge in _BAND_EDGES if edge > min_words and (lengths >= edge).sum() >= needed
    ]
    groups = np.array(writer_groups if writer_groups is not None else [UNGROUPED] * len(lengths))
    cut = partial(_windows, rng=random.Random(seed), openings=openings)
    bands = []
    for low, high in zip(edges, [*edges[1:], None], strict=True):
        scores = log_odds(cut(human_texts, low, high))
        if isinstance(machine_texts, Calibration):
            human_below = machine_texts.band(low).human_below
        else:
            windows = cut(machine_texts, low, high) or machine_texts
            # Above zero the model itself finds a machine likelier.
            human_below = min(-upper_tail(np.sort(-log_odds(windows)), machine_called_human), 0.0)
        bands.append(Band(low, _by_group(scores, groups[lengths >= low].tolist()), human_below))
    return Calibration(_languages(human_texts), tuple(bands))


def _windows(
    texts: Sequence[str], low: int, high: int | None, rng: random.Random, openings: bool = False
) -> list[str]:
    """Each text of `low` words or more, cut from a sentence's start to under `high` words."""
    windows = []
    for text in texts:
        words = count_words(text)
        if high is not None and words >= high:
            windows.append(excerpt(text, rng.randrange(low, high), rng, opening=openings))
        elif words >= low:
            windows.append(text)
    return windows


def _by_group(scores: Floats, groups: list[str]) -> dict[str, Floats]:
    sizes = Counter(groups)
    names = np.array([name if sizes[name] >= _LEAST_GROUP_TEXTS else UNGROUPED for name in groups])
    return {str(name): np.sort(scores[names == name]) for name in np.unique(names)}


def _languages(texts: Sequence[str]) -> tuple[str, ...]:
    found = Counter(filter(None, map(detect_language, texts)))
    del found[SEVERAL]
    least = _LEAST_LANGUAGE_SHARE * found.total()
    return tuple(language for language, count in found.most_common() if count >= least)
