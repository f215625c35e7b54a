"""The records of a shared task's submission."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from whowrote.datasets.cells import cell_text
from whowrote.datasets.dataset import plain_id, text_problem
from whowrote.datasets.layouts import check_task
from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.evaluation.answers import ANSWERS, NEED_TEXTS, check_model
from whowrote.evaluation.scores import Scores
from whowrote.inputs import TEXT_COLUMNS, Document, read_rows
from whowrote.inputs.sources import shown_name
from whowrote.progress import with_progress

_BATCH = 256


def submission(task: str, path: str | Path, detector: Detector) -> Iterator[dict[str, Any]]:
    """The task's record for each row of its input, in order. Labels there are not read."""
    check_task(task)
    check_model(task, detector)
    documents = _documents(task, path)
    measurements = with_progress(
        detector.measure(documents, include_text=task in NEED_TEXTS), "texts"
    )
    key = "score" if task == "raid" else "label"
    while batch := list(islice(measurements, _BATCH)):
        answers = ANSWERS[task](Scores.collect(detector.model, batch)).tolist()
        for measurement, answer in zip(batch, answers, strict=True):
            yield {"id": measurement.result.id, key: answer}


def _documents(task: str, path: str | Path) -> Iterator[Document]:
    """A submission is matched by id, so a row that is bad, nameless or repeated stops it."""
    name = shown_name(str(path))
    numbers_lines = task == "pan25-kinds"
    seen: set[str | int] = set()
    required = [TEXT_COLUMNS] if numbers_lines else [TEXT_COLUMNS, ("id",)]
    for index, row in enumerate(read_rows(path, required=required)):
        if row.error is not None:
            raise WhowroteError(f"{name}: {row.error}")
        text = row.get(*TEXT_COLUMNS)
        text = "" if text is None else text
        given = index if numbers_lines and "id" not in row else row["id"]
        problem = text_problem(text)
        if not cell_text(given):
            problem = "no id"
        elif (row_id := plain_id(given)) in seen:
            problem = f"the id {row_id!r} was used before"
        if problem:
            raise WhowroteError(f"{name}: {row.place}: {problem}")
        seen.add(row_id)
        yield Document(row_id, text)
    if not seen:
        raise WhowroteError(f"{name}: the table has no rows")
