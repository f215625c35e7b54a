"""Find what the author did not write as prose: code, block quotations and reference lists."""

import re
from collections.abc import Iterator

from whowrote.text.edits import Edit, EditedText, matches_as_edits

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*$", re.MULTILINE)
_QUOTED_LINE = re.compile(r"^[ \t]*>(?![\d=]).*", re.MULTILINE)
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_CODE_HINTS = ("=", "{", ");", "()")
_CODE_LINE = re.compile(
    r"[{}]\s*$|[)\]\d\"'+];\s*$|^\s*(?:[\w.\[\]*]+ ){0,2}[\w.\[\]'\"]+ ?[-+*/:]?= ?\S"
    r"|^\s*[\w.]+\(.*\)\s*$|^\s*(?:def|class|if|elif|for|while|with|try|except|else)\b.*:\s*$"
    r"|^\s*(?:#include|import [\w.]+\s*$|from [\w.]+ import|//|\$ )|^\s+return\b"
)
_FOUR_PLAIN_WORDS = re.compile(r"(?<!\S)(?:[A-Za-z]+,? ){4}[a-z]")
_REFERENCES_HEADING = re.compile(
    r"\n[ \t#*_\d.]{0,12}+(?:references?(?: list| cited)?|bibliography|works? (?:cited|consulted)"
    r"|literature cited|sources|citations|referencias|bibliografía)[ \t*_:]{0,8}$",
    re.MULTILINE | re.IGNORECASE,
)
_LINE = re.compile(r".+")
_CITATION_MARK = re.compile(r"[.,:(/]|\d+")
# Citations hold a stop, comma or number for every two words or so; prose one for eight.
_CITATION_MARKS_PER_WORD = 0.3
_WORDS_THAT_END_A_LIST = 40


def remove_asides(text: EditedText) -> int:
    """Cut the asides out of the text, and return how many words they held."""
    removed = 0
    for find in (_fenced_code, _quotations, _bare_code, _reference_lists):
        edits = list(find(text.text))
        removed += sum(len(text.text[start:end].split()) for start, end, _ in edits)
        text.apply(edits)
    return removed


def _fenced_code(text: str) -> Iterator[Edit]:
    """A fence that is never closed hides nothing."""
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            # A long row of tildes is a scene break.
            opening = fence if fence[1][0] == "`" or len(fence[1]) == 3 else None
        elif fence[1].startswith(opening[1]):
            yield opening.start(), fence.end(), "\n"
            opening = None


def _quotations(text: str) -> Iterator[Edit]:
    if ">" in text:
        yield from matches_as_edits(_QUOTED_LINE, text, "\n")


def _bare_code(text: str) -> Iterator[Edit]:
    """Paragraphs made mostly of code lines. Indenting alone is how many people type prose."""
    if not any(hint in text for hint in _CODE_HINTS):
        return
    for paragraph in _PARAGRAPH.finditer(text):
        lines = paragraph[0].split("\n")
        code = sum(len(line) for line in lines if _is_code(line))
        if 2 * code > len(paragraph[0]):
            yield *paragraph.span(), "\n"


def _is_code(line: str) -> bool:
    return len(line) < 200 and not _FOUR_PLAIN_WORDS.search(line) and bool(_CODE_LINE.search(line))


def _reference_lists(text: str) -> Iterator[Edit]:
    end = 0
    for heading in _REFERENCES_HEADING.finditer(text):
        if heading.start() >= end and (end := _end_of_citations(text, heading.end())):
            yield heading.start(), end, "\n"


def _end_of_citations(text: str, start: int) -> int:
    """Where the citations that follow `start` give way to prose; 0 if there are none."""
    end = prose_words = 0
    for line in _LINE.finditer(text, start):
        words = len(line[0].split())
        if words and len(_CITATION_MARK.findall(line[0])) >= _CITATION_MARKS_PER_WORD * words:
            end, prose_words = line.end(), 0
        elif (prose_words := prose_words + max(words, 1)) > _WORDS_THAT_END_A_LIST:
            return end
    return len(text) if end else 0
