"""scikit-learn is the oracle."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.calibration import calibration_curve

from whowrote import WhowroteError
from whowrote.evaluation import curves, evaluate
from whowrote.evaluation.intervals import Sample
from whowrote.evaluation.measures import measure_trial

SEEDS = st.integers(0, 2**32)


def caught(is_machine, scores, rate, weights=None):
    fpr, tpr, _ = metrics.roc_curve(
        is_machine, scores, sample_weight=weights, drop_intermediate=False
    )
    return tpr[fpr <= rate + 1e-12].max()


def tied_scores(seed, humans, machines):
    is_machine = np.arange(humans + machines) >= humans
    scores = np.random.default_rng(seed).normal(is_machine * 2.0 - 1, 1.2).round(1)
    return is_machine, scores, np.where(is_machine, "machine", "human")


@settings(max_examples=25)
@given(SEEDS, st.integers(2, 5), st.integers(2, 40))
def test_class_measures(toys, seed, count, rows):
    random = np.random.default_rng(seed)
    classes = np.array(["human", "a", "b", "c", "d"][:count])
    truth = [*classes[:2], *random.choice(classes, rows - 2)]
    logits = random.normal(size=(rows, count))
    said = classes[logits.argmax(axis=1)]
    if count == 2:
        truth, said = (np.where(np.array(x) == "a", "machine", "human") for x in (truth, said))
    found = evaluate(toys.data(truth), toys.model(logits, classes.tolist()), resamples=0)
    measures = found.models[0].measures

    assert measures["accuracy"].value == approx(metrics.accuracy_score(truth, said))
    assert measures["macro_f1"].value == approx(metrics.f1_score(truth, said, average="macro"))
    recall = metrics.recall_score(truth, said, average="macro", zero_division=np.nan)
    assert measures["macro_recall"].value == approx(recall)
    names = measures["confusion"]["classes"]
    confusion = metrics.confusion_matrix(truth, said, labels=names)
    assert measures["confusion"]["counts"] == confusion.tolist()
    assert confusion.sum() == rows
    expected = metrics.precision_recall_fscore_support(
        truth, said, labels=names, zero_division=np.nan
    )
    for key, values in zip(("precision", "recall", "f1"), expected, strict=False):
        ours = [measures["classes"][name][key].value for name in names]
        assert np.array(ours, dtype=float) == approx(values, nan_ok=True)
    assert [row["predicted"] for row in found.predictions()] == list(said)
    json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize("humans", [19, 20, 99, 100, 333, 1000])
def test_ranking_measures_with_ties(toys, humans):
    is_machine, scores, labels = tied_scores(humans, humans, 80)
    entry = evaluate(toys.data(labels), toys.model(scores), resamples=0).models[0]
    assert entry.measures["auroc"].value == approx(metrics.roc_auc_score(is_machine, scores))
    for rate in (0.05, 0.01, 0.001):
        enough = humans * rate >= 1
        expected = approx(caught(is_machine, scores, rate)) if enough else None
        assert entry.measures["detection"][str(rate)].value == expected
        assert (f"{rate * 100:g}% needs {1 / rate:,.0f}" in " ".join(entry.notes)) != enough


@settings(max_examples=15)
@given(SEEDS)
def test_a_resample_is_measured_like_weighted_rows(toys, seed):
    is_machine, scores, labels = tied_scores(seed, 45, 25)
    trial = evaluate(toys.data(labels), toys.model(scores), resamples=0).models[0].trial
    weights = np.random.default_rng(seed).poisson(1, (70, 3)).astype(float)
    found = measure_trial(trial, Sample(np.arange(70), weights), {})["measures"]
    for index, column in enumerate(weights.T):
        auroc = metrics.roc_auc_score(is_machine, scores, sample_weight=column)
        f1 = metrics.f1_score(is_machine, scores > 0, average="macro", sample_weight=column)
        assert (found["auroc"][index], found["macro_f1"][index]) == approx((auroc, f1))
        detection = found["detection"]["0.05"].values[index]
        assert detection == approx(caught(is_machine, scores, 0.05, column))


def test_curves(toys):
    is_machine, scores, labels = tied_scores(1, 60, 60)
    trial = evaluate(toys.data(labels), toys.model(scores), resamples=0).models[0].trial
    expected = metrics.roc_curve(is_machine, scores, drop_intermediate=False)[:2]
    assert np.array(curves.roc_curve(trial)) == approx(np.array(expected))
    happened, given_ = calibration_curve(is_machine, 1 / (1 + np.exp(-scores)), n_bins=10)
    assert np.array(curves.calibration_curve(trial)) == approx(np.array([given_, happened]))


def test_verdicts_abstain_but_raw_scores_count(toys):
    data = toys.data(["human"] * 4 + ["machine"] * 4, short={7})
    entry = evaluate(data, toys.model([-5, -2, 1, 3, -4, 2, 4, 9])).models[0]
    shares = {
        label: [of[key].value for key in ("accused", "called_human", "uncertain", "abstained")]
        for label, of in entry.measures["labels"].items()
    }
    assert shares == {"human": [0.25, 0.5, 0.25, 0], "machine": [0.25, 0.25, 0.5, 0.25]}
    assert entry.measures["false_accusations"].value == 0.25
    assert entry.measures["abstained"].value == 1 / 8
    assert entry.measures["classes"]["machine"]["recall"].value == 0.75
    last = list(entry.predictions())[-1]
    assert (last["predicted"], last["log_odds"], last["reason"]) == ("machine", 9, "too_short")

    laxer = evaluate(data, toys.model([-5, -2, 1, 3, -4, 2, 4, 9]), fpr=0.1).models[0]
    assert (laxer.fpr, laxer.measures["false_accusations"].value) == (0.1, 0.5)


def test_slices_use_the_thresholds_of_all_humans(toys):
    labels = ["human"] * 20 + ["machine", "machine", "mixed", "mixed"]
    source = ["low"] * 10 + ["high"] * 10 + ["low", "low", "only", "only"]
    data = toys.data(labels, columns={"source": source}, short={0})
    model = toys.model([*range(20), 12, 18.5, 18, 30])
    entry = evaluate(data, model, by=["Source", "words", "label"]).models[0]
    by = entry.by["Source"]
    assert by["low"]["detection"]["0.05"].value == 0.5  # Above 18, not above this slice's 9.
    assert by["low"]["auroc"].value == 1
    assert by["high"]["false_positives"]["0.05"].value == 0.1
    assert by["only"]["labels"]["mixed"]["detection"]["0.05"].value == 0.5
    assert by["only"]["auroc"].value is by["only"]["macro_f1"].value is None
    lengths = {band: of["rows"] for band, of in entry.by["words"].items()}
    assert lengths == {"0-49": 1, "50-79": 23}
    assert set(entry.by["label"]) == set(labels)
    assert "count as machine: 'mixed'" in entry.notes[0]


def test_intervals_are_seeded_and_follow_the_groups(toys):
    _, scores, labels = tied_scores(0, 50, 50)

    def width(copies, grouped, seed=1):
        groups = list(range(100)) * copies if grouped else None
        data, model = toys.data([*labels] * copies, groups), toys.model([*scores] * copies)
        found = evaluate(data, model, seed=seed).models[0].measures["auroc"]
        assert found.low < found.value < found.high
        return found.high - found.low

    assert width(1, False) == approx(width(4, True)) != width(1, False, seed=2)
    assert width(4, False) == approx(width(1, False) / 2, rel=0.2)


def test_no_false_accusation_seen_is_not_none_possible(toys):
    def bound(groups):
        found = evaluate(toys.data(["human"] * 200, groups), toys.model([-5] * 200))
        estimate = found.models[0].measures["false_accusations"]
        assert estimate.value == estimate.low == 0
        return estimate.high

    assert bound(None) == approx(3.8415 / 203.8415, rel=1e-3)
    assert bound(list(range(20)) * 10) == approx(3.8415 / 23.8415, rel=1e-3)


def test_attribution_beside_the_commonest_answer(toys):
    model = toys.model(np.eye(3)[[0, 1, 1, 1]], ("bloom-1b7", "bloom-3b", "bloom-7b1"))
    found = evaluate(toys.data(list("ABBC")), model, by="words")
    assert found.models[0].measures["accuracy"].value == 0.75
    assert not {"auroc", "false_accusations"} & found.models[0].measures.keys()
    assert [(one.name, one.measures["accuracy"].value) for one in found.constants] == [
        ("always B", 0.5)
    ]


def test_models_with_unlike_classes_each_get_their_constants(toys):
    data = toys.data(["human", "mixed", "mixed", "machine"])
    three = toys.model(np.eye(3)[[0, 2, 1, 1]], ("human", "machine", "mixed"))
    found = evaluate(data, {"two": toys.model([-1, 1, 1, 1]), "three": three})
    accuracies = {e.name: e.measures["accuracy"].value for e in found.models + found.constants}
    assert accuracies == {
        "two": 1,
        "three": 0.75,
        "always human": 0.25,
        "always machine": 0.75,
        "always mixed": 0.5,
    }


@pytest.mark.parametrize(
    ("labels", "classes", "message"),
    [
        (["human", "c"], ("human", "a", "b"), "does not know the label 'c'"),
        (["human", "machine"], ("a", "b"), "does not know the label 'human', 'machine'"),
        ([0, 1, 2], ("human", "machine"), "--human-label"),
        (["student", "gpt4", "mpt"], ("human", "machine"), "--human-label"),
    ],
)
def test_labels_that_do_not_fit_the_model(toys, labels, classes, message):
    with pytest.raises(WhowroteError, match=message):
        evaluate(toys.data(labels), toys.model(np.zeros((3, len(classes))), classes))
