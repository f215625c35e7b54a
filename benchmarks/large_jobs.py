"""Time and memory over a million rows in each streamed format, and what Ray adds.

    python -m benchmarks.large_jobs CORPUS

Rows have 30 words and keep their columns. Ray's overhead is the line through a small and a large
job of 240-word texts, beside the local engine's. Needs Linux and the `ray` extra.
"""

import json
import tempfile
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from loky import cpu_count

from benchmarks.speed import report, run, texts_of_equal_length

SHORT_WORDS = 30
FORMATS = ("jsonl", "jsonl.gz", "jsonl.zst", "csv", "parquet")
SHARDS = 10
CLUSTER_CORES = 64


def write_table(path, texts, numbers):
    rows = (
        {"id": row, "text": texts[row % len(texts)], "url": f"page/{row}", "rank": row / 7}
        for row in numbers
    )
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(list(rows)), path)
    elif path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.Table.from_pylist(list(rows)), path)
    else:
        with pa.output_stream(path, buffer_size=1 << 20) as out:
            for row in rows:
                out.write(json.dumps(row).encode() + b"\n")


def measure_formats(folder, texts, rows, kinds):
    short = [" ".join(text.split()[:SHORT_WORDS]) for text in texts]
    for kind in kinds:
        table, output = folder / f"in.{kind}", folder / f"out.{kind}"
        write_table(table, short, range(rows))
        measured = run("scan", table, "--keep-columns", "all", "--output", output)
        report(f"{rows:,} short rows, {kind} in and out", *measured, rows)
        table.unlink()
        output.unlink()


def measure_engines(folder, texts, large):
    small, seconds = large // 10, {}
    for count in (small, large):
        (shards := folder / f"shards-{count}").mkdir()
        for shard in range(SHARDS):
            write_table(shards / f"{shard}.jsonl.zst", texts, range(shard, count, SHARDS))
        for engine in ("local", "ray"):
            measured = run("scan", shards, "--engine", engine, "-o", folder / f"{engine}.jsonl")
            report(f"{count:,} texts, {engine} engine", *measured, count)
            seconds[engine, count] = measured[0]
        if (folder / "local.jsonl").read_bytes() != (folder / "ray.jsonl").read_bytes():
            raise click.ClickException("the engines' outputs differ")
    each = {}
    for engine in ("local", "ray"):
        each[engine] = (seconds[engine, large] - seconds[engine, small]) / (large - small)
        start = seconds[engine, small] - small * each[engine]
        click.echo(f"{engine}: {start:.1f} s to start, then {1 / each[engine]:,.0f} texts a second")
    return each["ray"]


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rows", default=1_000_000, help="For the formats; 0 leaves them out.")
@click.option("--texts", "count", default=100_000, help="For the engines; 0 leaves them out.")
@click.option("--format", "kinds", multiple=True, type=click.Choice(FORMATS), default=FORMATS)
def main(corpus, rows, count, kinds):
    texts = texts_of_equal_length(corpus)
    with tempfile.TemporaryDirectory() as scratch:
        if rows:
            measure_formats(Path(scratch), texts, rows, kinds)
        if count:
            core_hours = 1e9 * measure_engines(Path(scratch), texts, count) * cpu_count() / 3600
            click.echo(
                f"estimate, not measured: a billion such texts take {core_hours:,.0f} core-hours, "
                f"or {core_hours / CLUSTER_CORES:.1f} hours on {CLUSTER_CORES} cores"
            )


if __name__ == "__main__":
    main()
