"""The bundled thorough model, with its real language model, which is downloaded once."""

import pytest
from samples import ESSAY, LINCOLN, NEWTON, SPANISH_ESSAY

from whowrote import Detector, pretrained


@pytest.fixture(scope="module")
def thorough():
    return Detector.load("thorough")


def test_it_finds_the_machines_passage_and_explains_it_exactly(thorough):
    essay = " ".join(ESSAY.split()[:200])
    explanation = thorough.explain(f"{NEWTON}\n\n{essay}")
    assert (explanation.verdict, explanation.method) == ("mixed", "exact")
    assert explanation.model.startswith("thorough ")
    assert abs(explanation.spans[0].start - len(NEWTON)) < 300
    total = explanation.base + sum(one.value for one in explanation.attributions)
    assert total == pytest.approx(explanation.output)


def test_it_spares_a_text_that_language_models_know_by_heart(thorough):
    assert thorough.scan(LINCOLN).verdict in ("human", "uncertain")


def test_spanish_is_judged_as_by_the_default_model(thorough, bundled):
    assert thorough.scan(SPANISH_ESSAY).score == bundled.scan(SPANISH_ESSAY).score


@pytest.mark.usefixtures("thorough")
@pytest.mark.parametrize("cached", [False, True])
def test_a_download_is_announced(cached, monkeypatch, capsys):
    if not cached:
        monkeypatch.setattr(
            pretrained.huggingface_hub, "try_to_load_from_cache", lambda *_, **__: 0
        )
    Detector.load("thorough")
    assert ("downloading HuggingFaceTB/" in capsys.readouterr().err) != cached
