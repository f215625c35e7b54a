"""Start `whowrote serve`, and post texts of 240 words to /v1/scan over loopback.

    python -m benchmarks.load CORPUS

Each client sends its next request when the last is answered. They share the cores with the server,
so they speak HTTP by hand. Needs Linux: memory is that of the server and its workers.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np

from benchmarks.speed import memory_of, texts_of_equal_length

ROUNDS = 10


def request(path, **body):
    content = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


async def client(port, requests, outcomes):
    """Adds the seconds of each request to `outcomes`, and whether it got a verdict."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        for one in requests:
            started = time.perf_counter()
            writer.write(one)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            judged = head.startswith(b"HTTP/1.1 200") and bool(json.loads(body)["verdict"])
            outcomes.append((time.perf_counter() - started, judged))
    finally:
        writer.close()


def report(name, outcomes, seconds, megabytes):
    waits, judged = np.array(outcomes).T
    p50, p99, longest = 1000 * np.quantile(waits, [0.5, 0.99, 1])
    click.echo(
        f"{name:>8}{len(waits) / seconds:10.0f}{p50:8.0f}{p99:8.0f}{longest:8.0f}"
        f"{len(judged) - judged.sum():8.0f}{megabytes:6.0f}"
    )


async def measure(port, process_id, texts, count, clients, with_lime):
    scans = cycle([request("/v1/scan", text=text) for text in texts])
    explanations = cycle([request("/v1/explain", text=texts[0], method="lime")] * with_lime)
    explaining = asyncio.create_task(client(port, explanations, []))
    click.echo("requests  a second  p50 ms  p99 ms  max ms  errors    MB")
    everything, began = [], time.perf_counter()
    for _ in range(ROUNDS):
        outcomes, share, started = [], islice(scans, count // ROUNDS), time.perf_counter()
        await asyncio.gather(*(client(port, share, outcomes) for _ in range(clients)))
        everything += outcomes
        seconds = time.perf_counter() - started
        report(f"{len(everything):,}", outcomes, seconds, memory_of(process_id))
    report("all", everything, time.perf_counter() - began, memory_of(process_id))
    explaining.cancel()


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--requests", "count", type=click.IntRange(ROUNDS), default=50_000, show_default=True)
@click.option("--clients", type=click.IntRange(1), default=32, show_default=True)
@click.option("--with-lime", is_flag=True, help="One more client asks for LIME all the while.")
def main(corpus, count, clients, with_lime):
    texts = texts_of_equal_length(corpus)
    command = [sys.executable, "-m", "whowrote", "serve", "--port", "0"]
    environment = os.environ | {"WHOWROTE_API_KEY": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as server:
        try:
            port = int(re.search(r":(\d+)", server.stdout.readline())[1])
            asyncio.run(measure(port, server.pid, texts, count, clients, with_lime))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
