"""What one request may cost, and the errors for those that would cost more."""

from whowrote.errors import WhowroteError
from whowrote.inputs.limits import MEGABYTE

MAX_JSON_BYTES = 8 * MEGABYTE
MAX_UPLOAD_BYTES = 50 * MEGABYTE
MAX_TEXTS = 1_000
MAX_REQUEST_CHARACTERS = 1_000_000
MAX_SLOW_MODEL_CHARACTERS = 100_000
MAX_SAMPLES = 20_000

# Over all requests at once.
MAX_REQUESTS_IN_HAND = 512
MAX_BYTES_IN_HAND = 200 * MEGABYTE

BODY_SECONDS = 120
READING_SECONDS = 60
SCORING_SECONDS = 900  # A backstop: the sizes above are what bounds the work.


class TooLargeError(WhowroteError):
    """The request is past a limit, and would be again."""


class BusyError(WhowroteError):
    """The same request may well succeed later."""

    def __init__(self, message: str, retry_seconds: int = 1) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds
