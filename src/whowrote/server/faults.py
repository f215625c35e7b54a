"""Tell of a bug without telling of the text that met it."""

import traceback


class WorkerFaultError(Exception):
    """A bug in a worker process. The message comes from `without_message`."""


def without_message(error: BaseException) -> str:
    """The type and the stack. An exception's message can quote a user's text."""
    if isinstance(error, WorkerFaultError):
        return str(error)
    return f"{type(error).__name__} at\n{''.join(traceback.format_tb(error.__traceback__))}"
