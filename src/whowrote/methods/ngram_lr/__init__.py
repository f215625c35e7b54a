"""Logistic regression on the commonest word and character n-grams."""

from whowrote.methods.ngram_lr.method import NgramLr

__all__ = ["NgramLr"]
