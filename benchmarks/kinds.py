"""Are the probabilities of the kinds calibrated?

    python -m benchmarks.kinds CORPUS

For bands of the likeliest kind's probability: how often that kind is right. Then the same for the
three families that reports show.
"""

from pathlib import Path

import click
import pandas as pd

from recipes.bundled.rows import read_rows
from whowrote import Detector
from whowrote.labels import KIND_FAMILIES

ROWS_A_SOURCE_AND_LABEL = 150


def reliability(shares, truth):
    said = pd.DataFrame(
        {"probability": shares.max(axis=1), "right": shares.idxmax(axis=1) == truth}
    )
    bands = said.groupby(pd.cut(said.probability, [0, 0.5, 0.7, 0.9, 1.001]))
    return bands.mean().assign(texts=bands.size()).round(2)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", help="A model's folder.")
def main(corpus, model):
    detector = Detector.load(model)
    family_of = {kind: family[0] for family in KIND_FAMILIES for kind in family}
    for folder, split in [("train", "dev"), ("unseen", "test")]:
        rows = read_rows(corpus / folder, "en", split=split).sample(frac=1, random_state=0)
        rows = rows.groupby(["source", "label"]).head(ROWS_A_SOURCE_AND_LABEL)
        kinds = [result.kinds or {} for result in detector.scan_many(rows.text)]
        shares = pd.DataFrame(kinds, rows.index).dropna()
        truth = rows.label[shares.index]
        families = shares.T.groupby(family_of).sum().T
        click.echo(f"\n{folder}, {split}: kinds\n{reliability(shares, truth)}")
        click.echo(f"\n{folder}, {split}: families\n{reliability(families, truth.map(family_of))}")


if __name__ == "__main__":
    main()
