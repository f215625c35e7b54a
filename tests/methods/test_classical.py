"""What every classical method promises."""

import json
import subprocess
import sys
from dataclasses import asdict
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from toy_data import THREE_CLASSES, TWO_CLASSES, toy_examples, toy_training

from whowrote import WhowroteError
from whowrote.methods import method_class
from whowrote.methods.base import Examples, Training
from whowrote.model import Model

QUICK = {
    "tfidf-svm": {"c": (2.0, 20.0), "gamma": (0.2,)},
    "ngram-lr": {"features": 2000},
    "char-lr": {"c": 1e4},
    "char-nb": {},
    "char-knn": {},
    "char-mlp": {"epochs": 6, "batch_size": 16},
}
ODD_TEXTS = ["", " ", "?!", "İstanbul ΟΔΟΣ  ñ\n😀 x", "\ud800", "word " * 3000]
each_method = pytest.mark.parametrize("name", QUICK)
each_size = pytest.mark.parametrize("classes", [TWO_CLASSES, THREE_CLASSES], ids=["two", "three"])


@cache
def fitted(name, classes):
    method = method_class(name)
    return method.fit(toy_training(30, classes), method.Settings(**QUICK[name]))


def saved(name, classes, folder):
    method = fitted(name, classes)
    Model(name=name, version="1", method_name=name, method=method, labels=classes).save(folder)
    return folder


@each_method
@each_size
def test_it_learns(name, classes):
    test = toy_examples(20, classes, seed=9)
    predicted = fitted(name, classes).logits(test.texts).argmax(axis=1)
    assert np.mean(predicted == test.labels) > 0.75


@each_method
@each_size
def test_any_text_gets_finite_logits_that_its_neighbours_do_not_change(name, classes):
    method, texts = fitted(name, classes), [*ODD_TEXTS, *toy_examples(2, classes, seed=9).texts]
    together = method.logits(texts)
    assert together.shape == (len(texts), len(classes)) and np.isfinite(together).all()
    np.testing.assert_allclose(together, [method.logits([text])[0] for text in texts], atol=1e-8)
    assert method.logits([]).shape == (0, len(classes))


@each_method
@each_size
def test_a_saved_folder_is_plain_data_that_scores_the_same(name, classes, tmp_path):
    loaded = Model.load(saved(name, classes, tmp_path)).method
    texts = toy_examples(3, classes, seed=9).texts
    np.testing.assert_allclose(loaded.logits(texts), fitted(name, classes).logits(texts), atol=1e-9)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert json.dumps(asdict(loaded.settings)) == json.dumps(asdict(fitted(name, classes).settings))


@each_method
def test_a_cut_off_file_is_a_clear_error(name, tmp_path):
    weights = saved(name, TWO_CLASSES, tmp_path) / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(WhowroteError, match="damaged"):
        Model.load(tmp_path)


def test_the_character_methods_score_without_their_training_libraries(tmp_path):
    folders = [saved(name, TWO_CLASSES, tmp_path / name) for name in QUICK if "char" in name]
    script = (
        "import sys, whowrote\n"
        "for folder in sys.argv[1:]: whowrote.Detector.load(folder).scan('A few words.')\n"
        "assert not {'torch', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, *folders], check=True)


@pytest.mark.parametrize("name", ["ngram-lr", "char-lr"])
@each_size
@given(text=st.text() | st.text("the funkyİΣ. \n"))
@example(text=toy_examples(1).texts[0])
def test_the_words_shares_add_up_to_the_logits(name, classes, text):
    method = fitted(name, classes)
    shares = method.contributions(text)
    np.testing.assert_allclose(
        shares.base + shares.values.sum(axis=0), method.logits([text])[0], atol=1e-8
    )
    assert [text[a:b] for a, b in zip(shares.starts, shares.ends, strict=True)] == text.split()


def test_the_telling_word_gets_the_largest_share():
    text = "They said that this garden would be meticulous for the river."
    shares = fitted("ngram-lr", TWO_CLASSES).contributions(text)
    assert text.split()[shares.values[:, 1].argmax()] == "meticulous"


@pytest.mark.parametrize("name", ["ngram-lr", "char-lr", "char-nb", "char-knn"])
def test_texts_without_words_can_be_fitted(name):
    method = method_class(name)
    training = Training(TWO_CLASSES, Examples(["!!", "??"] * 3, np.array([0, 1] * 3)))
    assert method.fit(training, method.Settings()).logits(["??"]).argmax() == 1


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("tfidf-svm", {"c": ()}),
        ("tfidf-svm", {"gamma": (0.2, -1.0)}),
        ("tfidf-svm", {"folds": 1}),
        ("ngram-lr", {"longest": 0}),
        ("char-knn", {"neighbours": 0}),
        ("char-mlp", {"dropout": (1.0,)}),
    ],
)
def test_a_setting_out_of_range_is_named(name, settings):
    with pytest.raises(WhowroteError, match=next(iter(settings))):
        method_class(name).Settings(**settings)
