"""Detectors that ask language models how predictable a text is. Training only calibrates them."""

from whowrote.methods.zero_shot.detectors import Binoculars, FastDetectGpt, Gltr

__all__ = ["Binoculars", "FastDetectGpt", "Gltr"]
