import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CHINESE, CODE, ESSAY, LINCOLN, NEWTON, RUSSIAN, SPANISH, paragraphs

from whowrote import Detector, WhowroteError
from whowrote.inputs import MAX_CHARACTERS
from whowrote.text.normalise import normalise

DECLARATION = "\n\n".join(paragraphs("mixed-declaration")[:4])
AWKWARD = st.lists(
    st.sampled_from(
        [
            *" \n\r\t>*_-`#|\\\u200b\u0301\ud800\0",
            "```\n",
            "word",
            "Word. ",
            "ѕ",
            "ﬁ",
            "…",
            "😀",
            "1. ",
        ]
    ),
    max_size=40,
).map("".join)


@pytest.mark.parametrize("text", [LINCOLN, NEWTON, DECLARATION])
def test_famous_old_texts_are_not_accused(bundled, text):
    result = bundled.scan(text)
    assert result.verdict in ("human", "uncertain")
    assert (result.spans, result.machine_share, result.language) == ((), 0, "en")


def test_a_machine_essay_is_caught(bundled):
    result = bundled.scan(ESSAY)
    assert (result.verdict, result.reason) == ("machine", None)
    assert result.human_rate <= bundled.fpr == 0.005
    assert result.machine_share == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "too_short"),
        (" \n", "too_short"),
        ("Thanks, see you then.", "too_short"),
        (" ".join(ESSAY.split()[:49]), "too_short"),
        (RUSSIAN, "unsupported_language"),
        (CHINESE, "unsupported_language"),
        (f"{ESSAY} {SPANISH * 4}", "unsupported_language"),
        (f"{LINCOLN} {CHINESE * 10}", "unsupported_language"),
        ("\n".join(sorted(set(ESSAY.lower().split()))), "not_prose"),
        ("\n".join(f"{word}: enabled" for word in sorted(set(ESSAY.split()))), "not_prose"),
        (CODE, "not_prose"),
        (" ".join(CODE.split()), "not_prose"),
        ("buffalo " * 200, "not_prose"),
        ("It is important to note this. " * 40, "not_prose"),
        ("\n".join(f"{2000 + n} {n * 7.31:.2f} {n * n}" for n in range(60)), "not_prose"),
        ("?! " * 100, "not_prose"),
    ],
    ids=range(16),
)
def test_it_abstains_with_the_reason(bundled, text, reason):
    result = bundled.scan(text)
    assert (result.verdict, result.reason, result.human_rate) == ("uncertain", reason, None)
    assert not result.spans


@pytest.mark.parametrize(
    "tail",
    [CHINESE, "😀🎉👍🔥💡" * 30, ", ".join(sorted({w for w in ESSAY.split() if len(w) > 6}))],
    ids=["chinese", "emoji", "word list"],
)
def test_what_is_not_prose_is_no_evidence_against_a_person(bundled, tail):
    assert not bundled.scan(f"{NEWTON}\n\n{tail}").spans


def test_the_language_is_named(bundled):
    assert [one.language for one in bundled.scan_many([RUSSIAN, SPANISH, ""])] == ["ru", "es", None]


def test_the_end_of_a_long_text_counts(bundled):
    start = f"{NEWTON}\n\n{LINCOLN}\n\n" * 8
    assert bundled.scan(start + ESSAY).score > bundled.scan(start + LINCOLN).score


@given(st.lists(st.sampled_from([LINCOLN, ESSAY, NEWTON * 4, "", "Yes."]) | AWKWARD, max_size=6))
def test_a_result_is_the_same_in_any_batch(bundled, texts):
    together = [replace(result, id=0) for result in bundled.scan_many(texts)]
    assert together == [bundled.scan(text) for text in texts]


@given(st.text() | AWKWARD)
def test_any_text_gives_strict_json(bundled, text):
    record = json.loads(json.dumps(bundled.scan(text).to_dict(), allow_nan=False))
    assert record["score"] is None or 0 <= record["score"] <= 1


@given(AWKWARD)
def test_each_normalised_word_maps_back_to_its_own_letters(text):
    normal = normalise(text)
    places = np.array([at for at, letter in enumerate(normal.text) if letter in "wWd😀"], int)
    for at, start, end in zip(places, *normal.source_spans(places, places + 1), strict=True):
        assert text[start] == normal.text[at]
        assert end > start


@pytest.mark.parametrize("fpr", [1e-6, 0, -0.1, 5, float("nan")])
def test_a_rate_that_cannot_be_kept_is_refused(fpr):
    with pytest.raises(WhowroteError, match="fpr"):
        Detector.load(fpr=fpr)


def test_the_lowest_rate_that_the_refusal_names_is_accepted():
    with pytest.raises(WhowroteError) as refusal:
        Detector.load(fpr=1e-6)
    lowest = float(str(refusal.value).split()[-1])
    assert Detector.load(fpr=lowest).fpr == lowest <= 0.001


def test_wrong_arguments_are_named(bundled):
    with pytest.raises(TypeError, match="use scan"):
        bundled.scan_many(ESSAY)
    with pytest.raises(TypeError, match="one column"):
        bundled.scan_many({"text": [ESSAY]})
    with pytest.raises(TypeError, match="text 1 is NoneType"):
        bundled.scan_many([ESSAY, None])
    with pytest.raises(WhowroteError, match="limit"):
        bundled.scan("a" * (MAX_CHARACTERS + 1))
