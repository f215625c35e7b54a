"""Small models whose every weight is known, so that explanations can be checked by hand."""

import re
import zlib

import numpy as np
import pytest
from toy_data import GENERATORS, TELLING_WORDS, THREE_CLASSES, TWO_CLASSES, toy_rows

from whowrote import Detector
from whowrote.decision.calibrating import fit_calibration
from whowrote.methods.base import Contributions, Method
from whowrote.model import Model


class Additive(Method):
    """A telling word adds 1 to its class's logit, and any token adds a trace to the last."""

    def __init__(self, classes):
        self.base = np.linspace(0.5, -0.5, classes)
        self.calls = []

    def _row(self, token):
        row = [float(token.lower() in words) for words in TELLING_WORDS[: len(self.base)]]
        row[-1] += (zlib.crc32(token.encode()) % 21 - 10) / 1000
        return row

    def _parts(self, text):
        tokens = list(re.finditer(r"\w+|\S", text))
        starts, ends = np.array([token.span() for token in tokens], int).reshape(-1, 2).T
        values = np.array([self._row(token[0]) for token in tokens]).reshape(-1, len(self.base))
        return Contributions(starts, ends, values, self.base)

    def contributions(self, text):
        return self._parts(text)

    def logits(self, texts):
        self.calls.append(list(texts))
        rows = [self.base + self._parts(text).values.sum(axis=0) for text in texts]
        return np.array(rows).reshape(-1, len(self.base))

    fit = save = load = None


class Opaque(Additive):
    """The same evidence, but words interact: it saturates, and longer texts dilute it."""

    def contributions(self, text):
        return None

    def logits(self, texts):
        lengths = np.array([[len(text.split()) + 1] for text in texts]).reshape(-1, 1)
        return 6 * np.tanh(super().logits(texts) / np.sqrt(lengths))


def _model(method, labels):
    parts = {"name": "toy", "version": "7", "method_name": "toy", "method": method}
    model = Model(**parts, labels=labels)
    if "human" not in labels:
        return model
    rows = toy_rows(40, words=60, noise=0.5)
    human, machine = ([row["text"] for row in rows if row["label"] == name] for name in TWO_CLASSES)
    calibration = fit_calibration(model.log_odds, human, machine)
    return Model(**parts, labels=labels, calibrations=(calibration,))


@pytest.fixture(scope="session")
def detectors():
    models = {
        "additive": _model(Additive(2), TWO_CLASSES),
        "opaque": _model(Opaque(2), TWO_CLASSES),
        "three": _model(Additive(3), THREE_CLASSES),
        "generators": _model(Additive(3), GENERATORS),
    }
    return {name: Detector(model, fpr=0.05) for name, model in models.items()}


@pytest.fixture
def toy_models(detectors, monkeypatch):
    """Lets a command load the models above by name, with the additive one as the default."""
    monkeypatch.setattr(Model, "load", lambda name=None: detectors[name or "additive"].model)
