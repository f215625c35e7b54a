"""The hidden folder in which an output grows, and from which a killed scan goes on.

It holds a lock and, for each command that was begun, KEY.data and the checkpoint KEY.json. Data
reaches the disk before the checkpoint that counts it, and whatever lies past that is cut off.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from whowrote.batch.checkpoint import Checkpoint, digest
from whowrote.errors import WhowroteError

_LONGEST_NAME = 200  # In bytes. File systems allow 255.
_OWN_FILES = (".json", ".new", ".data", ".output")  # Checkpoints are removed before their data.


class Unfinished:
    def __init__(self, folder: Path, target: Path, identity: dict[str, str]) -> None:
        self.folder, self._target, self._identity = folder, target, identity
        self._stem = folder / digest(identity)
        self.changes: list[str] = []
        """What sets this command apart from an earlier one, whose work it cannot use."""
        self.saved = self._load()
        """The last checkpoint on disk, as it was when the folder was opened."""
        self.data = self._path(".data").open("a+b")
        self.data.truncate(self.saved.size if self.saved else 0)

    @property
    def can_resume(self) -> bool:
        return self._path(".json").exists()

    def save(self, checkpoint: Checkpoint) -> None:
        _to_disk(self.data)
        with self._path(".new").open("wb") as new:
            new.write(checkpoint.to_json(self._identity).encode())
            _to_disk(new)
        self._path(".new").replace(self._path(".json"))

    def publish_data(self) -> None:
        _to_disk(self.data)
        self.data.close()
        self._publish(self._path(".data"))

    @contextmanager
    def assembled_output(self) -> Iterator[BinaryIO]:
        """For an output that is made from the data, and is published if that succeeds."""
        with self._path(".output").open("wb") as output:
            yield output
            _to_disk(output)
        self.data.close()
        self._publish(self._path(".output"))

    def discard(self) -> None:
        """Remove this command's work, but not another's."""
        self.data.close()
        self._remove(self._stem.name)

    def close(self) -> None:
        with suppress(OSError):  # On a full disk. What is not written now lies past the checkpoint.
            self.data.close()
        for suffix in (".new", ".output") if self.can_resume else _OWN_FILES:
            self._path(suffix).unlink(missing_ok=True)

    def _publish(self, complete: Path) -> None:
        if self._target.exists():
            shutil.copymode(self._target, complete)
        complete.replace(self._target)
        self._remove("*")

    def _load(self) -> Checkpoint | None:
        for path in self.folder.glob("*.json"):
            try:
                checkpoint, identity = Checkpoint.from_json(path.read_bytes())
                if path.with_suffix(".data").stat().st_size < checkpoint.size:
                    raise ValueError("the data is cut short")
                if identity == self._identity:
                    self.changes = []
                    return checkpoint
                changes = [
                    what for what, now in self._identity.items() if identity.get(what) != now
                ]
                self.changes = min(changes, self.changes or changes, key=len)
            except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
                self._remove(path.stem)
        return None

    def _remove(self, stem: str) -> None:
        for suffix in _OWN_FILES:
            for path in self.folder.glob(stem + suffix):
                path.unlink()

    def _path(self, suffix: str) -> Path:
        return self._stem.with_suffix(suffix)


@contextmanager
def unfinished(target: Path, identity: dict[str, str]) -> Iterator[Unfinished]:
    """The folder is gone afterwards, unless it holds work to go on from."""
    name = target.name if len(os.fsencode(target.name)) <= _LONGEST_NAME else digest(target.name)
    folder = target.with_name(f".{name}.whowrote-partial")
    with _locked(folder, target), closing(Unfinished(folder, target, identity)) as work:
        yield work


@contextmanager
def _locked(folder: Path, target: Path) -> Iterator[None]:
    """SQLite's lock works on every platform, ends with the process and is not inherited."""
    lock = folder / "lock"
    busy = WhowroteError(f"another scan is writing {target}: wait for it, or choose another name")
    if folder.is_symlink():
        raise WhowroteError(f"{folder} is in the way: remove it")
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        with suppress(FileExistsError):
            lock.touch(exist_ok=False)
        opened = lock.stat()
        connection = sqlite3.connect(lock, timeout=0)
    except (FileNotFoundError, sqlite3.Error) as error:  # The other has just tidied up.
        raise busy from error
    with closing(connection):
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise busy from error
            raise WhowroteError(f"cannot lock {lock} ({error}): write to another disk") from error
        if not lock.exists() or not os.path.samestat(opened, lock.stat()):
            raise busy
        try:
            yield
        finally:
            if os.name == "nt":  # Where an open file cannot be removed.
                connection.close()
            with suppress(OSError):
                lock.unlink()
                folder.rmdir()


def _to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
