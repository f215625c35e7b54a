"""LIME (Ribeiro and others, 2016), with the sampling, kernel and penalty of the `lime` package."""

import numpy as np

from whowrote.explain.deletions import Deletions, normal_equations, random_masks
from whowrote.methods.base import Floats

_KERNEL_WIDTH = 0.25
_RIDGE = 1.0


def lime(deletions: Deletions, samples: int, seed: int) -> tuple[float, Floats]:
    """The intercept and slopes of a linear fit to the model near the whole text."""
    units = len(deletions.units)
    if units == 1:
        # The kernel gives the empty text next to no weight, and there is no other neighbour.
        empty, whole = deletions.score(["", *deletions.units])
        return float(empty), np.array([whole - empty])
    kept = [units, *np.random.default_rng(seed).integers(0, units, samples - 1).tolist()]
    outputs = deletions.outputs(random_masks(kept, units, seed), samples)
    cosine_distances = 1 - np.sqrt(np.array(kept) / units)
    weights = np.exp(-0.5 * (cosine_distances / _KERNEL_WIDTH) ** 2)
    gram, moments = normal_equations(random_masks(kept, units, seed), weights, outputs)
    gram[np.diag_indices(units)] += _RIDGE
    solution = np.asarray(np.linalg.solve(gram, moments))
    return float(solution[-1]), solution[:-1]
