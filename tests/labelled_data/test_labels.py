import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote import WhowroteError
from whowrote.datasets import Dataset
from whowrote.labels import KINDS


def named(labels, **options):
    return Dataset.from_texts(["a text"] * len(labels), labels, **options).labels


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Human", "AI"], ["human", "machine"]),
        ([" HUMAN ", "generated", "Generated"], ["human", "machine", "machine"]),
        (["human-written", "AI generated", "llm"], ["human", "machine", "machine"]),
        (["person", "ChatGPT"], ["human", "machine"]),
        (["human", "ChatGPT", "GPT"], ["human", "ChatGPT", "GPT"]),
        (["human", "AI", "llama"], ["human", "AI", "llama"]),
        (["human", "Llama", "llama", "mpt"], ["human", "Llama", "Llama", "mpt"]),
        (["Machine-Humanised", "human polished"], ["machine_humanized", "human_polished"]),
        (list(KINDS), list(KINDS)),
        (list("ABCDEF"), list("ABCDEF")),
        ([0, 1.0, "2"], ["0", "1", "2"]),
        (["generated"], ["machine"]),
    ],
)
def test_labels_that_need_no_help(labels, expected):
    assert named(labels) == expected


@pytest.mark.parametrize(
    "labels",
    [
        [0, 1],
        [1],
        [-1, 1],
        [True, False],
        ["yes", "no"],
        ["real", "fake"],
        ["student", "AI"],
        ["machine", "other"],
        ["human", "machine", 0, 1],
        ["human", "machine", -1],
    ],
)
def test_ambiguous_labels_are_never_guessed(labels):
    with pytest.raises(WhowroteError, match="--machine-label or --human-label"):
        named(labels)


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        ([0, 1], {"machine_label": 0}, ["machine", "human"]),
        (["0.0", "1.0"], {"human_label": "0"}, ["human", "machine"]),
        (np.array([True, False]), {"machine_label": "TRUE"}, ["machine", "human"]),
        ([0, 1, 2], {"human_label": 0}, ["human", "1", "2"]),
        ([0, 1, 2], {"machine_label": [1, 2]}, ["human", "machine", "machine"]),
        ([0], {"human_label": 0, "machine_label": 1}, ["human"]),
        (["human", "AI", 0, 1], {"human_label": 0, "machine_label": 1}, ["human", "machine"] * 2),
        (["human", "machine", 0, 1], {"machine_label": 1}, ["human", "machine"] * 2),
        (["student", "gpt4", "mpt"], {"human_label": "Student"}, ["human", "gpt4", "mpt"]),
    ],
)
def test_naming_one_side(labels, options, expected):
    assert named(labels, **options) == expected


@given(st.lists(st.sampled_from([0, 1.0, "0", " 1", "0.0", np.int64(1)]), max_size=8))
def test_a_number_means_the_same_however_it_is_written(labels):
    labels = [0, 1, *labels]
    expected = ["machine" if float(label) else "human" for label in labels]
    assert named(labels, machine_label=1) == named(labels, human_label=0) == expected


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((["a", "b"], [0, 1]), {"machine_label": 2}, "'2' is not among the labels"),
        ((["a", "b"], [0, 1]), {"machine_label": 1, "human_label": 1}, "cannot be both"),
        ((["a", "b"], ["human", None]), {}, "text 1: no label"),
        ((["a", "b"], ["human", float("nan")]), {}, "text 1: no label"),
        ((["a", None], ["human", "AI"]), {}, "text 1: no text"),
        ((["a", "b"], ["human"]), {}, "2 texts but 1 labels"),
        ((["a", "b"], ["human", "AI"], [1]), {}, "2 texts but 1 groups"),
        (([], []), {}, "no texts"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(WhowroteError, match=message):
        Dataset.from_texts(*arguments, **options)


def test_a_subset_keeps_rows_together():
    data = Dataset.from_texts(
        ["a", "b", "c"], ["AI", "human", "AI"], [7, None, None], columns={"Year": [1, 2.0, None]}
    )
    part = data.subset(np.array([2, 0]))
    assert (part.texts, part.ids, part.column("year")) == (["c", "a"], [2, 0], ["", "1"])
    assert (len(part), part.classes, part.groups[1]) == (2, ("machine",), "7")
    assert len(set(data.groups)) == 3
