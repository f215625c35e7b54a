"""The one error that users see, and the message for a missing extra."""

from collections.abc import Iterator
from contextlib import contextmanager


class WhowroteError(Exception):
    """A problem that the user can mend. Its message is one line and names the cause."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into an error that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise WhowroteError(
            f"this needs the '{extra}' extra ({error.name} is not installed): "
            f'in the whowrote folder, run pip install ".[{extra}]"'
        ) from error
