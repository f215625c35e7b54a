"""Digests that tell one model's files from another's."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

_HASH_DIGITS = 8


def short_hash(parts: Iterable[bytes], digits: int = _HASH_DIGITS) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()[:digits]


def files_in(folder: Path) -> list[str]:
    """Links to folders are not followed."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def file_digests(folder: Path, names: Iterable[str]) -> Iterator[bytes]:
    for name in names:
        with (folder / name).open("rb") as stream:
            yield hashlib.file_digest(stream, "sha256").digest()
