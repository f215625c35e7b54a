"""Keep users' text as text wherever it is shown."""

import re

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def printable(text: str, *, keep: str = "") -> str:
    """Spell out whatever could steer a terminal, except the characters in `keep`."""
    if text.isprintable():  # Nearly all text is, and this is much quicker than the search.
        return text
    return _UNSAFE.sub(lambda m: m[0] if m[0] in keep else ascii(m[0])[1:-1], text)


def spreadsheet_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA_START.match(text) else text
