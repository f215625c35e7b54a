"""Explanations for a reader at a terminal, with colour or without."""

import os
import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from typing import TextIO

import click

from whowrote.explain import Explanation
from whowrote.labels import HUMAN, MACHINE
from whowrote.reports.escaping import printable
from whowrote.reports.explanation import (
    Piece,
    Side,
    blocks,
    decimals,
    method_sentence,
    sides,
    unwrapped,
)
from whowrote.reports.terminal import describe
from whowrote.reports.wording import CAUTION

_WIDEST = 88
_BAR_CELLS = 16
# Oranges and blues of the 256-colour palette, by level, under black letters.
_SHADES = {MACHINE: (223, 216, 208), HUMAN: (195, 153, 75)}
_BRACKETS = {True: "[+{}+]", False: "[-{}-]"}


def write_explanations(explanations: Iterable[Explanation], out: TextIO) -> None:
    colour = out.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width = max(min(shutil.get_terminal_size().columns, _WIDEST), 40) if out.isatty() else _WIDEST
    shown = False
    for explanation in explanations:
        if explanation.error is None:  # Errors go to standard error, whatever the format.
            shown = True
            for paragraph in _paragraphs(explanation, width, colour):
                click.echo(paragraph + "\n", out, color=colour)
    if shown:
        click.echo(textwrap.fill(CAUTION, width), out)


def _paragraphs(explanation: Explanation, width: int, colour: bool) -> Iterator[str]:
    yield describe(explanation)
    if not (both := sides(explanation)):
        return
    # Brackets take room of their own.
    text = _wrapped(unwrapped(explanation.text or ""), width - (4 if colour else 20))
    for block in blocks(explanation, text):
        marked = "".join(_marked(piece, colour) for piece in block.pieces)
        if block.machine_written:
            yield "  ┌ Reads as machine-written\n  │ " + marked.replace("\n", "\n  │ ")
        else:
            yield textwrap.indent(marked, "  ")
    for side, sign in zip(both, (1, -1), strict=True):
        key = _marked(Piece(f"Towards {side.name}", 3, sign, side.tone), colour)
        yield "\n".join([f"  {key}", *_bars(side, decimals(both), colour)])
    note = (
        f"{method_sentence(explanation)} They are in log-odds, from a base of "
        f"{explanation.base:+.2f}; the output is {explanation.output:+.2f}. "
        f"Model: {printable(explanation.model)}."
    )
    yield textwrap.indent(textwrap.fill(note, width - 2, break_on_hyphens=False), "  ")


def _wrapped(text: str, width: int) -> str:
    """Spaces become line ends, so that offsets still hold."""
    return re.sub(rf"(?m)(?=.{{{width + 1}}})(.{{1,{width}}}) ", "\\1\n", text)


def _marked(piece: Piece, colour: bool) -> str:
    text = printable(piece.text, keep="\n\t")
    if not piece.level:
        return text
    if not colour:
        return _BRACKETS[piece.value > 0].format(text) if piece.level > 1 else text
    shade = _SHADES[piece.tone][piece.level - 1]
    return "\n".join(
        click.style(line, fg=16, bg=shade, underline=piece.value > 0) for line in text.split("\n")
    )


def _bars(side: Side, digits: int, colour: bool) -> list[str]:
    lines = []
    for phrase in side.phrases:
        bar = ("█" * max(round(_BAR_CELLS * phrase.share), 1)).ljust(_BAR_CELLS)
        bar = click.style(bar, fg=_SHADES[side.tone][-1]) if colour else bar
        lines.append(f"  {phrase.value:+6.{digits}f} {bar} {printable(phrase.text)}")
    return lines or ["    nothing"]
