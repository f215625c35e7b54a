"""A fitted method with its classes and thresholds, and the folder that stores it."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from whowrote.decision.calibration import Band, Calibration
from whowrote.digests import file_digests, files_in, short_hash
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN
from whowrote.methods import method_class, method_name
from whowrote.methods.base import Floats, Scorer
from whowrote.methods.by_language import ByLanguage
from whowrote.probability import log_odds_for

FORMAT_VERSION = 2
MANIFEST = "model.json"
BUNDLED = Path(__file__).parent / "bundled"
_HUMAN_SCORES = "calibration.safetensors"
# The bundled models share their weights, and so their folder. Their own files have a prefix.
BUNDLED_PREFIXES = {"default": "", "thorough": "thorough-"}


@dataclass(frozen=True, kw_only=True)
class Model:
    name: str
    version: str
    method_name: str
    method: Scorer
    labels: tuple[str, ...]
    """The classes, in the order of the method's logits. People's class is called `human`."""
    calibrations: tuple[Calibration, ...] = ()
    """Empty for a model that has no human class, such as one that names the generator."""
    training: dict[str, Any] = field(default_factory=dict)
    """The record of the fit: `epochs`, `findings`, sizes of the splits and the like."""
    loaded_from: Path | None = field(default=None, init=False, compare=False)
    """None for a model that was made or changed in memory."""

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def locates_passages(self) -> bool:
        """Whether results hold spans."""
        return bool(self.calibrations) and self.method.locates_passages

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the model's files: it changes with anything that changes a result."""
        if self.loaded_from is not None:
            return _fingerprint(self.title, self.loaded_from)
        with tempfile.TemporaryDirectory(prefix="whowrote-") as folder:
            self.save(Path(folder))
            return _fingerprint(self.title, Path(folder))

    def calibration_index(self, language: str | None) -> int:
        """The calibration for a language, or else the first."""
        found = (index for index, one in enumerate(self.calibrations) if language in one.languages)
        return next(found, 0)

    def for_language(self, language: str | None) -> Self:
        """The model with only the weights for this language, whatever text it is then given."""
        return replace(self, method=self.method.for_language(language))

    def log_odds_of(self, logits: Floats) -> Floats:
        """For each row of logits, the log-odds that the class is any but `human`."""
        others = np.arange(len(self.labels)) != self.labels.index(HUMAN)
        return log_odds_for(others, logits)

    def log_odds(self, normal_texts: Sequence[str]) -> Floats:
        return self.log_odds_of(self.method.logits(normal_texts))

    def save(self, folder: Path, prefix: str = "") -> None:
        """Write the model's files into a folder. The manifest comes last."""
        folder.mkdir(parents=True, exist_ok=True)
        self.method.save(folder)
        human_scores = {
            f"{index}/{band.min_words}/{group}": scores
            for index, calibration in enumerate(self.calibrations)
            for band in calibration.bands
            for group, scores in band.human_scores.items()
        }
        save_file(human_scores, folder / (prefix + _HUMAN_SCORES))
        others = self.method.others if isinstance(self.method, ByLanguage) else {}
        manifest = {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "version": self.version,
            "method": self.method_name,
            "settings": asdict(self.method.settings),
            "other_languages": {
                language: {"method": method_name(method), "settings": asdict(method.settings)}
                for language, method in others.items()
            },
            "labels": self.labels,
            "thresholds": [_thresholds(calibration) for calibration in self.calibrations],
            "training": self.training,
        }
        content = json.dumps(manifest, indent=2, allow_nan=False)
        (folder / (prefix + MANIFEST)).write_text(content + "\n", encoding="utf-8")

    @classmethod
    def load(cls, source: str | Path | None = None) -> Self:
        """Load a bundled model ("default", which None also means, or "thorough") or a folder."""
        source = "default" if source is None else source
        prefix = BUNDLED_PREFIXES.get(source, "") if isinstance(source, str) else ""
        folder = BUNDLED if source in BUNDLED_PREFIXES else Path(source)
        if not (folder / MANIFEST).is_file():
            raise WhowroteError(f"{source} is not a model: there is no {folder / MANIFEST}")
        try:
            return cls._read(folder, prefix)
        except (OSError, ValueError, LookupError, TypeError, SafetensorError) as error:
            raise WhowroteError(
                f"the model in {folder} is damaged ({type(error).__name__}: {error})"
            ) from error

    @classmethod
    def _read(cls, folder: Path, prefix: str) -> Self:
        manifest = json.loads((folder / (prefix + MANIFEST)).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise WhowroteError(f"the model in {folder} needs a newer release of whowrote")
        method = _method(folder, manifest)
        others = {
            language: _method(folder / Path(language).name, entry)
            for language, entry in manifest.get("other_languages", {}).items()
        }
        human_scores = load_file(folder / (prefix + _HUMAN_SCORES))
        model = cls(
            name=manifest["name"],
            version=manifest["version"],
            method_name=manifest["method"],
            method=ByLanguage(method, others) if others else method,
            labels=tuple(manifest["labels"]),
            calibrations=tuple(
                _calibration(thresholds, index, human_scores)
                for index, thresholds in enumerate(manifest["thresholds"])
            ),
            training=manifest["training"],
        )
        object.__setattr__(model, "loaded_from", folder.resolve())
        return model


def _fingerprint(title: str, folder: Path) -> str:
    """Users keep other files in a model's folder too, such as results."""
    own = [name for name in files_in(folder) if name.endswith((".safetensors", ".json"))]
    return short_hash([title.encode(), *file_digests(folder, own)], digits=32)


def _method(folder: Path, entry: dict[str, Any]) -> Scorer:
    method_type = method_class(entry["method"])
    return method_type.load(folder, method_type.Settings(**entry["settings"]))


def _thresholds(calibration: Calibration) -> dict[str, Any]:
    bands = [
        {
            "min_words": band.min_words,
            "human_below": band.human_below,
            "groups": {group: len(scores) for group, scores in band.human_scores.items()},
        }
        for band in calibration.bands
    ]
    return {
        "languages": calibration.languages,
        "bands": bands,
        "passage_margin": calibration.passage_margin,
    }


def _calibration(thresholds: dict[str, Any], index: int, scores: dict[str, Floats]) -> Calibration:
    bands = [
        Band(
            band["min_words"],
            {group: scores[f"{index}/{band['min_words']}/{group}"] for group in band["groups"]},
            band["human_below"],
        )
        for band in thresholds["bands"]
    ]
    return Calibration(tuple(thresholds["languages"]), tuple(bands), thresholds["passage_margin"])
