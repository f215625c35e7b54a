"""The output of a collection: JSONL that is only ever appended to, and its progress file.

The JSONL alone says what has been collected. Every row opens with a fingerprint of the settings,
so even a torn line can be told from somebody else's. The progress file holds what only saves
calls, and may be lost. It is SQLite, which brings atomic writes and a lock on every platform.
"""

import hashlib
import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from whowrote.errors import WhowroteError

Record = dict[str, Any]
"""A row to be written."""

# Every row has these, in this order, whichever command wrote it. Add columns; never rename one.
_COMMON_COLUMNS = (
    *("id", "text", "label", "generator", "domain", "language", "source", "group", "variant"),
    *("spans", "link", "author", "author_link", "license"),
)
QUESTION_COLUMNS = (
    *("prompt", "prompt_link", "prompt_author", "prompt_author_link", "prompt_license"),
)
_APPLICATION_ID = int.from_bytes(b"whoC")


@dataclass(frozen=True)
class Summary:
    """What an output holds. `rows` and `dropped` count over all the runs that made it."""

    rows: int
    added: int
    dropped: Mapping[str, int]

    def __str__(self) -> str:
        counts = f"{self.rows} rows ({self.added} new), {sum(self.dropped.values())} dropped"
        reasons = ", ".join(f"{count} {reason}" for reason, count in self.dropped.items())
        return f"{counts} ({reasons})" if reasons else counts


class CollectionPausedError(WhowroteError):
    """A quota ran out or a server is away. Nothing is lost, and the same call goes on later."""


def fingerprint(value: object) -> str:
    """Stored in users' files: the same value must give the same answer in every release."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Output:
    """An open collection. `open_output` makes one."""

    def __init__(self, file: BinaryIO, progress: sqlite3.Connection, collection: str) -> None:
        self.collection = collection
        self.ids: set[str] = set()
        self.groups: set[str] = set()
        self._file = file
        self._progress = progress
        self._added = 0

    def add(self, rows: Iterable[Record]) -> None:
        """Append the rows that are new. They are on disk when this returns."""
        for row in rows:
            if row["id"] not in self.ids:
                full = {"collection": self.collection, **dict.fromkeys(_COMMON_COLUMNS), **row}
                line = json.dumps(full, ensure_ascii=False, allow_nan=False) + "\n"
                self._file.write(line.encode(errors="replace"))
                self.ids.add(row["id"])
                self.groups.add(row["group"])
                self._added += 1
        self._file.flush()
        os.fsync(self._file.fileno())

    def drop(self, reasons: Mapping[str, str]) -> None:
        """Record why each of these ids has no row."""
        with self._progress:
            self._progress.executemany("REPLACE INTO dropped VALUES (?, ?)", reasons.items())

    def dropped(self) -> dict[str, str]:
        reasons = self._progress.execute("SELECT id, reason FROM dropped")
        return {row_id: reason for row_id, reason in reasons if row_id not in self.ids}

    def remember(self, name: str, value: object) -> None:
        with self._progress:
            self._progress.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))

    def recall(self, name: str, default: Any) -> Any:
        return _note(self._progress, name, default)

    def summary(self) -> Summary:
        reasons = Counter(self.dropped().values())
        return Summary(len(self.ids), self._added, dict(reasons.most_common()))


@contextmanager
def open_output(path: str | Path, settings: Mapping[str, object]) -> Iterator[Output]:
    """Start or resume a collection. A file that these settings did not make is left as it is."""
    path = Path(path)
    if path.suffix.lower() != ".jsonl":
        raise WhowroteError(f"{path}: the output's name must end in .jsonl")
    if not path.parent.is_dir():
        raise WhowroteError(f"{path.parent}: no such folder")
    # Leaving out what is unset lets a later release add a setting and still resume old files.
    settings = {name: value for name, value in settings.items() if value is not None}
    collection = fingerprint(settings)
    progress_path = path.with_name(path.name + ".progress")
    if not progress_path.exists():
        _read_rows(path, collection, [])  # refuse before anything is put beside a foreign file

    with _open_progress(progress_path) as progress:
        earlier = _note(progress, "settings", settings)
        changed = sorted(n for n in {*earlier, *settings} if earlier.get(n) != settings.get(n))
        groups, whole_bytes = _read_rows(path, collection, changed)
        if changed or not path.exists():
            progress.executescript("BEGIN; DELETE FROM notes; DELETE FROM dropped; COMMIT")
        with path.open("a+b") as file:
            _end_on_a_whole_line(file, whole_bytes)
            output = Output(file, progress, collection)
            output.ids.update(groups)
            output.groups.update(groups.values())
            output.remember("settings", settings)
            try:
                yield output
            except CollectionPausedError as pause:
                raise CollectionPausedError(
                    f"{pause}; {path} has {output.summary()}; the same command resumes"
                ) from None


@contextmanager
def _open_progress(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=0, check_same_thread=False)) as progress:
            progress.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            if not progress.execute("SELECT 1 FROM sqlite_master").fetchall():
                progress.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                progress.execute("CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT)")
                progress.execute("CREATE TABLE dropped (id TEXT PRIMARY KEY, reason TEXT)")
            if progress.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise WhowroteError(f"{path} is another program's file: choose another output")
            progress.commit()
            yield progress
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise WhowroteError(f"another run is writing {path.with_suffix('')}") from error
        raise WhowroteError(f"{path} cannot be used as a progress file: {error}") from error


def _note(progress: sqlite3.Connection, name: str, default: Any) -> Any:
    found = progress.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
    return json.loads(found[0]) if found else default


def _read_rows(path: Path, collection: str, changed: list[str]) -> tuple[dict[str, str], int]:
    """The group of each id in the file, and how many bytes come before a torn last line."""
    groups: dict[str, str] = {}
    whole_bytes = 0
    if not path.exists():
        return groups, whole_bytes
    opening = json.dumps({"collection": collection}).encode()[:-1]
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                row = json.loads(line)
                made_by, groups[row["id"]] = row["collection"], str(row["group"])
            except (ValueError, KeyError, TypeError):
                if not line.endswith(b"\n") and opening.startswith(line[: len(opening)]):
                    break
                if line.strip():
                    raise WhowroteError(
                        f"{path}: line {number} is not a row of this collection, "
                        "so the file is left as it is: choose another output"
                    ) from None
            else:
                if made_by != collection:
                    names = f" ({', '.join(changed)})" if changed else ""
                    raise WhowroteError(
                        f"{path} was collected with other settings{names}: "
                        "repeat them to resume, or choose another output"
                    )
            whole_bytes += len(line)
    return groups, whole_bytes


def _end_on_a_whole_line(file: BinaryIO, whole_bytes: int) -> None:
    if file.seek(0, os.SEEK_END) > whole_bytes:
        file.truncate(whole_bytes)
    file.seek(max(whole_bytes - 1, 0))
    if file.read() not in (b"", b"\n"):
        file.write(b"\n")
