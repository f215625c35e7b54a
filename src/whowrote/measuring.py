"""Take a batch of documents through the stages: normalise, score, judge."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from whowrote.decision.judge import Judge
from whowrote.decision.passages import Passage
from whowrote.inputs import Document
from whowrote.labels import HUMAN
from whowrote.methods.base import Floats, Reading
from whowrote.model import Model
from whowrote.probability import sigmoid, softmax
from whowrote.result import Reason, Result, Span
from whowrote.text.language import detect_language
from whowrote.text.normalise import NormalText, normalise

_SCORE_MEANS_NOTHING = (Reason.UNSUPPORTED_LANGUAGE, Reason.NOT_PROSE)


@dataclass(frozen=True)
class Measurement:
    """A result with the raw numbers behind it, which exist even where the detector abstains."""

    result: Result
    logits: Floats | None = None
    """One for each of the model's labels. None only for an input that could not be read."""
    log_odds: float | None = None
    """Of machine against human. None for a model without a human class."""
    threshold: float | None = None
    """The log-odds above which a text of this length is accused."""
    strength: float | None = None
    """What was held against the threshold: `log_odds`, or those of the passage that the text was
    accused for, less an allowance for the search. None where the detector abstained."""
    normal: NormalText | None = None
    reading: Reading | None = None
    """These two are large, and are kept only for an explanation."""


@dataclass(frozen=True)
class Measurer:
    model: Model
    judge: Judge
    include_text: bool
    for_explaining: bool = False

    def __call__(self, batch: list[Document]) -> list[Measurement]:
        measured = self._measure([document for document in batch if document.error is None])
        return [next(measured) if one.error is None else self._failed(one) for one in batch]

    def _failed(self, document: Document) -> Measurement:
        return Measurement(Result(id=document.id, model=self.model.title, error=document.error))

    def _measure(self, batch: list[Document]) -> Iterator[Measurement]:
        model = self.model
        normals = [normalise(document.text) for document in batch]
        texts = [normal.text for normal in normals]
        languages = list(map(detect_language, texts))
        readings = model.method.read_in(languages, texts)
        all_logits = np.array([one.logits for one in readings]).reshape(-1, len(model.labels))
        has_human = HUMAN in model.labels
        all_odds = model.log_odds_of(all_logits).tolist() if has_human else [None] * len(batch)
        shows_classes = len(model.labels) > 2 or not has_human
        for document, normal, language, reading, log_odds in zip(
            batch, normals, languages, readings, all_odds, strict=True
        ):
            logits = reading.logits
            decision = self.judge.decide(normal, language, reading, log_odds)
            spans = (
                None
                if decision.passages is None
                else _spans(decision.passages, normal, document.text)
            )
            scored = normal.words > 0 and decision.reason not in _SCORE_MEANS_NOTHING
            result = Result(
                id=document.id,
                verdict=decision.verdict,
                reason=decision.reason,
                score=sigmoid(log_odds) if scored and log_odds is not None else None,
                human_rate=decision.human_rate,
                spans=spans,
                machine_share=None if spans is None else _share(spans, document.text),
                kinds=decision.kinds,
                classes=self._probabilities(logits) if scored and shows_classes else None,
                language=language,
                words=normal.words,
                model=model.title,
                warnings=document.warnings + normal.warnings + self.judge.warnings,
                text=document.text if self.include_text else None,
            )
            kept = (normal, reading) if self.for_explaining else (None, None)
            yield Measurement(
                result, logits, log_odds, decision.threshold, decision.strength, *kept
            )

    def _probabilities(self, logits: Floats) -> dict[str, float]:
        return dict(zip(self.model.labels, softmax(logits).tolist(), strict=True))


def _spans(passages: list[Passage], normal: NormalText, text: str) -> tuple[Span, ...]:
    """The passages in the user's text, cut around the code and quotations that were not scored."""
    if not passages:
        return ()
    places = [(passage.start, passage.end) for passage in passages]
    if places == [(0, len(normal.text))]:
        places = [(0, len(text))]
    else:
        places = np.transpose(normal.source_spans(*np.transpose(places))).tolist()
    spans = []
    for passage, (start, end) in zip(passages, places, strict=True):
        gaps = normal.left_out[bisect(normal.left_out, (start,)) : bisect(normal.left_out, (end,))]
        for gap_start, gap_end in [*gaps, (end, end)]:
            if piece := text[start:gap_start].strip():
                first = text.index(piece[0], start)
                spans.append(Span(first, first + len(piece), sigmoid(passage.log_odds)))
            start = max(start, gap_end)
    return tuple(spans)


def _share(spans: tuple[Span, ...], text: str) -> float:
    return sum(span.end - span.start for span in spans) / len(text.strip()) if spans else 0.0
