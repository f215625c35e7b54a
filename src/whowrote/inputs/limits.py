"""Size limits. A long novel has about 3 million characters."""

from whowrote.errors import WhowroteError

MEGABYTE = 1_000_000

MAX_CHARACTERS = 20_000_000
MAX_TEXT_BYTES = 4 * MAX_CHARACTERS
MAX_FILE_BYTES = 250 * MEGABYTE  # Whatever is read whole; streamed tables have no limit.
MAX_MARKUP_BYTES = 100 * MEGABYTE
MAX_TAGS = 5_000_000
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ZIP_MEMBERS = 100_000
MAX_ZIP_DEPTH = 3
MAX_PDF_PAGES = 10_000

TOO_LONG = f"the text is over the limit of {MAX_CHARACTERS:,} characters"


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise WhowroteError(TOO_LONG)


def check_tags(count: int) -> None:
    """Time goes by tags, not bytes, and they can be counted before they are parsed."""
    if count > MAX_TAGS:
        raise WhowroteError(f"the markup is over the limit of {MAX_TAGS:,} tags")


def check_bytes(count: int, limit: int, subject: str = "the file") -> None:
    if count > limit:
        raise WhowroteError(f"{subject} is over the limit of {limit // MEGABYTE:,} MB")
