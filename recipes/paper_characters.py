"""Reproduce the character-frequency paper on AuTexTification 2023.

    python -m recipes.paper_characters CORPUS --rows 6000

CORPUS holds autextification/autextification_detection.parquet and ..._attribution.parquet.
"""

import random
from pathlib import Path

import click
import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import LeaveOneGroupOut, StratifiedShuffleSplit

from whowrote.datasets import read_dataset
from whowrote.training import TextClassifier

LANGUAGES = ("en", "es")
METHODS = "char-mlp,char-nb,char-lr,char-knn,ngram-lr,style"
SEED = 42


def classifiers(methods, *, all_codes):
    for method in methods:
        yield method, TextClassifier(method, seed=SEED)
        if all_codes and method.startswith("char-"):
            yield f"{method}, all codes", TextClassifier(method, {"reduce": False}, seed=SEED)


def sampled(dataset, rows):
    order = random.Random(SEED).sample(range(len(dataset)), len(dataset))
    return dataset.subset(order[:rows])


def predictions(classifier, train, test):
    return clone(classifier).fit(train.texts, train.labels).predict(test.texts)


def detection_folds(dataset):
    """One random 80/20 split, and a fold for each domain left out."""
    rows, labels = np.arange(len(dataset)), dataset.labels
    schemes = [
        StratifiedShuffleSplit(1, test_size=0.2, random_state=SEED).split(rows, labels),
        LeaveOneGroupOut().split(rows, labels, dataset.column("domain")),
    ]
    return [[tuple(map(dataset.subset, fold)) for fold in folds] for folds in schemes]


def both_f_measures(classifier, folds):
    """The machine class's F1 and macro-F1, each the mean over the folds."""
    by_fold = []
    for train, test in folds:
        predicted = predictions(classifier, train, test)
        by_class = f1_score(test.labels, predicted, labels=["human", "machine"], average=None)
        by_fold.append([by_class[1], by_class.mean()])
    return "{:.3f} / {:.3f}".format(*np.mean(by_fold, axis=0))


def detection(path, methods, rows):
    datasets = [sampled(read_dataset(path, where={"language": one}), rows) for one in LANGUAGES]
    schemes = [folds for dataset in datasets for folds in detection_folds(dataset)]
    print("Detection: F1 of the machine class / macro-F1\n")
    print_header(f"{one}, {how}" for one in LANGUAGES for how in ("random", "unseen domain"))
    constant = "always machine", DummyClassifier(strategy="constant", constant="machine")
    for name, classifier in [constant, *classifiers(methods, all_codes=True)]:
        print_row(name, *(both_f_measures(classifier, folds) for folds in schemes))


def attribution(path, methods, rows):
    def read(language, split):
        where = {"language": language, "split": split}
        return read_dataset(path, label_column="generator", where=where)

    folds = [(sampled(read(one, "train"), rows), read(one, "test")) for one in LANGUAGES]
    print("\nAttribution on the official test split: accuracy / macro-F1\n")
    print_header(LANGUAGES)
    constant = "always the commonest", DummyClassifier()
    for name, classifier in [constant, *classifiers(methods, all_codes=False)]:
        cells = []
        for train, test in folds:
            predicted = predictions(classifier, train, test)
            macro = f1_score(test.labels, predicted, average="macro")
            cells.append(f"{accuracy_score(test.labels, predicted):.3f} / {macro:.3f}")
        print_row(name, *cells)


def print_header(names):
    names = ["method", *names]
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--methods", default=METHODS, show_default=True)
@click.option("--rows", type=int, help="A seeded sample for each language.  [default: all]")
def main(corpus, methods, rows):
    folder, methods = corpus / "autextification", methods.split(",")
    detection(folder / "autextification_detection.parquet", methods, rows)
    attribution(folder / "autextification_attribution.parquet", methods, rows)


if __name__ == "__main__":
    main()
