"""The words that a model saw, and the way back from them to the user's own text."""

import re

import numpy as np

from whowrote.explain.explanation import Attribution
from whowrote.explain.target import Flags
from whowrote.methods.base import Floats
from whowrote.text.normalise import NormalText
from whowrote.text.sentences import sentence_starts

# Between two words: a new paragraph or list item, or anything that the model was not shown.
_INTERRUPTION = re.compile(r"\n[^\S\n]*[\S\n]|[^\W_]")
_CLAUSE_END = re.compile(r"""[-,;:)]["']? """)
_CLAUSE_OPENING = re.compile(r"\(|- ")


class Words:
    """A normalised text cut at its spaces. Punctuation goes with the word that it touches.

    A partition of the words into runs is written as `heads`: true where a run begins.
    """

    def __init__(self, text: str, normal: NormalText) -> None:
        self.normal_text = normal.text
        self.spellings = normal.text.split(" ") if normal.text else []
        lengths = np.fromiter(map(len, self.spellings), np.int64, len(self.spellings))
        self.ends = np.cumsum(lengths + 1) - 1
        self.starts = self.ends - lengths
        self._source = text
        self._source_starts, self._source_ends = normal.source_spans(self.starts, self.ends)

    def __len__(self) -> int:
        return len(self.spellings)

    def sentence_heads(self) -> Flags:
        """Sentences, cut again wherever the user's text holds something else in between."""
        heads = self._starting_at(sentence_starts(self.normal_text))
        gap_starts, gap_ends = self._source_ends[:-1], self._source_starts[1:]
        for gap in np.flatnonzero(gap_ends - gap_starts > 1).tolist():
            if _INTERRUPTION.search(self._source, gap_starts[gap], gap_ends[gap]):
                heads[gap + 1] = True
        return heads

    def clause_heads(self) -> Flags:
        """Sentences, cut again at commas, dashes, brackets and the like."""
        edges = [end.end() for end in _CLAUSE_END.finditer(self.normal_text)]
        edges += [opening.start() for opening in _CLAUSE_OPENING.finditer(self.normal_text)]
        return self.sentence_heads() | self._starting_at(edges)

    def _starting_at(self, offsets: list[int]) -> Flags:
        marked = np.zeros(len(self.normal_text) + 1, dtype=bool)
        marked[offsets] = True
        return marked.take(self.starts)

    def attributions(self, values: Floats, heads: Flags) -> tuple[Attribution, ...]:
        """Sum the words' values over each run, and place the runs in the user's text."""
        # One character can stand for several words, such as a ligature of a whole phrase.
        apart = np.r_[True, self._source_starts[1:] >= self._source_ends[:-1]]
        firsts = np.flatnonzero(heads & apart)
        starts = self._source_starts[firsts].tolist()
        ends = np.maximum.reduceat(self._source_ends, firsts).tolist()
        return tuple(map(Attribution, starts, ends, np.add.reduceat(values, firsts).tolist()))
