import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CODE, ESSAY, LINCOLN, NEWTON

from whowrote import Detector
from whowrote.labels import KINDS
from whowrote.text.sentences import sentence_starts
from whowrote.training import calibrate

RIGHT_KINDS = {
    "human": {"human", "human_polished"},
    "machine": {"machine", "machine_humanized", "machine_edited"},
    "mixed": {"human_continued", "mixed", "human_polished"},
    "uncertain": set(KINDS),
}
PARAGRAPHS = [part for text in (LINCOLN, NEWTON, ESSAY) for part in text.split("\n\n")]


def likeliest(result):
    return max(result.kinds, key=result.kinds.get)


def sentences_between(text, first, second):
    low, high = sorted([first, second])
    return len(sentence_starts(" ".join(text[low:high].split()))) if high - low > 2 else 0


@pytest.mark.parametrize(
    ("after", "kind"), [("", "human_continued"), (LINCOLN, "mixed")], ids=["end", "middle"]
)
def test_a_machine_passage_is_found_where_it_is(bundled, after, kind):
    before = f"😀 “Ofﬁce”\u200b\r\n\r\n```\n{CODE}\n```\n\n{NEWTON}\n\n"
    text = f"{before}{ESSAY}\n\n{after}"
    result = bundled.scan(text)
    (span,) = result.spans
    assert (result.verdict, likeliest(result)) == ("mixed", kind)
    assert sentences_between(text, span.start, len(before)) <= 2
    assert sentences_between(text, span.end, len(before + ESSAY)) <= 2
    assert result.machine_share == pytest.approx((span.end - span.start) / len(text), abs=0.01)
    assert result.human_rate <= bundled.fpr


def test_two_passages_are_told_apart(bundled):
    result = bundled.scan("\n\n".join([ESSAY, NEWTON, LINCOLN, ESSAY]))
    assert len(result.spans) == 2


def test_a_span_leaves_out_the_quotation_inside_it(bundled):
    quotation = textwrap.indent(NEWTON, "> ", bool)
    text = f"{ESSAY}\n\n{quotation}\n\n{ESSAY}"
    assert [text[span.start : span.end] for span in bundled.scan(text).spans] == [ESSAY, ESSAY]


def test_recalibrating_spares_the_passages_that_those_writers_really_write(bundled):
    def essays(seed):
        rng, opening = random.Random(seed), " ".join(ESSAY.split()[:100])
        own = f"{NEWTON} {LINCOLN}".replace("\n\n", " ").split(". ")
        return [". ".join([opening, *rng.sample(own, len(own))]) for _ in range(40)]

    recalibrated = Detector(calibrate(essays(0), bundled.model))
    assert recalibrated.model.calibrations[0].passage_margin > 0
    assert sum(bool(result.spans) for result in recalibrated.scan_many(essays(1))) <= 1


def test_a_seam_between_people_is_no_passage(bundled):
    result = bundled.scan("\n\n".join([LINCOLN, NEWTON] * 20))
    assert (result.verdict, result.spans, likeliest(result)) == ("human", (), "human")


@given(st.lists(st.sampled_from(PARAGRAPHS), min_size=3, max_size=12))
def test_spans_kinds_and_verdict_agree(bundled, parts):
    text = "\n\n".join(parts)
    result = bundled.scan(text)
    assert bool(result.spans) == (result.verdict in ("machine", "mixed"))
    edges = [edge for span in result.spans for edge in (span.start, span.end)]
    assert edges == sorted(set(edges))
    assert all(text[span.end - 1] == "." and text[span.start].isupper() for span in result.spans)
    if result.reason in (None, "inconclusive"):
        assert tuple(result.kinds) == KINDS
        assert sum(result.kinds.values()) == pytest.approx(1)
        assert likeliest(result) in RIGHT_KINDS[result.verdict]
