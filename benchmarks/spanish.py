"""How often the default verdict accuses Spanish texts, by source.

    python -m benchmarks.spanish CORPUS

Training sources are judged by the recipe's weights that never met their genre, with the bundled
thresholds, which those same scores set. Unseen sources are judged by the bundled model.
"""

from dataclasses import replace
from pathlib import Path

import click
import pandas as pd

from benchmarks.accuracy import markdown_row
from recipes.bundled.rows import read_rows
from recipes.bundled.spanish import spanish_rows
from recipes.bundled.work import Work
from whowrote import Detector
from whowrote.labels import HUMAN
from whowrote.model import Model
from whowrote.result import ACCUSATIONS

LEAST_WORDS = 50


def judged(model, rows):
    results = Detector(model).scan_many(rows.text)
    return rows.assign(
        accused=[one.verdict in ACCUSATIONS for one in results],
        cleared=[one.verdict == HUMAN for one in results],
    )


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", "folder", type=click.Path(path_type=Path), default="build/bundled")
@click.option("--split", default="test", show_default=True, help="Of the unseen sources.")
def main(corpus, folder, split):
    model, rows = Model.load(), spanish_rows(Work(corpus, folder, seed=0))
    parts = [judged(model, read_rows(corpus / "unseen", "es", split=split)).assign(rows="unseen")]
    for genre, humans in rows[rows.label == HUMAN].groupby("genre"):
        fold = Model.load(folder / f"spanish-without-{genre}").method
        parts.append(judged(replace(model, method=fold), humans).assign(rows="left out"))
    every = pd.concat(parts).query(f"words >= {LEAST_WORDS}")
    header = ["rows", "label", "source", "texts", "accused", "called `human`"]
    click.echo(markdown_row(header) + "\n" + markdown_row(["---"] * len(header)))
    for names, own in every.groupby(["rows", "label", "source"]):
        figures = [f"{len(own):,}", f"{own.accused.mean():.1%}", f"{own.cleared.mean():.1%}"]
        click.echo(markdown_row([*names, *figures]))


if __name__ == "__main__":
    main()
