"""Give a fitted model its thresholds."""

from dataclasses import replace

import pandas as pd

from whowrote.decision.calibrating import fit_calibration
from whowrote.decision.passage_margin import with_passage_margin
from whowrote.labels import HUMAN, MACHINE
from whowrote.model import Model

_MOST_MACHINE_TEXTS_A_SOURCE = 200
# The promise is 10%, on sources that calibration did not see.
_MACHINE_CALLED_HUMAN = 0.07


def calibrated(model: Model, rows: pd.DataFrame, seed: int, *, openings: bool = False) -> Model:
    """Each source's non-native writers are a group with a limit of its own."""
    humans = rows[rows.label == HUMAN]
    machines = rows[rows.label == MACHINE].sample(frac=1, random_state=seed)
    calibration = fit_calibration(
        model.log_odds,
        list(humans.prose),
        list(machines.groupby("source").head(_MOST_MACHINE_TEXTS_A_SOURCE).prose),
        writer_groups=list(humans.source.where(humans.writer == "non-native", "")),
        machine_called_human=_MACHINE_CALLED_HUMAN,
        openings=openings,
        seed=seed,
    )
    calibration = with_passage_margin(calibration, model.method, list(humans.prose), seed)
    return replace(model, calibrations=(calibration,))
