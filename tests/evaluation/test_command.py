import csv
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from command import json_lines, whowrote

HOSTILE = "<script>$x^$\x1b[2J\u202e"


@pytest.fixture
def files(toy):
    labels = ["human"] * 20 + ["machine"] * 8 + ["machine_humanized"] * 4
    writers = ["non-native"] * 5 + [""] * 26 + [HOSTILE]
    data = toy.jsonl(toy.rows(labels, writer=writers, id=["=1+1", *range(1, 32)]))
    epochs = [
        {"epoch": n, "train_loss": 1 / n, "validation_loss": 0.5, "validation_accuracy": 0.9}
        for n in (1, 2)
    ]
    scores = [3] + [-2] * 19 + [4] * 6 + [-3] * 2 + [1] + [-2] * 3
    return data, "--model", toy.saved(scores, epochs=epochs)


def figures(text, title, start):
    """The figures, without intervals, in the row that begins with `start` under a title."""
    row = re.search(rf"^{start} +(.*)", text.split(title)[1], re.MULTILINE)[1]
    return re.sub(r"\[.*?\]", "", row).split()


def test_the_text_report_has_the_figures_that_a_release_is_judged_on(files):
    run = whowrote("evaluate", *files, "--by", "writer")
    text = run.stdout
    assert run.exit_code == 0
    assert figures(text, "Caught, by", "machine")[2:] == ["75.0%", "n/a", "n/a"]
    assert figures(text, "Caught, by", "machine_humanized")[2] == "25.0%"
    assert figures(text, "Verdicts at", "human") == ["20", "5.00%", "95.0%", "0.0%", "0.0%"]
    assert figures(text, "Verdicts at", "machine")[1:3] == ["75.0%", "25.0%"]
    assert figures(text, "By writer", "non-native")[-2:] == ["20.00%", "80.0%"]
    assert figures(text, "constant answer", "always human")[0] == "62.5%"
    assert figures(text, "Confusion", "machine") == ["5", "7"]
    assert "1% needs 100" in " ".join(text.split())
    assert not re.search("[\x1b\u202e]", text)


def test_json_and_predictions(files, tmp_path):
    report, lines, sheet = (tmp_path / name for name in ("r.json", "p.jsonl", "p.csv"))
    assert (
        whowrote("evaluate", *files, *files[1:], "-o", report, "--predictions", lines).stdout == ""
    )
    first, second = json.loads(report.read_text())["models"]
    assert first["measures"] == second["measures"]
    assert first["name"] != second["name"]
    rows = json_lines(lines.read_text())
    assert len(rows) == 64
    assert np.mean([row["correct"] for row in rows]) == first["measures"]["accuracy"]["value"]
    assert [rows[0][key] for key in ("id", "label", "verdict")] == ["=1+1", "human", "machine"]

    whowrote("evaluate", *files, "--where", "writer=non-native", "--predictions", sheet)
    rows = list(csv.DictReader(sheet.read_text().splitlines()))
    assert [row["id"] for row in rows] == ["'=1+1", "1", "2", "3", "4"]


def test_the_page_is_self_contained_and_escaped(files, toy):
    other = toy.saved(np.eye(3)[[0] * 32], ("human", "machine", "machine_humanized"), name=HOSTILE)
    arguments = ("evaluate", *files, "--model", other, "--by", "writer", "--format", "html")
    page = whowrote(*arguments).stdout
    titles = re.findall("<h3>(.*?)</h3>", page)
    assert {"ROC", "Calibration", "Training: loss", "Training: accuracy"} <= set(titles)
    assert (page.count("<svg"), titles.count("Confusion matrix")) == (4, 2)
    assert not re.search("<script|https?:|[\x1b\u202e]", page)
    assert re.search(r"<text[^>]*>[^<]*&lt;script&gt;\$x\^\$", page)


@pytest.mark.parametrize("format_", ["text", "json", "html"])
@pytest.mark.parametrize(
    ("labels", "classes"),
    [(["human"], ("human", "machine")), (["AI"], ("human", "machine")), ("ABC", "ABC")],
)
def test_one_row_one_class_and_attribution(toy, labels, classes, format_):
    model = toy.saved(np.eye(len(classes)), classes)
    data = toy.jsonl(toy.rows(labels))
    run = whowrote("evaluate", data, "--model", model, "--by", "words", "--format", format_)
    assert run.exit_code == 0
    assert "always" in run.stdout
    assert not re.search(r"\bnan\b", run.stdout, re.IGNORECASE)


def test_refusals_are_one_line_and_write_nothing(files, tmp_path):
    data, out = files[0], tmp_path / "out.jsonl"
    before = data.read_bytes()
    for options, message in [
        (["-o", data, "--format", "json"], "also an input"),
        (["--predictions", data], "also an input"),
        (["-o", files[2] / "model.json"], "also an input"),
        (["--predictions", out, "-o", out, "--format", "json"], "same place"),
        (["--predictions", "-"], "same place"),
        (["--predictions", tmp_path / "p.xlsx"], ".jsonl or .csv"),
        (["--by", "year", "-o", out, "--format", "json"], "no column named 'year'"),
        (["--fpr", "0.00001", "-o", out, "--format", "json"], "calibration data"),
    ]:
        run = whowrote("evaluate", *files, *options)
        assert (run.exit_code, run.stderr.count("\n")) == (2, 1)
        assert message in run.stderr
    assert data.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.jsonl", "model"]


def test_the_page_names_its_extra(files, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    run = whowrote("evaluate", *files, "--format", "html")
    assert (run.exit_code, "'charts' extra" in run.stderr) == (2, True)


def test_the_bundled_model_needs_no_extra(toy):
    program = (
        "import sys; from whowrote.cli import main; "
        "sys.modules.update(dict.fromkeys(['sklearn', 'scipy', 'pandas', 'torch', 'matplotlib'])); "
        "main()"
    )
    data = toy.jsonl(toy.rows(["human", "machine"]))
    command = [sys.executable, "-c", program, "evaluate", data, "--format", "json"]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["rows"] == 2
