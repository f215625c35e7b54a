import math
import random
from itertools import combinations

import numpy as np
import pytest
from toy_data import TELLING_WORDS, toy_text

from whowrote import Document

WORDS = "the pivotal muddy day was seamless and wonky but very essential indeed to us".split()  # noqa: SIM905
ESSAY = toy_text(1, random.Random(2), words=30, noise=0.5)
sampled = pytest.mark.parametrize("method", ["lime", "shap"])


def values(explanation):
    return np.array([one.value for one in explanation.attributions])


def shapley_values(model, units):
    count = len(units)
    subsets = [kept for size in range(count + 1) for kept in combinations(range(count), size)]
    texts = [" ".join(units[index] for index in kept) for kept in subsets]
    worth = dict(zip(map(frozenset, subsets), model.log_odds(texts), strict=True))
    return [
        sum(
            (worth[kept | {unit}] - worth[kept]) / (count * math.comb(count - 1, len(kept)))
            for kept in worth
            if unit not in kept
        )
        for unit in range(count)
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 4, 7, 10])
def test_shap_equals_brute_force_on_short_texts(detectors, count):
    detector, words = detectors["opaque"], WORDS[:count]
    explanation = detector.explain(" ".join(words), method="shap", samples=max(2**count, 16))
    assert values(explanation) == pytest.approx(shapley_values(detector.model, words), abs=1e-7)
    assert explanation.base == detector.model.log_odds([""])[0]


def test_shap_by_sentence_equals_brute_force(detectors):
    detector, sentences = detectors["opaque"], ["A pivotal day.", "So muddy!", "Seamless, too."]
    explanation = detector.explain(" ".join(sentences), method="shap", unit="sentence")
    assert values(explanation) == pytest.approx(shapley_values(detector.model, sentences))


def test_shap_comes_close_with_a_part_of_the_subsets(detectors):
    detector, words = detectors["opaque"], WORDS[:12]
    explanation = detector.explain(" ".join(words), method="shap", samples=600)
    assert values(explanation) == pytest.approx(shapley_values(detector.model, words), abs=0.06)


@sampled
def test_the_weights_of_an_additive_model_are_recovered(detectors, method):
    explanation = detectors["additive"].explain(" ".join(WORDS), method=method, samples=1000)
    known = [(word in TELLING_WORDS[1]) - (word in TELLING_WORDS[0]) for word in WORDS]
    assert values(explanation) == pytest.approx(known, abs=0.05)


def test_lime_agrees_with_the_lime_package_as_its_own_seeds_do(detectors):
    lime_text = pytest.importorskip("lime.lime_text")
    detector = detectors["opaque"]

    def package(seed):
        explainer = lime_text.LimeTextExplainer(
            split_expression=r"\s+",
            bow=False,
            mask_string="",
            feature_selection="none",
            random_state=seed,
        )
        found = explainer.explain_instance(
            ESSAY, lambda texts: np.c_[detector.model.log_odds(texts)], (0,), num_samples=1000
        )
        return np.array([value for _, value in sorted(found.as_map()[0])])

    ours, theirs = values(detector.explain(ESSAY, method="lime", samples=1000)), package(1)
    assert np.linalg.norm(ours - theirs) < 1.5 * np.linalg.norm(package(2) - theirs)


@sampled
def test_a_seed_fixes_the_answer(detectors, method):
    first, again, other = (
        detectors["opaque"].explain(ESSAY, method=method, samples=200, seed=seed)
        for seed in (5, 5, 6)
    )
    assert first == again
    assert first.attributions != other.attributions


def test_auto_samples_a_model_that_is_not_additive(detectors):
    explanation = detectors["opaque"].explain(ESSAY, samples=400)
    strongest = max(explanation.attributions, key=lambda one: one.value)
    assert explanation.method == "lime"
    assert ESSAY[strongest.start : strongest.end].strip(".!") in TELLING_WORDS[1]


@sampled
def test_texts_of_any_size_in_one_call(detectors, method):
    texts = ["pivotal", "?!", "😀", "", "a a", ESSAY * 10]
    documents = [Document(index, text) for index, text in enumerate(texts)]
    together = list(detectors["opaque"].explain_documents(documents, method=method, samples=40))
    assert [len(one.attributions) for one in together[:5]] == [1, 1, 1, 0, 2]
    assert together[0].attributions[0].value > 1
    for text, explanation in zip(texts, together, strict=True):
        alone = detectors["opaque"].explain(text, method=method, samples=40)
        assert explanation.attributions == alone.attributions
        assert np.isfinite(values(explanation)).all()


@sampled
def test_a_long_text_keeps_to_a_budget_and_says_so(detectors, method, monkeypatch, capsys):
    batches = []

    def logits(texts):
        batches.append(list(map(len, texts)))
        return np.c_[np.zeros(len(texts)), np.sqrt(batches[-1])]

    monkeypatch.setattr(detectors["opaque"].model.method, "logits", logits)
    text = toy_text(1, random.Random(0), words=20_000)
    explanation = detectors["opaque"].explain(text, method=method)
    assert sum(map(len, batches)) <= 501
    assert max(map(sum, batches)) <= 200_000
    assert f"{method} is scoring 499 shortened copies" in capsys.readouterr().err
    assert "were weighed in 124 runs" in explanation.warnings[-1]
    assert (explanation.attributions[0].start, explanation.attributions[-1].end) == (0, len(text))


def test_a_short_run_is_quiet(detectors, capsys):
    explanation = detectors["opaque"].explain("so very pivotal", samples=50)
    assert (capsys.readouterr().err, explanation.warnings) == ("", ())
