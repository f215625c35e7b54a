import json

import numpy as np
import pytest
from command import json_lines, whowrote
from pytest import approx
from toy_data import write_csv

from whowrote.evaluation.intervals import Sample
from whowrote.evaluation.official import pan_measures
from whowrote.labels import KINDS


def official(data, model, task):
    run = whowrote("evaluate", data, "--model", model, "--task", task, "--format", "json")
    assert run.exit_code == 0, run.stderr
    entry = json.loads(run.stdout)["models"][0]
    return {name: found["value"] for name, found in entry["official"].items()}, entry["notes"]


def test_pan_measures_on_a_worked_example():
    # One of each: caught, unanswered and missed machines; cleared, accused humans.
    is_machine, scores = np.arange(5) < 3, np.array([0.9, 0.5, 0.2, 0.1, 0.6])
    found = pan_measures(Sample(np.arange(5), np.ones((5, 1))), is_machine, scores)
    expected = {
        "roc-auc": 4 / 6,
        "brier": 1 - (0.01 + 0.25 + 0.64 + 0.01 + 0.36) / 5,
        "c@1": (2 + 1 * 2 / 5) / 5,
        "f1": 2 / (2 + 1 + 2),
        "f05u": 1.25 / (1.25 + 0.25 * 2 + 1),
    }
    expected["mean"] = sum(expected.values()) / 5
    assert {name: values[0] for name, values in found.items()} == approx(expected)


def test_pan_answers_turn_at_the_threshold(toy):
    model = toy.saved([-800, 1, 2, np.nextafter(2, 3), 5, 800])
    rows = toy.rows([0, 0, 1, 1, 0, 1], id=list("abcdef"))
    rows[4]["text"] = toy.text(4, short=True)
    data, out = toy.jsonl(rows), toy.folder / "new" / "out"
    assert whowrote("submit", "pan25", data, out, "--model", model).exit_code == 0
    answers = json_lines((out / "predictions.jsonl").read_text())
    assert [answer["id"] for answer in answers] == list("abcdef")
    labels = [answer["label"] for answer in answers]
    assert 0 == labels[0] < labels[1] < labels[2] < 0.5 < labels[3] < labels[4] < labels[5] == 1

    for row, answer in zip(rows, answers, strict=True):
        alone = toy.jsonl([{"id": row["id"], "text": row["text"]}], "one.jsonl")
        assert json_lines(whowrote("submit", "pan25", alone, "-", "--model", model).stdout) == [
            answer
        ]
    measures, _ = official(data, model, "pan25")
    brier = 1 - np.mean((np.array(labels) - [0, 0, 1, 1, 0, 1]) ** 2)
    assert (measures["c@1"], measures["brier"]) == approx((4 / 6, brier))


def test_pan_kinds_skip_plain_machine(toy):
    logits = np.eye(7)[[0, 0, 2, 3, 6]]
    logits[3, 1] = 5
    model, data = toy.saved(logits, KINDS), toy.jsonl(toy.rows([0, 1, 1, 2, 5]))
    answers = json_lines(whowrote("submit", "pan25-kinds", data, "-", "--model", model).stdout)
    assert answers == [{"id": n, "label": label} for n, label in enumerate([0, 0, 1, 2, 5])]
    assert official(data, model, "pan25-kinds")[0]["macro_recall"] == (1 + 0.5 + 1 + 1) / 4

    two_classes = toy.saved([1] * 5, name="two")
    run = whowrote("submit", "pan25-kinds", data, toy.folder / "out", "--model", two_classes)
    assert (run.exit_code, "trained on PAN's kinds" in run.stderr) == (2, True)
    assert not (toy.folder / "out").exists()
    measures, notes = official(data, two_classes, "pan25-kinds")
    assert not measures
    assert "left out" in notes[-1]


@pytest.mark.parametrize(
    ("logits", "classes", "truth", "answers", "macro_f1"),
    [
        (
            [-1, 1, 1],
            ("human", "machine"),
            ["human", "human", "generated"],
            ["human", "generated", "generated"],
            2 / 3,
        ),
        (np.eye(3)[[0, 1, 1]], ("A", "curie", "F"), "AEF", "AEE", (1 + 2 / 3 + 0) / 3),
    ],
)
def test_autextification(toy, logits, classes, truth, answers, macro_f1):
    model, out = toy.saved(logits, classes), toy.folder / "run.tsv"
    data = write_csv(toy.folder / "test.csv", toy.rows(truth, id=["007", "-8", "9"]))
    assert whowrote("submit", "autextification", data, out, "--model", model).exit_code == 0
    assert out.read_text() == "id\tlabel\n007\t{}\n-8\t{}\n9\t{}\n".format(*answers)
    assert official(data, model, "autextification")[0] == approx({"macro_f1": macro_f1})


def test_raid_sets_a_threshold_for_each_domain(toy):
    table = [("human", "news", "none", n / 10) for n in range(20)]  # The threshold is 1.8.
    table += [("human", "poems", "none", 5 + n / 10) for n in range(20)]  # And 6.8.
    table += [("human", "news", "synonym", 9)] * 3
    table += [("mpt", "news", "none", 3), ("mpt", "news", "synonym", 2)]
    table += [("gpt4", "poems", "none", 7), ("gpt4", "poems", "none", 3)]
    rows = [
        {"id": f"r{n}", "model": by, "domain": domain, "attack": attack, "generation": toy.text(n)}
        for n, (by, domain, attack, _) in enumerate(table)
    ]
    log_odds = np.array([row[3] for row in table])
    model, data = toy.saved(log_odds), write_csv(toy.folder / "train.csv", rows)
    assert official(data, model, "raid")[0] == {"accuracy_at_5%_fpr": 0.75}

    answers = json.loads(whowrote("submit", "raid", data, "-", "--model", model).stdout)
    assert [answer["id"] for answer in answers] == [row["id"] for row in rows]
    assert [answer["score"] for answer in answers] == approx(1 / (1 + np.exp(-log_odds)))

    measures, notes = official(write_csv(data, rows[1:]), model, "raid")
    assert not measures
    assert "unlike 'news'" in notes[-1]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"id": "a", "text": "again 0"}, "row 2: the id 'a' was used before"),
        ({"id": None, "text": "nameless 0"}, "row 2: no id"),
        ({"id": "b", "text": {}}, "row 2: the text is dict"),
        ({"id": "b"}, "row 2: no column named 'text'"),
    ],
)
def test_a_bad_row_leaves_the_earlier_submission(toy, bad, message):
    out = toy.jsonl(["earlier"], "out.jsonl")
    data = toy.jsonl([{"id": "a", "text": toy.text(0)}, bad])
    run = whowrote("submit", "pan25", data, out, "--model", toy.saved([1]))
    assert (run.exit_code, message in run.stderr) == (2, True)
    assert out.read_text() == '"earlier"\n'


def test_a_submission_never_replaces_its_input(toy):
    data = toy.jsonl(toy.rows([0], id=[1]), "predictions.jsonl")
    run = whowrote("submit", "pan25", data, toy.folder, "--model", toy.saved([1]))
    assert (run.exit_code, "also an input" in run.stderr) == (2, True)
