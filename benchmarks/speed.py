"""Time whole `whowrote` processes, start-up included, and the library.

    python -m benchmarks.speed CORPUS

Needs Linux: memory is the peak of the proportional set sizes of the process and its workers.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from select import select
from statistics import median
from timeit import timeit

import click
import pandas as pd

from benchmarks import peers
from tests.builders import write_document
from whowrote import Detector, read_documents

WORDS = 240
SCAN_MANY = """import json, sys, whowrote
whowrote.Detector.load().scan_many(json.loads(line)["text"] for line in open(sys.argv[1]))"""


def memory_of(process_id):
    with suppress(OSError, TypeError):
        own = re.search(r"Pss: +(\d+)", Path(f"/proc/{process_id}/smaps_rollup").read_text())
        lists = Path(f"/proc/{process_id}/task").glob("*/children")
        children = [child for listed in lists for child in listed.read_text().split()]
        return int(own[1]) / 1000 + sum(map(memory_of, children))
    return 0


def whowrote(*arguments):
    return [sys.executable, "-m", "whowrote", *map(str, arguments)]


def run(*arguments):
    return timed(whowrote(*arguments))


def medians(runs):
    return map(median, zip(*runs, strict=True))


def timed(command):
    """Seconds and peak megabytes."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        ended = os.pidfd_open(process.pid)  # Unlike `wait` with a timeout, it wakes us at once.
        while not select([ended], [], [], max((time.perf_counter() - started) / 5, 0.05))[0]:
            peak = max(peak, memory_of(process.pid))
        os.close(ended)
    if process.returncode:
        raise click.ClickException(f"{command} failed")
    return time.perf_counter() - started, peak


def report(name, seconds, megabytes=None, texts=1):
    rate = f"{texts / seconds:,.0f} a second" if texts > 1 else ""
    click.echo(
        f"{name:<42}{seconds:7.2f} s{rate:>18}" + (f"{megabytes:6.0f} MB" if megabytes else "")
    )


def texts_of_equal_length(corpus):
    found = (document.text for document in read_documents(sorted(corpus.glob("unseen/*.parquet"))))
    starts = (re.match(rf"(?:\s*+\S++){{{WORDS}}}", text) for text in found)
    texts = [start[0] for start in starts if start and start[0].count(" the ") > 3]
    random.Random(0).shuffle(texts)
    return texts


def book(folder, texts, words):
    parts = [texts[row % len(texts)] for row in range(words // WORDS)]
    return write_document(folder / "book.txt", parts)


def write_texts(path, texts, count):
    lines = (json.dumps({"text": texts[row % len(texts)]}) + "\n" for row in range(count))
    path.write_text("".join(lines))
    return path


def race(folder, texts, peers_python, **_):
    """Turn about with is-it-slop. The short job is the median of five."""
    for count, turns in [(5_000, 5), (100_000, 1)]:
        table = write_texts(folder / "texts.jsonl", texts, count)
        commands = {
            "scan": whowrote("scan", table, "--format", "jsonl"),
            "scan_many": [sys.executable, "-c", SCAN_MANY, table],
        }
        if peers_python:
            commands["is-it-slop"] = peers.command("is-it-slop", table, peers_python)
        runs = [[timed(command) for command in commands.values()] for _ in range(turns)]
        for name, own in zip(commands, zip(*runs, strict=True), strict=True):
            report(f"{count:,} texts, {name}", *medians(own), count)


def documents(folder, texts, **_):
    # The PDFs are built with a font that has few other characters.
    plain = [" ".join(text.split()) for text in texts if text.isascii()]
    for suffix in ("txt", "docx", "pdf"):
        essay = write_document(folder / f"essay.{suffix}", plain[:3])
        report(f"one essay, {suffix}", *medians([run("scan", essay) for _ in range(5)]))
    for count in (500, 5_000):
        (essays := folder / f"essays-{count}").mkdir()
        for number in range(count):
            suffix = ("docx", "pdf")[number % 2]
            write_document(essays / f"{number}.{suffix}", plain[number : number + 3])
        report(f"{count:,} essays, docx and PDF", *run("scan", essays), count)
    report("500 as an HTML report", *run("scan", folder / "essays-500", "--format", "html"), 500)
    for words in (300_000, 3_000_000):
        report(f"one text of {words:,} words", *run("scan", book(folder, texts, words)))


def research(folder, texts, corpus, **_):
    for words in (1_000, 10_000):
        report(f"explain, {words:,} words", *run("explain", book(folder, texts, words)))
    rows = pd.read_parquet(corpus / "unseen", columns=["text", "label", "group"])
    rows = rows[rows.label.isin(["human", "machine"])]
    for count in (2_000, 20_000):
        rows.sample(count, random_state=0).to_parquet(table := folder / "rows.parquet")
        for name, *options in [
            ["evaluate"],
            ["vocabulary"],
            ["train", "--method", "ngram-lr", "--output", folder / "model"],
        ]:
            report(f"{name}, {count:,} rows", *run(name, table, *options), count)


def thorough(folder, texts, **_):
    """After loading, turn about with plain two-model Fast-DetectGPT."""
    words = " ".join(texts[:20]).split()
    parts = [" ".join(words[start : start + 300]) for start in range(0, 3300, 300)]
    report("thorough, whole command", *run("scan", book(folder, parts, 240), "--model", "thorough"))
    scorers = {"thorough": Detector.load("thorough").scan, "Fast-DetectGPT": peers.FastDetectGPT()}
    seconds = [
        [timeit(partial(each, text), number=1) for each in scorers.values()] for text in parts
    ]
    for name, middle in zip(scorers, medians(seconds[1:]), strict=True):
        report(f"300 words, {name}", middle)


PARTS = {part.__name__: part for part in (race, documents, research, thorough)}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(PARTS), default=tuple(PARTS))
@click.option("--peers-python", help="An interpreter that has is-it-slop.")
def main(corpus, only, peers_python):
    texts = texts_of_equal_length(corpus)
    for name in only:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Path(scratch), texts, corpus=corpus, peers_python=peers_python)


if __name__ == "__main__":
    main()
