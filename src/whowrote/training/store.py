"""Put a model in its folder without ever damaging what is there.

The new model is written beside the folder, loaded once, and only then takes the folder's name.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from whowrote.digests import file_digests, files_in, short_hash
from whowrote.errors import WhowroteError
from whowrote.inputs import input_files
from whowrote.methods.base import Scorer
from whowrote.model import MANIFEST, Model


def weights_hash(method: Scorer, labels: Iterable[str], scratch: Path | None) -> str:
    """It changes with anything that changes the scores."""
    parts = [json.dumps([asdict(method.settings), list(labels)]).encode()]
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        method.save(Path(folder))
        parts += file_digests(Path(folder), files_in(Path(folder)))
    return short_hash(parts)


class ModelFolder:
    """An output that has passed the checks. Get one from `model_folder`."""

    def __init__(self, output: str | Path) -> None:
        self.path = Path(output).resolve()
        self.work = self.path.parent / f".{self.path.name}.whowrote"
        self._previous = self.work / "previous"

    def checkpoints(self, key: str) -> Path:
        folder = self.work / f"checkpoints-{key}"
        folder.mkdir(exist_ok=True)
        return folder

    def store(self, model: Model) -> Model:
        """Returns the model with the list of its files, which tells them from the user's."""
        with tempfile.TemporaryDirectory(prefix="new-", dir=self.work) as scratch:
            new = Path(scratch, "model")
            model.save(new)
            model = replace(model, training={**model.training, "files": files_in(new)})
            manifest = json.loads((new / MANIFEST).read_bytes()) | {"training": model.training}
            (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
            for name in model.training["files"]:  # safetensors lets only the owner read.
                shutil.copymode(new / MANIFEST, new / name)
            Model.load(new)
            self.check()  # Hours may have passed.
            if self.path.exists():
                shutil.copymode(self.path, new)
                self.path.rename(self._previous)
            try:
                new.rename(self.path)
            finally:
                self.finish_swap()
        shutil.rmtree(self.work)
        return model

    def finish_swap(self) -> None:
        """Complete or undo a swap, even one that a killed run began."""
        if not self._previous.exists():
            return
        if _manifest(self.path) is None:
            self._previous.rename(self.path)
            return
        own = _own_files(self._previous)
        if own is None:  # Nothing lists them: take the files that the new model has too.
            own = _own_files(self.path) or []
        for name in files_in(self._previous):
            if name in own and name != MANIFEST:
                (self._previous / name).unlink()
                _remove_empty_parents(self._previous, name)
        for entry in list(self._previous.iterdir()):
            if entry.name != MANIFEST:
                entry.rename(_free_name(self.path / entry.name))
        (self._previous / MANIFEST).unlink(missing_ok=True)
        self._previous.rmdir()

    def check(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise WhowroteError(f"the output {self.path} is a file; name a folder")
        if any(self.path.iterdir()) and _manifest(self.path) is None:
            raise WhowroteError(
                f"the output {self.path} holds files and is not a whowrote model; "
                "name a new or an empty folder"
            )
        if self.path.is_mount() or Path.cwd().is_relative_to(self.path):
            raise WhowroteError(
                f"the output {self.path} is the working folder or a mount point, which cannot "
                "be replaced; name a folder inside it"
            )

    def check_apart_from(self, inputs: Iterable[str | Path | None]) -> None:
        if not self.path.is_dir():
            return
        named = [name for name in inputs if name is not None]
        for source in [*map(Path, named), *input_files(named)]:
            real = source.resolve()
            if real.exists() and any(self.path.samefile(one) for one in (real, *real.parents)):
                raise WhowroteError(
                    f"the output {self.path} holds an input ({source}); name another folder"
                )


@contextmanager
def model_folder(
    output: str | Path | None, inputs: Iterable[str | Path | None]
) -> Iterator[ModelFolder | None]:
    """Refuse an unfit output before any work. After a failure, only checkpoints are left."""
    if output is None:
        yield None
        return
    folder = ModelFolder(output)
    folder.finish_swap()
    folder.check_apart_from(inputs)
    folder.check()
    try:
        folder.work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WhowroteError(f"cannot write in {folder.path.parent}: {error.strerror}") from error
    try:
        yield folder
    finally:
        for leftover in [*folder.work.glob("checkpoints-*"), folder.work]:
            with suppress(OSError):
                leftover.rmdir()


def _manifest(folder: Path) -> dict[str, object] | None:
    with suppress(OSError, ValueError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if isinstance(manifest, dict) and {"format_version", "method", "labels"} <= manifest.keys():
            return manifest
    return None


def _own_files(folder: Path) -> list[str] | None:
    training = (_manifest(folder) or {}).get("training")
    files = training.get("files") if isinstance(training, dict) else None
    return files if isinstance(files, list) else None


def _remove_empty_parents(root: Path, name: str) -> None:
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (root / parent).rmdir()


def _free_name(path: Path) -> Path:
    while os.path.lexists(path):
        path = path.with_name(f"{path.name}.kept")
    return path
