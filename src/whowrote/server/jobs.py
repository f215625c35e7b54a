"""What worker processes do with a model. Answers come back as JSON, ready to send."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from threadpoolctl import threadpool_limits

from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.explain import Explanation
from whowrote.inputs import Document
from whowrote.model import Model
from whowrote.reports.explanation_html import card_html
from whowrote.reports.records import json_line
from whowrote.result import Result
from whowrote.server.limits import BusyError

_WARM_UP = "This is the first text that the model reads, and it loads what the others need."
_SAMPLING_HINT = "To weigh this model's phrases, choose the explanation LIME or SHAP."


@dataclass(frozen=True)
class Facts:
    """What the server must know of a model that only its workers load."""

    title: str
    method: str
    labels: tuple[str, ...]
    languages: tuple[str, ...]
    min_words: int
    lowest_fpr: float
    exact: bool
    slow: bool


def facts(source: str) -> Facts:
    model = _model(source)
    _detector(source, None).scan(_WARM_UP)
    calibrations = model.calibrations
    return Facts(
        title=model.title,
        method=model.method_name,
        labels=model.labels,
        languages=tuple(language for one in calibrations for language in one.languages),
        min_words=min((one.min_words for one in calibrations), default=0),
        lowest_fpr=max((one.lowest_fpr for one in calibrations), default=0.0),
        exact=model.method.contributions(_WARM_UP) is not None,
        slow=not model.method.uses_one_core,
    )


def scan_one(source: str, fpr: float | None, text: str) -> str:
    return json_line(_detector(source, fpr).scan(text).to_dict())


def scan_all(source: str, fpr: float | None, documents: list[Document], include_text: bool) -> str:
    results = _detector(source, fpr).scan_documents(documents, include_text=include_text)
    return json_line({"results": [result.to_dict() for result in results]})


def explain(source: str, fpr: float | None, document: Document, options: dict[str, Any]) -> str:
    return json_line(_explained(source, fpr, document, options).to_dict())


def card(source: str, fpr: float | None, document: Document, options: dict[str, Any]) -> str:
    """The text's part of the report, and the scan's result for the table."""
    explanation = _explained(source, fpr, document, options)
    fields = explanation.to_dict()
    result = {name: fields[name] for name in Result.__dataclass_fields__ if name in fields}
    return json_line({"html": card_html(explanation, _SAMPLING_HINT), "result": result})


def _explained(
    source: str, fpr: float | None, document: Document, options: dict[str, Any]
) -> Explanation:
    return next(_detector(source, fpr).explain_documents([document], **options))


@lru_cache(maxsize=16)
def _detector(source: str, fpr: float | None) -> Detector:
    try:
        model = _model(source)
    except WhowroteError:  # Its message names a path, which is none of a client's business.
        raise BusyError("the model's files have gone since the server started", 60) from None
    return Detector(model, fpr=fpr, workers=1)


@cache
def _model(source: str) -> Model:
    model = Detector.load(source).model
    if model.method.uses_one_core:
        threadpool_limits(1)
    return model
