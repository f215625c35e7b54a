"""From a model's reply to a variant's text, such that its label and spans are true."""

import re
from itertools import accumulate

from whowrote.collect.models import EMPTY, Dropped
from whowrote.collect.output import Record, fingerprint
from whowrote.text.sentences import sentence_starts

MIN_WORDS_TO_CONTINUE = 20
_WORD = re.compile(r"\S+")
_PREAMBLE = re.compile(
    r"\A(?:(?:sure|certainly|of course|okay)[!,.] )?here(?:['’]s| is)\b[^\n]{0,80}"
    r"\b(?:version|text|continuation|rewrite)\b[^\n]{0,80}:\s*\n",
    re.IGNORECASE,
)
# Fewer shared words than these can be chance: at the seam, and anywhere else.
_REPEATED_WORDS = 3
_COPIED_WORDS = 10


def rewrite(original: str, reply: str) -> Record | Dropped:
    text = reply if _PREAMBLE.match(original) else _PREAMBLE.sub("", reply)
    if text.split() == original.split():
        return Dropped("unchanged")
    return {"text": text}


def opening_of(text: str) -> str | None:
    """The first 30 to 70% of the words, to a sentence's end if one lies there.

    The text itself picks the place, so that a resumed run cuts it at the same one.
    """
    words = list(_WORD.finditer(text))
    if len(words) < MIN_WORDS_TO_CONTINUE:
        return None
    starts = set(sentence_starts(" ".join(word[0] for word in words)))
    next_offsets = list(accumulate(len(word[0]) + 1 for word in words))
    middle = range(len(words) * 3 // 10, len(words) * 7 // 10)
    places = [index for index in middle if next_offsets[index] in starts] or middle
    return text[: words[places[int(fingerprint(text), 16) % len(places)]].end()]


def continuation(opening: str, reply: str) -> Record | Dropped:
    """The opening and the reply as one text. The person's words must stay outside the span."""
    written = _plain_words(opening)
    if _plain_words(reply)[:_REPEATED_WORDS] != written[:_REPEATED_WORDS]:
        reply = _PREAMBLE.sub("", reply)
    added = _plain_words(reply)
    sizes = range(min(len(written), len(added)), _REPEATED_WORDS - 1, -1)
    repeated = next((n for n in sizes if written[-n] == added[0] and written[-n:] == added[:n]), 0)
    if repeated == len(added):
        return EMPTY
    if _runs(written) & _runs(added[repeated:]):
        return Dropped("copying the opening")
    text = f"{opening} {reply.split(maxsplit=repeated)[-1]}"
    return {"text": text, "spans": [[len(opening) + 1, len(text)]]}


def _plain_words(text: str) -> list[str]:
    return [re.sub(r"\W", "", word).casefold() or word for word in text.split()]


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    starts = range(len(words) - _COPIED_WORDS + 1)
    return {tuple(words[start : start + _COPIED_WORDS]) for start in starts}
