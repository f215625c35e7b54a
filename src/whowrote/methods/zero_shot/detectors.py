"""The methods: a pair of language models, a statistic, and its mapping to logits."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from whowrote.errors import WhowroteError, needs_extra
from whowrote.methods.base import Contributions, Floats, Method, Training
from whowrote.methods.limits import require_counts
from whowrote.methods.zero_shot import statistics
from whowrote.methods.zero_shot.language_models import ModelPair, Predictions
from whowrote.methods.zero_shot.mapping import Mapping, sample_rows
from whowrote.pretrained import Pretrained
from whowrote.progress import with_progress

_FILE = "zero_shot.json"


@dataclass(frozen=True, kw_only=True)
class ZeroShotSettings:
    observer: str = "HuggingFaceTB/SmolLM2-135M"
    performer: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    max_tokens: int = 512
    """The window. It shrinks to what the models take."""
    max_rows: int = 500
    """The mapping has a handful of numbers, so more rows would only cost time."""

    def __post_init__(self) -> None:
        require_counts(self, "max_tokens", least=8)
        require_counts(self, "max_rows", least=2)


class ZeroShot(Method):
    Settings = ZeroShotSettings
    terms: ClassVar[Callable[[Predictions], Floats]]
    roles: ClassVar[tuple[str, ...]] = ("observer", "performer")

    def __init__(
        self,
        sources: dict[str, Pretrained],
        models: ModelPair,
        mapping: Mapping,
        settings: ZeroShotSettings,
    ) -> None:
        self.settings = settings
        self._sources = sources
        self._models = models
        self._mapping = mapping

    @classmethod
    def fit(cls, training: Training, settings: ZeroShotSettings) -> Self:
        with needs_extra("train"):
            from sklearn.linear_model import LogisticRegression

        train, classes = training.train, training.classes
        rows, weights = sample_rows(train, settings.max_rows, training.seed)
        labels = train.labels[rows]
        if len(np.unique(labels)) < len(classes):
            raise WhowroteError(
                f"each of the {len(classes)} classes needs a training row, "
                f"and max_rows is {settings.max_rows}"
            )
        sources = {role: Pretrained.find(getattr(settings, role)) for role in cls.roles}
        models = _pair(sources, settings)
        texts = with_progress([train.texts[row] for row in rows], "texts")
        measured = np.array([cls.terms(models.predict(text)).sum(axis=0) for text in texts])
        mapping = Mapping.fit(LogisticRegression(max_iter=1000), measured, labels, weights)
        training.findings["rows_used"] = len(rows)
        training.findings["mean_statistic"] = {
            name: measured[labels == index].mean(axis=0).tolist()
            for index, name in enumerate(classes)
        }
        found = {role: source.name for role, source in sources.items()}
        settings = replace(settings, max_tokens=models.max_tokens, **found)  # type: ignore[arg-type]
        return cls(sources, models, mapping, settings)

    def statistic(self, text: str) -> Floats:
        """The raw numbers before calibration: four for GLTR, one for the others."""
        return np.asarray(type(self).terms(self._models.predict(text)).sum(axis=0))

    def logits(self, texts: Sequence[str]) -> Floats:
        rows = [parts.base + parts.values.sum(axis=0) for parts in map(self.contributions, texts)]
        return np.array(rows).reshape(len(texts), len(self._mapping.base))

    def contributions(self, text: str) -> Contributions:
        tokens = self._models.predict(text)
        values = self._mapping.by_token(type(self).terms(tokens))
        starts, ends = tokens.spans.T
        if len(values):
            # The bytes of one character can be several tokens, and a token can have no width.
            reach = np.maximum.accumulate(ends)
            is_new = np.r_[True, (starts[1:] >= reach[:-1]) & (ends[1:] > starts[1:])]
            is_new[1:] &= reach[:-1] > starts[0]
            firsts = np.flatnonzero(is_new)
            starts, ends = starts[firsts], np.maximum.reduceat(ends, firsts)
            starts = np.minimum(starts, np.maximum(ends - 1, 0))
            values = np.add.reduceat(values, firsts)
        return Contributions(starts, ends, values, self._mapping.base.copy())

    def save(self, folder: Path) -> None:
        record = {
            "revisions": {role: source.revision for role, source in self._sources.items()},
            "mapping": {name: each.tolist() for name, each in asdict(self._mapping).items()},
        }
        content = json.dumps(record, indent=2, allow_nan=False)
        (folder / _FILE).write_text(content + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, settings: ZeroShotSettings) -> Self:
        record = json.loads((folder / _FILE).read_bytes())
        numbers = record["mapping"]
        mapping = Mapping(**{name: np.array(numbers[name], np.float64) for name in numbers})
        sources = {
            role: Pretrained(getattr(settings, role), record["revisions"][role])
            for role in cls.roles
        }
        return cls(sources, _pair(sources, settings), mapping, settings)


def _pair(sources: dict[str, Pretrained], settings: ZeroShotSettings) -> ModelPair:
    observer = sources["observer"]
    return ModelPair(observer, sources.get("performer", observer), settings.max_tokens)


class Binoculars(ZeroShot):
    """Hans et al., https://arxiv.org/abs/2401.12070"""

    terms = statistics.binoculars


class FastDetectGpt(ZeroShot):
    """Bao et al., https://arxiv.org/abs/2310.05130"""

    terms = statistics.fast_detectgpt


class Gltr(ZeroShot):
    """Gehrmann et al., https://arxiv.org/abs/1906.04043. Ranks need only the observer."""

    terms = statistics.gltr
    roles = ("observer",)
