"""Labelled texts, from tables or from Python."""

from whowrote.datasets.dataset import Dataset
from whowrote.datasets.layouts import TASK_NAMES
from whowrote.datasets.reading import read_dataset

__all__ = ["TASK_NAMES", "Dataset", "read_dataset"]
