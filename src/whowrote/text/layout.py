"""Strip markup and line layout, so that one prose reads the same from any file format."""

import re

from whowrote.text.edits import EditedText

_MARKER = r"[ \t]*+(?:[-+]|\(?\d{1,2}[.)])(?=[ \t])"
_FIRST_MARKER = re.compile(rf"\s*+(?:{_MARKER}\s*)?")
# Each rule is (cues, pattern, replacement). It runs only on texts that hold one of its cues.
_RULES = [
    (cues, re.compile(pattern, re.MULTILINE), replacement)
    for cues, pattern, replacement in [
        # Line breaks that an export spelled out, and Markdown's escapes.
        (["\\"], r"\\n(?![a-z])|\\(?=\n)", "\n"),
        (["\\"], r"\\(?=[-*_#.\[\]()!$<>|+])", ""),
        (["]("], r"!\[[^\[\]]{0,300}\]\([^()]{0,2000}\)", ""),
        (["]("], r"\[(?=[^\[\]]{0,300}\]\()|\]\((?:[^()\n]|\([^()\s]{0,200}\)){0,2000}\)", ""),
        (["]:"], r"^\[[^\[\]\n]{1,100}\]: +\S+(?: +\".*\")? *$", ""),
        (["://"], r"<?https?://[^\s<>]*[^\s<>.,;:!?)\]\"']>?", ""),
        (["<"], r"</?(?:br|p|div|li|ul|ol|h[1-6])\s?/?>", "\n"),
        (["<"], r"</?(?:b|i|u|em|strong|sub|sup|code|span)>|<!--[^<>]{0,2000}-->", ""),
        (["``"], r"``(?=\s?[A-Za-z][^`]{0,400}'')", '"'),
        (["''"], r"''", '"'),
        (["--", "==", "__", "|", "~~"], r"^[-=_|:~ \t]{3,}$", ""),
        # Headings and list markers. A dash before a small letter may be a wrapped sentence's.
        (["#"], r"^[ \t]*#{1,6}(?=[ \t])", ""),
        # A pattern that opens with a plain character is searched for much faster.
        (["~~"], r"~~", ""),
        (["*"], r"\*\**", ""),
        (["`"], r"``*", ""),
        (["_"], r"(?<![^\W_])_+|(?<!_)_++(?![^\W_])", ""),
        (["|"], r"\|", " "),
        (["\n"], rf"\n(?:(?<=[.:!?\n]\n){_MARKER}|{_MARKER}(?=[ \t]++[A-Z]))", "\n"),
        # A word broken at a line's end keeps its hyphen, as it may be a compound.
        (["-\n", "- \n"], r"(?<=[^\W_]-)[ \t]?\n[ \t]*(?=[^\W_])", ""),
        # Word processors turn one kind of dash into another.
        (["-"], r"-(?:-+|(?<=\s-)(?=\s))", " - "),
        (["\t"], r"\t", " "),
        (["\n"], r"\n\s*", " "),
        (["  "], r"  +", " "),
    ]
]  # fmt: skip


def flatten_layout(text: EditedText) -> None:
    """Leave one line of words and punctuation, parted by single spaces."""
    for cues, pattern, replacement in _RULES:
        for cue in cues:
            if cue[0] in text.text and cue in text.text:  # One character is quick to rule out.
                text.substitute(pattern, replacement)
                break
    if (opening := _FIRST_MARKER.match(text.text)) and opening[0]:
        text.apply([(0, opening.end(), "")])
    if text.text.endswith(" "):
        text.apply([(len(text.text) - 1, len(text.text), "")])
