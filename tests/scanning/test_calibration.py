"""The promise of `fpr`, on made-up scores whose true distribution is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.decision.calibrating import fit_calibration
from whowrote.decision.calibration import Band


def band(**groups):
    return Band(50, {name: np.sort(scores) for name, scores in groups.items()}, human_below=-1.0)


@pytest.mark.parametrize("fpr", [0.002, 0.005, 0.05])
def test_new_texts_are_accused_less_often_than_promised(fpr):
    rng = np.random.default_rng(0)
    thresholds = [band(**{"": rng.normal(size=2000)}).threshold(fpr) for _ in range(200)]
    rates = (rng.normal(size=(50_000, 1)) > thresholds).mean(axis=0)
    assert fpr / 4 < rates.mean() < fpr
    assert (rates <= fpr).mean() > 0.75


@pytest.mark.parametrize("texts", [20, 100])
def test_few_texts_still_aim_at_the_default_rate(texts):
    rng = np.random.default_rng(0)
    thresholds = [band(**{"": rng.normal(size=texts)}).threshold(0.005) for _ in range(200)]
    assert np.median((rng.normal(size=(50_000, 1)) > thresholds).mean(axis=0)) < 0.005
    assert np.median(thresholds) < 4


def test_a_small_group_that_scores_high_sets_the_threshold():
    rng = np.random.default_rng(0)
    threshold = band(most=rng.normal(size=20_000), learners=rng.normal(2, size=400)).threshold(0.01)
    assert (rng.normal(2, size=100_000) > threshold).mean() <= 0.02


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=300), st.floats(0.001, 0.5))
def test_an_accused_score_is_never_more_common_than_fpr_even_with_ties(scores, fpr):
    one = band(**{"": np.array(scores, float)})
    assert one.human_rate(one.threshold(fpr) + 0.5) <= fpr


def test_short_texts_get_thresholds_of_their_own():
    rng = np.random.default_rng(0)

    def noisier_when_short(texts):
        return np.array([rng.normal(scale=20 / len(text.split()) ** 0.5) for text in texts])

    texts = ["This is the line that they wrote. " * 60] * 1000
    calibration = fit_calibration(noisier_when_short, texts, texts[:50])
    short, long = (calibration.bands[calibration.band_index(words)] for words in (55, 5000))
    assert short.threshold(0.05) > 2 * long.threshold(0.05)
    assert (calibration.languages, calibration.lowest_fpr) == (("en",), 1 / 1001)
