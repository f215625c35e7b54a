"""One spelling for a cell's value, whichever file format it came in."""

import re
from collections.abc import Iterable
from typing import Any

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)\.0+")
_MOST_LISTED = 8
_LONGEST_SHOWN = 40


def cell_text(value: Any) -> str:
    """The value as text: 1, 1.0 and " 1 " are all "1", and a missing value is empty."""
    if not isinstance(value, str):
        if value is None:
            return ""
        if (shown := str(value)) in ("nan", "<NA>"):
            return ""
        value = shown.lower() if shown in ("True", "False") else shown
    text: str = value.strip()
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(text)) else text


def cell_texts(values: Any) -> list[str]:
    """Of one value or several."""
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return list(map(cell_text, values if is_several else [values]))


def listed(values: Iterable[str]) -> str:
    """The first few distinct values, for a message."""
    shown = [repr(value[:_LONGEST_SHOWN]) for value in sorted(set(values))]
    return ", ".join(shown if len(shown) <= _MOST_LISTED else [*shown[:_MOST_LISTED], "..."])
