"""Fit a method to labelled texts, or set a model's thresholds afresh."""

from typing import TYPE_CHECKING, Any

from whowrote.errors import needs_extra
from whowrote.training.fitting import train
from whowrote.training.human_texts import HumanTexts, read_human_texts
from whowrote.training.recalibration import calibrate
from whowrote.training.splits import SPLIT_MODES, Splits, split_dataset

if TYPE_CHECKING:
    from whowrote.training.estimator import TextClassifier

__all__ = [
    "SPLIT_MODES",
    "HumanTexts",
    "Splits",
    "TextClassifier",
    "calibrate",
    "read_human_texts",
    "split_dataset",
    "train",
]


def __getattr__(name: str) -> Any:
    """Only the estimator needs scikit-learn, so it is imported when first asked for."""
    if name != "TextClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with needs_extra("train"):
        from whowrote.training.estimator import TextClassifier
    return TextClassifier
