"""Style fused with what a small language model makes of the text."""

from whowrote.methods.fused.method import Fused

__all__ = ["Fused"]
