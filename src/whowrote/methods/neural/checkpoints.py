"""One run's checkpoints, and the table by epoch that travels with them."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

WEIGHTS = "model.safetensors"
# Written last. A checkpoint without it, or with files of other sizes, is half-written.
_SEAL = "complete.json"


@dataclass
class History:
    """The finished epochs, and the step at which each ended."""

    rows: list[dict[str, float]] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)

    @property
    def best(self) -> int:
        """The row with the lowest validation loss; without validation, the last."""
        if "validation_loss" not in self.rows[0]:
            return len(self.rows) - 1
        return min(range(len(self.rows)), key=lambda row: self.rows[row]["validation_loss"])

    def is_finished(self, epochs: int, patience: int) -> bool:
        done = len(self.rows)
        return done > 0 and (done >= epochs or done - 1 - self.best >= patience)


@dataclass(frozen=True)
class Checkpoints:
    folder: Path

    def at(self, step: int) -> Path:
        return self.folder / f"checkpoint-{step}"

    def seal(self, step: int, history: History) -> None:
        """Mark a checkpoint as whole. Only then do the older ones go, except the best epoch's."""
        newest = self.at(step)
        sizes = {path.name: path.stat().st_size for path in newest.iterdir() if path.name != _SEAL}
        seal = {"sizes": sizes, "rows": history.rows, "steps": history.steps}
        (newest / _SEAL).write_text(json.dumps(seal), encoding="utf-8")
        for other in self._steps():
            if other != step and not (history.rows and other == history.steps[history.best]):
                shutil.rmtree(self.at(other))

    def latest(self) -> tuple[Path | None, History]:
        """The newest checkpoint that is whole, and whose best epoch is too."""
        for step in sorted(self._steps(), reverse=True):
            if seal := self._seal_if_whole(step):
                history = History(seal["rows"], seal["steps"])
                if not history.rows or self._seal_if_whole(history.steps[history.best]):
                    return self.at(step), history
        return None, History()

    def _steps(self) -> list[int]:
        endings = (path.name.partition("-")[2] for path in self.folder.glob("checkpoint-*"))
        return [int(ending) for ending in endings if ending.isdecimal()]

    def _seal_if_whole(self, step: int) -> Any:
        folder = self.at(step)
        try:
            seal = json.loads((folder / _SEAL).read_bytes())
            sizes = {name: (folder / name).stat().st_size for name in seal["sizes"]}
        except (OSError, ValueError):
            return None
        return seal if sizes == seal["sizes"] else None
