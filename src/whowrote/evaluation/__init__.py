"""Measure models on labelled texts."""

from whowrote.evaluation.comparison import evaluate
from whowrote.evaluation.intervals import Estimate
from whowrote.evaluation.outcome import Entry, Evaluation

__all__ = ["Entry", "Estimate", "Evaluation", "evaluate"]
