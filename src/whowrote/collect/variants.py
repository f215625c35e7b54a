"""Polished, continued and humanised variants of texts."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from whowrote.collect.generation import Task, generate
from whowrote.collect.models import ChatModel, Dropped
from whowrote.collect.originals import Inputs, cell, copied, read_originals
from whowrote.collect.output import QUESTION_COLUMNS, Summary, fingerprint
from whowrote.collect.rewriting import MIN_WORDS_TO_CONTINUE, continuation, opening_of, rewrite
from whowrote.errors import WhowroteError
from whowrote.inputs import TEXT_COLUMNS, Row

# A variant is an adaptation, so its original's attribution travels with it.
_INHERITED = (
    *("domain", "language", "source", "link", "author", "author_link", "license"),
    *QUESTION_COLUMNS,
)


@dataclass(frozen=True)
class _Kind:
    original_label: str
    label: str
    instruction: str  # a setting: rewording one stops users' unfinished outputs from resuming


KINDS = {
    "polished": _Kind(
        "human",
        "human_polished",
        "Improve the grammar, wording and flow of the text below. Keep its meaning, its language "
        "and about its length. Reply with the improved text and nothing else.",
    ),
    "continued": _Kind(
        "human",
        "human_continued",
        "Continue the text below for about {words} words, in the same language and voice. "
        "Do not repeat it. Reply with the continuation and nothing else.",
    ),
    "humanised": _Kind(
        "machine",
        "machine_humanized",
        "Rewrite the text below so that it reads as if a person wrote it. Keep its meaning, its "
        "language and about its length. Reply with the rewritten text and nothing else.",
    ),
}


def collect_variants(
    texts: Inputs,
    output: str | Path,
    model: ChatModel,
    *,
    kind: str,
    instruction: str | None = None,
    system: str = "",
    text_column: str | None = None,
    limit: int | None = None,
    progress: bool = True,
) -> Summary:
    """Write one variant of each `human` text (polished, continued) or `machine` one (humanised).

    Without a `label` column every text is taken to be of that class. A text without a `group`
    is written too, in its variant's group, so that no split can part the two.
    """
    if kind not in KINDS:
        raise WhowroteError(f"the kind must be one of {', '.join(KINDS)}")
    needed = KINDS[kind].original_label
    instruction = instruction or KINDS[kind].instruction
    columns = (text_column,) if text_column else TEXT_COLUMNS
    originals = [
        (text, row)
        for text, row in read_originals(texts, columns, output)
        if "label" not in row or (cell(row, "label") or "").strip().lower() == needed
    ]
    if not originals:
        raise WhowroteError(
            f"{kind} variants need texts labelled {needed!r} or with no label column"
        )
    tasks = [_task(text, row, kind, instruction) for text, row in originals]
    settings = {"command": "variants", "kind": kind, "instruction": instruction}
    return generate(
        tasks, output, model, settings=settings, system=system, limit=limit, progress=progress
    )


def _task(text: str, row: Row, kind: str, instruction: str) -> Task:
    shared = {**copied(row, _INHERITED), "group": cell(row, "group") or fingerprint(text)}
    label = KINDS[kind].original_label
    original = None
    if cell(row, "group") is None:
        generator = "human" if label == "human" else cell(row, "generator")
        original = {"id": fingerprint(text), "text": text, "label": label, "generator": generator}
        original |= {**shared, "original_id": cell(row, "id")}
    columns = {
        **shared,
        "label": KINDS[kind].label,
        "variant": kind,
        "original_id": cell(row, "id"),
        "instruction": instruction,
    }
    shown, finish = text, partial(rewrite, text)
    words = len(text.split())
    if kind == "continued":
        opening = opening_of(text)
        if opening is None:
            return Task(text, "", columns, Dropped(f"under {MIN_WORDS_TO_CONTINUE} words"))
        shown, finish = opening, partial(continuation, opening)
        words -= len(opening.split())
    request = f"{instruction.replace('{words}', str(words))}\n\n{shown}"
    return Task(text, request, columns, finish, original)
