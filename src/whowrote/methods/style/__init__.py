"""The default model's method."""

from whowrote.methods.style.method import StyleMethod

__all__ = ["StyleMethod"]
