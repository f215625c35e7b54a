import unicodedata
from dataclasses import replace

import pytest
from samples import ESSAY, QUIXOTE, SPANISH, SPANISH_ESSAY

from whowrote import Detector
from whowrote.model import Model

PORTUGUESE = (
    "Ontem à tarde fomos ao mercado do bairro para comprar fruta e peixe, mas quando chegámos já "
    "tinham fechado quase todas as bancas. Uma vendedora explicou-nos que às segundas-feiras se "
    "vão embora mais cedo porque não há barcos, e recomendou que voltássemos na quarta de manhã. "
    "No fim comprámos pão, tomates e queijo numa loja pequena ao lado da estação."
)


def test_a_machines_essay_is_caught(bundled):
    result = bundled.scan(SPANISH_ESSAY)
    assert (result.verdict, result.language, result.kinds) == ("machine", "es", None)


def test_cervantes_is_not_accused(bundled):
    result = bundled.scan(QUIXOTE)
    assert result.verdict in ("human", "uncertain")
    assert result.human_rate > bundled.fpr


def test_accents_typed_apart_change_nothing(bundled):
    apart = unicodedata.normalize("NFD", SPANISH_ESSAY)
    assert bundled.scan(apart).score == bundled.scan(SPANISH_ESSAY).score


@pytest.mark.parametrize(
    ("text", "language"), [(PORTUGUESE, "pt"), (f"{ESSAY} {SPANISH * 5}", "mul")], ids=["pt", "mul"]
)
def test_a_neighbour_or_a_mixture_is_not_judged(bundled, text, language):
    result = bundled.scan(text)
    assert (result.reason, result.language) == ("unsupported_language", language)


def test_a_list_of_spanish_words_is_not_prose(bundled):
    words = sorted({word for word in SPANISH_ESSAY.lower().split() if len(word) > 4})
    assert bundled.scan(" ".join(words * 2)).reason == "not_prose"


def test_languages_can_alternate_in_a_batch(bundled):
    texts = [SPANISH_ESSAY, ESSAY, "", QUIXOTE, ESSAY]
    assert [replace(one, id=0) for one in bundled.scan_many(texts)] == [*map(bundled.scan, texts)]


@pytest.mark.parametrize("method", ["exact", "shap"])
def test_an_explanation_uses_the_spanish_weights_throughout(bundled, method):
    explanation = bundled.explain(SPANISH_ESSAY, method=method, unit="sentence", samples=64)
    total = explanation.base + sum(one.value for one in explanation.attributions)
    assert total == pytest.approx(explanation.output)
    assert explanation.base == pytest.approx(0, abs=1)


def test_a_saved_copy_keeps_both_languages(bundled, tmp_path):
    Model.load().save(tmp_path)
    texts = [ESSAY, SPANISH_ESSAY]
    assert Detector.load(tmp_path).scan_many(texts) == bundled.scan_many(texts)
