from dataclasses import asdict, replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from toy_data import GENERATORS, toy_examples

from whowrote import Detector
from whowrote.datasets import read_dataset
from whowrote.methods import METHOD_NAMES, method_class
from whowrote.methods.characters import CharNb
from whowrote.training import TextClassifier, train
from whowrote.training.settings import make_settings

TEXTS, LABELS = toy_examples(15).texts, toy_examples(15).labels


def test_it_works_in_a_pipeline_under_cross_validation():
    pipeline = make_pipeline(FunctionTransformer(np.char.lower), TextClassifier("char-knn"))
    scores = cross_val_score(pipeline, np.array(TEXTS), 1 - LABELS, scoring="roc_auc", cv=3)
    assert scores.min() > 0.9


def test_a_grid_reaches_single_settings():
    classifier = TextClassifier("char-lr", {"reduce": False})
    search = GridSearchCV(classifier, {"settings__c": np.array([1.0, 1e4])}, scoring="neg_log_loss")
    assert search.fit(TEXTS, LABELS).best_estimator_.settings == {"reduce": False, "c": 1e4}
    assert classifier.settings == {"reduce": False}


def test_many_classes_keep_their_names():
    examples = toy_examples(10, GENERATORS)
    names = np.array(GENERATORS)[::-1][examples.labels]
    classifier = TextClassifier("ngram-lr").fit(examples.texts, names)
    assert classifier.classes_.tolist() == list(GENERATORS)
    assert classifier.predict(examples.texts).tolist() == names.tolist()
    assert classifier.decision_function(examples.texts).shape == (30, 3)
    np.testing.assert_allclose(classifier.predict_proba(examples.texts).sum(axis=1), 1)


def test_a_saved_model_gives_the_detectors_scores(data, tmp_path):
    model = train(read_dataset(data), "char-lr", output=tmp_path / "model")
    texts = [f"# {text}" for text in TEXTS]
    scores = [result.score for result in Detector(model).scan_many(texts)]
    classifier = TextClassifier.from_model(tmp_path / "model")
    np.testing.assert_allclose(classifier.predict_proba(texts)[:, 1], scores)
    renamed = TextClassifier.from_model(replace(model, labels=("human", "gpt")))
    assert renamed.classes_.tolist() == ["gpt", "human"]
    np.testing.assert_allclose(renamed.predict_proba(texts)[:, 0], scores)
    with pytest.raises(NotFittedError):
        clone(classifier).predict(texts)
    assert clone(classifier).fit(TEXTS, LABELS).classes_.tolist() == [0, 1]


def test_rows_can_be_held_back_by_group(monkeypatch):
    seen, fit = [], CharNb.fit
    monkeypatch.setattr(CharNb, "fit", lambda *given: seen.append(given[0]) or fit(*given))
    TextClassifier("char-nb", validation_share=0.2).fit(TEXTS, LABELS, np.arange(30) // 2)
    assert len(seen[0].validation.texts) == 6
    assert set(seen[0].validation.groups).isdisjoint(seen[0].train.groups)


@pytest.mark.parametrize("texts", ["one text", np.array([["a", "b"]]), ["a", None]])
def test_what_is_not_one_text_a_row_is_refused(texts):
    with pytest.raises(TypeError):
        TextClassifier("char-nb").fit(TEXTS, LABELS).predict(texts)


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_every_methods_settings_can_be_given_as_values_or_as_text(method):
    defaults = method_class(method).Settings()
    assert make_settings(method, asdict(defaults)) == defaults
    assert make_settings(method, {k: str(v) for k, v in asdict(defaults).items()}) == defaults
