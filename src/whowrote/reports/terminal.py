"""Scan results for a reader at a terminal."""

import textwrap
from collections.abc import Iterable
from typing import TextIO

import click

from whowrote.reports.escaping import printable
from whowrote.reports.wording import CAUTION, Tally, headline, human_rate_sentence
from whowrote.result import Result, Verdict

_COLOURS = {Verdict.HUMAN: "blue", Verdict.MACHINE: "red", Verdict.MIXED: "magenta"}
_WIDTH = 88


def write_terminal(results: Iterable[Result], out: TextIO, *, fpr: float) -> None:
    tally = Tally()
    for result in results:
        tally.add(result)
        if result.error is None:  # Errors go to standard error, whatever the format.
            click.echo(describe(result) + "\n", out)
    closing = [tally.counts_sentence()] if tally.total > 1 else []
    closing += [tally.chance_sentence(fpr)] if tally.judged > 1 else []
    closing += [CAUTION] if tally.judged else []
    for sentence in closing:
        click.echo(textwrap.fill(sentence, _WIDTH), out)


def describe(result: Result) -> str:
    """A few lines on one result, styled for a terminal."""
    colour = _COLOURS.get(result.verdict) if result.verdict else None
    verdict = click.style(result.verdict or "error", fg=colour, bold=True)
    details = [human_rate_sentence(result)]
    if result.classes:
        likeliest = sorted(result.classes.items(), key=lambda pair: -pair[1])[:3]
        details.append("Likeliest: " + ", ".join(f"{name} {p:.0%}" for name, p in likeliest))
    details += [f"Note: {warning}." for warning in result.warnings]
    lines = [
        click.style(printable(str(result.id)), bold=True) + f" ({result.words:,} words)",
        f"  {verdict}: {printable(headline(result))}",
        *(f"  {printable(detail)}" for detail in details if detail),
    ]
    if result.text is not None:
        lines.append(textwrap.indent(printable(result.text, keep="\n\t"), "    "))
    return "\n".join(lines)
