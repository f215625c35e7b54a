"""The public class: texts in, verdicts out."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, Self

from whowrote.batches import batches
from whowrote.decision.judge import Judge
from whowrote.errors import WhowroteError
from whowrote.explain import Explainer, Explanation
from whowrote.inputs import MAX_CHARACTERS, Document
from whowrote.measuring import Measurement, Measurer
from whowrote.model import Model
from whowrote.parallel import map_in_order
from whowrote.result import Result


class Detector:
    """Judges texts with one model, at one false-accusation rate."""

    def __init__(
        self, model: Model, *, fpr: float | None = None, workers: int | None = None
    ) -> None:
        self.model = model
        self._judge = Judge(model, fpr)
        self._workers = workers if model.method.uses_one_core else 1

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        fpr: float | None = None,
        workers: int | None = None,
    ) -> Self:
        """Load the default model, "thorough", or the one in a folder.

        "thorough" is slower and catches more. It downloads a language model on first use.
        `fpr` is the share of human texts that may be called `machine` or `mixed`: 0.005 by
        default. A rate that the model's calibration data cannot support is refused.
        Long jobs spread over `workers` processes, by default one a core; 1 starts none.
        """
        return cls(Model.load(model), fpr=fpr, workers=workers)

    @property
    def fpr(self) -> float:
        return self._judge.fpr

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those that every result carries."""
        return self._judge.warnings

    def scan(self, text: str) -> Result:
        """Judge one text."""
        return self.scan_many([text])[0]

    def scan_many(self, texts: Iterable[str]) -> list[Result]:
        """Judge each text, in order. A result's `id` is the text's position, from 0."""
        if isinstance(texts, str):
            raise TypeError("scan_many takes several texts; use scan for one")
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise TypeError("scan_many takes texts, not a table or a mapping; give it one column")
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
        options = {"method": method, "target": target, "unit": unit, "samples": samples}
        return next(self.explain_documents(_as_documents([text]), seed=seed, **options))

    def explain_documents(
        self, documents: Iterable[Document], **options: Any
    ) -> Iterator[Explanation]:
        """Like `explain`, with the same options, for a stream such as that of `read_documents`."""
        explainer = Explainer(self.model, workers=self._workers, **options)
        measurer = Measurer(self.model, self._judge, include_text=True, for_explaining=True)
        return explainer.explain_all(measurer, _in_batches(documents))

    def measure(
        self, documents: Iterable[Document], *, include_text: bool = False
    ) -> Iterator[Measurement]:
        """Like `scan_documents`, with the raw numbers that evaluation needs."""
        measurer = Measurer(self.model, self._judge, include_text)
        return chain.from_iterable(map_in_order(measurer, _in_batches(documents), self._workers))


def _in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    return batches(documents, lambda document: len(document.text))


def _as_documents(texts: Iterable[str]) -> Iterator[Document]:
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"text {position} is {type(text).__name__}, not str")
        if len(text) > MAX_CHARACTERS:
            raise WhowroteError(
                f"text {position} is past the limit of {MAX_CHARACTERS:,} characters"
            )
        yield Document(position, text)
