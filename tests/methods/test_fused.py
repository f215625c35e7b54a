import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import POSITIONS, tiny_model
from toy_data import THREE_CLASSES, toy_examples, toy_rows, toy_training

from whowrote import Detector, WhowroteError
from whowrote.datasets import Dataset
from whowrote.methods.fused import Fused
from whowrote.methods.fused.reader import Reader
from whowrote.methods.fused.settings import FusedSettings
from whowrote.pretrained import Pretrained
from whowrote.training import train

LONG = " ".join(toy_examples(3).texts)


@pytest.fixture(scope="module")
def language_model(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("causal"), "llama", causal=True, num_hidden_layers=3)


@pytest.fixture(scope="module")
def trained(language_model, tmp_path_factory):
    rows, folder = toy_rows(30), tmp_path_factory.mktemp("fused") / "model"
    dataset = Dataset.from_texts([row["text"] for row in rows], [row["label"] for row in rows])
    chosen = {"language_model": language_model, "lead_in": "The", "max_rows": 30}
    return train(dataset, "fused", output=folder, settings=chosen), folder


@pytest.fixture(scope="module")
def method(trained):
    return trained[0].method


def test_it_learns(method):
    unseen = toy_examples(15, seed=99)
    assert (method.logits(unseen.texts).argmax(axis=1) == unseen.labels).mean() > 0.9


def test_a_saved_model_gives_the_same_results(trained):
    model, folder = trained
    texts = ["", "?", LONG, *toy_examples(2).texts]
    assert Detector.load(folder).scan_many(texts) == Detector(model).scan_many(texts)


@settings(max_examples=20)
@given(st.lists(st.sampled_from([*LONG.split()[:40], "😀", "<s>", "año", "3.5"]), max_size=120))
def test_contributions_and_evidence_add_up_to_the_logit(method, words):
    text = " ".join(words)
    (reading,) = method.read([text])
    parts, rates = method.contributions(text), reading.evidence.rates
    assert parts.base + parts.values.sum(axis=0) == pytest.approx(reading.logits, abs=1e-5)
    if len(rates):
        assert rates.mean() * reading.evidence.scale(len(rates)) == pytest.approx(reading.logits[1])


def test_surprise_is_the_language_models_own(language_model):
    reader = Reader(Pretrained.find(language_model), FusedSettings(lead_in="The"))
    tokenizer = transformers.AutoTokenizer.from_pretrained(language_model)
    lead_in, ids = tokenizer("The").input_ids, list(range(10, 30))
    model = transformers.AutoModelForCausalLM.from_pretrained(language_model)
    logits = model(torch.tensor([lead_in + ids])).logits[0, len(lead_in) - 1 : -1]
    expected = torch.nn.functional.cross_entropy(logits, torch.tensor(ids), reduction="none")
    assert reader.see(np.array(ids))[:, 0] == pytest.approx(expected.tolist(), abs=1e-4)


def test_every_token_of_a_long_text_is_read_once(language_model):
    reader = Reader(Pretrained.find(language_model), FusedSettings(lead_in="The"))
    ends = np.concatenate([ends for ends, _ in reader.read(LONG)])
    assert len(ends) > 3 * POSITIONS
    assert (np.diff(ends) > 0).all()
    assert ends[-1] == len(LONG)


def test_either_side_can_raise_the_score_alone(method):
    def with_language_model_at(logit):
        probe = np.append(np.zeros(len(method._probe) - 1), logit)
        return Fused(method._style, method._reader, probe, method.settings)

    texts = toy_examples(1).texts
    by_style = method._style.logits(texts)[:, 1]
    assert by_style[0] < 0 < by_style[1]
    assert with_language_model_at(20).logits(texts)[0, 1] > 15
    assert with_language_model_at(-20).logits(texts)[1, 1] > by_style[1] - 2


def test_more_than_two_classes_are_refused(language_model):
    with pytest.raises(WhowroteError, match="two classes"):
        Fused.fit(toy_training(3, THREE_CLASSES), FusedSettings(language_model=language_model))
