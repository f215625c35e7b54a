"""Score held-out texts, which takes long with a large model."""

from collections.abc import Sequence

import numpy as np

from whowrote.batches import batches
from whowrote.errors import WhowroteError
from whowrote.methods.base import Floats
from whowrote.model import Model
from whowrote.progress import with_progress


def log_odds_with_progress(model: Model, normal_texts: Sequence[str]) -> Floats:
    parts = with_progress(list(batches(normal_texts, len)), "batches")
    scores = np.concatenate([model.log_odds(part) for part in parts])
    if not np.isfinite(scores).all():
        raise WhowroteError("the model's scores are not finite: its training diverged")
    return scores
