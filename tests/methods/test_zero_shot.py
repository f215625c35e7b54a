import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from toy_data import THREE_CLASSES, TWO_CLASSES, toy_rows, toy_training

from whowrote.errors import WhowroteError
from whowrote.methods import method_class
from whowrote.methods.base import Examples, Training
from whowrote.model import Model

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
from tiny_models import POSITIONS, tiny_model  # noqa: E402

NAMES = ["binoculars", "fast-detectgpt", "gltr"]
SHORT, LONG = (toy_rows(1, words=words)[0]["text"] for words in (12, 90))


def fit(name, observer, performer, training=None, **changes):
    kind = method_class(name)
    options = kind.Settings(observer=str(observer), performer=str(performer), **changes)
    return kind.fit(training or toy_training(3, words=10), options)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    @cache
    def make(architecture):
        folders = [tmp_path_factory.mktemp("twin") for _ in range(2)]
        return [
            tiny_model(folder, architecture, causal=True, seed=seed, vocab_size=1500)
            for seed, folder in enumerate(folders)
        ]

    return make


@pytest.fixture(scope="module")
def fitted(twins):
    return cache(lambda name, architecture="gpt2": fit(name, *twins(architecture)))


@cache
def brute_force(observer, performer, text):
    """The published formulas, with a pass through each model for every single token."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(observer)
    models = list(map(transformers.AutoModelForCausalLM.from_pretrained, (observer, performer)))
    ids = tokenizer(text, add_special_tokens=False).input_ids
    prefix = tokenizer("").input_ids
    room, context = POSITIONS - len(prefix), 0
    rows = []
    for place in range(0 if prefix else 1, len(ids)):
        if place - context == room:
            context = place - room // 4
        before = torch.tensor([prefix + ids[context:place]])
        with torch.no_grad():
            o, p = (model(before).logits[0, -1].double().softmax(0).numpy() for model in models)
        mean = o @ np.log(p)
        rank = np.argsort(-o).tolist().index(ids[place]) + 1
        rows.append((np.log(p[ids[place]]), mean, o @ np.log(p) ** 2 - mean**2, rank))
    log_p, mean, variance, rank = np.array(rows).T
    return {
        "binoculars": [1 - np.mean(-log_p) / np.mean(-mean)],
        "fast-detectgpt": [(log_p.sum() - mean.sum()) / np.sqrt(variance.sum())],
        "gltr": np.histogram(rank, [1, 11, 101, 1001, 10**6])[0] / len(rank),
    }


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("architecture", "text"),
    [("gpt2", SHORT), ("gpt2", LONG), ("llama", LONG), ("gemma2", SHORT)],
    ids=["short", "windows", "with a first token", "capped logits"],
)
def test_the_statistic_is_the_formulas(twins, fitted, name, architecture, text, monkeypatch):
    monkeypatch.setattr("whowrote.methods.zero_shot.language_models._POSITIONS_AT_ONCE", 7)
    expected = brute_force(*twins(architecture), text)[name]
    np.testing.assert_allclose(fitted(name, architecture).statistic(text), expected, atol=1e-4)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=15)
@given(text=st.text("ab the.ñ🙂", max_size=90))
@example(text="")
@example(text="a")
def test_contributions_add_up_over_separate_spans(fitted, name, text):
    method = fitted(name)
    parts, logits = method.contributions(text), method.logits([SHORT, text])[1]
    assert np.isfinite(logits).all() and np.array_equal(logits, method.logits([text])[0])
    np.testing.assert_allclose(parts.base + parts.values.sum(axis=0), logits)
    assert (parts.starts < parts.ends).all() and (parts.ends <= len(text)).all()
    assert (parts.starts[1:] >= parts.ends[:-1]).all()


@pytest.mark.parametrize("name", NAMES[:2])
@pytest.mark.parametrize("classes", [TWO_CLASSES, THREE_CLASSES])
def test_the_mapping_follows_the_statistic(twins, fitted, name, classes):
    texts = [row["text"] for row in toy_rows(18, words=10)]
    texts.sort(key=lambda text: fitted(name).statistic(text)[0])
    labels = np.arange(len(texts)) * len(classes) // len(texts)
    logits = fit(name, *twins("gpt2"), Training(classes, Examples(texts, labels))).logits(texts)
    assert (np.diff(logits[:, -1] - logits[:, 0]) >= 0).all()
    assert np.mean(logits.argmax(1) == labels) > 0.8


def test_few_rows_are_read_and_a_rare_class_is_among_them(twins):
    labels = np.array([0] * 199 + [1])
    training = Training(TWO_CLASSES, Examples([SHORT] * 200, labels))
    logits = fit("gltr", *twins("gpt2"), training, max_rows=6).logits([SHORT])[0]
    assert training.findings["rows_used"] == 6
    assert logits[0] - logits[1] == pytest.approx(np.log(199), abs=0.1)
    with pytest.raises(WhowroteError, match="max_rows"):
        fit("gltr", *twins("gpt2"), toy_training(3, THREE_CLASSES), max_rows=2)


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_points_to_its_language_models(twins, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for role, folder in zip(("observer", "performer"), twins("gpt2"), strict=True):
        shutil.copytree(folder, role)
    method = fit(name, "observer", "performer", toy_training(3, THREE_CLASSES, words=10))
    model = Model(name="t", version="1", method_name=name, method=method, labels=THREE_CLASSES)
    model.save(Path("saved"))
    monkeypatch.chdir("saved")
    assert sum(path.stat().st_size for path in Path().iterdir()) < 3000
    assert np.array_equal(Model.load(".").method.logits([LONG]), method.logits([LONG]))
    assert method.logits([]).shape == (0, 3)

    shutil.copy("../performer/model.safetensors", "../observer")
    with pytest.raises(WhowroteError, match="have changed"):
        Model.load(".")
    shutil.rmtree("../observer")
    with pytest.raises(WhowroteError, match="no such folder"):
        Model.load(".")


def test_a_mismatched_pair_is_one_clear_error(twins, tmp_path):
    stranger = tiny_model(tmp_path, "gpt2", causal=True, vocabulary_size=300, vocab_size=1500)
    with pytest.raises(WhowroteError, match=r"^the observer .* different tokenizers.*$"):
        fit("binoculars", twins("gpt2")[0], stranger)


def test_twins_may_round_their_vocabulary_differently(twins, tmp_path):
    narrower = tiny_model(tmp_path, "gpt2", causal=True)
    assert np.isfinite(fit("binoculars", twins("gpt2")[0], narrower).logits([SHORT])).all()


def test_a_model_that_sees_ahead_is_refused(tmp_path):
    encoder = tiny_model(tmp_path, "bert", causal=True, initializer_range=0.3)
    with pytest.raises(WhowroteError, match="left-to-right"):
        fit("fast-detectgpt", encoder, encoder)
