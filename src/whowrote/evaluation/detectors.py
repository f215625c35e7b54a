"""The detectors to compare, from models as a caller names them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from whowrote.detector import Detector
from whowrote.model import BUNDLED_PREFIXES, Model

AnyModel: TypeAlias = Detector | Model | str | Path | None


def load_detectors(
    models: AnyModel | Sequence[AnyModel] | Mapping[str, AnyModel], fpr: float | None
) -> dict[str, Detector]:
    """By the names that reports give them: a folder's path, else the model's title."""
    if isinstance(models, Mapping):
        return {name: _detector(model, fpr) for name, model in models.items()}
    several = models if isinstance(models, Sequence) and not isinstance(models, str) else [models]
    detectors: dict[str, Detector] = {}
    for model in several or [None]:
        detector = _detector(model, fpr)
        is_folder = isinstance(model, str | Path) and model not in BUNDLED_PREFIXES
        name = str(model) if is_folder else detector.model.title
        detectors[f"{name} ({len(detectors) + 1})" if name in detectors else name] = detector
    return detectors


def _detector(model: AnyModel, fpr: float | None) -> Detector:
    if isinstance(model, Detector):
        return model if fpr is None else Detector(model.model, fpr=fpr)
    return Detector(model, fpr=fpr) if isinstance(model, Model) else Detector.load(model, fpr=fpr)
