"""The report to hand over: one HTML file for any number of explained texts."""

import base64
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TextIO

from whowrote.batches import all_within
from whowrote.errors import WhowroteError
from whowrote.explain import Explanation
from whowrote.explain.standing import Standing
from whowrote.inputs import MAX_CHARACTERS, Document
from whowrote.reports import wording
from whowrote.reports.explanation import blocks, decimals, method_sentence, sides, unwrapped
from whowrote.reports.html import TEMPLATES, render
from whowrote.result import Reason, Verdict

MOST_TEXTS = 2_000
_CHART_WIDTH, _CHART_HEIGHT = 400, 64
_LIMITS = (
    wording.CAUTION,
    "It cannot show who wrote a text, with which tool, or whether help was allowed.",
    "It cannot show who wrote a marked phrase. People's texts have marks towards machine too.",
    "The comparison holds for writing like the model's calibration texts. Translations, "
    "formulaic writing and text put through a grammar tool can score higher.",
    "A low score does not rule a machine out: edited text and newer models are often missed.",
)


@dataclass(frozen=True)
class Chart:
    """A `Standing` in the coordinates of its picture."""

    bars: str
    threshold: float
    marker: float


class Card:
    """What the macro `result_card` of templates/result.html shows of one text."""

    def __init__(self, explanation: Explanation) -> None:
        self.result = replace(explanation, attributions=())  # A report keeps thousands of cards.
        self.headline = _sentence_case(wording.headline(explanation))
        self.rate_sentence = wording.human_rate_sentence(explanation)
        self.method_sentence = method_sentence(explanation)
        self.notes = [_sentence_case(warning) for warning in explanation.warnings]
        # On paper, a figure beside "too short to judge" would be read as a verdict after all.
        self.score = None if explanation.reason is Reason.TOO_SHORT else _score(explanation.score)
        self.human_rate = _rate(explanation.human_rate)
        self.chart = explanation.standing and _chart(explanation.standing)
        self.share_sentence = wording.share_sentence(explanation)
        self.kind_sentence = wording.kind_sentence(explanation)
        self.machine_share = _rate(explanation.machine_share or None)
        self.classes = _likeliest_first(explanation.classes or {})
        self.kinds = _likeliest_first(wording.kind_families(explanation))
        self.sides = sides(explanation)
        self.decimals = decimals(self.sides)
        self.blocks = list(blocks(explanation, unwrapped(explanation.text or "")))


def within_limits(documents: Iterable[Document]) -> list[Document]:
    """Read them all first, so that too many for one page are refused before any is explained."""
    read = all_within(documents, lambda one: len(one.text), MOST_TEXTS, MAX_CHARACTERS)
    if read is None:
        raise WhowroteError(
            f"an HTML report holds at most {MOST_TEXTS:,} texts and {MAX_CHARACTERS:,} "
            f"characters; give it fewer, or choose another format"
        )
    return read


def write_report(
    explanations: Iterable[Explanation], out: TextIO, *, fpr: float, blank: bool = False
) -> None:
    """A `blank` report has an empty `article.result` for each `card_html` to take its place."""
    tally, cards, unreadable = wording.Tally(), [], []
    for explanation in explanations:
        tally.add(explanation)
        if explanation.error is None:
            cards.append(Card(explanation))
        else:
            unreadable.append(explanation)
    script = (TEMPLATES / "sort.js").read_text(encoding="utf-8")
    page = render(
        "report.html",
        cards=cards,
        blank=blank,
        unreadable=unreadable,
        tally=tally,
        verdicts=list(Verdict),
        fpr=fpr,
        limits=_LIMITS,
        models=sorted({card.result.model for card in cards} | {one.model for one in unreadable}),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    out.write(page)


def card_html(explanation: Explanation, sampling_hint: str) -> str:
    """One card without styles. The hint says how to get marks from a model that needs sampling."""
    return render("card.html", card=Card(explanation), sampling_hint=sampling_hint)


def notebook_html(explanation: Explanation) -> str:
    """One card, whose styles touch nothing else on the page."""
    return render("notebook.html", card=Card(explanation), caution=wording.CAUTION)


def _chart(standing: Standing) -> Chart:
    def place(log_odds: float) -> float:
        share = (log_odds - standing.low) / (standing.high - standing.low)
        return round(_CHART_WIDTH * min(max(share, 0.015), 0.985), 1)

    step, tallest = _CHART_WIDTH / len(standing.counts), max(standing.counts)
    # The few highest human scores matter most here, so no bar is too low to see.
    bars = "".join(
        f"M{(index + 0.5) * step:.1f} 0v-{max(_CHART_HEIGHT * count / tallest, 1.5):.1f}"
        for index, count in enumerate(standing.counts)
        if count
    )
    return Chart(bars, place(standing.threshold), place(standing.strength))


def _likeliest_first(shares: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(shares.items(), key=lambda pair: -pair[1])


def _score(score: float | None) -> str | None:
    """Never rounded to a certainty."""
    if score is None:
        return None
    return "> 0.99" if score > 0.99 else "< 0.01" if score < 0.01 else f"{score:.2f}"


def _rate(rate: float | None) -> str | None:
    if rate is None:
        return None
    return "none seen" if rate == 0 else f"{rate:.0%}" if rate >= 0.1 else f"{100 * rate:.2g}%"


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
