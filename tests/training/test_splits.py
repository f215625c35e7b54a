from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote import WhowroteError
from whowrote.datasets import Dataset
from whowrote.training import split_dataset


def dataset(labels, groups=None, marks=None, texts=None):
    texts = texts or [f"Text number {row}." for row in range(len(labels))]
    return Dataset.from_texts(texts, labels, groups, columns={"split": marks} if marks else None)


def parts(splits):
    return splits.train, splits.validation, splits.test


def test_the_split_is_stratified_70_15_15_and_seeded():
    data = dataset(["human"] * 300 + ["machine"] * 100)
    splits = split_dataset(data)
    sizes = [Counter(data.labels[row] for row in part) for part in parts(splits)]
    assert [(one["human"], one["machine"]) for one in sizes] == [(210, 70), (45, 15), (45, 15)]
    assert split_dataset(data).test == splits.test != split_dataset(data, seed=1).test


def test_the_order_of_the_rows_does_not_change_the_split():
    data = dataset(["human", "machine"] * 30)
    backwards = data.subset(range(59, -1, -1))
    tested = [{one.ids[row] for row in split_dataset(one).test} for one in (data, backwards)]
    assert tested[0] == tested[1]


@given(
    sizes=st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=12),
    seed=st.integers(0, 99),
)
def test_groups_stay_whole_and_every_part_has_every_class(sizes, seed):
    rows = [
        (label, group)
        for group, counts in enumerate([(4, 3), (3, 4), (3, 3), *sizes])
        for label, count in zip(("human", "machine"), counts, strict=True)
        for _ in range(count)
    ]
    data = dataset(*zip(*rows, strict=True))
    splits = split_dataset(data, seed=seed)
    assert sorted(row for part in parts(splits) for row in part) == list(range(len(rows)))
    assert splits.shared(data.groups) == 0
    assert all({data.labels[row] for row in part} == set(data.classes) for part in parts(splits))


def test_by_row_one_question_can_stand_on_both_sides():
    data = dataset(["human", "machine"] * 30, [row // 2 for row in range(60)])
    assert split_dataset(data, split="row").shared(data.groups) > 0


def test_copies_of_a_text_stay_together_however_they_are_laid_out():
    texts = [form.format(n) for n in range(30) for form in ("Text no {}.", "TEXT  no\n{}.")]
    splits = split_dataset(dataset(["human", "human", "machine", "machine"] * 15, texts=texts))
    assert splits.shared([text.lower() for text in splits.normal_texts]) == 0


def test_a_split_column_is_followed():
    marks = ["train"] * 20 + ["Dev"] * 6 + ["test_ood"] * 4
    splits = split_dataset(dataset(["human", "machine"] * 15, marks=marks))
    assert parts(splits) == (list(range(20)), list(range(20, 26)), list(range(26, 30)))


@pytest.mark.parametrize("mode", ["auto", "group", "row"])
def test_rows_marked_as_test_are_the_test_rows_in_every_mode(mode):
    data = dataset(["human", "machine"] * 25, marks=["train"] * 40 + ["TEST"] * 10)
    splits = split_dataset(data, split=mode)
    assert splits.test == list(range(40, 50)) and len(splits.validation) == 8


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (dataset(["human"] * 40), "two classes"),
        (dataset(["human", "machine"] * 5), "too few rows"),
        (dataset(["human"] * 40 + ["machine"] * 2), "too few rows of 'machine'"),
        (dataset(["human", "machine"] * 20, [0, 0, 1, 1] * 10), "too few groups"),
        (dataset(["human", "machine"] * 20, marks=["test"] * 40), "no row as train"),
        (dataset(["human", "machine"] * 20, marks=["train", "test"] * 20), "no row of 'machine'"),
        (dataset(["human", "machine"] * 20, marks=["fold1"] * 40), "'fold1'"),
        (dataset(["human", "machine"] * 20, texts=["Prose.", "```\nx\n```"] * 20), "with prose"),
    ],
)
def test_data_that_cannot_be_split_is_refused_with_the_cause(data, cause):
    with pytest.raises(WhowroteError, match=cause):
        split_dataset(data)
