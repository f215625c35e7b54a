"""Report inputs that could not be read while the others go on."""

from collections.abc import Iterable, Iterator

import click

from whowrote.cli import EXIT_SOME_INPUTS_FAILED
from whowrote.inputs import Document
from whowrote.reports.escaping import printable


class Failures:
    def __init__(self) -> None:
        self.count = 0

    def reported(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass every document on, with a line on standard error for each unreadable one."""
        for document in documents:
            if document.error is not None:
                self.count += 1
                click.echo(printable(f"whowrote: {document.id}: {document.error}"), err=True)
            yield document

    def exit_if_any(self) -> None:
        if self.count:
            raise click.exceptions.Exit(EXIT_SOME_INPUTS_FAILED)
