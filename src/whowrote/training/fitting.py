"""One run of training, from a data set to a model with thresholds and test scores."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from whowrote.datasets import Dataset
from whowrote.datasets.spans import machine_spans
from whowrote.digests import short_hash
from whowrote.evaluation import Evaluation, evaluate
from whowrote.labels import HUMAN
from whowrote.methods import method_class
from whowrote.methods.base import Examples, Training
from whowrote.model import Model
from whowrote.training.settings import check_seed, make_settings
from whowrote.training.splits import Splits, split_dataset
from whowrote.training.store import model_folder, weights_hash
from whowrote.training.thresholds import ThresholdTexts


def train(
    dataset: Dataset,
    method: str,
    *,
    output: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 42,
    split: str = "auto",
    inputs: Iterable[str | Path] = (),
    on_note: Callable[[str], object] = lambda note: None,
    on_test: Callable[[Evaluation], object] = lambda evaluation: None,
) -> Model:
    """Fit a method, set its thresholds on the validation rows and score the test rows.

    The model is saved if there is an `output`, which may not hold any of `inputs`. `on_note`
    hears the notes on the data before the fit begins, and `on_test` gets the test rows'
    evaluation. `Model.training` keeps both.
    """
    check_seed(seed)
    chosen = make_settings(method, settings)
    with model_folder(output if is_first_process() else None, inputs) as folder:
        splits = split_dataset(dataset, split=split, seed=seed)
        machine_spans(dataset.subset(splits.test))  # A bad cell must not wait for the fit's end.
        classes = dataset.classes
        threshold_texts = ThresholdTexts.choose(dataset, splits) if HUMAN in classes else None
        record: dict[str, Any] = _split_record(dataset, splits) | {"seed": seed}
        for note in record["notes"]:
            on_note(note)

        training = Training(
            classes,
            _examples(dataset, splits, splits.train),
            _examples(dataset, splits, splits.validation),
            seed,
        )
        if folder is not None:
            key = _run_key(method, chosen, training)
            training = replace(training, checkpoints=folder.checkpoints(key))
        fitted = method_class(method).fit(training, chosen)

        model = Model(
            name=method,
            version=weights_hash(fitted, classes, folder.work if folder else None),
            method_name=method,
            method=fitted,
            labels=classes,
        )
        if threshold_texts is not None:
            model = replace(model, calibrations=(threshold_texts.calibration(model, seed),))
        record |= {"epochs": training.epochs, "findings": training.findings}
        model = replace(model, training=_strict(record))
        evaluation = evaluate(dataset.subset(splits.test), {method: model}, seed=seed)
        model = replace(model, training=model.training | {"test": _strict(evaluation.to_dict())})
        if folder is not None:
            model = folder.store(model)
    on_test(evaluation)
    return model


def is_first_process() -> bool:
    """`accelerate launch` runs the whole command once for each GPU, and only one may save."""
    return os.environ.get("WORLD_SIZE", "1") == "1" or os.environ.get("RANK", "0") == "0"


def _examples(dataset: Dataset, splits: Splits, rows: list[int]) -> Examples:
    part = dataset.subset(rows)
    index = {label: position for position, label in enumerate(dataset.classes)}
    return Examples(
        texts=[splits.normal_texts[row] for row in rows],
        labels=np.array([index[label] for label in part.labels], dtype=np.int64),
        groups=part.groups if splits.by != "row" else None,
        sources=part.column("source") if part.has_column("source") else None,
    )


def _split_record(dataset: Dataset, splits: Splits) -> dict[str, Any]:
    rows = {name: len(getattr(splits, name)) for name in ("train", "validation", "test")}
    duplicates = splits.shared([text.casefold() for text in splits.normal_texts])
    related = splits.shared(dataset.groups) if dataset.groups else 0
    counts = {
        "rows left out because they hold no prose": len(dataset) - sum(rows.values()),
        "held-out rows that duplicate a text of another split and flatter the scores": duplicates,
        "held-out rows that share a group with another split and may flatter the scores": related,
    }
    notes = [f"{what}: {count:,}" for what, count in counts.items() if count]
    return {"split": splits.by, "rows": rows, "duplicates": duplicates, "notes": notes}


def _run_key(method: str, settings: Any, training: Training) -> str:
    """The same only for runs that may resume from each other's checkpoints."""
    run = [version("whowrote"), method, asdict(settings), training.seed, training.classes]
    parts = [json.dumps(run).encode()]
    for examples in filter(None, (training.train, training.validation)):
        parts.append(short_hash(ascii(text).encode() for text in examples.texts).encode())
        parts.append(
            json.dumps([examples.labels.tolist(), examples.groups, examples.sources]).encode()
        )
    return short_hash(parts)


def _strict(value: Any) -> Any:
    """The record as JSON would give it back. A loss that is not finite becomes null."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_strict, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
