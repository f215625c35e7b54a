import errno
import os
import shutil
import signal
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from command import json_lines, whowrote
from safetensors.numpy import load_file, save_file

from whowrote.batch.scanner import Scanner
from whowrote.batch.shards import Shard

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

STORED_MODEL = Path(__file__).parent.parent / "stored/format-1/char-lr"
SAVING_ALWAYS = "from whowrote.batch import run; run._SAVE_SECONDS = -1"
KILL = "os.kill(os.getpid(), signal.SIGKILL)"


def at_call(function, number, action):
    """A prelude that acts just before the scan's nth call of a function of `os`."""
    return f"""{SAVING_ALWAYS}
import itertools, os, resource, signal
real, calls = os.{function}, itertools.count(1)
def hooked(file, *others, **named):
    if (isinstance(file, int) or "whowrote-partial" in str(file)) and next(calls) == {number}:
        {action}
    return real(file, *others, **named)
os.{function} = hooked
"""


def content(name):
    if name.endswith("parquet"):
        return pq.read_table(name).to_pylist()
    return pa.input_stream(name).read()


def litter():
    return list(Path().glob(".*partial"))


@pytest.fixture
def interrupt(monkeypatch, saving_always):
    def interrupt(*arguments, after=2):
        """Press Ctrl-C after some pieces."""
        pieces, real = iter(range(after)), Scanner.__call__

        def scan(scanner, piece):
            if next(pieces, None) is None:
                raise KeyboardInterrupt
            return real(scanner, piece)

        with monkeypatch.context() as patched:
            patched.setattr(Scanner, "__call__", scan)
            run = whowrote(*arguments, "--workers", 1)
        assert run.exit_code == 130
        return run

    return interrupt


@pytest.mark.parametrize("kind", ["jsonl", "jsonl.gz", "jsonl.zst", "csv", "parquet"])
def test_a_killed_scan_goes_on_and_has_every_row_once(corpus, start, kind):
    corpus("in/a.jsonl", 90), corpus("in/b.jsonl", 230, first=90)
    scan = ["scan", "in", "--drop", "machine", "--workers", 1, "-o"]
    whole = whowrote(*scan, f"whole.{kind}")
    for _ in range(2):  # Each time with a piece written that no checkpoint counts.
        assert start(*scan, f"out.{kind}", prelude=at_call("fsync", 3, KILL)).wait() == -9
        assert not Path(f"out.{kind}").exists()
    resumed = whowrote(*scan, f"out.{kind}")
    assert "resuming after" in resumed.stderr
    assert content(f"out.{kind}") == content(f"whole.{kind}")
    assert resumed.exit_code == whole.exit_code == 1
    assert resumed.stderr.splitlines()[-1] == whole.stderr.splitlines()[-1]
    assert not litter()


@pytest.mark.parametrize(
    ("kind", "function", "number"),
    [
        ("csv", "fsync", 1),  # Before any checkpoint.
        ("csv", "replace", 2),  # With a checkpoint half made.
        ("csv", "replace", 3),  # With all done but the renaming.
        ("csv", "unlink", 1),  # With the output in place, and a checkpoint without data.
        ("csv", "rmdir", 1),
        ("parquet", "replace", 4),
        ("parquet", "unlink", 2),
    ],
)
def test_a_kill_between_any_two_steps(corpus, start, kind, function, number):
    scan = ["scan", corpus("in.jsonl", 100), "--workers", 1, "-o"]
    whowrote(*scan, f"whole.{kind}")
    assert start(*scan, f"out.{kind}", prelude=at_call(function, number, KILL)).wait() == -9
    if Path(f"out.{kind}").exists():
        assert content(f"out.{kind}") == content(f"whole.{kind}")
    whowrote(*scan, f"out.{kind}")
    assert content(f"out.{kind}") == content(f"whole.{kind}")
    assert not litter()


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 143)])
def test_a_signal_from_outside_and_a_second_run(corpus, start, wait_for_checkpoint, sent, status):
    scan = ["scan", corpus("in.jsonl", 700), "--workers", 2, "-o", "out.jsonl"]
    Path("out.jsonl").write_text("older")
    first = start(*scan, prelude=at_call("fsync", 9, "signal.pause()"))
    wait_for_checkpoint(first)
    second = whowrote(*scan)
    assert (second.exit_code, "another scan is writing" in second.stderr) == (2, True)
    first.send_signal(sent)
    assert first.wait() == status
    assert Path("out.jsonl").read_text() == "older"
    assert "resuming after" in whowrote(*scan).stderr
    ids = [row["id"] for row in json_lines(Path("out.jsonl").read_text())]
    assert ids[:5] + ids[6:] == [row for row in range(700) if row != 5]
    assert not litter()


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_a_full_disk(corpus, start, kind):
    scan = ["scan", corpus("in.jsonl", 200), "--keep-columns", "all", "--workers", 1, "-o"]
    whowrote(*scan, f"whole.{kind}")
    fill = "resource.setrlimit(resource.RLIMIT_FSIZE, (os.fstat(file).st_size + 999,) * 2)"
    full = start(*scan, f"out.{kind}", prelude=at_call("fsync", 1, fill))
    assert full.wait() == 2
    assert f"out.{kind}: file too large" in Path(full.log).read_text().splitlines()[-1]
    assert not Path(f"out.{kind}").exists()
    assert "resuming after" in whowrote(*scan, f"out.{kind}").stderr
    assert content(f"out.{kind}") == content(f"whole.{kind}")


