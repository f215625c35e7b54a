import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import write_document
from command import json_lines, whowrote
from samples import ESSAY, LINCOLN

from whowrote import parallel, progress, read_documents


def scanned(*arguments):
    return json_lines(whowrote("scan", *arguments, "--format", "jsonl").stdout)


def test_workers_parse_documents_as_the_library_does(bundled, monkeypatch):
    Path("in").mkdir()
    for number, suffix in enumerate(["docx", "pdf", "txt", "odt"]):
        write_document(Path(f"in/{number}.{suffix}"), LINCOLN.split("\n\n"))
    Path("in/4.pdf").write_text("junk")
    expected = [result.to_dict() for result in bundled.scan_documents(read_documents("in"))]
    monkeypatch.setattr(parallel, "_ALONE_SECONDS", -1)
    monkeypatch.setattr(parallel, "_START_SECONDS", -1)
    assert scanned("in", "--workers", 2) == expected


def test_urls_give_what_the_files_do(corpus, website, tmp_path):
    packed = gzip.compress(corpus("in/part10.jsonl", 9).read_bytes())
    corpus("in/deep/a.jsonl", 9, first=20)
    Path("in/part9.jsonl.gz").write_bytes(packed)
    pq.write_table(pa.table({"id": ["p"], "text": [ESSAY]}), "in/z.parquet")
    Path("in/.hidden.txt").write_text("Words.")
    local = whowrote("scan", tmp_path / "in", "--format", "jsonl").stdout
    assert whowrote("scan", (tmp_path / "in").as_uri(), "--format", "jsonl").stdout == local
    fetched = whowrote("scan", f"{website}/in/", "--format", "jsonl").stdout
    assert fetched.replace(website, str(tmp_path)) == local


def test_a_signature_stays_out_of_the_output(write_rows, website):
    write_rows("in.jsonl", ['"Words."'])
    (row,) = scanned(f"{website}/in.jsonl?signature=secret")
    assert row["id"] == f"{website}/in.jsonl:1"


def test_a_url_that_cannot_be_fetched_stops_the_scan(website):
    run = whowrote("scan", f"{website}/none.jsonl?signature=secret", "-o", "out.csv")
    assert run.exit_code == 2
    assert re.fullmatch(r"whowrote: cannot fetch \S+/none.jsonl: [^?\n]+\n", run.stderr)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_progress_tells_the_share_and_the_time_left(corpus, monkeypatch, kind):
    rows = json_lines(
        re.sub(r".*cut sho\n", "", corpus("in.jsonl", 300, characters=700).read_text())
    )
    pq.write_table(pa.Table.from_pylist(rows), "in.parquet")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    shown = whowrote("scan", f"in.{kind}", "-o", "out.csv").stderr
    share, count = re.search(r"(\d+)%\|.*?\| (\d+) texts, .*? left", shown).groups()
    assert abs(int(share) - int(count) / 3) < 10
    assert re.search(r"100%\|.*?\| (299|300) texts, .*? 00:00 left\s*\n", shown)


def test_a_log_has_each_message_on_a_line_of_its_own(write_rows, monkeypatch):
    path = write_rows("in.jsonl", (['"a"' + " " * 200] * 199 + ["{bad"]) * 5)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    lines = whowrote("scan", path, "-o", "out.csv").stderr.split("\n")
    assert any("texts/s" in line for line in lines)
    assert sum(line.startswith("whowrote: ") for line in lines) == 6


def test_jsonl_needs_no_heavy_library(write_rows):
    path = write_rows("in.jsonl", [json.dumps({"text": f"{ESSAY} Café."}, ensure_ascii=False)])
    command = [sys.executable, "-X", "importtime", "-m", "whowrote", "scan", path, "-o", "o.jsonl"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in timings.splitlines()}
    assert "numpy" in imported
    assert not imported & {"chardet", "fsspec", "jinja2", "lxml", "pyarrow", "ray", "tqdm"}
