"""Passages and kinds, from a method whose evidence the text dictates."""

import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest
from command import json_lines, whowrote
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from samples import SPANISH
from sklearn.metrics import precision_recall_fscore_support
from toy_data import toy_text, write_csv

from whowrote import Detector
from whowrote.datasets import Dataset
from whowrote.errors import WhowroteError
from whowrote.evaluation import evaluate
from whowrote.evaluation.submission import submission
from whowrote.labels import KINDS
from whowrote.methods.base import Evidence, Reading
from whowrote.methods.by_language import ByLanguage
from whowrote.model import Model

PERSON = toy_text(0, random.Random(1), words=200).rstrip(".") + ". "
ROBOT = PERSON.upper()


def read(method, texts):
    """Words in capitals are a machine's. The last word picks the logits: two, then the kinds'."""
    readings = []
    for text, logits in zip(texts, method.logits(texts), strict=True):
        words = list(re.finditer(r"\S+", text))
        rates = np.array([50.0 if word[0].isupper() else -50.0 for word in words])
        starts = np.array([word.start() for word in words])
        kinds = logits[2:] if len(logits) > 2 else None
        readings.append(
            Reading(logits[:2], Evidence(rates, lambda _: 1.0, starts.searchsorted, kinds))
        )
    return readings


@pytest.fixture
def reading(toy, monkeypatch):
    monkeypatch.setattr(type(toy.model([0]).method), "read", read)
    monkeypatch.setattr(type(toy.model([0]).method), "locates_passages", True)
    return toy


def logits(log_odds, *likeliest):
    return [0, log_odds, *(9 - likeliest.index(k) if k in likeliest else 0 for k in KINDS)]


def report(*arguments):
    run = whowrote("evaluate", *arguments, "--format", "json")
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)["models"][0]


@given(st.lists(st.lists(st.integers(0, len(PERSON)), min_size=2, max_size=2), min_size=1))
def test_passage_measures_equal_those_of_single_characters(toys, pairs):
    model = toys.model([0, 5])
    marking = type("Marking", (type(model.method),), {"read": read, "locates_passages": True})
    detector = Detector(replace(model, method=marking(model.method.table)))
    texts = [PERSON + ROBOT + "0", PERSON + "0", ROBOT + "1", ROBOT + "1", "Too short 1"]
    spans = [sorted(pair) for pair in pairs] + [[len(PERSON) + 50, 2 * len(PERSON)]]
    labels = ["mixed", "human", "machine", "human_polished", "machine"]
    data = Dataset.from_texts(texts, labels, columns={"spans": [spans, None, [], None, ""]})
    found = evaluate(data, detector, resamples=0).models[0].measures["passages"]

    true, said = [], []
    for row, truth in {0: spans, 1: [], 2: [(0, 9999)], 4: [(0, 9999)]}.items():
        marked = [(span.start, span.end) for span in detector.scan(texts[row]).spans]
        for flags, ranges in ((true, truth), (said, marked)):
            flags += [any(a <= at < b for a, b in ranges) for at in range(len(texts[row]))]
    assert (found["rows"], found["left_out"], any(said)) == (4, 1, True)
    for measures, answer in ((found, said), (found["marking_everything"], [True] * len(said))):
        *expected, _ = precision_recall_fscore_support(true, answer, zero_division=np.nan)
        for name, values in zip(("precision", "recall", "f1"), expected, strict=True):
            ours = [measures[side][name].value for side in ("human", "machine")]
            assert np.array(ours, dtype=float) == approx(values, nan_ok=True)
        assert measures["mean_f1"].value == approx(expected[2].mean())


def test_every_spelling_of_spans_gives_one_result(reading):
    start, model = len(PERSON), reading.saved([0])
    found = []
    for spell in (lambda a, b: [[a, float(b)]], lambda a, b: [{"start": a, "end": b, "score": 1}]):
        rows = [
            {"text": PERSON + ROBOT + "0", "label": "mixed", "Spans": spell(start - n, 2 * start)}
            for n in range(0, 400, 40)
        ] + [{"text": PERSON + "0", "label": "human", "Spans": None}]
        cells = [row | {"Spans": row["Spans"] and json.dumps(row["Spans"])} for row in rows]
        for data in (reading.jsonl(rows), write_csv(reading.folder / "data.csv", cells)):
            found.append(report(data, "--model", model, "--by", "label"))
    assert all(one == found[0] for one in found)
    mean = found[0]["measures"]["passages"]["mean_f1"]
    assert 0.7 < mean["low"] < mean["value"] < mean["high"] < 1
    humans = found[0]["by"]["label"]["human"]["passages"]
    assert (humans["human"]["f1"]["value"], humans["mean_f1"]["value"]) == (1, None)


@pytest.mark.parametrize(
    "cell",
    [
        *("0-5", "[[0, 5]", "[[0, NaN]]", '""', "[" * 9999, 7, True, {}, [0, 5], ["05"]),
        *([[0, 1, 2]], [[0, 1.5]], [[False, True]], [[0, None]], [{"start": 0}], [[0, 10**400]]),
        *([[-1, 5]], [[5, 2]], [[0, 9]]),
    ],
    ids=lambda cell: str(cell)[:20],
)
def test_a_bad_span_names_its_row(reading, cell):
    data = Dataset.from_texts(["A text 0"], ["mixed"], ids=["essay"], columns={"spans": [cell]})
    with pytest.raises(WhowroteError, match=r"row 'essay': .*span"):
        evaluate(data, reading.model([0]))


