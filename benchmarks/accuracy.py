"""Print a Markdown table of what whowrote and its peers catch at 1% false positives.

    python -m benchmarks.accuracy CORPUS/benchmark.parquet --peers-python peers/bin/python

Slow detectors score a sample, and every other detector is then measured on that sample too.
The peers' packages go into an environment of their own:

\b
    python -m venv peers && peers/bin/pip install is-it-slop lmscan thinkst-zippy
"""

import hashlib
import json
import math
import random
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np

import whowrote
from benchmarks import peers
from whowrote.datasets import read_dataset
from whowrote.errors import WhowroteError
from whowrote.evaluation.comparison import RESAMPLES
from whowrote.evaluation.intervals import estimate, group_numbers
from whowrote.evaluation.ranking import HumanScores, share_above
from whowrote.inputs import Document
from whowrote.labels import HUMAN, MACHINE
from whowrote.progress import with_progress
from whowrote.reports.evaluation_figures import percent

RATE = 0.01
CAUGHT = (MACHINE, "machine_humanized")
HEADER = ("detector", "texts", *(f"`{label}` caught" for label in CAUGHT), "non-native flagged")


@dataclass(frozen=True)
class Contender:
    title: str
    key: str
    """Changes whenever its scores can."""
    slow: bool
    score: Callable[[list[str]], Iterable[float]]


def own_model(name):
    detector = whowrote.Detector.load(name)

    def score(texts):
        return (one.log_odds for one in detector.measure(map(Document, range(len(texts)), texts)))

    # A model in the making changes without a new version, and so does the code that scores.
    package = Path(whowrote.__file__).parent
    code = sorted([*package.glob("text/**/*.py"), *package.glob("methods/**/*.py")])
    key = digest(detector.model.fingerprint.encode() + b"".join(map(Path.read_bytes, code)))
    slow = not detector.model.method.uses_one_core
    return Contender(f"whowrote `{name}` {detector.model.version}", key, slow, score)


def peer(name, python):
    def score(texts):
        with tempfile.TemporaryDirectory() as scratch:
            table = Path(scratch) / "texts.jsonl"
            table.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            yield from map(float, output_of(peers.command(name, table, python)))

    title = f"{name} {''.join(output_of(peers.command(name, python=python))).strip()}"
    return Contender(title, title, peers.PEERS[name].slow, score)


def output_of(command):
    """Its lines as they come."""
    with tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            yield from process.stdout
        if process.returncode:
            errors.seek(0)
            last_line = errors.read().strip().rpartition("\n")[2]
            raise WhowroteError(last_line or f"it ended with status {process.returncode}")


def digest(content):
    return hashlib.sha256(content).hexdigest()


def cached_scores(contender, texts, folder):
    """Each new score is stored as it comes, so that a stopped run resumes."""
    keys = [digest(json.dumps(text).encode()) for text in texts]
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "scores.sqlite", isolation_level=None)) as cache:
        cache.execute("PRAGMA synchronous = OFF")
        cache.execute("CREATE TABLE IF NOT EXISTS scores (detector, text, score)")
        stored = "SELECT text, score FROM scores WHERE detector = ?"
        known = dict(cache.execute(stored, [contender.key]))
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            scores = contender.score(list(new.values()))
            for score, key in zip(with_progress(scores, "texts", len(new)), new, strict=True):
                if score is None or not math.isfinite(score):
                    raise WhowroteError("it gave a text no score")
                cache.execute("INSERT INTO scores VALUES (?, ?, ?)", [contender.key, key, score])
                known[key] = score
    return np.array([known[key] for key in keys])


def stratified_sample(dataset, size, seed):
    """Positions, in proportion from each label of each source. A larger sample holds a smaller."""
    strata = defaultdict(list)
    for row, stratum in enumerate(zip(dataset.labels, dataset.column("source"), strict=True)):
        strata[stratum].append(row)
    rng, turn = random.Random(seed), {}
    for rows in strata.values():
        rng.shuffle(rows)
        turn |= {row: (place + 0.5) / len(rows) for place, row in enumerate(rows)}
    return sorted(sorted(turn, key=turn.get)[:size])


def figures(dataset, scores, seed):
    """The shares above the line that 1% of these humans exceed."""
    labels = np.array(dataset.labels)
    is_human = labels == HUMAN
    non_native = is_human & (np.array(dataset.column("writer")) == "non-native")
    parts = {label: labels == label for label in CAUGHT} | {"non-native": non_native}

    def measure(sample):
        line = HumanScores.of(sample.where(is_human), scores).threshold(RATE)
        return {name: share_above(sample.where(of), scores, line) for name, of in parts.items()}

    found = estimate(measure, group_numbers(dataset), resamples=RESAMPLES, seed=seed)
    return [f"{one.value} {one.interval}".strip() for one in map(percent, found.values())]


def markdown_row(cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


@click.command(help=__doc__)
@click.argument("benchmark", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--model", "models", multiple=True, default=("default", "thorough"), show_default=True
)
@click.option(
    "--peer",
    "peer_names",
    type=click.Choice([*peers.PEERS, "none"]),
    multiple=True,
    default=tuple(name for name in peers.PEERS if name != "fast-detectgpt"),
    help="Only these peers. By default all but fast-detectgpt, which is the slowest.",
)
@click.option(
    "--peers-python",
    type=click.Path(exists=True, dir_okay=False, executable=True),
    default=sys.executable,
    help="The interpreter that has the peers' packages.",
)
@click.option("--sample", "size", type=click.IntRange(1), default=600, show_default=True)
@click.option(
    "--rows",
    "own_sizes",
    type=(str, click.IntRange(1)),
    multiple=True,
    metavar="NAME COUNT",
    help="How many texts this slow model or peer scores, in place of --sample.",
)
@click.option("--seed", type=click.IntRange(0), default=42, show_default=True)
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/accuracy",
    show_default=True,
    help="The folder that keeps the scores.",
)
def main(benchmark, models, peer_names, peers_python, size, own_sizes, seed, cache):
    try:
        whole = read_dataset(benchmark)
        whole.column("writer")  # Missed now, not after the scoring.
    except WhowroteError as error:
        raise click.ClickException(str(error)) from error
    loaders = {name: partial(own_model, name) for name in models}
    loaders |= {name: partial(peer, name, peers_python) for name in peer_names if name != "none"}
    sizes = {min(count, len(whole)) for count in [len(whole), size, *dict(own_sizes).values()]}
    samples = {count: whole.subset(stratified_sample(whole, count, seed)) for count in sizes}
    blocks, largest, not_run = defaultdict(list), set(), []
    for name, load in loaders.items():
        click.echo(f"Scoring with {name}", err=True)
        try:
            contender = load()
            most = (
                min(dict(own_sizes).get(name, size), len(whole)) if contender.slow else len(whole)
            )
            for count, sample in samples.items():
                if count <= most:
                    found = figures(sample, cached_scores(contender, sample.texts, cache), seed)
                    blocks[count].append([contender.title, f"{count:,}", *found])
            largest.add(most)
        except WhowroteError as error:
            not_run.append([name, f"not run: {error}", "", "", ""])
    rows = [row for count in sorted(largest, reverse=True) for row in blocks[count]]
    for cells in [HEADER, ["---"] * len(HEADER), *rows, *not_run]:
        click.echo(markdown_row(cells))
    click.echo(
        "\nEach figure is the share that scores above 99% of the human texts in its row, with a "
        f"95% interval. Under {len(whole):,} texts, they are a sample in proportion from each "
        f"label of each source (seed {seed})."
    )


if __name__ == "__main__":
    main()
