"""Model folders as earlier releases wrote them must load whole, and score as they did.

The folders were fitted on `toy_data`. Never regenerate one: add a folder for a new format.
"""

import json
import shutil
from pathlib import Path

import pytest
from samples import ESSAY, NEWTON, SPANISH

from whowrote import Detector, WhowroteError

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("format-*/*/model.json"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_model_gives_the_results_it_gave(folder):
    expected = json.loads((folder.parent / "results.json").read_text())[folder.name]
    detector = Detector.load(folder)
    scores = [
        result.score for result in detector.scan_many([ESSAY, NEWTON, SPANISH][: len(expected)])
    ]
    assert scores == pytest.approx(expected, rel=1e-4)
    assert detector.model.calibrations[0].lowest_fpr == 1 / 4


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1" / "style", tmp_path / "model")


def test_a_newer_format_is_refused(folder):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(WhowroteError, match="newer release"):
        Detector.load(folder)


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors", "calibration.safetensors"])
def test_a_truncated_file_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-10])
    with pytest.raises(WhowroteError, match="damaged"):
        Detector.load(folder)