def test_a_model_without_evidence_has_neither_measure(toy):
    data = toy.data(["human", "mixed"], columns={"spans": [None, "not read"]})
    assert not {"passages", "kinds"} & evaluate(data, toy.model([0, 1])).models[0].measures.keys()


def test_kinds_are_chosen_among_those_in_the_data(reading):
    table = [
        ("human", "a", logits(0, "human")),
        ("human", "a", logits(0, "human")),  # Too short.
        ("mixed", "a", logits(0, "machine", "mixed")),
        ("mixed", "b", logits(0, "human")),
        ("mixed", "b", logits(0, "mixed")),
        ("gpt2", "c", logits(0, "mixed")),
    ]
    labels, sources, scores = zip(*table, strict=True)
    rows = reading.rows(labels, source=sources, spans=[None] * 6)
    rows[1]["text"] = reading.text(1, short=True)
    arguments = (reading.jsonl(rows), "--model", reading.saved(scores), "--by", "source")
    entry = report(*arguments)
    kinds, slices = entry["measures"]["kinds"], entry["by"]["source"]
    assert kinds["macro_recall"]["value"] == approx((1 / 2 + 2 / 3) / 2)
    assert (kinds["rows"], kinds["constant_macro_recall"]["value"]) == (5, 0.5)
    assert kinds["confusion"] == {
        "classes": ["human", "mixed", "abstained"],
        "counts": [[1, 0, 1], [1, 2, 0], [0, 0, 0]],
    }
    assert [slices[name]["kinds"]["macro_recall"]["value"] for name in "ab"] == [0.75, 0.5]
    assert "kinds" not in slices["c"]
    for format_ in ("text", "html"):
        shown = whowrote("evaluate", *arguments, "--format", format_).stdout
        for words in ("58.3%", "Kinds by source", "Passages by source", "marking everything"):
            assert words in shown
    for kept in ("label=mixed", "label=human,gpt2"):
        assert "kinds" not in report(*arguments, "--where", kept)["measures"]


def test_pan_kinds_from_a_model_of_two_classes(reading):
    scores = [logits(0, "machine", "mixed"), logits(0, "human"), logits(2, "machine_edited")]
    model = reading.saved([*scores, logits(3, "human", "machine", "machine_humanized")])
    rows = reading.rows([4, 1, 0, 2])
    for row in (2, 3):
        rows[row]["text"] = reading.text(row, short=True)
    for start in (2, 0):  # From 2, every row is an abstention.
        data = reading.jsonl(rows[start:])
        answers = json_lines(whowrote("submit", "pan25-kinds", data, "-", "--model", model).stdout)
        assert [answer["label"] for answer in answers] == [4, 0, 0, 2][start:]
    entry = report(data, "--model", model, "--task", "pan25-kinds")
    assert entry["official"]["macro_recall"]["value"] == 0.75

    run = whowrote("submit", "pan25-kinds", data, "-", "--model", reading.saved([0], name="plain"))
    assert (run.exit_code, "gives kinds" in run.stderr) == (2, True)


def test_an_accused_text_is_not_submitted_as_human_where_its_language_has_no_kinds(reading):
    main = reading.model([logits(-5, "human", "machine_edited")] * 3)
    model = replace(
        main,
        method=ByLanguage(main.method, {"es": reading.model([-5, 5, 0]).method}),
        calibrations=(*main.calibrations, replace(main.calibrations[0], languages=("es",))),
    )
    person, robot = f"{SPANISH} " * 6, f"{SPANISH} ".upper() * 6
    texts = [f"{person}0", f"{robot}1", f"{person}{robot}2"]
    verdicts = [result.verdict for result in Detector(model).scan_many(texts)]
    assert verdicts == ["human", "machine", "mixed"]
    records = submission("pan25-kinds", reading.jsonl({"text": t} for t in texts), Detector(model))
    assert [record["label"] for record in records] == [0, 5, 5]


@pytest.mark.parametrize("name", ["default", "thorough"])
def test_a_bundled_model_is_shown_with_its_version(toy, monkeypatch, name):
    monkeypatch.setattr(Model, "load", lambda name: toy.model([0]))
    assert evaluate(toy.data(["human"]), name, resamples=0).models[0].name == "toy 1"


@pytest.mark.parametrize(("other", "caught"), [("machine", "100.0%"), ("mixed", "50.0%")])
def test_the_table_of_models_shows_machine_alone(toy, other, caught):
    data = toy.jsonl(toy.rows(["human"] * 20 + [other, "human_polished"]))
    model = toy.saved([0] * 20 + [5, -5])
    text = whowrote("evaluate", data, "--model", model, "--resamples", "0").stdout
    assert re.search(rf"^{re.escape(str(model))} .*", text, re.MULTILINE)[0].split()[-3] == caught
