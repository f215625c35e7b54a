"""The DeBERTa-FPN paper: the fusion head against a plain head on PAN's six classes.

python -m recipes.paper_collaboration CORPUS
"""

import time
from collections import Counter
from pathlib import Path
from typing import Any

import click
import numpy as np
import pyarrow.dataset as arrow

from whowrote.datasets.layouts import PAN_KINDS
from whowrote.evaluation.classification import class_measures
from whowrote.evaluation.intervals import Estimate, Sample, Tree, estimate
from whowrote.labels import HUMAN
from whowrote.methods import method_class
from whowrote.methods.base import Examples, Integers, Training
from whowrote.text.normalise import normalise

FUSION, PLAIN = "fusion head", "plain head"
HEADS = {FUSION: "deberta-fpn", PLAIN: "transformer"}
MEASURES = {"macro_recall": "macro recall", "macro_f1": "macro-F1", "accuracy": "accuracy"}
RESAMPLES = 2000


def read_rows(corpus: Path) -> list[dict[str, Any]]:
    """English rows of the sources that hold a mixed kind. In the others, genre tells the label."""
    wanted = arrow.field("label").isin(PAN_KINDS) & (arrow.field("language") == "en")
    columns = ["text", "label", "split", "source", "group"]
    table = arrow.dataset(corpus / "train").to_table(columns=columns, filter=wanted)
    rows = table.to_pylist()
    sources = {row["source"] for row in rows if row["label"] != HUMAN}
    return [row for row in rows if row["source"] in sources]


def balanced(rows: list[dict[str, Any]], split: str, per_class: int, seed: int) -> Examples:
    random = np.random.default_rng(seed)
    chosen = []
    for kind in PAN_KINDS:
        members = [row for row in rows if row["split"] == split and row["label"] == kind]
        if len(members) < per_class:
            raise click.ClickException(f"the {split} split has only {len(members)} {kind} rows")
        chosen += [members[index] for index in random.permutation(len(members))[:per_class]]
    return Examples(
        texts=[normalise(row["text"]).text for row in chosen],
        labels=np.array([PAN_KINDS.index(row["label"]) for row in chosen]),
        groups=[row["group"] for row in chosen],
        sources=[row["source"] for row in chosen],
    )


def by_source(train: Examples, dev: Examples) -> Integers:
    """Each source's commonest class: how far one gets without reading the text."""
    counts = Counter(zip(train.sources, train.labels.tolist(), strict=True))
    kinds = range(len(PAN_KINDS))
    return np.array([np.argmax([counts[source, kind] for kind in kinds]) for source in dev.sources])


def measure(dev: Examples, answers: dict[str, Integers], seed: int) -> Tree:
    def measures(sample: Sample) -> Tree:
        tree = {
            name: class_measures(sample, dev.labels, predicted, PAN_KINDS)
            for name, predicted in answers.items()
        }
        return tree | {"gain": tree[FUSION]["macro_recall"] - tree[PLAIN]["macro_recall"]}

    groups = np.unique(dev.groups, return_inverse=True)[1]
    return estimate(measures, groups, resamples=RESAMPLES, seed=seed)


def percent(found: Estimate) -> str:
    interval = "" if found.low is None else f" ({found.low * 100:.1f} to {found.high * 100:.1f})"
    return f"{found.value * 100:.1f}{interval}"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        click.echo(f"| {' | '.join(cells)} |")
    click.echo()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--backbone", default="sentence-transformers/all-MiniLM-L6-v2")
@click.option("--train-rows", default=200, help="For each class.")
@click.option("--dev-rows", default=150, help="For each class.")
@click.option("--max-tokens", default=192)
@click.option("--epochs", default=1)
@click.option("--batch-size", default=8)
@click.option("--learning-rate", default=1e-4)
@click.option("--seed", default=42)
def main(corpus: Path, train_rows: int, dev_rows: int, seed: int, **settings: Any) -> None:
    rows = read_rows(corpus)
    train, dev = balanced(rows, "train", train_rows, seed), balanced(rows, "dev", dev_rows, seed)
    answers = {}
    for head, name in HEADS.items():
        started, kind = time.process_time(), method_class(name)
        # Without validation rows the last epoch is kept, so the dev rows choose nothing.
        method = kind.fit(Training(PAN_KINDS, train, seed=seed), kind.Settings(**settings))
        answers[head] = method.logits(dev.texts).argmax(axis=1)
        click.echo(f"{head}: {time.process_time() - started:.0f} CPU seconds", err=True)
    answers["the source's commonest class"] = by_source(train, dev)
    answers["always `human`"] = np.full(len(dev.texts), PAN_KINDS.index(HUMAN))

    found = measure(dev, answers, seed)
    print_table(
        ["system", *MEASURES.values()],
        [[name, *(percent(found[name][each]) for each in MEASURES)] for name in answers],
    )
    print_table(
        ["recall of", *HEADS],
        [
            [f"`{kind}`", *(percent(found[head]["classes"][kind]["recall"]) for head in HEADS)]
            for kind in PAN_KINDS
        ],
    )
    click.echo(f"Macro recall, fusion less plain: {percent(found['gain'])}")


if __name__ == "__main__":
    main()
