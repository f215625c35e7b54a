"""Reproduce the SVM and XLNet paper on human and ChatGPT answers, then try unseen sources.

    python -m recipes.paper_answers CORPUS

CORPUS holds benchmark.parquet, and in train/ hc3, stackoverflow_kabir and eli5_davinci.
"""

import random
import sys
from pathlib import Path

import click

from whowrote.datasets import Dataset, read_dataset
from whowrote.evaluation import evaluate
from whowrote.reports.evaluation_text import write_text
from whowrote.reports.training import describe_training
from whowrote.training import train

PAPER_ROWS = {"human": 4109, "machine": 2541}
SEED = 42


def sampled(dataset, sizes):
    """So many rows of each label, without the columns: the corpus's own split is not used."""
    rng, rows = random.Random(SEED), []
    for label, size in sizes.items():
        having = [row for row, its in enumerate(dataset.labels) if its == label]
        rows += rng.sample(having, min(size, len(having)))
    sample = dataset.subset(rows)
    return Dataset.from_texts(sample.texts, sample.labels, sample.groups)


def answers(corpus, rows):
    """Both classes in the paper's proportions."""
    dataset = read_dataset(
        [corpus / "train" / f"{name}.parquet" for name in ("hc3", "stackoverflow_kabir")],
        where={"generator": ["human", "gpt-3.5", "gpt-3.5-turbo"]},
    )
    share = rows / sum(PAPER_ROWS.values())
    return sampled(dataset, {label: round(share * size) for label, size in PAPER_ROWS.items()})


def show(title, evaluation):
    print(f"\n# {title}\n")
    write_text(evaluation, sys.stdout)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--methods", default="tfidf-svm,xlnet", show_default=True)
@click.option("--backbone", default="xlnet/xlnet-base-cased", show_default=True)
@click.option("--max-tokens", default=512, show_default=True)
@click.option("--epochs", default=10, show_default=True, help="Unless it stops early.")
@click.option("--rows", default=sum(PAPER_ROWS.values()), show_default=True)
@click.option("--unseen-rows", default=2000, show_default=True, help="For each unseen set.")
@click.option("--split", type=click.Choice(["row", "group"]), default="row", show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Save the models in this folder.")
def main(corpus, methods, backbone, max_tokens, epochs, rows, unseen_rows, split, keep):
    dataset, models = answers(corpus, rows), {}
    neural = {"backbone": backbone, "max_tokens": max_tokens, "epochs": epochs}
    for method in methods.split(","):
        models[method] = train(
            dataset,
            method,
            output=keep and keep / method,
            settings=neural if method in ("xlnet", "transformer") else None,
            seed=SEED,
            split=split,
            on_note=print,
            on_test=lambda evaluation: show("The test split", evaluation),
        )
        print(describe_training(models[method]))

    for path in (corpus / "train" / "eli5_davinci.parquet", corpus / "benchmark.parquet"):
        unseen = sampled(read_dataset(path), dict.fromkeys(PAPER_ROWS, unseen_rows // 2))
        show(f"Never seen: {path.stem}", evaluate(unseen, models))


if __name__ == "__main__":
    main()
