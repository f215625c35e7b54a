"""One-line causes for whatever goes wrong while a file is read."""

from whowrote.errors import WhowroteError

_MAX_DETAIL = 160


def describe(error: Exception) -> str:
    """Name the cause. Parsers raise every kind of exception on a damaged file."""
    if isinstance(error, WhowroteError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror[0].lower() + error.strerror[1:]
    if isinstance(error, MemoryError):
        return "there is not enough memory to read the file"
    if isinstance(error, ImportError):
        return f"a library that reads this format is missing ({error.name})"
    detail = "".join(filter(str.isprintable, " ".join(str(error).split())))
    return f"the file is damaged ({detail[:_MAX_DETAIL] or type(error).__name__})"
