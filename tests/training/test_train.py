import json
import random

import pytest
from command import json_lines, whowrote
from toy_data import GENERATORS, THREE_CLASSES, toy_rows, toy_text, write_csv

from whowrote import Detector
from whowrote.datasets import Dataset, read_dataset
from whowrote.methods.characters import CharNb
from whowrote.model import Model
from whowrote.training import split_dataset, train


def test_a_trained_folder_works_in_scan(data, tmp_path):
    run = whowrote("train", data, "--method", "ngram-lr", "--output", tmp_path / "new" / "model")
    assert run.exit_code == 0
    for expected in ("28 rows to fit", "can support is 25.00%", "always human", "Confusion"):
        assert expected in " ".join(run.stdout.split())
    text = toy_text(1, random.Random(5))
    scan = whowrote("scan", "-", "--model", tmp_path / "new/model", "--format", "jsonl", input=text)
    assert json_lines(scan.stdout)[0]["verdict"] == "machine"
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["model"]
    assert len({path.stat().st_mode for path in (tmp_path / "new/model").iterdir()}) == 1


def test_the_record_holds_the_sizes_the_findings_and_the_test_scores(data, tmp_path):
    model = train(read_dataset(data), "char-knn", output=tmp_path / "model")
    record = Model.load(tmp_path / "model").training
    assert record == model.training
    assert record["rows"] == {"train": 28, "validation": 6, "test": 6}
    assert record["findings"]["codes"] > 26 and record["epochs"] == []
    assert record["test"]["constants"][0]["measures"]["accuracy"]["value"] == 0.5


def test_the_method_sees_normalised_training_rows_and_no_test_row(tmp_path, monkeypatch):
    rows = [row | {"text": f"**{row['text']}**\n", "source": "toy"} for row in toy_rows(20)]
    dataset, seen, fit = read_dataset(write_csv(tmp_path / "data.csv", rows)), [], CharNb.fit
    monkeypatch.setattr(CharNb, "fit", lambda *given: seen.append(given[0]) or fit(*given))
    model = train(dataset, "char-nb")
    splits, clean = split_dataset(dataset), [row["text"] for row in toy_rows(20)]
    assert seen[0].train.texts == [clean[row] for row in splits.train]
    assert seen[0].validation.texts == [clean[row] for row in splits.validation]
    assert set(seen[0].train.sources) == {"toy"}
    humans = [clean[row] for row in splits.validation if dataset.labels[row] == "human"]
    longest = model.calibrations[0].bands[-1]
    assert longest.all_human_scores.tolist() == pytest.approx(sorted(model.log_odds(humans)))


def test_groups_of_writers_get_limits_of_their_own():
    rows = toy_rows(240, words=60)
    texts, labels = ([row[name] for row in rows] for name in ("text", "label"))
    model = train(Dataset.from_texts(texts, labels, columns={"writer": ["child"] * 480}), "char-nb")
    assert list(model.calibrations[0].bands[0].human_scores) == ["child"]


def test_duplicates_across_splits_are_reported_and_set_no_threshold(tmp_path):
    rows = [row | {"split": "train"} for row in toy_rows(10)]
    rows += [row | {"split": "dev", "group": ""} for row in [*rows[:4], *toy_rows(3, seed=1)]]
    rows += [row | {"split": "test", "group": ""} for row in [*rows[:2], *toy_rows(3, seed=2)]]
    data = write_csv(tmp_path / "data.csv", rows)
    run = whowrote("train", data, "--method", "char-nb", "-o", tmp_path / "model")
    assert "duplicate a text of another split and flatter the scores: 6" in run.stderr
    assert Model.load(tmp_path / "model").calibrations[0].lowest_fpr == 1 / 4


@pytest.mark.parametrize("classes", [GENERATORS, THREE_CLASSES])
def test_only_a_model_with_a_human_class_is_calibrated(classes, tmp_path):
    model = train(read_dataset(write_csv(tmp_path / "d.csv", toy_rows(15, classes))), "ngram-lr")
    probabilities = Detector(model).scan(toy_text(2, random.Random(1))).classes
    assert max(probabilities, key=probabilities.get) == classes[2]
    assert bool(model.calibrations) == ("human" in classes)


def test_the_version_follows_the_weights(data):
    dataset = read_dataset(data)
    first, again, other = (train(dataset, "char-lr", seed=seed).version for seed in (1, 1, 2))
    assert first == again != other


def test_settings_take_their_own_types(data, tmp_path):
    settings = ["--set", "C=2, 20", "--set", "gamma=0.2", "--set", "preprocess=No"]
    whowrote("train", data, "--method", "tfidf-svm", "-o", tmp_path / "m", *settings)
    saved = json.loads((tmp_path / "m/model.json").read_text())["settings"]
    assert (saved["c"], saved["gamma"], saved["preprocess"]) == ([2.0, 20.0], [0.2], False)


def test_the_table_by_epoch_is_printed(data, tmp_path):
    run = whowrote("train", data, "--method", "char-mlp", "--epochs", 2, "-o", tmp_path / "m")
    lines = run.stdout.splitlines()
    header = next(at for at, line in enumerate(lines) if "validation loss" in line)
    assert [line.split()[:1] for line in lines[header + 1 : header + 4]] == [["1"], ["2"], []]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "k=3"], "its settings are reduce, neighbours"),
        (["--set", "neighbours=2.5"], "takes a whole number"),
        (["--set", "reduce=maybe"], "true or false"),
        (["--set", "neighbours"], "KEY=VALUE"),
        (["--epochs", "3"], "no setting 'epochs'"),
        (["--seed", "-1"], "seed"),
        (["--where", "label=human"], "two classes"),
    ],
)
def test_a_bad_request_is_refused_and_leaves_nothing(arguments, cause, data, tmp_path):
    run = whowrote("train", data, "--method", "char-knn", "-o", tmp_path / "model", *arguments)
    assert run.exit_code == 2 and cause in run.stderr
    assert list(tmp_path.iterdir()) == [data]


def test_of_several_processes_only_the_first_saves(data, tmp_path, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    for rank, saves in [("1", False), ("0", True)]:
        monkeypatch.setenv("RANK", rank)
        run = whowrote("train", data, "--method", "char-nb", "-o", tmp_path / "model")
        assert (tmp_path / "model").exists() == ("Saved" in run.stdout) == saves
