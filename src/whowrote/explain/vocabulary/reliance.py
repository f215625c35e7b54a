"""The words that a model leans on across a corpus, and those behind its mistakes."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from whowrote.datasets import Dataset
from whowrote.explain.exact import logits_of, word_values
from whowrote.explain.explainer import FALLBACK, Explainer
from whowrote.explain.target import Target
from whowrote.explain.vocabulary.corpus import WORD
from whowrote.explain.words import Words
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Contributions, Floats
from whowrote.model import Model
from whowrote.progress import with_progress
from whowrote.text.language import detect_language
from whowrote.text.normalise import normalise

# For a model that must be sampled: texts scored, and how many right and wrong ones are explained.
_MOST_SCORED = 1_000
_MOST_SAMPLED = 20
_TEXTS_PER_RARE_WORD = 500
_LEAST_TEXTS = 3


@dataclass(frozen=True)
class WordWeight:
    word: str
    total: float
    """Its attributions, summed, in log-odds towards the side that lists it."""
    uses: int
    texts: int


@dataclass(frozen=True)
class Side:
    """What draws the model towards one answer."""

    overall: list[WordWeight]
    per_use: list[WordWeight]
    """Rarer words that weigh much whenever they occur: where shortcuts show."""
    mistakes: int
    """Scored texts that were wrongly given this answer."""
    behind_mistakes: list[WordWeight]


@dataclass(frozen=True)
class Reliance:
    model: str
    method: str
    scored: int
    explained: int
    sides: dict[str, Side]


@dataclass(frozen=True)
class _Judged:
    words: Words
    target: Target
    output: float
    answer: str
    wrong: bool
    model: Model
    """With only the weights for the text's language."""
    parts: Contributions | None

    def word_values(self, seed: int) -> Floats:
        if self.parts is not None:
            return word_values(self.words, self.parts, self.target)
        return Explainer(self.model, seed=seed).sample(self.words, self.target, self.output).values


class _Sums:
    def __init__(self) -> None:
        self._totals: defaultdict[str, float] = defaultdict(float)
        self._uses: Counter[str] = Counter()
        self._texts: Counter[str] = Counter()

    def add(self, words: list[str], values: Floats) -> None:
        totals = self._totals
        for word, value in zip(words, values.tolist(), strict=True):
            totals[word] += value
        self._uses.update(words)
        self._texts.update(set(words))

    def opposite(self) -> "_Sums":
        """The same words, as they pull towards the other of two sides."""
        other = _Sums()
        other._totals.update((word, -total) for word, total in self._totals.items())
        other._uses, other._texts = self._uses, self._texts
        return other

    def strongest(
        self, top: int, key: Callable[[WordWeight], float], least_texts: int = 1
    ) -> list[WordWeight]:
        weights = (
            WordWeight(word, total, self._uses[word], self._texts[word])
            for word, total in self._totals.items()
            if total > 0 and self._texts[word] >= least_texts
        )
        return heapq.nlargest(top, weights, key)


def reliance(dataset: Dataset, model: Model, *, top: int, seed: int) -> Reliance:
    """A mistake is a raw score on the wrong side of one half, whatever the verdict."""
    two_sided = HUMAN in model.labels
    answers = (HUMAN, MACHINE) if two_sided else model.labels
    overall = {answer: _Sums() for answer in answers}
    behind = {answer: _Sums() for answer in answers}
    rows = list(range(len(dataset)))
    additive = model.method.contributions("a") is not None
    if not additive:
        rows = random.Random(seed).sample(rows, min(len(rows), _MOST_SCORED))
    mistakes: Counter[str] = Counter()
    explained: Counter[bool] = Counter()
    for text in _judged(dataset, rows, model):
        mistakes[text.answer] += text.wrong
        if not additive and explained[text.wrong] == _MOST_SAMPLED:
            continue
        explained[text.wrong] += 1
        words, values = list(map(_bare, text.words.spellings)), text.word_values(seed)
        overall[text.target.name or MACHINE].add(words, values)
        if text.wrong:
            behind[text.answer].add(words, -values if text.answer == HUMAN else values)
    if two_sided:
        overall[HUMAN] = overall[MACHINE].opposite()

    least_texts = max(_LEAST_TEXTS, explained.total() // _TEXTS_PER_RARE_WORD)
    sides = {
        answer: Side(
            overall[answer].strongest(top, lambda word: word.total),
            overall[answer].strongest(top, lambda word: word.total / word.uses, least_texts),
            mistakes[answer],
            behind[answer].strongest(top, lambda word: word.total),
        )
        for answer in answers
    }
    method = "exact" if additive else FALLBACK
    return Reliance(model.title, method, len(rows), explained.total(), sides)


def _judged(dataset: Dataset, rows: list[int], model: Model) -> Iterator[_Judged]:
    for row in with_progress(rows, "texts explained"):
        text, label = dataset.texts[row], dataset.labels[row]
        words = Words(text, normalise(text))
        own = model.for_language(detect_language(words.normal_text))
        parts = own.method.contributions(words.normal_text)
        logits = own.method.logits([words.normal_text])[0] if parts is None else logits_of(parts)
        target = Target.of(model.labels, None, logits)
        output = float(target.log_odds(logits))
        answer = target.name or (MACHINE if output > 0 else HUMAN)
        truth = label if target.name or label == HUMAN else MACHINE
        yield _Judged(words, target, output, answer, answer != truth, own, parts)


@lru_cache(maxsize=65536)
def _bare(spelling: str) -> str:
    """In lower case, and without the punctuation that touches it."""
    word = WORD.search(spelling)
    return (word[0] if word else spelling).lower()
