"""Where a command writes: never over an input, and never half a file."""

import io
import os
import shutil
import signal
import sys
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from whowrote.errors import WhowroteError
from whowrote.inputs import input_files

_IMPLIED_FORMATS = {".htm": "html", ".ndjson": "jsonl"} | {
    f".{name}": name
    for name in ("csv", "docx", "html", "json", "jsonl", "parquet", "pdf", "tsv", "xls", "xlsx")
}


def chosen_format(given: str | None, output: str | None, formats: Collection[str]) -> str:
    """The format asked for, else the one that the output's extension implies, else text."""
    suffix = Path(output or "").suffix.lower()
    implied = _IMPLIED_FORMATS.get(suffix, "text")
    if given is None and implied not in formats:
        raise WhowroteError(
            f"this command writes no {suffix} files; the formats are {', '.join(formats)}"
        )
    return given or implied


def output_file(output: str | None, inputs: Iterable[str | Path | None]) -> Path | None:
    """The file to make or replace, or None for standard output, a pipe or a device.

    `inputs` are all the files and folders that the command reads, models included.
    """
    if output is None or output == "-":
        return None
    given = Path(output)
    if given.is_dir():
        raise WhowroteError(f"the output {output} is a folder; name a file")
    if given.exists() and not given.is_file():
        return None
    target = given.resolve()
    if not target.parent.is_dir():
        raise WhowroteError(f"cannot write {output}: its folder does not exist")
    if target.exists() and _is_an_input(target, [name for name in inputs if name is not None]):
        raise WhowroteError(f"the output {output} is also an input; choose another name")
    return target


@contextmanager
def binary_output(output: str | None, inputs: Iterable[str | Path | None]) -> Iterator[BinaryIO]:
    """Open standard output, or a file that takes the name `output` once it is complete."""
    if output is None or output == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if (target := output_file(output, inputs)) is None:
        with Path(output).open("wb") as stream:
            yield stream
        return
    partial = target.with_name(f".whowrote-{os.urandom(16).hex()}.partial")
    with exiting_on_termination():
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def exiting_on_termination() -> Iterator[None]:
    """Let SIGTERM unwind the stack, as Ctrl-C does, so that files and workers are tidied up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def text_output(output: str | None, inputs: Iterable[str | Path | None]) -> Iterator[TextIO]:
    """Like `binary_output`, in UTF-8."""
    with binary_output(output, inputs) as stream:
        text = io.TextIOWrapper(
            stream, "utf-8", "backslashreplace", newline="", line_buffering=stream.isatty()
        )
        try:
            yield text
        finally:
            text.detach()


def _is_an_input(target: Path, inputs: list[str | Path]) -> bool:
    identity = target.stat()
    sources: list[Path | int] = [*input_files(inputs), *([0] if "-" in inputs else [])]
    for source in sources:
        with suppress(OSError):
            if os.path.samestat(identity, os.stat(source)):  # noqa: PTH116 (0 is standard input)
                return True
    return False
