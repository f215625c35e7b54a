"""Time the grid search of tfidf-svm beside plain GridSearchCV(SVC), on the same rows and folds.

python -m benchmarks.svm_grid DATA... --rows 500
"""

import random
import time

import click
import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from whowrote.cli.data_options import data_argument, data_options
from whowrote.datasets import read_dataset
from whowrote.methods.base import Examples, Training
from whowrote.methods.tfidf_svm.grid import make_folds
from whowrote.methods.tfidf_svm.method import SvmSettings, TfidfSvm, make_vectoriser
from whowrote.text.normalise import normalise

SEED = 42


def shared_kernel(training, settings):
    TfidfSvm.fit(training, settings)
    found = training.findings
    return found["c"], found["gamma"], found["cross_validated_accuracy"]


def plain(training, settings):
    examples = training.train
    grid = {"C": settings.c, "gamma": settings.gamma}
    search = GridSearchCV(SVC(), grid, cv=make_folds(examples, settings.folds, SEED))
    search.fit(make_vectoriser(settings).fit_transform(examples.texts), examples.labels)
    return search.best_params_["C"], search.best_params_["gamma"], search.best_score_


@click.command(help=__doc__)
@data_argument
@click.option("--rows", default=500, show_default=True, help="The size of the seeded sample.")
@data_options
def main(data, rows, **reading):
    dataset = read_dataset(data, **reading)
    sample = dataset.subset(random.Random(SEED).sample(range(len(dataset)), rows))
    examples = Examples(
        [normalise(text).text for text in sample.texts],
        np.array([sample.classes.index(label) for label in sample.labels]),
    )
    seconds = []
    for name, search in [("tfidf-svm", shared_kernel), ("GridSearchCV(SVC)", plain)]:
        started = time.process_time()
        c, gamma, accuracy = search(Training(sample.classes, examples, seed=SEED), SvmSettings())
        seconds.append(time.process_time() - started)
        print(
            f"{name:18} {seconds[-1]:6.1f} CPU s  C {c:g}  gamma {gamma:g}  accuracy {accuracy:.4f}"
        )
    print(f"{seconds[1] / seconds[0]:.1f} times as fast, on {rows:,} rows")


if __name__ == "__main__":
    main()
