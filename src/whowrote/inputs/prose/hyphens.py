"""Decide whether a hyphen at a line's end belongs to the word or to the typesetter."""

import re

BREAK = "\ufffe"  # Stands for the hyphen and the line end together.

_BROKEN_WORD = re.compile(rf"(?<![^\W\d_])([^\W\d_]*){BREAK}([^\W\d_]*)")
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-(?=([^\W\d_]+))")
_ENDING = re.compile(r"([ts]ion|ment|[a-z]?ing|ity|[ae]nce|[ts]ive|ture|[cpbt]le|ful)s?|ly|ness")
_PREFIXES = frozenset({"self", "well", "non", "ever", "half", "cross", "long", "high"})


def mend_hyphens(text: str, *, hyphenates: bool) -> str:
    """Close each `BREAK`, going by how the text spells its words elsewhere.

    `hyphenates` says whether the typesetter is expected to split words; the text can overrule it.
    """
    if BREAK not in text:
        return text
    intact = _BROKEN_WORD.sub(" ", text).lower()
    words, compounds = set(_WORD.findall(intact)), set(_COMPOUND.findall(intact))

    def is_split(left: str, right: str) -> bool | None:
        if not (left and right) or (right[0].isupper() and not left.isupper()):
            return False
        left, right = left.lower(), right.lower()
        if (left, right) in compounds:
            return False
        return True if left + right in words or _ENDING.fullmatch(right) else None

    known = [is_split(left, right) for left, right in _BROKEN_WORD.findall(text)]
    hyphenates = hyphenates or known.count(True) > len(known) / 10

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        split = is_split(left, right)
        if split is None:
            halves = (left.lower(), right.lower())
            both_words = all(len(half) > 2 and half in words for half in halves)
            split = hyphenates and not both_words and halves[0] not in _PREFIXES
        return left + right if split else f"{left}-{right}"

    return _BROKEN_WORD.sub(mend, text).replace(BREAK, "-")
