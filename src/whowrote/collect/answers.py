"""A machine answer to each question."""

from pathlib import Path

from whowrote.collect.generation import Task, generate
from whowrote.collect.models import ChatModel
from whowrote.collect.originals import Inputs, cell, copied, read_originals
from whowrote.collect.output import QUESTION_COLUMNS, Summary, fingerprint
from whowrote.errors import WhowroteError

PAPER_SYSTEM_MESSAGE = "Assistant is a large language model trained by OpenAI."


def collect_answers(
    questions: Inputs,
    output: str | Path,
    model: ChatModel,
    *,
    system: str = PAPER_SYSTEM_MESSAGE,
    question_column: str | None = None,
    limit: int | None = None,
    progress: bool = True,
) -> Summary:
    """Write one answer to each distinct question, in the question's `group`.

    Tables hold the questions under `prompt` or `question`; a document is one question.
    """
    columns = (question_column,) if question_column else ("prompt", "question")
    tasks = [
        Task(
            subject=question,
            request=question,
            columns={
                **copied(row, ("domain", "language", "source", *QUESTION_COLUMNS)),
                "label": "machine",
                "group": cell(row, "group") or fingerprint(question),
                "prompt": question,
            },
            finish=lambda reply: {"text": reply},
        )
        for question, row in read_originals(questions, columns, output)
    ]
    if not tasks:
        raise WhowroteError("the input holds no questions")
    settings = {"command": "answers"}
    return generate(
        tasks, output, model, settings=settings, system=system, limit=limit, progress=progress
    )
