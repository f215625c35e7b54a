"""Report inputs that could not be read while the others go on."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from whowrote.cli import EXIT_SOME_INPUTS_FAILED
from whowrote.inputs import Document
from whowrote.reports.escaping import printable


def say(line: str) -> None:
    click.echo(printable(f"whowrote: {line}"), err=True)


class Failures:
    def __init__(self) -> None:
        self.count = 0
        self._any_read = False

    def reported(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass every document on, with a line on standard error for each unreadable one."""
        for document in documents:
            if document.error is not None:
                self.count += 1
                say(f"{document.id}: {document.error}")
            else:
                self._any_read = True
            yield document

    def keep_older_output(self, output: str | None) -> None:
        """Leave an open output unfinished, so that a mistyped input costs no earlier results."""
        if not self._any_read and output is not None and Path(output).is_file():
            self.exit_if_any()

    def exit_if_any(self) -> None:
        if self.count:
            raise click.exceptions.Exit(EXIT_SOME_INPUTS_FAILED)
