"""From the lines on printed pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from whowrote.inputs.prose.hyphens import BREAK

_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?:page|p\.|página|стр\.) ?)?(?:[0-9]{1,4}|[ivx]{1,5})"
    r"(?: ?(?:of|/|de|из) ?[0-9]{1,4})?[-–—)\] ]*|[0-9]+ ?\| ?p ?a ?g ?e",
    re.IGNORECASE,
)
_BULLET = re.compile("[•◦▪■●○‣\uf000-\uf0ff] *")  # The range is symbol fonts'.
_SENTENCE_END = re.compile(r"""[.!?:…]["'”’»)\]]*$""")
# A line may break inside a word, or beside a dash that has no spaces around it.
_UNSPACED_BREAK = re.compile(rf"(?:{BREAK}|[^\s-](?:-+|[—–\u00ad]))\n|\n—\S")
_EDGE_SHARE = 0.15  # Of a page's height: where headers and footers may be.
_EDGE_LINES = 3
_MARGIN = 54  # Three quarters of an inch.
_HEADER_GAP = 30
_NEIGHBOURS = 10
_HEADING_WORDS = 4


class Line(NamedTuple):
    """A line of text. Distances are in points, upwards and to the right."""

    text: str
    left: float
    right: float
    baseline: float
    size: float

    @property
    def width(self) -> float:
        return self.right - self.left

    def continued_by(self, other: "Line") -> "Line | None":
        """Both as one line, if `other` follows on directly, as after a raised note number."""
        gap, size = other.left - self.right, max(self.size, other.size)
        if not (-1 < gap < size and abs(self.baseline - other.baseline) < size / 2):
            return None
        text = self.text + (" " if gap > size / 6 else "") + other.text
        larger = self if self.size >= other.size else other
        return Line(text, self.left, other.right, larger.baseline, size)


class Page(NamedTuple):
    number: int
    bottom: float
    top: float
    lines: list[Line]


def paragraphs(pages: list[Page]) -> Iterator[str]:
    """The paragraphs of the body, each on one line, whatever pages they run over."""
    leading = _leading(pages)
    lines = _body(pages, leading)
    pieces: list[str] = []
    for index, line in enumerate(lines):
        bullet = _BULLET.match(line.text)
        if index and (bullet or _begins_paragraph(lines, index, leading)):
            yield "".join(pieces)
            pieces = []
        if pieces and not _UNSPACED_BREAK.search(f"{pieces[-1][-4:]}\n{line.text[:2]}"):
            pieces.append(" ")
        pieces.append(line.text[bullet.end() :] if bullet else line.text)
    yield "".join(pieces)


def _leading(pages: list[Page]) -> float:
    """The usual distance between two lines of a paragraph."""
    steps: Counter[int] = Counter()
    for page in pages:
        for above, below in pairwise(page.lines):
            if (step := round(above.baseline - below.baseline)) > 0:
                # A sentence that runs on shows that no paragraph ends here.
                steps[step] += 10 if below.text[0].islower() else 1
    return steps.most_common(1)[0][0] if steps else 14


def _body(pages: list[Page], leading: float) -> list[Line]:
    """Every line but page numbers and running headers and footers."""
    edges = [(_edge(page, leading, 1), _edge(page, leading, -1)) for page in pages]
    counts = Counter(
        pattern for top, bottom in edges for pattern in {_pattern(line) for line in top + bottom}
    )
    enough = 2 if len(pages) <= 6 else 3
    body = []
    for page, sides in zip(pages, edges, strict=True):
        dropped = set()
        for side in sides:
            for line in side:
                repeats = counts[_pattern(line)] >= enough
                if not (repeats or _is_page_number(line, page) or _is_in_margin(line, page)):
                    break
                dropped.add(line)
        body += [line for line in page.lines if line not in dropped]
    return body


def _edge(page: Page, leading: float, direction: int) -> list[Line]:
    """The outermost lines at the top (1) or the bottom (-1) that stand apart from the body."""
    lines = sorted(page.lines, key=lambda line: -direction * line.baseline)
    edge = page.top if direction == 1 else page.bottom
    widest = max((line.width for line in lines), default=0)
    count = 0
    for index, line in enumerate(lines[:_EDGE_LINES]):
        if abs(edge - line.baseline) > _EDGE_SHARE * (page.top - page.bottom):
            break
        inner = lines[index + 1 : index + 2]
        apart = not inner or abs(line.baseline - inner[0].baseline) > 1.15 * leading
        if apart or line.width < widest / 2:
            count = index + 1
    return lines[:count]


def _pattern(line: Line) -> tuple[str, int]:
    return re.sub("[0-9]+", "0", line.text), round(line.baseline / 4)


def _is_page_number(line: Line, page: Page) -> bool:
    """A number alone or, as in "Smith 2", after a name in the top margin."""
    words = line.text.split()
    named = len(words) <= 3 and words[-1] == str(page.number) and page.top - line.baseline < _MARGIN
    return named or _PAGE_NUMBER.fullmatch(line.text) is not None


def _is_in_margin(line: Line, page: Page) -> bool:
    """Whether a line is a header or footer by its place alone, as on a single page it must be."""
    if min(page.top - line.baseline, line.baseline - page.bottom) >= _MARGIN:
        return False
    others = [other for other in page.lines if other is not line]
    return (
        len(others) > _EDGE_LINES
        and not _SENTENCE_END.search(line.text[-8:])
        and line.size <= median(other.size for other in others) * 1.05  # A title is larger.
        and all(abs(other.baseline - line.baseline) > _HEADER_GAP for other in others)
    )


def _begins_paragraph(lines: list[Line], index: int, leading: float) -> bool:
    above, line = lines[index - 1], lines[index]
    if above.text.endswith(BREAK):
        return False
    step = above.baseline - line.baseline  # Not positive at a new page or column.
    size = max(above.size, line.size)
    finished = _SENTENCE_END.search(above.text[-8:]) is not None
    runs_on = line.text[0].islower()
    if runs_on and not finished:
        return False
    if step > 1.2 * leading and (finished or step < 10 * leading):
        return True
    if min(above.size, line.size) < 0.85 * size:
        return True
    if finished and step <= 0 and len(line.text.split()) <= _HEADING_WORDS:  # Heads a new page.
        return True
    beside = lines[index - 1 : index + 2]
    if finished and any(size < line.left - other.left < 6 * size for other in beside):  # An indent.
        return True
    # Otherwise a paragraph has ended if the next word would have fitted on its last line.
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    margin = max(other.right for other in [above, *near] if other.left <= above.left + 6 * size)
    next_word = line.width * (len(line.text.split(maxsplit=1)[0]) + 1) / len(line.text)
    room = margin - above.right - next_word
    return room > (2 * size if finished and not runs_on else (margin - above.left) / 4)
