"""The style model for English, with its head for the kinds of collaboration."""

import pandas as pd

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


def model(work: Work) -> Model:
    def fit_weights() -> Model:
        rows = work.english_rows
        return work.uncalibrated(StyleMethod.fit(training(work, rows), StyleSettings()), rows)

    def finish() -> Model:
        fitted = work.part("english-weights", fit_weights)
        fitted.method.kinds = fit_kinds(fitted.method, kinds_rows(work.english_rows, work.seed))
        return calibrated(fitted, work.calibration_rows("en"), work.seed)

    return work.part("english", finish)
