"""Choose a way of explaining, and turn a scanned text into its explanation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import chain, pairwise
from numbers import Integral

import numpy as np

from whowrote.errors import WhowroteError
from whowrote.explain import budget
from whowrote.explain.deletions import Deletions
from whowrote.explain.exact import phrase_heads, word_values
from whowrote.explain.explanation import Explanation
from whowrote.explain.lime import lime
from whowrote.explain.shap import shap
from whowrote.explain.standing import standing
from whowrote.explain.target import Flags, Target
from whowrote.explain.words import Words
from whowrote.inputs import Document
from whowrote.measuring import Measurement, Measurer
from whowrote.methods.base import Contributions, Floats, Reading
from whowrote.model import Model
from whowrote.parallel import map_in_order

METHODS = ("auto", "exact", "lime", "shap")
UNITS = ("word", "sentence")
_SAMPLERS = {"lime": lime, "shap": shap}
FALLBACK = "lime"


@dataclass(frozen=True)
class Weights:
    """A value for each word, and the runs of words that are reported as one."""

    method: str
    base: float
    values: Floats = field(default_factory=lambda: np.zeros(0))
    heads: Flags = field(default_factory=lambda: np.zeros(0, dtype=bool))
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Explainer:
    """The options of `Detector.explain`, checked once for any number of texts."""

    model: Model
    method: str = "auto"
    target: str | None = None
    unit: str = "word"
    samples: int | None = None
    seed: int = 0
    may_sample: bool = True
    """When false, `auto` gives no attributions for a model that is not additive."""
    workers: int | None = 1

    def __post_init__(self) -> None:
        _check_choice("method", self.method, METHODS)
        _check_choice("unit", self.unit, UNITS)
        if self.target is not None:
            _check_choice("target", self.target, self.model.labels)
        if self.samples is not None:
            _check_range("samples", self.samples, budget.FEWEST_SAMPLES, budget.MOST_SAMPLES)
        _check_range("seed", self.seed, 0, 2**63)

    def explain_all(
        self, measurer: Measurer, batches: Iterable[list[Document]]
    ) -> Iterator[Explanation]:
        """Workers share out the texts; where each text is sampled, they share out its samples."""
        if self.method in _SAMPLERS or not self.model.method.uses_one_core:
            return map(self._explain, chain.from_iterable(map(measurer, batches)))
        return chain.from_iterable(
            map_in_order(
                lambda batch: [*map(self._explain, measurer(batch))], batches, self.workers
            )
        )

    def _explain(self, measurement: Measurement) -> Explanation:
        result, normal, reading = measurement.result, measurement.normal, measurement.reading
        bare = Explanation(**{one.name: getattr(result, one.name) for one in fields(result)})
        if normal is None or reading is None or result.text is None:
            return bare
        strength, threshold = measurement.strength, measurement.threshold
        if strength is not None and threshold is not None:
            bare = replace(bare, standing=standing(self.model, result, strength, threshold))
        target = Target.of(self.model.labels, self.target, reading.logits)
        output = float(target.log_odds(reading.logits))
        words = Words(result.text, normal)
        # A shortened copy must not pass for another language, and get other weights.
        in_language = replace(self, model=self.model.for_language(result.language))
        if (weights := in_language._weigh(words, reading, target, output)) is None:
            return replace(bare, target=target.name, output=output)
        return replace(
            bare,
            method=weights.method,
            target=target.name,
            base=weights.base,
            output=output,
            attributions=words.attributions(weights.values, weights.heads) if words else (),
            warnings=bare.warnings + weights.notes,
        )

    def _weigh(
        self, words: Words, reading: Reading, target: Target, output: float
    ) -> Weights | None:
        """Each word's value. None only where sampling is needed and not allowed."""
        if self.method in _SAMPLERS:
            return self.sample(words, target, output, self.method)
        take_apart = reading.contributions or partial(
            self.model.method.contributions, words.normal_text
        )
        if (contributions := take_apart()) is not None:
            return self._exact(words, target, output, contributions)
        if self.method == "exact":
            raise WhowroteError(
                f"a {self.model.method_name} model is not a sum over its words, so it has no "
                f"exact explanation; use the method lime or shap"
            )
        return self.sample(words, target, output) if self.may_sample else None

    def _exact(self, words: Words, target: Target, output: float, parts: Contributions) -> Weights:
        if not words:
            return Weights("exact", output)
        values = word_values(words, parts, target)
        if self.unit == "sentence":
            heads = words.sentence_heads()
        else:
            heads = phrase_heads(values, words.clause_heads())
        return Weights("exact", output - float(values.sum()), values, heads)

    def sample(
        self, words: Words, target: Target, output: float, method: str = FALLBACK
    ) -> Weights:
        """Each word's value, estimated from copies of the text with words deleted."""
        if not words:
            return Weights(method, output)
        allowance = budget.budget_for(self.model.method_name)
        samples = int(self.samples or allowance.samples(len(words)))
        sentence_heads = words.sentence_heads()
        asked = sentence_heads if self.unit == "sentence" else np.ones(len(words), dtype=bool)
        heads = budget.affordable_heads(asked, samples)
        edges = [*np.flatnonzero(heads).tolist(), len(words)]
        deletions = Deletions(
            [" ".join(words.spellings[start:end]) for start, end in pairwise(edges)],
            lambda texts: target.log_odds(self.model.method.logits(texts)),
            self.workers,
        )
        allowance.announce(method, samples, len(words))
        base, values = _SAMPLERS[method](deletions, samples, int(self.seed))
        sizes = np.diff(edges)
        notes = () if heads is asked else (self._joined_note(int(asked.sum()), len(sizes)),)
        by_word = np.repeat(values / sizes, sizes)
        return Weights(method, base, by_word, heads | sentence_heads, notes)

    def _joined_note(self, units: int, runs: int) -> str:
        note = f"the {units:,} {self.unit}s were weighed in {runs:,} runs"
        needed = budget.samples_needed(units)
        return f"{note}; {needed:,} samples would weigh each alone" if needed else note


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise WhowroteError(f"unknown {name} '{value}'; choose from {', '.join(choices)}")


def _check_range(name: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise WhowroteError(f"{name} is a whole number from {low} to {high:,}, not {value!r}")
