import re

import numpy as np
import pytest
from command import json_lines, whowrote
from hypothesis import given
from hypothesis import strategies as st
from toy_data import GENERATORS, TELLING_WORDS, toy_rows, write_csv

from whowrote import WhowroteError
from whowrote.datasets import Dataset
from whowrote.explain.vocabulary import analyse_vocabulary

ROWS = toy_rows(30, noise=0)


def dataset(rows):
    return Dataset.from_texts([row["text"] for row in rows], [row["label"] for row in rows])


def test_the_telling_words_come_first_with_their_rates():
    classes = analyse_vocabulary(dataset(ROWS), top=6).classes
    for profile, telling in zip(classes.values(), TELLING_WORDS, strict=False):
        assert {term.term for term in profile.telling_words} == set(telling)
    term = classes["machine"].telling_words[0]
    texts = [re.findall(r"\w+", row["text"]) for row in ROWS if row["label"] == "machine"]
    rate = 10_000 * sum(words.count(term.term) for words in texts) / sum(map(len, texts))
    assert term.per_10k_words == pytest.approx({"human": 0, "machine": rate})
    assert term.share_of_texts["machine"] == np.mean([term.term in words for words in texts])


def test_a_phrase_is_listed_once_and_crosses_no_punctuation():
    texts = ["Well, see the sea. See Wikipedia For more", "well see, the sea more for see"] * 5
    found = analyse_vocabulary(Dataset.from_texts(texts, ["human", "machine"] * 5))
    phrases = {term.term for term in found.classes["human"].telling_phrases}
    assert phrases == {"see the sea", "see wikipedia for", "wikipedia for more"}


@given(st.lists(st.lists(st.sampled_from("abc."), max_size=8), min_size=1, max_size=6))
def test_a_term_is_counted_as_by_hand(texts):
    data = Dataset.from_texts(map(" ".join, texts), ["human"] * len(texts))
    (term,) = analyse_vocabulary(data, terms=["A b"]).terms
    uses = ["".join(text).count("ab") for text in texts]
    words = sum(len(text) - text.count(".") for text in texts)
    assert term.per_10k_words["human"] == pytest.approx(10_000 * sum(uses) / max(words, 1))
    assert term.share_of_texts["human"] == np.mean(np.array(uses) > 0)


def test_similarity_equals_scikit_learns():
    text = pytest.importorskip("sklearn.feature_extraction.text")
    vectors = text.TfidfVectorizer(token_pattern=r"\w+").fit_transform(r["text"] for r in ROWS)
    cosines = (vectors[1::2] @ vectors[1::2].T).toarray()
    pairs = cosines[np.triu_indices(30, 1)]
    found = analyse_vocabulary(dataset(ROWS)).classes["machine"].similarity
    assert (found.mean, found.highest) == pytest.approx((pairs.mean(), pairs.max()))
    assert cosines[tuple(row // 2 for row in found.highest_pair)] == pytest.approx(pairs.max())


def test_a_large_class_is_sampled_for_similarity():
    data = Dataset.from_texts((f"text number {n}" for n in range(1200)), ["human"] * 1200)
    profile = analyse_vocabulary(data).classes["human"]
    assert (profile.texts, profile.similarity.texts) == (1200, 1000)


def test_diversity_and_characters():
    texts = ["aa bb " * 50, " ".join(f"w{n}" for n in range(70)), "é😀😀a"]
    classes = analyse_vocabulary(Dataset.from_texts(texts, GENERATORS)).classes
    assert [one.lexical_diversity for one in classes.values()] == [2 / 50, 1, None]
    assert classes["gamma"].characters == {"a": 0.25, "é": 0.25, "other": 0.5}


def test_the_word_behind_a_models_mistakes_is_found(detectors):
    misled = [{"text": "It was Pivotal, so pivotal, very pivotal.", "label": "human"}] * 3
    reliance = analyse_vocabulary(dataset(ROWS + misled), detectors["additive"].model).reliance
    machine, human = reliance.sides["machine"], reliance.sides["human"]
    assert (reliance.method, reliance.explained) == ("exact", 63)
    assert {one.word for one in machine.overall[:6]} == set(TELLING_WORDS[1])
    assert {one.word for one in human.per_use[:6]} == set(TELLING_WORDS[0])
    assert (machine.mistakes, human.mistakes) == (3, 0)
    culprit = machine.behind_mistakes[0]
    assert (culprit.word, culprit.uses, culprit.texts) == ("pivotal", 9, 3)
    assert culprit.total == pytest.approx(9, abs=0.2)


def test_a_model_that_must_be_sampled_explains_only_some_texts(detectors):
    data = Dataset.from_texts(["pivotal seamless"] * 25 + ["muddy"] * 25, ["machine"] * 50)
    reliance = analyse_vocabulary(data, detectors["opaque"].model).reliance
    assert (reliance.method, reliance.scored, reliance.explained) == ("lime", 50, 40)
    assert reliance.sides["human"].mistakes == 25
    assert reliance.sides["human"].behind_mistakes[0].word == "muddy"


def test_a_model_that_names_generators(detectors):
    data = dataset(toy_rows(5, GENERATORS, noise=0))
    sides = analyse_vocabulary(data, detectors["generators"].model).reliance.sides
    for name, telling in zip(GENERATORS, TELLING_WORDS, strict=False):
        assert (sides[name].overall[0].word in telling, sides[name].mistakes) == (True, 0)


def test_a_label_for_every_row_is_refused():
    data = Dataset.from_texts(["some text"] * 101, [f"class {n}" for n in range(101)])
    with pytest.raises(WhowroteError, match="101 classes"):
        analyse_vocabulary(data)


def test_the_command_in_each_format(tmp_path, toy_models):
    rows = [*ROWS, {**ROWS[0], "text": "\x1b[31m <script>", "label": "<i>odd"}]
    table = write_csv(tmp_path / "data.csv", rows)
    arguments = ["vocabulary", table, "--model=additive", "--term=muddy", "--top=6"]
    text, page, record = (
        whowrote(*arguments, "--format", name).stdout for name in ("text", "html", "json")
    )
    (record,) = json_lines(record)
    assert record["terms"][0]["per_10k_words"]["machine"] == 0
    assert len(record["reliance"]["sides"]["machine"]["overall"]) == 6
    assert all("pivotal" in one and "muddy" in one and "\x1b" not in one for one in (text, page))
    assert "&lt;i&gt;odd" in page
    assert "<i>odd" not in page


def test_the_data_is_never_overwritten(tmp_path):
    table = write_csv(tmp_path / "data.csv", ROWS)
    before = table.read_bytes()
    assert whowrote("vocabulary", table, "-o", table).exit_code == 2
    assert table.read_bytes() == before
