"""Weights as named arrays, and word lists as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

Arrays: TypeAlias = dict[str, NDArray[Any]]
_WEIGHTS = "weights.safetensors"
_VOCABULARY = "vocabulary.json"


def arrays_of(record: Any) -> Arrays:
    """The fields of a dataclass, without what it has cached."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def save_arrays(folder: Path, arrays: Arrays) -> None:
    # safetensors writes a transposed array's memory as it lies.
    ordered = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    save_file(ordered, folder / _WEIGHTS)


def load_arrays(folder: Path) -> Arrays:
    return load_file(folder / _WEIGHTS)


def save_vocabulary(folder: Path, terms: Mapping[str, Sequence[str]]) -> None:
    (folder / _VOCABULARY).write_text(json.dumps(terms), encoding="utf-8")


def load_vocabulary(folder: Path) -> dict[str, list[str]]:
    terms: dict[str, list[str]] = json.loads((folder / _VOCABULARY).read_bytes())
    return terms
