"""Does `fpr` hold for short texts as for long, and from what length is a verdict worth giving?

    python -m benchmarks.lengths CORPUS/benchmark.parquet

Each text that is long enough is cut to its first so many words.
"""

import click
import pandas as pd

from whowrote import Detector
from whowrote.datasets import Dataset, read_dataset
from whowrote.evaluation import evaluate
from whowrote.text.normalise import normalise

RATES = (0.001, 0.005, 0.01, 0.05)


def openings(dataset, words):
    texts = (normalise(text).text.split(" ") for text in dataset.texts)
    # Two to spare, as a dash between spaces is no word.
    rows = [(text[: words + 2], label) for text, label in zip(texts, dataset.labels, strict=True)]
    long_enough = [(" ".join(text), label) for text, label in rows if len(text) >= words]
    return Dataset.from_texts(*zip(*long_enough, strict=True))


def measured(dataset, model):
    detectors = {str(rate): Detector.load(model, fpr=rate) for rate in RATES}
    found = evaluate(dataset, detectors, resamples=0).models
    row = {"humans": dataset.labels.count("human")}
    row["caught at 1%"] = 100 * found[0].measures["detection"]["0.01"].value
    for rate, one in zip(RATES, found, strict=True):
        shares = (one.measures[name].value for name in ("false_accusations", "true_accusations"))
        row[f"fpr {rate}"] = "{:.2%} / {:.0%}".format(*shares)
    return row


@click.command(help=__doc__)
@click.argument("data")
@click.option("--model", help="A model's folder.")
def main(data, model):
    dataset = read_dataset(data)
    dataset = dataset.subset(
        [row for row, label in enumerate(dataset.labels) if label in ("human", "machine")]
    )
    table = {words: measured(openings(dataset, words), model) for words in (20, 35, 50, 100, 200)}
    table["whole"] = measured(dataset, model)
    click.echo("Under each rate: the share of human / of machine texts accused.")
    click.echo(pd.DataFrame(table).T.to_string(float_format="{:.0f}".format))


if __name__ == "__main__":
    main()
