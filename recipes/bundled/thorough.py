"""The thorough model: the English style model, and a probe of a language model."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from recipes.bundled import english
from recipes.bundled.thresholds import calibrated
from recipes.bundled.work import Work
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Floats, Integers
from whowrote.methods.fused import Fused
from whowrote.methods.fused.probe import fit_probe
from whowrote.methods.fused.reader import Reader
from whowrote.methods.fused.settings import FusedSettings
from whowrote.methods.style import StyleMethod
from whowrote.model import Model
from whowrote.pretrained import Pretrained

SETTINGS = FusedSettings()
# The language model is slow, so it reads a sample of the calibration rows, and their openings.
_MOST_WORDS = 320
_MOST_TEXTS = {HUMAN: 250, MACHINE: 75}
_FEWER_TEXTS = {("ellipse", HUMAN): 150} | {
    (source, MACHINE): 25 for source in ("gede_essays", "gpt_stories", "toefl_shijaku")
}
_KEY_TOKENS = 12


class RememberingReader(Reader):
    """Keeps what it saw on disk. Reading from left to right, it has then seen each opening too."""

    def __init__(self, folder: Path) -> None:
        super().__init__(Pretrained.find(SETTINGS.language_model), SETTINGS)
        self._folder = folder

    def see(self, ids: Integers) -> np.ndarray:
        folder = self._folder / str(zlib.crc32(ids[:_KEY_TOKENS].tobytes()))
        for file in folder.glob("*.npz"):
            with np.load(file) as kept:
                if np.array_equal(kept["ids"][: len(ids)], ids):
                    return kept["seen"][: len(ids)].astype(np.float32)
        seen = super().see(ids).astype(np.float16)
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / f"{zlib.crc32(ids.tobytes())}.npz"
        with file.with_suffix(".new").open("wb") as stream:
            np.savez(stream, ids=ids, seen=seen)
        file.with_suffix(".new").rename(file)
        return seen.astype(np.float32)


def probe(work: Work, rows: pd.DataFrame | None = None) -> tuple[Reader, Floats]:
    reader = RememberingReader(work.folder / "readings")
    examples = english.training(work, work.english_rows if rows is None else rows).train
    return reader, fit_probe(reader, examples, SETTINGS.max_rows, work.seed)


def fused(work: Work, style: StyleMethod, rows: pd.DataFrame) -> Model:
    return work.uncalibrated(Fused(style, *probe(work, rows), SETTINGS), rows)


def model(work: Work, default: Model) -> Model:
    rows = work.calibration_rows("en")
    is_bibliography = rows.text.str.startswith("Reference\n[1]")
    rows = rows[(rows.words >= 50) & ~is_bibliography].sample(frac=1, random_state=work.seed)
    most = [
        _FEWER_TEXTS.get(cell, _MOST_TEXTS.get(cell[1], 0))
        for cell in zip(rows.source, rows.label, strict=True)
    ]
    rows = rows[rows.groupby(["source", "label"]).cumcount() < most]
    rows = rows.assign(prose=[" ".join(prose.split(" ")[:_MOST_WORDS]) for prose in rows.prose])
    fitted = fused(work, default.method, work.english_rows)
    return calibrated(fitted, rows, work.seed, openings=True)
