"""The table of detection methods. A method's libraries load only when it is asked for."""

import importlib

from whowrote.errors import WhowroteError, needs_extra
from whowrote.methods.base import Method

# Name: module, class, and the extra that the module needs.
_METHODS = {
    "style": ("style", "StyleMethod", "train"),
    "fused": ("fused", "Fused", "transformers"),
    "tfidf-svm": ("tfidf_svm", "TfidfSvm", "train"),
    "ngram-lr": ("ngram_lr", "NgramLr", "train"),
    "char-mlp": ("characters", "CharMlp", "train"),
    "char-lr": ("characters", "CharLr", "train"),
    "char-nb": ("characters", "CharNb", "train"),
    "char-knn": ("characters", "CharKnn", "train"),
    "transformer": ("neural", "Transformer", "transformers"),
    "xlnet": ("neural", "Xlnet", "transformers"),
    "deberta-fpn": ("neural", "DebertaFpn", "transformers"),
    "binoculars": ("zero_shot", "Binoculars", "transformers"),
    "fast-detectgpt": ("zero_shot", "FastDetectGpt", "transformers"),
    "gltr": ("zero_shot", "Gltr", "transformers"),
}
METHOD_NAMES = tuple(_METHODS)


def method_class(name: str) -> type[Method]:
    if name not in _METHODS:
        raise WhowroteError(f"unknown method '{name}'; the methods are {', '.join(METHOD_NAMES)}")
    module, class_name, extra = _METHODS[name]
    with needs_extra(extra):
        found: type[Method] = getattr(importlib.import_module(f"{__name__}.{module}"), class_name)
    return found


def method_name(method: object) -> str:
    return next(name for name, entry in _METHODS.items() if entry[1] == type(method).__name__)
