"""What the parts of the recipe share, and the folder that keeps the finished ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from recipes.bundled.rows import read_rows, training_rows
from recipes.bundled.weighting import topics
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods import method_name
from whowrote.methods.base import Examples, Scorer, Training
from whowrote.model import MANIFEST, Model

CLASSES = (HUMAN, MACHINE)


@dataclass
class Work:
    corpus: Path
    folder: Path
    seed: int

    @cached_property
    def english_rows(self) -> pd.DataFrame:
        path = self.folder / "english.parquet"
        if not path.exists():
            rows = training_rows(self.corpus, "en").drop(columns=["text", "spans"])
            rows = rows[rows.split == "train"]
            self.folder.mkdir(parents=True, exist_ok=True)
            rows.assign(topic=topics(rows.prose, self.seed)).to_parquet(path.with_suffix(".new"))
            path.with_suffix(".new").rename(path)
        return pd.read_parquet(path)

    def calibration_rows(self, language: str) -> pd.DataFrame:
        return read_rows(self.corpus / "unseen", language, split="calibration")

    def part(self, name: str, fit: Callable[[], Model]) -> Model:
        if not (self.folder / name / MANIFEST).exists():
            fit().save(self.folder / name)
        return Model.load(self.folder / name)

    def training(self, rows: pd.DataFrame, weights: np.ndarray) -> Training:
        labels = (rows.label != HUMAN).to_numpy(np.int64)
        examples = Examples(list(rows.prose), labels, sources=list(rows.source), weights=weights)
        return Training(CLASSES, examples, seed=self.seed)

    def uncalibrated(self, method: Scorer, rows: pd.DataFrame) -> Model:
        return Model(
            name="part",
            version="0",
            method_name=method_name(method),
            method=method,
            labels=CLASSES,
            training={"seed": self.seed, "sources": sorted(rows.source.unique())},
        )
