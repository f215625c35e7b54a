"""A pretrained model's tokenizer, for texts of any length."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from tokenizers import Tokenizer

from whowrote.errors import WhowroteError
from whowrote.methods.base import Integers
from whowrote.pretrained import Pretrained

# The tokenizer needs some hundred bytes for each character that it holds.
_BLOCK_CHARACTERS = 50_000
_PROBE = "The river's 12 bridges, año tras año."


class Encoded(NamedTuple):
    ids: Integers
    spans: Integers
    """Each token's start and end in the text."""


class Subwords:
    def __init__(self, tokenizer: Any) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
        self._tokenizer = tokenizer
        framed = tokenizer.encode(_PROBE)
        inside = [place for place, part in enumerate(framed.sequence_ids) if part is not None]
        self.prefix: list[int] = framed.ids[: inside[0]]
        """The special tokens that the model expects before a text."""
        self.suffix: list[int] = framed.ids[inside[-1] + 1 :]

    @classmethod
    def of(cls, model: Pretrained) -> Self:
        tokenizer = getattr(model.tokenizer(), "backend_tokenizer", None)
        # For a folder without its files, transformers makes a tokenizer of special tokens alone.
        if tokenizer is None or not _ordinary_tokens(tokenizer):
            raise WhowroteError(
                f"the model '{model.name}' has no tokenizer.json, nor files to make one from"
            )
        return cls(tokenizer)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(Tokenizer.from_buffer(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(self._tokenizer.to_str(), encoding="utf-8")

    def highest_id(self) -> int:
        return max([*_ordinary_tokens(self._tokenizer).values(), *self.prefix, *self.suffix])

    def agrees_with(self, other: "Subwords") -> bool:
        """Whether ids mean the same to both. Twins often differ in their special tokens."""
        vocabularies = [_ordinary_tokens(each._tokenizer) for each in (self, other)]
        same_cuts = np.array_equal(self.encode(_PROBE).ids, other.encode(_PROBE).ids)
        return vocabularies[0] == vocabularies[1] and same_cuts

    def encode(self, text: str, limit: int | None = None) -> Encoded:
        """A text's tokens, or its first `limit`, without the prefix and the suffix."""
        ids, spans = [np.empty(0, np.int64)], [np.empty((0, 2), np.int64)]
        for start, end in _blocks(text):
            block = self._tokenizer.encode(text[start:end], add_special_tokens=False)
            ids.append(np.array(block.ids, np.int64))
            spans.append(np.array(block.offsets, np.int64).reshape(-1, 2) + start)
            if limit is not None and sum(map(len, ids)) >= limit:
                break
        return Encoded(np.concatenate(ids)[:limit], np.concatenate(spans)[:limit])


def _ordinary_tokens(tokenizer: Any) -> dict[str, int]:
    added = tokenizer.get_added_tokens_decoder().values()
    special = {token.content for token in added if token.special}
    return {token: id_ for token, id_ in tokenizer.get_vocab().items() if token not in special}


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Cut before a space, where every tokenizer starts a new token anyway."""
    start = 0
    while start < len(text):
        end = start + _BLOCK_CHARACTERS
        if end < len(text) and (space := text.rfind(" ", start + 1, end)) > 0:
            end = space
        yield start, end
        start = end
