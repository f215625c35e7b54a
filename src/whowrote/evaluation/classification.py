"""Measures of predicted classes."""

from collections.abc import Sequence

import numpy as np

from whowrote.evaluation.intervals import Sample, Share, Tree, ratio
from whowrote.methods.base import Floats, Integers


def class_measures(
    sample: Sample, truth: Integers, predicted: Integers, classes: Sequence[str]
) -> Tree:
    """Macro-F1 is over the classes that occur or are predicted, macro recall over the former."""
    truth, predicted = truth[sample.rows], predicted[sample.rows]
    present = np.union1d(truth, predicted)
    is_true, is_predicted = truth == present[:, None], predicted == present[:, None]
    right, true, said = (
        flags @ sample.weights for flags in (is_true & is_predicted, is_true, is_predicted)
    )
    precision, recall, f1 = ratio(right, said), ratio(right, true), ratio(2 * right, true + said)
    cells = present.searchsorted(truth) * len(present) + present.searchsorted(predicted)
    counts = np.bincount(cells, minlength=len(present) ** 2).reshape(len(present), -1)
    one_class = truth.min() == truth.max()
    return {
        "accuracy": Share(ratio(right.sum(axis=0), sample.total), sample.rows),
        "macro_f1": sample.undefined if one_class else _mean(f1),
        "macro_recall": _mean(recall),
        "classes": {
            classes[number]: {
                "rows": int(is_true[index].sum()),
                "precision": Share(precision[index], sample.rows[is_predicted[index]]),
                "recall": Share(recall[index], sample.rows[is_true[index]]),
                "f1": f1[index],
            }
            for index, number in enumerate(present)
        },
        "confusion": {
            "classes": [classes[number] for number in present],
            "counts": counts.tolist(),
        },
    }


def _mean(by_class: Floats) -> Floats:
    return ratio(np.nansum(by_class, axis=0), (~np.isnan(by_class)).sum(axis=0))
