import csv
import io
import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from command import json_lines, whowrote
from samples import ESSAY, EXAMPLES, LINCOLN

from whowrote import Detector, read_documents

HOSTILE = ["=1+1", " @SUM(A1)", "\x1b[2Jcleared", "a\u202eb\x9b"]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text("".join(json.dumps({"id": id, "text": id + ESSAY}) + "\n" for id in HOSTILE))
    return path


def test_the_terminal_speaks_to_a_teacher():
    run = whowrote("scan", EXAMPLES)
    said = " ".join(run.stdout.split())
    assert run.exit_code == 0
    assert "machine: likely written by a language model" in said
    assert "human texts of this length" in said
    assert "0.02 false flags by chance" in said
    assert "reads as machine-written, in 1 passage. - " in said
    assert "proof" not in said.lower()


def test_the_shell_gives_the_library_s_numbers_without_heavy_imports(bundled):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "whowrote", "scan", "-", "--format", "jsonl"],
        input=ESSAY,
        capture_output=True,
        text=True,
        check=True,
    )
    assert json_lines(run.stdout) == [bundled.scan(ESSAY).to_dict() | {"id": "-"}]
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "sklearn", "scipy", "pandas", "pyarrow", "py3langid"}


def test_a_model_that_cannot_support_the_default_rate_scans_as_in_the_library(table):
    model = EXAMPLES.parent / "tests/stored/format-1/style"
    results = Detector.load(model).scan_documents(read_documents(table))
    run = whowrote("scan", table, "--model", model, "--format", "jsonl")
    assert json_lines(run.stdout) == [result.to_dict() for result in results]


def test_a_bad_input_gets_one_line_and_the_others_are_done(tmp_path):
    (tmp_path / "a.docx").write_bytes(b"PK\x03\x04 cut short")
    (tmp_path / "b.txt").write_text(LINCOLN)
    run = whowrote("scan", tmp_path, tmp_path / "missing.txt", "--format", "jsonl")
    records = json_lines(run.stdout)
    assert run.exit_code == 1
    assert [(one["verdict"] is None, bool(one["error"])) for one in records] == [
        (True, True),
        (False, False),
        (True, True),
    ]
    assert len(run.stderr.splitlines()) == 2


@pytest.mark.parametrize(
    "options", [["--fpr", "1e-7"], ["--model", "nowhere"], ["-o", "no/where"], ["-o", "out.xlsx"]]
)
def test_a_refused_command_says_why_in_one_line(options):
    run = whowrote("scan", EXAMPLES, *options)
    assert (run.exit_code, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)


@pytest.mark.parametrize("format", ["text", "jsonl", "csv"])
def test_control_characters_never_reach_the_terminal(table, format):
    shown = whowrote("scan", table, "--format", format, "--include-text").stdout
    assert "cleared" in shown
    assert not set(shown) & set("\x1b\x9b\u202e")


def test_no_cell_becomes_a_formula(table):
    shown = whowrote("scan", table, "--format", "csv", "--include-text").stdout
    rows = list(csv.DictReader(io.StringIO(shown)))
    assert [row["id"] for row in rows[:2]] == ["'=1+1", "' @SUM(A1)"]
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_parquet_holds_what_json_does(table, tmp_path):
    for name in ("out.parquet", "out.jsonl"):
        assert whowrote("scan", table, EXAMPLES, "-o", tmp_path / name).exit_code == 0
    records = json_lines((tmp_path / "out.jsonl").read_text())
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == records


@pytest.mark.parametrize("route", ["itself", "folder", "link", "hard link"])
def test_an_output_never_replaces_an_input(table, tmp_path, route):
    before, alias = table.read_bytes(), tmp_path / "alias.jsonl"
    if route == "link":
        alias.symlink_to(table)
    elif route == "hard link":
        alias.hardlink_to(table)
    source = tmp_path if route == "folder" else table
    run = whowrote("scan", source, "-o", alias if "link" in route else table)
    assert run.exit_code == 2
    assert "also an input" in run.stderr
    assert table.read_bytes() == before


@pytest.mark.parametrize("command", ["scan", "explain"])
def test_a_mistyped_input_costs_no_earlier_results(tmp_path, command):
    (output := tmp_path / "results.jsonl").write_text("earlier")
    assert whowrote(command, tmp_path / "typo.csv", "-o", output).exit_code == 1
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(output, "earlier")]
