"""Scan results for a reader at a terminal."""

import textwrap
from collections.abc import Iterator

import click

from whowrote.reports.escaping import printable
from whowrote.reports.wording import (
    CAUTION,
    Tally,
    headline,
    human_rate_sentence,
    kind_sentence,
    share_sentence,
)
from whowrote.result import ACCUSATIONS, Result, Verdict

_COLOURS = {Verdict.HUMAN: "blue", Verdict.MACHINE: "red", Verdict.MIXED: "magenta"}
_WIDTH = 88
_MOST_PASSAGES = 10
_QUOTED_WORDS = 5


def result_block(result: Result, *, include_text: bool) -> str:
    """The result carries its text, from which passages are quoted."""
    if result.error is not None:  # Errors go to standard error, whatever the format.
        return ""
    lines = [describe(result)]
    if include_text and result.text:
        lines.append(textwrap.indent(printable(result.text, keep="\n\t"), "    "))
    return "\n".join(lines) + "\n\n"


def closing_block(tally: Tally, fpr: float) -> str:
    closing = [tally.counts_sentence()] if tally.total > 1 else []
    closing += [tally.chance_sentence(fpr)] if tally.judged > 1 else []
    closing += [CAUTION] if tally.judged else []
    return "".join(textwrap.fill(sentence, _WIDTH) + "\n" for sentence in closing)


def describe(result: Result) -> str:
    """A few lines on one result, styled for a terminal."""
    colour = _COLOURS.get(result.verdict) if result.verdict else None
    verdict = click.style(result.verdict or "error", fg=colour, bold=True)
    details = [human_rate_sentence(result)]
    if result.verdict in ACCUSATIONS:
        details += [share_sentence(result), *_passages(result), kind_sentence(result)]
    if result.classes:
        likeliest = sorted(result.classes.items(), key=lambda pair: -pair[1])[:3]
        details.append("Likeliest: " + ", ".join(f"{name} {p:.0%}" for name, p in likeliest))
    details += [f"Note: {warning}." for warning in result.warnings]
    lines = [
        click.style(printable(str(result.id)), bold=True) + f" ({result.words:,} words)",
        f"  {verdict}: {printable(headline(result))}",
        *(_indented(printable(detail)) for detail in details if detail),
    ]
    return "\n".join(lines)


def _passages(result: Result) -> Iterator[str]:
    """The opening and closing words of each passage, to find it by."""
    if result.verdict is not Verdict.MIXED or not result.spans or not result.text:
        return
    for span in result.spans[:_MOST_PASSAGES]:
        words = result.text[span.start : span.end].split()
        opening, closing = " ".join(words[:_QUOTED_WORDS]), " ".join(words[-_QUOTED_WORDS:])
        yield f'- "{opening[:_WIDTH]} ... {closing[-_WIDTH:]}" ({len(words):,} words)'
    if len(result.spans) > _MOST_PASSAGES:
        yield f"- and {len(result.spans) - _MOST_PASSAGES:,} more: --format html shows them all"


def _indented(line: str) -> str:
    return textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="  ")
