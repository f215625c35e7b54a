"""Train the bundled model.

    python -m recipes.bundled CORPUS

Weights come from the `train` rows of CORPUS/train and from recipes/twins, and thresholds from
the `calibration` rows of CORPUS/unseen.
"""

import time
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from recipes.bundled.kinds import fit_kinds, kinds_rows
from recipes.bundled.rows import read_rows, training_rows
from recipes.bundled.weighting import row_weights, usable
from whowrote.decision.calibrating import fit_calibration
from whowrote.decision.passage_margin import with_passage_margin
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Examples, Training
from whowrote.methods.style import StyleMethod
from whowrote.methods.style.settings import StyleSettings
from whowrote.model import BUNDLED, Model

VERSION = "1.0"
CLASSES = (HUMAN, MACHINE)
MOST_MACHINE_TEXTS_A_SOURCE = 200
# The promise is 10%, on sources that calibration did not see.
MACHINE_CALLED_HUMAN = 0.07


def fit_style(rows, seed):
    rows = usable(rows)
    examples = Examples(
        list(rows.prose),
        (rows.label != HUMAN).to_numpy(np.int64),
        sources=list(rows.source),
        weights=row_weights(rows, seed),
    )
    return StyleMethod.fit(Training(CLASSES, examples, seed=seed), StyleSettings())


def calibrated(model, rows, seed):
    """Each source of non-native writers is a group with a limit of its own."""
    humans = rows[rows.label == HUMAN]
    machines = rows[rows.label == MACHINE].sample(frac=1, random_state=seed)
    calibration = fit_calibration(
        model.log_odds,
        list(humans.prose),
        list(machines.groupby("source").head(MOST_MACHINE_TEXTS_A_SOURCE).prose),
        writer_groups=list(humans.source.where(humans.writer == "non-native", "")),
        machine_called_human=MACHINE_CALLED_HUMAN,
        seed=seed,
    )
    calibration = with_passage_margin(calibration, model.method, list(humans.prose), seed)
    return replace(model, calibrations=(calibration,))


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default=BUNDLED)
@click.option("--seed", default=0)
@click.option("--leave-out", multiple=True, metavar="SOURCE", help="Do not train on this source.")
@click.option(
    "--weights", metavar="DIR", help="Keep this model's weights; redo kinds and thresholds."
)
def main(corpus, output, seed, leave_out, weights):
    started = time.monotonic()
    rows = training_rows(corpus)
    rows = rows[(rows.split == "train") & ~rows.source.isin(leave_out)]
    method = Model.load(weights).method if weights else fit_style(rows, seed)
    method.kinds = fit_kinds(method, kinds_rows(rows, seed))
    model = Model(
        name="default",
        version=VERSION,
        method_name="style",
        method=method,
        labels=CLASSES,
        training={"seed": seed, "sources": sorted(rows.source.unique())},
    )
    calibrated(model, read_rows(corpus / "unseen", split="calibration"), seed).save(output)
    click.echo(
        f"Saved {model.title} to {output} after {(time.monotonic() - started) / 60:.1f} minutes."
    )


if __name__ == "__main__":
    main()
