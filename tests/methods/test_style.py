from dataclasses import replace

import numpy as np
import pytest
import torch
from toy_data import GENERATORS, TWO_CLASSES, toy_examples, toy_training

from whowrote.methods.style import StyleMethod
from whowrote.methods.style.features import Vocabulary, embedding_rows, look_up_spread
from whowrote.methods.style.network import _Network
from whowrote.methods.style.settings import StyleSettings
from whowrote.methods.style.tokens import Tokens, token_codes


@pytest.fixture(scope="module", params=[TWO_CLASSES, GENERATORS], ids=["two", "three"])
def classes(request):
    return request.param


@pytest.fixture(scope="module")
def method(classes):
    return StyleMethod.fit(toy_training(classes=classes), StyleSettings())


def test_it_learns(method, classes):
    unseen = toy_examples(20, classes, seed=99)
    assert (method.logits(unseen.texts).argmax(axis=1) == unseen.labels).mean() > 0.9


def test_only_a_model_of_human_against_machine_locates_passages(method, classes):
    assert (method.read(["Some words."])[0].evidence is not None) == (classes == TWO_CLASSES)


def test_a_saved_model_scores_the_same(method, classes, tmp_path):
    texts = ["", "?", *toy_examples(2, classes).texts]
    method.save(tmp_path)
    loaded = StyleMethod.load(tmp_path, method.settings)
    assert np.array_equal(loaded.logits(texts), method.logits(texts))


def test_contributions_add_up_to_the_logits(method, classes):
    for text in ["", "One", *toy_examples(1, classes).texts]:
        parts = method.contributions(text)
        total = parts.base + parts.values.sum(axis=0)
        assert total == pytest.approx(method.logits([text])[0], abs=1e-6)


def test_the_same_seed_gives_the_same_model():
    first, second = (StyleMethod.fit(toy_training(10), StyleSettings()) for _ in range(2))
    texts = toy_examples(2).texts
    assert np.array_equal(first.logits(texts), second.logits(texts))


def test_numpy_runs_the_network_as_torch_does_across_the_pieces_of_a_long_text(method, classes):
    stored, settings = method.weights, method.settings
    vocabulary = Vocabulary(stored.words)
    network = _Network(vocabulary.embedding_rows, len(classes), settings).eval()
    weights = replace(stored, **network.arrays())
    tokens = Tokens.join([token_codes(" ".join(toy_examples(15, classes).texts))])
    rows = embedding_rows(
        tokens, vocabulary.rows(tokens), look_up_spread(stored.spread, tokens.ngrams)
    )
    with torch.no_grad():
        expected = network.token_logits(torch.tensor(rows.T[None]), torch.ones(1, rows.shape[1]))
    assert rows.shape[1] > 2500
    assert weights.score(tokens)[0].network == pytest.approx(expected[0].numpy(), abs=1e-5)
