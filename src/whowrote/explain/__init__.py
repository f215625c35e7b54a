"""Why a model scored a text as it did, and what sets the classes of a corpus apart."""

from whowrote.explain.explainer import METHODS, UNITS, Explainer
from whowrote.explain.explanation import Attribution, Explanation

__all__ = ["METHODS", "UNITS", "Attribution", "Explainer", "Explanation"]
