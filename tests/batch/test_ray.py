"""On a real Ray, which only `ray_session` starts: `ray start` would contact other hosts."""

import ipaddress
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import write_document
from command import whowrote
from samples import ESSAY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes and sockets")

CLUSTER = """
import os, sys
from whowrote.batch.ray_session import ray_session
with ray_session(None, 1) as ray:
    address = ray.get_runtime_context().gcs_address
    print(address, os.environ["RAY_AUTH_TOKEN"], file=sys.__stdout__, flush=True)
    sys.stdin.read()
"""
CRASHING = """
import os
from whowrote.batch import ray_engine
class Crashing:
    def __init__(self, *arguments):
        pass
    def __call__(self, block):
        yield os._exit(1)
ray_engine._ScanningActor, ray_engine._RETRIES = Crashing, 1
"""


@pytest.fixture(autouse=True)
def ray_s_folder(monkeypatch):
    """Short, since it holds sockets."""
    monkeypatch.setenv("RAY_TMPDIR", folder := tempfile.mkdtemp())
    yield
    shutil.rmtree(folder, ignore_errors=True)


def is_loopback(address):
    ip = ipaddress.ip_address(address.ip)
    return (getattr(ip, "ipv4_mapped", None) or ip).is_loopback


def test_a_private_ray_loses_nothing_when_its_workers_are_killed(
    corpus, start, wait_for_checkpoint, capfd
):
    corpus("in/a.jsonl", 3000), corpus("in/b.jsonl", 800, first=3000)
    write_document(Path("in/c.docx"), [ESSAY])
    scan = ["scan", "in", "--drop", "machine", "--workers", 2]
    prelude = "from whowrote.batch import run; run._SAVE_SECONDS = -1"
    process = start(*scan, "--engine", "ray", "-o", "ray.jsonl", prelude=prelude)
    wait_for_checkpoint(process)
    driver = psutil.Process(process.pid)
    driver.suspend()  # So that the scan cannot end while we look.
    titles, sockets = {}, []
    for child in driver.children(recursive=True):
        with suppress(psutil.Error):
            titles[child] = " ".join(child.cmdline())
    workers = [one for one, title in titles.items() if re.match("ray::.*(Scanning|_read)", title)]
    for worker in workers:
        worker.kill()
    for one in [driver, *titles]:
        with suppress(psutil.Error):
            sockets += one.net_connections()
    was_unfinished = not Path("ray.jsonl").exists()
    driver.resume()
    assert process.wait() == 1
    assert workers and was_unfinished
    assert sockets and all(is_loopback(end) for one in sockets for end in one[3:5] if end)
    assert not any("dashboard.py" in title for title in titles.values())
    local = whowrote(*scan, "-o", "local.jsonl")
    assert Path("ray.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
    said = re.compile("^whowrote: .*", re.MULTILINE).findall
    assert said(Path(process.log).read_text()) == said(local.stderr)
    assert capfd.readouterr().out == ""


def test_a_cluster_reads_urls_and_gives_up_on_work_that_always_crashes(corpus, start, website):
    corpus("in/a.jsonl", 90)
    when = pa.array([1], pa.timestamp("ns"))
    pq.write_table(pa.table({"text": [ESSAY], "when": when}), "in/b.parquet")
    scan = ["scan", f"{website}/in/", "--keep-columns", "all"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd="/", **pipes) as cluster:
        address, token = cluster.stdout.readline().split()
        on_ray = [*scan, "--engine", "ray", "--address", address, "-o", "ray.parquet"]
        access = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token}
        crashing = start(*on_ray, prelude=CRASHING, **access)
        assert crashing.wait(timeout=200) == 2, Path(crashing.log).read_text()
        was_unfinished = not Path("ray.parquet").exists()
        process = start(*on_ray, **access)
        assert process.wait() == 1, Path(process.log).read_text()
    said = Path(crashing.log).read_text()
    assert f"died 2 times on the same work, in or soon after {website}/in/a.jsonl" in said
    assert was_unfinished and "Traceback" not in said
    whowrote(*scan, "-o", "local.parquet")
    assert pq.read_table("ray.parquet").equals(pq.read_table("local.parquet"))


def test_an_address_where_nothing_listens_is_refused_at_once(corpus, start):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        process = start("scan", corpus("in.jsonl", 9), "--engine", "ray", "--address", address)
        assert process.wait() == 2
    (line,) = Path(process.log).read_text().splitlines()
    assert f"cannot join Ray at {address}" in line


def test_ray_takes_no_pipe():
    run = whowrote("scan", "-", "--engine", "ray", input="Words.")
    assert (run.exit_code, "save it to a file" in run.stderr) == (2, True)
