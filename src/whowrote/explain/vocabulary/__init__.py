"""What sets the classes of a labelled corpus apart, in its words and in a model's eyes."""

from whowrote.explain.vocabulary.analysis import ClassProfile, Vocabulary, analyse_vocabulary

__all__ = ["ClassProfile", "Vocabulary", "analyse_vocabulary"]
