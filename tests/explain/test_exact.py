import dataclasses
import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_data import toy_text

from whowrote import Detector, Document, WhowroteError
from whowrote.methods.base import Contributions
from whowrote.probability import sigmoid

ESSAY = toy_text(1, random.Random(1), noise=0.5)
AWKWARD = st.lists(
    st.sampled_from(
        [
            *["pivotal", "muddy", "The", "end.", ", ", " ", " ", "\n", "\r\n\r\n", "**", "—", "“"],
            *["😀", "ﷺ", "¨", "e\u0301", "\u200b", "pivоtal", "\n```\nx = 1\n```\n", "\n> said\n"],
            *["[a](http://b.c)", "…", "\n- ", "\ud800", "中文"],
        ]
    ),
    max_size=25,
).map("".join)


def phrases(explanation):
    return {explanation.text[one.start : one.end]: one.value for one in explanation.attributions}


def total(explanation):
    return explanation.base + sum(one.value for one in explanation.attributions)


def test_an_explanation_is_the_scan_and_more(detectors):
    detector = detectors["additive"]
    explanation, result = detector.explain(ESSAY), detector.scan(ESSAY).to_dict()
    record = json.loads(json.dumps(explanation.to_dict(), allow_nan=False))
    assert record.items() >= result.items()
    assert record.keys() - result.keys() == {"method", "target", "base", "output", "attributions"}
    assert record["attributions"][0].keys() == {"start", "end", "value"}
    assert explanation.to_dict(include_text=True)["text"] == ESSAY
    assert explanation.method == "exact"
    assert explanation.base == pytest.approx(-1)
    assert sigmoid(total(explanation)) == pytest.approx(explanation.score)
    with pytest.raises(dataclasses.FrozenInstanceError):
        explanation.base = 0


@pytest.mark.parametrize("unit", ["word", "sentence"])
@pytest.mark.parametrize("method", ["exact", "shap"])
@given(text=AWKWARD)
def test_attributions_are_ordered_slices_that_add_up(detectors, method, unit, text):
    explanation = detectors["three"].explain(text, method=method, unit=unit, samples=16)
    assert total(explanation) == pytest.approx(explanation.output, abs=1e-8)
    assert all(0 <= one.start < one.end <= len(text) for one in explanation.attributions)
    assert all(one.end <= after.start for one, after in pairwise(explanation.attributions))


def test_offsets_point_into_the_text_as_it_was_typed(detectors):
    text = "😀 # A **pi\u200bvotal**\r\n\r\n“essentiаl”  day… [muddy](http://example.org) boots"
    found = phrases(detectors["additive"].explain(text))
    strong = {phrase: round(value) for phrase, value in found.items() if abs(value) > 0.5}
    assert strong == {"pi\u200bvotal": 1, "“essentiаl”": 1, "muddy": -1}


def test_neighbours_that_pull_alike_become_a_phrase(detectors):
    text = "An intricate pivotal seamless plan, muddy wonky boots. Essential. Versatile, pivotal"
    found = phrases(detectors["additive"].explain(text))
    assert found["intricate pivotal seamless"] == pytest.approx(3, abs=0.1)
    assert found["muddy wonky"] == pytest.approx(-2, abs=0.1)
    assert found.keys() >= {"Essential.", "Versatile,", "pivotal"}


@pytest.mark.parametrize("unit", ["word", "sentence"])
@pytest.mark.parametrize("method", ["exact", "lime", "shap"])
@pytest.mark.parametrize(
    "aside", ["\n```\nhidden()\n```\n", "\n> hidden\n", " http://hidden.org ", "\n\n", "\n- "]
)
def test_no_attribution_swallows_what_was_left_out(detectors, method, unit, aside):
    text = f"a very pivotal{aside}Seamless and quite long plan"
    explanation = detectors["additive"].explain(text, method=method, unit=unit, samples=8)
    assert explanation.attributions
    assert not any("hidden" in phrase or "\n" in phrase for phrase in phrases(explanation))


def test_wrapped_lines_change_nothing(detectors):
    plain, wrapped = (detectors["additive"].explain(ESSAY.replace(" ", s)) for s in (" ", "\r\n"))
    assert [one.value for one in wrapped.attributions] == [one.value for one in plain.attributions]


def test_by_sentence(detectors):
    explanation = detectors["additive"].explain("A muddy, wonky day. Pivotal!", unit="sentence")
    assert phrases(explanation) == pytest.approx(
        {"A muddy, wonky day.": -2, "Pivotal!": 1}, abs=0.1
    )


def test_a_span_of_several_words_is_shared_among_them(detectors, monkeypatch):
    text = "one, two, three, four"
    spans = np.array([(5, 16), (0, 9), (16, 17), (21, 21)])
    values = np.c_[np.zeros(4), [6.0, 2.0, -5.0, 1.0]]
    parts = Contributions(*spans.T, values, np.zeros(2))
    monkeypatch.setattr(detectors["additive"].model.method, "contributions", lambda _: parts)
    found = phrases(detectors["additive"].explain(text))
    assert found == pytest.approx({"one,": 1, "two,": 4, "three,": 3, "four": -4})


@pytest.mark.parametrize(
    ("target", "word"), [("human", "muddy"), ("machine", "pivotal"), ("mixed", "hazy")]
)
def test_any_class_can_be_the_target(detectors, target, word):
    explanation = detectors["three"].explain("so muddy and pivotal and hazy too", target=target)
    found = phrases(explanation)
    assert max(found, key=found.get) == word
    assert sigmoid(total(explanation)) == pytest.approx(explanation.classes[target])
    assert explanation.target == target


def test_a_model_without_a_human_class_explains_its_likeliest(detectors):
    explanation = detectors["generators"].explain("a hazy and breezy day")
    assert explanation.target == "gamma"
    assert sigmoid(total(explanation)) == pytest.approx(explanation.classes["gamma"])


def test_an_unreadable_document_keeps_its_place(detectors):
    documents = [Document("a", ESSAY), Document("b", error="damaged"), Document("c", "")]
    first, failed, empty = detectors["additive"].explain_documents(documents)
    assert (first.id, failed.error, failed.output, failed.attributions) == (
        "a",
        "damaged",
        None,
        (),
    )
    assert (empty.attributions, empty.base) == ((), empty.output)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "magic"},
        {"unit": "page"},
        {"target": "alien"},
        {"samples": 0},
        {"samples": 10**9},
        {"samples": 100.5},
        {"seed": -1},
    ],
)
def test_bad_options_are_named(detectors, options):
    with pytest.raises(WhowroteError, match=next(iter(options))):
        detectors["additive"].explain(ESSAY, **options)


def test_exact_is_refused_where_it_would_be_untrue(detectors):
    with pytest.raises(WhowroteError, match="lime or shap"):
        detectors["opaque"].explain(ESSAY, method="exact")


def test_the_bundled_model_explains_itself_exactly():
    explanation = Detector.load().explain(ESSAY)
    assert explanation.method == "exact"
    assert sigmoid(total(explanation)) == pytest.approx(explanation.score)
    assert any(" " in phrase for phrase in phrases(explanation))
