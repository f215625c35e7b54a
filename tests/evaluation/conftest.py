"""Models whose logits the test dictates, behind the real detector."""

import json
import random
from dataclasses import dataclass

import numpy as np
import pytest
from toy_data import toy_text

from whowrote.datasets import Dataset
from whowrote.decision.calibration import Band, Calibration
from whowrote.methods.base import Method
from whowrote.model import Model

PROSE = toy_text(0, random.Random(0), words=60)


class Dictated(Method):
    """A text's last word is the number of its row of logits."""

    @dataclass(frozen=True)
    class Settings:
        pass

    def __init__(self, table):
        self.table, self.settings = np.array(table, dtype=float), self.Settings()

    @classmethod
    def fit(cls, training, settings):
        raise NotImplementedError

    def logits(self, texts):
        return self.table[[int(text.split()[-1]) if text else 0 for text in texts]]

    def save(self, folder):
        (folder / "table.json").write_text(json.dumps(self.table.tolist()))

    @classmethod
    def load(cls, folder, settings):
        return cls(json.loads((folder / "table.json").read_text()))


class Toy:
    """With a human class, a model accuses above log-odds of 2 and clears below -1."""

    def __init__(self, folder):
        self.folder = folder

    def text(self, row, *, short=False):
        return f"{'Only a few words' if short else PROSE} {row}"

    def data(self, labels, groups=None, *, short=(), **options):
        texts = [self.text(row, short=row in short) for row in range(len(labels))]
        return Dataset.from_texts(texts, labels, groups, **options)

    def rows(self, labels, text_column="text", **columns):
        columns |= {text_column: map(self.text, range(len(labels))), "label": labels}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def model(self, logits, labels=("human", "machine"), **training):
        if np.ndim(logits) == 1:
            logits = [[0, odds] for odds in logits]
        band = Band(50, {"": np.array([-3.0] * 980 + [2.0] * 20)}, human_below=-1)
        return Model(
            name="toy",
            version="1",
            method_name="dictated",
            method=Dictated(logits),
            labels=tuple(labels),
            calibrations=(Calibration(("en",), (band,)),) if "human" in labels else (),
            training=training,
        )

    def saved(self, *arguments, name="model", **options):
        self.model(*arguments, **options).save(self.folder / name)
        return self.folder / name

    def jsonl(self, rows, name="data.jsonl"):
        (self.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return self.folder / name


@pytest.fixture(scope="session")
def toys():
    """For tests that write no files."""
    return Toy(None)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.setattr("whowrote.model.method_class", lambda name: Dictated)
    return Toy(tmp_path)
