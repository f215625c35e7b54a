"""An evaluation as one self-contained page, with its curves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from whowrote.evaluation import Entry, Evaluation
from whowrote.evaluation.curves import calibration_curve, roc_curve
from whowrote.reports.charts import Line, line_chart
from whowrote.reports.evaluation_tables import comparison_tables, model_tables, summary
from whowrote.reports.html import render

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LOWEST_RATE = 0.001
_SHARE_LIMITS = (-0.02, 1.02)


@dataclass(frozen=True)
class Chart:
    title: str
    svg: Markup
    caption: str = ""


def evaluation_page(evaluation: Evaluation) -> str:
    return render(
        "evaluation.html",
        summary=summary(evaluation),
        tables=list(comparison_tables(evaluation)),
        charts=list(_comparison_charts(evaluation.models)),
        models=[
            (entry, list(model_tables(entry)), list(_training_charts(entry)))
            for entry in evaluation.models
        ],
    )


def _comparison_charts(models: list[Entry]) -> Iterator[Chart]:
    curves = [(entry.name, roc_curve(entry.trial)) for entry in models]
    if lines := [Line(name, *curve) for name, curve in curves if curve]:
        rates = np.geomspace(_LOWEST_RATE, 1, 50)
        svg = line_chart(
            "ROC curves",
            [*lines, Line("chance", rates, rates, is_reference=True)],
            adjust=_logarithmic_rates,
            xlabel="human texts above the threshold",
            ylabel="other texts above it",
            ylim=_SHARE_LIMITS,
        )
        yield Chart(
            "ROC", svg, "The scale is logarithmic, as low false-positive rates matter most."
        )
    svg = line_chart(
        "Calibration curves",
        [
            *(Line(entry.name, *calibration_curve(entry.trial)) for entry in models),
            Line("perfect", (0, 1), (0, 1), is_reference=True),
        ],
        dots=True,
        xlabel="probability given",
        ylabel="share that was so",
        xlim=_SHARE_LIMITS,
        ylim=_SHARE_LIMITS,
    )
    attributes = models[0].trial.scores.log_odds is None
    event = "the predicted class is right" if attributes else "the text is not human"
    yield Chart(
        "Calibration",
        svg,
        f"The probability that {event}, in ten bins. It depends on this data's mix of classes.",
    )


def _logarithmic_rates(axes: "Axes") -> None:
    axes.set(xscale="log", xlim=(_LOWEST_RATE, 1))
    axes.set_xticks([0.001, 0.01, 0.05, 0.2, 1], ["0.1%", "1%", "5%", "20%", "100%"])
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axes.minorticks_off()


def _training_charts(entry: Entry) -> Iterator[Chart]:
    keys = {key: None for row in entry.epochs for key in row}
    for measure in ("loss", "accuracy"):
        lines = [_by_epoch(entry, key) for key in keys if key.endswith(measure)]
        if lines:
            svg = line_chart(
                f"{measure} by epoch for {entry.name}",
                lines,
                dots=True,
                adjust=lambda axes: axes.locator_params("x", integer=True, min_n_ticks=1),
                xlabel="epoch",
                ylabel=measure,
            )
            yield Chart(f"Training: {measure}", svg)


def _by_epoch(entry: Entry, key: str) -> Line:
    rows = [row for row in entry.epochs if row.get(key) is not None]
    return Line(key.replace("_", " "), [row["epoch"] for row in rows], [row[key] for row in rows])
