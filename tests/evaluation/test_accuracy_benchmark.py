"""The table that sets whowrote beside its peers, with a stand-in for a peer's package."""

import os
import subprocess
import sys
from pathlib import Path

LMSCAN = """
import os, pathlib, types

def scan(text):
    row = int(text.split()[-1])
    if str(row) == os.environ["FAIL_AT"]:
        raise RuntimeError("out of luck")
    with pathlib.Path(__file__).with_name("calls").open("a") as calls:
        print(row, file=calls)
    return types.SimpleNamespace(ai_probability=row % 150)
"""


def test_a_stopped_run_resumes_and_a_sample_compares_like_with_like(toy, tmp_path):
    (tmp_path / "lmscan.py").write_text(LMSCAN)
    (tmp_path / "lmscan-9.dist-info").mkdir()
    (tmp_path / "lmscan-9.dist-info" / "METADATA").write_text("Name: lmscan\nVersion: 9\n")
    labels = ["human"] * 140 + ["machine"] * 20 + ["machine_humanized"] * 20
    writers = [""] * 130 + ["non-native"] * 10 + [""] * 40
    data = toy.jsonl(toy.rows(labels, source=["one"] * 180, writer=writers))

    def table(*options, fail_at=""):
        command = [sys.executable, "-m", "benchmarks.accuracy", data, "--cache", tmp_path / "kept"]
        run = subprocess.run(
            [*command, "--model=default", "--peer=lmscan", "--sample=135", *options],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONPATH": str(tmp_path), "FAIL_AT": fail_at},
            capture_output=True,
            check=True,
            text=True,
        )
        rows = [line.strip("| ").split(" | ") for line in run.stdout.splitlines() if "|" in line]
        return [[cell.partition(" [")[0] for cell in row] for row in rows[2:]], run.stdout

    rows, _ = table("--rows", "lmscan", "180", fail_at="50")
    assert rows[-1] == ["lmscan", "not run: RuntimeError: out of luck"]
    rows, _ = table("--rows", "lmscan", "180")
    assert rows[-1] == ["lmscan 9", "180", "50.0%", "0.0%", "10.0%"]
    rows, printed = table()
    assert [(row[0].split()[0], row[1]) for row in rows] == [
        ("whowrote", "180"),
        ("whowrote", "135"),
        ("lmscan", "135"),
    ]
    assert "Under 180 texts, they are a sample" in printed
    assert (tmp_path / "calls").read_text().split() == list(map(str, range(180)))
