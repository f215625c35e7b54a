"""The examples of docs/large-jobs.md, as they stand there."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import ESSAY, LINCOLN

PAGE = Path(__file__).parents[2] / "docs/large-jobs.md"


@pytest.mark.parametrize("library", ["datasets", "pandas"])
def test_an_example_cleans_a_corpus(bundled, tmp_path, library):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    (example,) = [block for block in blocks if library in block]
    texts = [LINCOLN, ESSAY, None, "Short."]
    pq.write_table(pa.table({"text": texts}), "corpus.parquet")
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", example], env=os.environ | offline, check=True)
    every = [{"text": text, "verdict": bundled.scan(text or "").verdict} for text in texts]
    expected = [row for row in every if row["verdict"] != "machine"]
    assert pq.read_table("clean.parquet", columns=["text", "verdict"]).to_pylist() == expected
    assert len(expected) < len(texts)
