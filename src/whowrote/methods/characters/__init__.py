"""Four classifiers on the share of each character code in a text."""

from whowrote.methods.characters.classifiers import CharKnn, CharLr, CharNb
from whowrote.methods.characters.perceptron import CharMlp

__all__ = ["CharKnn", "CharLr", "CharMlp", "CharNb"]
