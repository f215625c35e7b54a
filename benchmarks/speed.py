"""Time whole `whowrote` processes, start-up included, and the library.

    python -m benchmarks.speed CORPUS

Needs Linux: memory is the peak of the proportional set sizes of the process and its workers.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import click

from tests.builders import write_document
from whowrote import Detector, read_documents

WORDS = 240


def memory_of(process_id):
    with suppress(OSError, TypeError):
        own = re.search(r"Pss: +(\d+)", Path(f"/proc/{process_id}/smaps_rollup").read_text())
        lists = Path(f"/proc/{process_id}/task").glob("*/children")
        children = [child for listed in lists for child in listed.read_text().split()]
        return int(own[1]) / 1000 + sum(map(memory_of, children))
    return 0


def run(*arguments):
    """Seconds and peak megabytes."""
    command = [sys.executable, "-m", "whowrote", *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, memory_of(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=max((time.perf_counter() - started) / 10, 0.02))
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


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpus):
    texts = texts_of_equal_length(corpus)
    # The PDFs are built with a font that has few other characters.
    plain = [" ".join(text.split()) for text in texts if text.isascii()]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for suffix in ("txt", "docx", "pdf"):
            essay = write_document(folder / f"essay.{suffix}", plain[:3])
            runs = [run("scan", essay) for _ in range(5)]
            report(f"one essay, {suffix}", *map(median, zip(*runs, strict=True)))
        for count in (5_000, 50_000):
            lines = (json.dumps({"text": texts[row % len(texts)]}) + "\n" for row in range(count))
            (table := folder / "texts.jsonl").write_text("".join(lines))
            report(f"{count:,} texts, JSONL", *run("scan", table, "--format", "jsonl"), count)
        (essays := folder / "essays").mkdir()
        for number in range(500):
            suffix = ("docx", "pdf")[number % 2]
            write_document(essays / f"{number}.{suffix}", plain[3 * number : 3 * number + 3])
        report("500 essays, docx and PDF", *run("scan", essays), 500)
        report("the same, as an HTML report", *run("scan", essays, "--format", "html"), 500)
        for words in (30_000, 300_000, 3_000_000):
            parts = (texts[row % len(texts)] for row in range(words // WORDS))
            book = write_document(folder / "book.txt", list(parts))
            report(f"one text of {words:,} words", *run("scan", book))
    for name, workers in [("scan_many", None), ("scan_many, workers=1", 1)]:
        detector, started = Detector.load(workers=workers), time.perf_counter()
        detector.scan_many(texts[:5_000])
        report(f"5,000 texts, {name}", time.perf_counter() - started, texts=5_000)


if __name__ == "__main__":
    main()
