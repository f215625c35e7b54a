"""An evaluation for a reader at a terminal."""

from collections.abc import Iterator
from typing import TextIO

import click

from whowrote.evaluation import Evaluation
from whowrote.reports.escaping import printable
from whowrote.reports.evaluation_figures import Figure, Table
from whowrote.reports.evaluation_tables import comparison_tables, model_tables, summary
from whowrote.reports.terminal_tables import WIDTH, aligned, wrapped


def write_text(evaluation: Evaluation, out: TextIO) -> None:
    lines = [wrapped(sentence) for sentence in summary(evaluation)]
    for table in comparison_tables(evaluation):
        lines += _table(table)
    for entry in evaluation.models:
        lines += ["", click.style(f"== {printable(entry.name)} ==", bold=True)]
        lines += map(wrapped, entry.notes)
        for table in model_tables(entry):
            lines += _table(table)
    click.echo("\n".join(lines), out)


def _table(table: Table) -> list[str]:
    grid = _aligned(table, stacked=False)
    if max(map(len, grid)) > WIDTH:
        grid = _aligned(table, stacked=True)
    caption = [wrapped(table.caption)] if table.caption else []
    return ["", click.style(printable(table.title), bold=True), *grid, *caption]


def _aligned(table: Table, *, stacked: bool) -> list[str]:
    """With `stacked`, the intervals go on a line of their own."""
    names = [column for column, cell in enumerate(table.rows[0]) if isinstance(cell, str)]
    return aligned(table.header, _cells(table, stacked), names=names, ruled=True)


def _cells(table: Table, stacked: bool) -> Iterator[list[str]]:
    rows = [[Figure(cell) if isinstance(cell, str) else cell for cell in row] for row in table.rows]
    widths = [max(len(cell.interval) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        if stacked:
            yield [cell.value for cell in row]
            if any(cell.interval for cell in row):
                yield [cell.interval for cell in row]
        else:
            yield [
                f"{cell.value} {cell.interval:<{width}}" if width else cell.value
                for cell, width in zip(row, widths, strict=True)
            ]
