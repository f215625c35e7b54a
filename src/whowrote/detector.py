"""The public class: texts in, verdicts out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from whowrote.decision.judge import Judge
from whowrote.errors import WhowroteError
from whowrote.explain import Explainer, Explanation
from whowrote.inputs import MAX_CHARACTERS, Document
from whowrote.labels import HUMAN
from whowrote.methods.base import Floats
from whowrote.model import Model
from whowrote.probability import sigmoid, softmax
from whowrote.result import Reason, Result
from whowrote.text.normalise import normalise

_BATCH_TEXTS = 32
_BATCH_CHARACTERS = 200_000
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


class Detector:
    """Judges texts with one model, at one false-accusation rate."""

    def __init__(self, model: Model, *, fpr: float | None = None) -> None:
        self.model = model
        self._judge = Judge(model, fpr)

    @classmethod
    def load(cls, model: str | Path | None = None, *, fpr: float | None = None) -> Self:
        """Load the bundled model, or the one in a folder.

        `fpr` is the share of human texts that may be called `machine` or `mixed`: 0.005 by
        default. A rate that the model's calibration data cannot support is refused.
        """
        return cls(Model.load(model), fpr=fpr)

    @property
    def fpr(self) -> float:
        return self._judge.fpr

    def scan(self, text: str) -> Result:
        """Judge one text."""
        return self.scan_many([text])[0]

    def scan_many(self, texts: Iterable[str]) -> list[Result]:
        """Judge each text, in order. A result's `id` is the text's position, from 0."""
        if isinstance(texts, str):
            raise TypeError("scan_many takes several texts; use scan for one")
        return list(self.scan_documents(_as_documents(texts)))

    def scan_documents(
        self, documents: Iterable[Document], *, include_text: bool = False
    ) -> Iterator[Result]:
        """Judge a stream, such as that of `read_documents`, in order and in flat memory."""
        for measurement in self.measure(documents, include_text=include_text):
            yield measurement.result

    def explain(
        self,
        text: str,
        *,
        method: str = "auto",
        target: str | None = None,
        unit: str = "word",
        samples: int | None = None,
        seed: int = 0,
    ) -> Explanation:
        """Judge one text, and say how far each part of it moved the score.

        `method` is `exact`, `lime`, `shap`, or `auto`: exact where the model allows it, else lime.
        `target` names a class to explain in place of "a machine wrote it". `unit` is `word` or
        `sentence`. `samples` and `seed` govern lime and shap.
        """
        explainer = Explainer(self.model, method, target, unit, samples, seed)
        return explainer.explain(next(self.measure(_as_documents([text]), include_text=True)))

    def explain_documents(
        self, documents: Iterable[Document], **options: Any
    ) -> Iterator[Explanation]:
        """Like `explain`, with the same options, for a stream such as that of `read_documents`."""
        explainer = Explainer(self.model, **options)
        return map(explainer.explain, self.measure(documents, include_text=True))

    def measure(
        self, documents: Iterable[Document], *, include_text: bool = False
    ) -> Iterator[Measurement]:
        """Like `scan_documents`, with the raw numbers that evaluation needs."""
        for batch in _batches(documents):
            readable = [document for document in batch if document.error is None]
            measured = self._measure_batch(readable, include_text)
            for document in batch:
                if document.error is None:
                    yield next(measured)
                else:
                    failed = Result(id=document.id, model=self.model.title, error=document.error)
                    yield Measurement(failed)

    def _measure_batch(self, batch: list[Document], include_text: bool) -> Iterator[Measurement]:
        model = self.model
        normals = [normalise(document.text) for document in batch]
        all_logits = model.method.logits([normal.text for normal in normals])
        has_human = HUMAN in model.labels
        all_odds = model.log_odds_of(all_logits).tolist() if has_human else [None] * len(batch)
        shows_classes = len(model.labels) > 2 or not has_human
        for document, normal, logits, log_odds in zip(
            batch, normals, all_logits, all_odds, strict=True
        ):
            decision = self._judge.decide(normal, logits, log_odds)
            scored = normal.words > 0 and decision.reason not in _SCORE_MEANS_NOTHING
            result = Result(
                id=document.id,
                verdict=decision.verdict,
                reason=decision.reason,
                score=sigmoid(log_odds) if scored and log_odds is not None else None,
                human_rate=decision.human_rate,
                classes=self._probabilities(logits) if scored and shows_classes else None,
                language=decision.language,
                words=normal.words,
                model=model.title,
                warnings=document.warnings + normal.warnings + self._judge.warnings,
                text=document.text if include_text else None,
            )
            yield Measurement(result, logits, log_odds, decision.threshold)

    def _probabilities(self, logits: Floats) -> dict[str, float]:
        return dict(zip(self.model.labels, softmax(logits).tolist(), strict=True))


def _as_documents(texts: Iterable[str]) -> Iterator[Document]:
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"text {position} is {type(text).__name__}, not str")
        if len(text) > MAX_CHARACTERS:
            raise WhowroteError(
                f"text {position} is past the limit of {MAX_CHARACTERS:,} characters"
            )
        yield Document(position, text)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == _BATCH_TEXTS or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
