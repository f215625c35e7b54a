"""Each classical method against the plain pipeline that it stands for."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold, StratifiedKFold
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import SVC
from toy_data import TWO_CLASSES, toy_examples, toy_training

from whowrote import WhowroteError
from whowrote.methods import method_class
from whowrote.methods.base import Examples, Training
from whowrote.methods.ngram_lr.vocabulary import Vocabulary
from whowrote.methods.preprocessing import paper_preprocess
from whowrote.probability import softmax

each_size = pytest.mark.parametrize("classes", [TWO_CLASSES, tuple("abcd")], ids=["two", "four"])
HARD = {"noise": 0.85, "words": 30}


def fit(name, training, **settings):
    method = method_class(name)
    return method.fit(training, method.Settings(**settings))


def shares(texts):
    counts = [Counter(min(ord(character), 256) for character in text) for text in texts]
    return np.array([[one[code] / one.total() for code in range(257)] for one in counts])


def test_the_papers_preprocessing():
    assert paper_preprocess("The 2 CAFÉS don't open, in 1999—really?") == "cafés open really"


@each_size
@pytest.mark.parametrize("grouped", [False, True])
def test_the_svm_makes_the_choice_and_the_answers_of_a_plain_grid_search(classes, grouped):
    training = toy_training(20, classes, **HARD)
    if not grouped:
        training = replace(training, train=replace(training.train, groups=None))
    train, test = training.train, toy_examples(15, classes, seed=9, **HARD)
    grid = {"C": [0.2, 2.0, 20.0], "gamma": [0.02, 0.2, 2.0]}
    method = fit("tfidf-svm", training, c=grid["C"], gamma=grid["gamma"])

    tfidf = TfidfVectorizer(preprocessor=paper_preprocess)
    folds = (StratifiedGroupKFold if grouped else StratifiedKFold)(5, shuffle=True, random_state=42)
    plain = GridSearchCV(SVC(), grid, cv=folds)
    plain.fit(tfidf.fit_transform(train.texts), train.labels, groups=train.groups)

    found = training.findings
    assert {"C": found["c"], "gamma": found["gamma"]} == plain.best_params_
    assert len(set(plain.cv_results_["mean_test_score"])) > 2
    np.testing.assert_allclose(
        np.ravel(found["grid_accuracies"]), plain.cv_results_["mean_test_score"]
    )
    expected = plain.decision_function(tfidf.transform(test.texts))
    logits = method.logits(test.texts)
    ours = logits[:, 1] - logits[:, 0] if len(classes) == 2 else logits
    scale = np.abs(ours).sum() / np.abs(expected).sum()
    np.testing.assert_allclose(ours / scale, expected, atol=5e-3)


def test_the_svm_refuses_a_kernel_that_would_not_fit():
    rows = 200_000
    training = Training(TWO_CLASSES, Examples(["some words"] * rows, np.arange(rows) % 2))
    with pytest.raises(WhowroteError, match=r"at most 15,000 .* 600.0 GB"):
        fit("tfidf-svm", training)


def test_the_svm_needs_words():
    training = Training(TWO_CLASSES, Examples(["The 12 of them."] * 8, np.arange(8) % 2))
    with pytest.raises(WhowroteError, match="no words"):
        fit("tfidf-svm", training)


@each_size
@pytest.mark.parametrize("tfidf", [True, False])
def test_ngrams_equal_two_vectorisers_and_a_logistic_regression(classes, tfidf):
    training, test = toy_training(10, classes, **HARD), toy_examples(5, classes, seed=9, **HARD)
    method = fit("ngram-lr", training, features=600, tfidf=tfidf, c=1.0 if tfidf else 0.001)
    vectoriser = TfidfVectorizer if tfidf else CountVectorizer
    terms = {unit: vocabulary.terms for unit, vocabulary in method.vocabularies.items()}
    plain = make_pipeline(
        make_union(
            vectoriser(ngram_range=(1, 6), token_pattern=r"\w+", vocabulary=terms["words"]),
            vectoriser(ngram_range=(1, 6), analyzer="char", vocabulary=terms["characters"]),
        ),
        LogisticRegression(C=method.settings.c),
    ).fit(training.train.texts, training.train.labels)
    assert [len(one) for one in terms.values()] == [300, 300]
    np.testing.assert_allclose(
        softmax(method.logits(test.texts)), plain.predict_proba(test.texts), atol=2e-3
    )


@given(
    texts=st.lists(st.text("ab c", max_size=30), min_size=1, max_size=5),
    unit=st.sampled_from(["words", "characters"]),
    count=st.integers(0, 40),
)
def test_the_vocabulary_holds_the_commonest_ngrams_and_counts_them(texts, unit, count):
    rows, glue = ([text.split() for text in texts], " ") if unit == "words" else (texts, "")
    every = Counter(
        glue.join(row[start : start + length])
        for row in rows
        for length in range(1, 5)
        for start in range(len(row) - length + 1)
    )
    vocabulary = Vocabulary.commonest(unit, texts, 4, count)
    counts = [every[term] for term in vocabulary.terms]
    assert counts == [times for _, times in every.most_common(count)]
    assert vocabulary.counts(texts).sum(axis=0).tolist() == counts


@each_size
@pytest.mark.parametrize("reduce", [True, False])
@pytest.mark.parametrize("name", ["char-lr", "char-nb", "char-knn"])
def test_the_character_classifiers_equal_scikit_learns_defaults(name, reduce, classes):
    training = toy_training(20, classes, **HARD)
    texts = [f"{text} ñ€" for text in toy_examples(8, classes, seed=9, **HARD).texts]
    logits = fit(name, training, reduce=reduce).logits(texts)

    features = shares(training.train.texts)
    kept = features.any(axis=0) if reduce else np.ones(257, dtype=bool)
    plain = {"char-lr": LogisticRegression, "char-nb": BernoulliNB}.get(
        name, KNeighborsClassifier
    )()
    expected = plain.fit(features[:, kept], training.train.labels).predict_proba(
        shares(texts)[:, kept]
    )
    if name == "char-knn":
        expected = (5 * expected + 0.5) / (5 + 0.5 * len(classes))
    assert training.findings["codes"] == kept.sum()
    np.testing.assert_allclose(softmax(logits), expected, atol=1e-8)


def test_spanish_letters_count_and_higher_codes_share_a_bin():
    texts = ["año", "ano", "a€o"] * 4
    method = fit("char-nb", Training(tuple("abc"), Examples(texts, np.arange(12) % 3)))
    assert method.logits(["año", "ano", "a中o"]).argmax(axis=1).tolist() == [0, 1, 2]


@each_size
def test_the_perceptron_scores_in_numpy_as_it_did_in_torch(classes):
    training = toy_training(12, classes)
    method = fit("char-mlp", training, epochs=3)
    validation = training.validation
    probabilities = softmax(method.logits(validation.texts))
    loss = -np.log(probabilities[np.arange(len(probabilities)), validation.labels]).mean()
    assert [row["epoch"] for row in training.epochs] == [1, 2, 3]
    assert loss == pytest.approx(min(row["validation_loss"] for row in training.epochs), abs=1e-4)
    widths = [method.arrays[f"weights_{layer}"].shape[1] for layer in range(5)]
    assert widths == [300, 250, 500, 100, 10]
    again = fit("char-mlp", toy_training(12, classes), epochs=3)
    np.testing.assert_array_equal(again.logits(validation.texts), method.logits(validation.texts))
