"""Find the tables among the files that a user named."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from whowrote.errors import WhowroteError
from whowrote.inputs.failures import describe
from whowrote.inputs.formats import TABLES
from whowrote.inputs.sources import CODECS, expand, shown_name


def format_by_name(path: str | Path) -> str:
    """The extension, or the one under that of compression: "jsonl" for "a.JSONL.gz"."""
    name = Path(str(path).lower())
    return (Path(name.stem) if name.suffix[1:] in CODECS else name).suffix[1:]


def is_table(path: str | Path) -> bool:
    return format_by_name(path) in TABLES


def table_paths(paths: Iterable[str | Path]) -> Iterator[str]:
    """Each table once. In a folder, other files, such as a README, are passed over."""
    seen = set()
    for given in map(str, paths):
        tables = []
        for path, problem in expand([given]):
            if problem is not None:
                raise WhowroteError(f"{shown_name(path)}: {describe(problem)}")
            if path == given or is_table(path):
                tables.append(path)
        if not tables:
            raise WhowroteError(f"{shown_name(given)}: the folder holds no tables")
        for path in tables:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path