@pytest.mark.parametrize("what", ["the input", "the model", "an option"])
def test_a_change_is_noticed(corpus, interrupt, what):
    path, model = corpus("in.jsonl", 200), shutil.copytree(STORED_MODEL, Path("model"))
    scan = ["scan", path, "--model", model]
    interrupt(*scan, "-o", "out.jsonl")
    if what == "the input":  # With its size and its date as they were.
        before = path.stat()
        path.write_text(path.read_text().replace('"id": 1,', '"id": 7,'))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif what == "the model":
        weights = load_file(model / "weights.safetensors")
        halved = {name: one / 2 for name, one in weights.items() if one.dtype.kind == "f"}
        save_file(weights | halved, model / "weights.safetensors")
    else:
        scan.append("--include-text")
    assert f"afresh: {what} changed" in whowrote(*scan, "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_text() == whowrote(*scan, "--format", "jsonl").stdout
    assert not litter()


def test_a_mistyped_command_costs_no_saved_work(corpus, interrupt):
    path = corpus("in.jsonl", 200)
    assert "will go on" in interrupt("scan", path, "-o", "out.csv").stderr
    assert whowrote("scan", "typo.jsonl", "-o", "out.csv").exit_code == 1
    interrupt("scan", path, "--include-text", "-o", "out.csv", after=1)
    assert not Path("out.csv").exists()
    assert "resuming after" in whowrote("scan", path, "-o", "out.csv").stderr
    assert not litter()


@pytest.mark.parametrize("damaged", ["*.json", "*.data"])
def test_damaged_work_is_done_again(corpus, interrupt, damaged):
    path = corpus("in.jsonl", 200)
    interrupt("scan", path, "-o", "out.jsonl")
    (file,) = litter()[0].glob(damaged)
    file.write_bytes(file.read_bytes()[:-9])
    whowrote("scan", path, "-o", "out.jsonl")
    assert Path("out.jsonl").read_text() == whowrote("scan", path, "--format", "jsonl").stdout


def test_a_table_that_fails_on_resuming_is_reported(corpus, interrupt, monkeypatch):
    scan = ["scan", corpus("in.jsonl", 200), "-o", "out.jsonl"]
    interrupt(*scan)

    def fail(shard):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(Shard, "open", fail)
    assert "in.jsonl: input/output error" in whowrote(*scan).stderr
    assert json_lines(Path("out.jsonl").read_text())[-1]["error"] == "input/output error"


def test_an_unreadable_file_is_reported_once(corpus, interrupt):
    corpus("in/a.jsonl", 255, characters=9), corpus("in/c.jsonl", 9)
    Path("in/b.parquet").write_text("junk")  # The last text of the first piece.
    interrupt("scan", "in", "-o", "out.jsonl", after=1)
    assert "resuming after 256" in whowrote("scan", "in", "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_text() == whowrote("scan", "in", "--format", "jsonl").stdout


def test_documents_and_kept_parquet_columns_resume(interrupt):
    Path("in").mkdir()
    for number in range(3):
        Path(f"in/{number}.txt").write_text("Words. ")
    texts = [f"Row {row}." for row in range(600)]
    pq.write_table(pa.table({"text": texts, "row": range(600)}), "in/rows.parquet")
    scan = ["scan", "in", "--keep-columns", "row", "-o", "out.parquet"]
    interrupt(*scan)
    assert "resuming after" in whowrote(*scan).stderr
    assert pq.read_table("out.parquet")["row"].to_pylist() == [None] * 3 + list(range(600))


def test_a_scan_that_saved_nothing_leaves_nothing(corpus, interrupt):
    interrupt("scan", corpus("in.jsonl", 20), "-o", "out.jsonl", after=0)
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_a_pipe_is_never_resumed(corpus, interrupt):
    interrupt("scan", corpus("in.jsonl", 200), os.devnull, "-o", "out.jsonl")
    assert not litter()


def test_other_commands_tidy_up_when_terminated(corpus, start):
    prelude = (
        "import os; from whowrote.measuring import Measurer\n"
        "Measurer.__call__ = lambda *_: os.kill(os.getpid(), 15)"
    )
    assert start("explain", corpus("in.jsonl", 9), "-o", "o.jsonl", prelude=prelude).wait() == 143
    assert not litter()


def test_a_table_that_changes_under_the_scan_is_reported(corpus, monkeypatch):
    path, real = corpus("in.jsonl", 200), Scanner.__call__

    def scan(scanner, piece):
        os.utime(path, (0, 0))
        return real(scanner, piece)

    monkeypatch.setattr(Scanner, "__call__", scan)
    run = whowrote("scan", path, "--format", "jsonl", "--workers", 1)
    assert "changed while it was being read" in json_lines(run.stdout)[-1]["error"]
