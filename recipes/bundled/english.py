"""The style model for English, with its head for the kinds of collaboration."""

from dataclasses import replace

import pandas as pd

from recipes.bundled.disguises import with_disguises
from recipes.bundled.kinds import fit_kinds, kinds_rows
from recipes.bundled.thresholds import calibrated
from recipes.bundled.weighting import row_weights, usable
from recipes.bundled.work import Work
from whowrote.methods.base import Training
from whowrote.methods.style import StyleMethod
from whowrote.methods.style.settings import StyleSettings
from whowrote.model import Model


def training(work: Work, rows: pd.DataFrame) -> Training:
    rows = usable(rows)
    return work.training(rows, row_weights(rows))


def weights(work: Work, name: str, rows: pd.DataFrame, settings: StyleSettings) -> Model:
    """The style method fitted on these rows, in two parts that are kept under `name`."""

    def fit() -> Model:
        return work.uncalibrated(StyleMethod.fit(training(work, rows), settings), rows)

    def add_disguises() -> Model:
        plain = work.part(name, fit)
        method = with_disguises(plain.method, training(work, rows), usable(rows))
        return replace(plain, method=method)

    return work.part(f"{name}-disguises", add_disguises)


def model(work: Work) -> Model:
    def fit() -> Model:
        fitted = weights(work, "english-weights", work.english_rows, StyleSettings())
        fitted.method.kinds = fit_kinds(fitted.method, kinds_rows(work.english_rows, work.seed))
        return calibrated(fitted, work.calibration_rows("en"), work.seed)

    return work.part("english", fit)
