"""Leave each source of recent generators out of training, and see how much of it is caught.

    python -m benchmarks.recent_generators CORPUS

Its texts are cut like the benchmark's, and held against the benchmark's humans at 1% false
positives. `thorough` is measured on a sample of both.
"""

from pathlib import Path

import click
import numpy as np

from benchmarks.accuracy import RATE, markdown_row, stratified_sample
from recipes.bundled import english, thorough
from recipes.bundled.work import Work
from whowrote.datasets import read_dataset
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.style.settings import StyleSettings
from whowrote.text.normalise import normalise

SOURCES = ("mazur_persuasion", "slop_score", "speechmap")
TEXTS = {"default": 1000, "thorough": 60}
LEAST_WORDS, MOST_WORDS = 50, 400


def left_out_texts(work, source, count):
    rows = work.english_rows
    rows = rows[(rows.source == source) & (rows.label == MACHINE) & (rows.words >= LEAST_WORDS)]
    chosen = rows.prose.sample(frac=1, random_state=work.seed).head(count)
    return [" ".join(prose.split(" ")[:MOST_WORDS]) for prose in chosen]


def human_texts(dataset):
    rows = zip(dataset.texts, dataset.labels, strict=True)
    return [normalise(text).text for text, label in rows if label == HUMAN]


def caught(model, humans, machines):
    line = np.quantile(model.log_odds(humans), 1 - RATE, method="higher")
    return np.mean(model.log_odds(machines) > line)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", "folder", type=click.Path(path_type=Path), default="build/bundled")
@click.option("--epochs", default=1.0, help="A third of the bundled model's, to save time.")
@click.option("--sample", default=1200, help="The benchmark's rows for `thorough`; 0 skips it.")
def main(corpus, folder, epochs, sample):
    work, benchmark = Work(corpus, folder, seed=0), read_dataset(corpus / "benchmark.parquet")
    humans = {"default": human_texts(benchmark)}
    if sample:
        humans["thorough"] = human_texts(benchmark.subset(stratified_sample(benchmark, sample, 42)))
    shares = {name: [] for name in humans}
    for source in SOURCES:
        rows = work.english_rows[work.english_rows.source != source]
        style = english.weights(
            work, f"without-{source}-{epochs}", rows, StyleSettings(epochs=epochs)
        )
        for name, found in shares.items():
            model = style if name == "default" else thorough.fused(work, style.method, rows)
            found.append(caught(model, humans[name], left_out_texts(work, source, TEXTS[name])))
    header = ["model", "human texts", "texts a source", *SOURCES, "mean"]
    click.echo(markdown_row(header) + "\n" + markdown_row(["---"] * len(header)))
    for name, found in shares.items():
        figures = [f"{share:.1%}" for share in [*found, np.mean(found)]]
        click.echo(markdown_row([name, f"{len(humans[name]):,}", f"{TEXTS[name]:,}", *figures]))


if __name__ == "__main__":
    main()
