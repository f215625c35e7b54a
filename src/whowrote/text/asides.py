"""Find what the author did not write as prose: code, block quotations and reference lists."""

import re
from collections.abc import Iterator

import numpy as np

from whowrote.text.edits import Edit, EditedText, matches_as_edits

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*$", re.MULTILINE)
# As in Markdown, a quotation that is wrapped in mid-sentence runs on to the paragraph's end.
_QUOTATION = re.compile(
    r"^[ \t]*>(?![\d=])(?:.{40,120}(?<![.!?\"'\s])(?:\n(?![ \t]*>).{0,120}\S$)+|.*)", re.MULTILINE
)
_FRONT_MATTER = re.compile(r"\s*---\n[\w-]+:.*\n(?:.+\n){0,40}?---$", re.MULTILINE)
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_CODE_HINTS = ("=", "{", ");", "()", "\n    ")
_CODE_LINE = re.compile(
    r"[{}]\s*$|[)\]\d\"'+];\s*$|^\s*(?:[\w.\[\]*]+ ){0,2}[\w.\[\]'\"]+ ?[-+*/:]?= ?\S"
    r"|^\s*[\w.]+\(.*\)\s*$|^\s*(?:def|class|if|elif|for|while|with|try|except|else)\b.*:\s*$"
    r"|^\s*(?:#include|import [\w.]+\s*$|from [\w.]+ import|//|\$ )|^\s+return\b"
    r"|^\s*(?:SELECT|FROM|WHERE|(?:GROUP|ORDER) BY|INSERT INTO|CREATE TABLE|(?:\w+ )?JOIN) "
    r"|^ {4}\s*[a-z][\w-]* .*(?: --?[a-z]|[/|])"
)
_FOUR_PLAIN_WORDS = re.compile(r"(?<!\S)(?:[A-Za-z]+,? ){4}[a-z]")
_REFERENCES_HEADING = re.compile(
    r"\n[ \t#*_\d.]{0,12}+(?:[a-z]{1,12}\.? ){0,2}"
    r"(?:references?|bibliograph?[yí]a?|works?(?= c)|literature(?= c)|sources|citations|referencias"
    r"|further reading)(?: [a-z&]{1,12}){0,3}[ \t*_:.]{0,8}$",
    re.MULTILINE | re.IGNORECASE,
)
_LINE = re.compile(r".+")
_REST_OF_ENTRY = re.compile(r"(?:\n.{1,120}){1,3}(?=\n\n)")
_CITATION_MARK = re.compile(r"[.,:(/]|\d+")
_DATE_OR_ADDRESS = re.compile(
    r"\b(?:1[5-9]|20)\d\d[a-z]?[).,;:]|\d{4}\s*$|n\.d\.|https?:|www\.|doi"
)
# Citations hold a stop, comma or number for every two to four words; prose one for eight.
_CITATION_MARKS_PER_WORD = 0.22
_MOST_WORDS_BETWEEN_DATES = 70
_MOST_WORDS_AFTER_A_DATE = 30


def remove_asides(text: EditedText) -> tuple[int, list[tuple[int, int]]]:
    """Cut the asides out. Returns how many words they held, and where they lay in the source."""
    words = 0
    places: list[tuple[int, int]] = []
    for find in (_front_matter, _fenced_code, _quotations, _bare_code, _reference_lists):
        if edits := list(find(text.text)):
            words += sum(len(text.text[start:end].split()) for start, end, _ in edits)
            starts, ends = text.source_spans(*np.array([edit[:2] for edit in edits]).T)
            places.extend(zip(starts.tolist(), ends.tolist(), strict=True))
            text.apply(edits)
    return words, sorted(places)


def _front_matter(text: str) -> Iterator[Edit]:
    if found := _FRONT_MATTER.match(text):
        yield *found.span(), "\n"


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
        yield from matches_as_edits(_QUOTATION, text, "\n")


def _bare_code(text: str) -> Iterator[Edit]:
    """Paragraphs made mostly of code lines. Indenting alone is how many people type prose."""
    if not any(hint[-1] in text and hint in text for hint in _CODE_HINTS):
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
    """Where the citations that follow `start` give way to prose; 0 if there are none.

    An entry ends about at its date or address, and is thick with marks up to there.
    """
    end = words = marks = 0
    for line in _LINE.finditer(text, start):
        words += max(len(line[0].split()), 1)
        marks += len(_CITATION_MARK.findall(line[0]))
        if marks >= _CITATION_MARKS_PER_WORD * words and _DATE_OR_ADDRESS.search(line[0]):
            end, words, marks = line.end(), 0, 0
        elif words > _MOST_WORDS_BETWEEN_DATES:
            break
    if end and words > _MOST_WORDS_AFTER_A_DATE:
        rest_of_entry = _REST_OF_ENTRY.match(text, end)
        return rest_of_entry.end() if rest_of_entry else end
    return len(text) if end else 0
