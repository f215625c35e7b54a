"""Score held-out texts, which takes long with a large model."""

from collections.abc import Sequence

import numpy as np

from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats
from whowrote.model import Model
from whowrote.progress import with_progress

_BATCH = 32


def log_odds_with_progress(model: Model, normal_texts: Sequence[str]) -> Floats:
    starts = with_progress(range(0, len(normal_texts), _BATCH), "batches")
    scores = np.concatenate([model.log_odds(normal_texts[at : at + _BATCH]) for at in starts])
    if not np.isfinite(scores).all():
        raise WhowroteError("the model's scores are not finite: its training diverged")
    return scores
