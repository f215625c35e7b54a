import gzip
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from command import whowrote
from toy_data import GENERATORS, toy_rows, toy_text, write_csv

from whowrote import Detector, WhowroteError
from whowrote.datasets import read_dataset
from whowrote.methods.by_language import ByLanguage
from whowrote.model import Model
from whowrote.training import TextClassifier, calibrate, read_human_texts, train

SPANISH = "El perro de mi vecina corre por el parque cuando hace buen tiempo y vuelve cansado. "


def texts(count, class_index=0, seed=7):
    rng = random.Random(seed)
    return [toy_text(class_index, rng, words=60, noise=0.5) for _ in range(count)]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    dataset = read_dataset(write_csv(folder / "data.csv", toy_rows(30)))
    train(dataset, "ngram-lr", output=folder / "model", settings={"features": 400})
    return folder / "model"


def test_writers_whom_the_model_accused_are_protected(model):
    """The texts of class 1 stand for people who write like the machine."""
    new, others = calibrate(texts(200, 1), model), texts(100, 1, seed=8)

    def accused(detector):
        return sum(result.verdict == "machine" for result in detector.scan_many(others))

    assert accused(Detector.load(model)) > 80
    assert accused(Detector(new)) <= 2 and Detector(new).fpr == 0.005


def test_all_but_the_human_scores_stays(model, tmp_path):
    calibrate(texts(25), model, output=tmp_path / "new")
    old, new = Model.load(model), Model.load(tmp_path / "new")
    (before,), (after,) = old.calibrations, new.calibrations
    np.testing.assert_array_equal(new.method.logits(texts(2)), old.method.logits(texts(2)))
    assert (after.languages, after.min_words) == (before.languages, before.min_words)
    assert after.bands[0].human_below == before.bands[0].human_below
    assert new.version.startswith(old.version + "+") and "test" not in new.training


def test_texts_that_the_model_would_not_judge_are_left_out(model):
    new = calibrate([*texts(20), *texts(2), "Too short.", SPANISH * 4, "12 34 " * 60], model)
    assert new.training["recalibration"] == {
        "texts": 20,
        "left_out": {"duplicate": 2, "too_short": 1, "unsupported_language": 1, "not_prose": 1},
    }


def test_a_language_with_too_few_texts_keeps_its_thresholds(model):
    old = Model.load(model)
    spanish = replace(old.calibrations[0], languages=("es",))
    new = calibrate(
        [*texts(20), SPANISH * 4], replace(old, calibrations=(*old.calibrations, spanish))
    )
    assert len(new.calibrations[0].bands[0].all_human_scores) == 20
    assert new.calibrations[1] is spanish


def test_a_language_with_its_own_weights_keeps_them_and_is_scored_by_them(model, tmp_path):
    old = Model.load(model)
    own = train(read_dataset(model.parent / "data.csv"), "char-lr")
    both = replace(
        old,
        method=ByLanguage(old.method, {"es": own.method}),
        calibrations=(*old.calibrations, replace(old.calibrations[0], languages=("es",))),
    )
    spanish = [f"{SPANISH * 4}Son {number}." for number in range(20)]
    for _ in range(2):  # The second replaces the first.
        calibrate(spanish, both, output=tmp_path / "new")
    assert not list(tmp_path.rglob("*.kept"))
    scores = Model.load(tmp_path / "new").calibrations[1].bands[0].all_human_scores
    np.testing.assert_allclose(scores, np.sort(own.log_odds(spanish)))
    classifier = TextClassifier.from_model(tmp_path / "new")
    expected = [*own.log_odds(spanish[:1]), *old.log_odds(texts(1))]
    np.testing.assert_allclose(classifier.decision_function([spanish[0], *texts(1)]), expected)


@pytest.mark.parametrize("name", [None, "default", "thorough"])
def test_a_bundled_models_name_stands_for_its_folder(model, tmp_path, monkeypatch, name):
    monkeypatch.setattr("whowrote.training.recalibration.BUNDLED", model)
    with pytest.raises(WhowroteError, match="holds an input"):
        calibrate(texts(20), name, output=model)


def test_documents_plain_tables_and_human_rows_all_count(model, tmp_path):
    (essays := tmp_path / "essays").mkdir()
    for number, text in enumerate(texts(5)):
        (essays / f"{number}.txt").write_text(text)
    write_csv(essays / "marks.csv", [{"name": "A", "mark": 7}])
    (essays / "broken.docx").write_text("not a docx")
    write_csv(essays / "plain.csv", [{"text": text} for text in texts(7, seed=1)])
    rows = [
        row | {"split": "test" if n < 4 else "dev"} for n, row in enumerate(toy_rows(13, seed=3))
    ]
    write_csv(essays / "labelled.csv", rows)
    run = whowrote("calibrate", essays, "--model", model, "-o", tmp_path / "new")
    assert run.exit_code == 1 and "broken.docx" in run.stderr and "--text-column" in run.stderr
    assert "not human: 13" in run.stderr and "marked as test: 2" in run.stderr
    assert "Calibrated on 23 of your texts" in run.stdout and "4.17%" in run.stdout
    assert Model.load(tmp_path / "new").calibrations[0].lowest_fpr == 1 / 24


def test_filters_and_writers_work_in_a_table_without_labels(tmp_path):
    rows = [{"essay": f"Text {n}.", "writer": "child", "year": 2019 + n % 2} for n in range(4)]
    found = read_human_texts(
        write_csv(tmp_path / "t.csv", rows), text_column="essay", where="year=2019"
    )
    assert (found.texts, found.writer_groups) == (["Text 0.", "Text 2."], ["child"] * 2)


@pytest.mark.parametrize("compressed", [False, True])
def test_machine_rows_never_pass_for_human(tmp_path, compressed):
    rows = [row | {"label": int(row["label"] == "human")} for row in toy_rows(3)]
    table = write_csv(tmp_path / "numbers.csv", rows)
    if compressed:
        content, table = gzip.compress(table.read_bytes()), tmp_path / "numbers.csv.gz"
        table.write_bytes(content)
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        archive.write(table, table.name)
    with pytest.raises(WhowroteError, match="--human-label"):
        read_human_texts(table)
    with pytest.raises(WhowroteError, match="unpack"):
        read_human_texts(tmp_path / "packed.zip")
    assert read_human_texts(table, machine_label=0).texts == [row["text"] for row in rows[::2]]


def test_refusals(model, tmp_path):
    with pytest.raises(WhowroteError, match=r"needs 20 .* there are 3 \(left out: 30 too short\)"):
        calibrate([*texts(3), *["Too short."] * 30], model)
    with pytest.raises(WhowroteError, match="holds an input"):
        calibrate(texts(20), model, output=model)
    rows = write_csv(tmp_path / "data.csv", toy_rows(10, GENERATORS))
    with pytest.raises(WhowroteError, match="no human class"):
        calibrate(texts(20), train(read_dataset(rows), "char-nb"))
