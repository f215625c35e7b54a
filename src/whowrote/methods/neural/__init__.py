"""Fine-tuned transformers: a plain head on any backbone, XLNet, and the feature-fusion head."""

from whowrote.methods.neural.fine_tuned import DebertaFpn, Transformer, Xlnet

__all__ = ["DebertaFpn", "Transformer", "Xlnet"]
