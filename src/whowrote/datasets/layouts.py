"""How the shared tasks' files give their labels."""

from collections.abc import Sequence
from contextlib import suppress

from whowrote.datasets.cells import cell_text, listed
from whowrote.datasets.naming import class_names
from whowrote.errors import WhowroteError
from whowrote.inputs import Row
from whowrote.labels import HUMAN, MACHINE

TASK_NAMES = ("pan25", "pan25-kinds", "autextification", "raid")
PAN_KINDS = (
    HUMAN,
    "human_polished",
    "machine_humanized",
    "human_continued",
    "mixed",
    "machine_edited",
)
"""In the order of PAN's class numbers."""
AUTEXTIFICATION_GENERATORS = {
    "A": "bloom-1b7",
    "B": "bloom-3b",
    "C": "bloom-7b1",
    "D": "babbage",
    "E": "curie",
    "F": "text-davinci-003",
}

_PAN_KIND_WORDS = {
    "0": "fully human",
    "1": "polished",
    "2": "humanized",
    "3": "continued",
    "4": "mixed",
    "5": "edited",
}
_TASK_LABELS = {
    "pan25": {"0": HUMAN, "1": MACHINE},
    "pan25-kinds": {str(number): kind for number, kind in enumerate(PAN_KINDS)},
    "autextification": {"human": HUMAN, "generated": MACHINE}
    | {letter: letter for letter in AUTEXTIFICATION_GENERATORS},
}


def check_task(task: str | None) -> None:
    if task is not None and task not in TASK_NAMES:
        raise WhowroteError(f"unknown task {task!r}; the tasks are {', '.join(TASK_NAMES)}")


def is_raid(row: Row) -> bool:
    return "generation" in row and "model" in row and "label" not in row


def raid_label(generator: str) -> str:
    return generator and (HUMAN if generator.casefold() == HUMAN else MACHINE)


def task_label(task: str, label: str) -> str:
    """The class that a task means by a label. The class's own name is good too."""
    if task == "raid":
        return raid_label(label)
    names = _TASK_LABELS[task]
    if label not in names and label not in names.values():
        raise WhowroteError(f"{label[:40]!r} is not a label of {task} ({listed(names)})")
    return names.get(label, label)


def meaning_of_numbers(rows: Sequence[Row], labels: Sequence[str]) -> dict[str, str]:
    """What one file's other columns say that its numbered labels mean; empty if unclear."""
    numbers = set(labels)
    if not all(number.isdecimal() for number in numbers):
        return {}
    if "label_text" in rows[0]:
        pairs = {(n, cell_text(row.get("label_text"))) for n, row in zip(labels, rows, strict=True)}
        if all(_is_pan_kind(number, words) for number, words in pairs):
            return _TASK_LABELS["pan25-kinds"]
        if len(pairs) == len(numbers) and all(words for _, words in pairs):
            with suppress(WhowroteError):  # Words that are no clearer than the numbers.
                names = class_names({words for _, words in pairs})
                return {number: names[words] for number, words in pairs}
    if numbers <= {"0", "1"} and "model" in rows[0]:
        said = {
            (number, raid_label(cell_text(row.get("model"))))
            for number, row in zip(labels, rows, strict=True)
        }
        if len(said) == len(numbers) and [who for _, who in said].count(HUMAN) == 1:
            return {number: who or MACHINE for number, who in said}
    return {}


def _is_pan_kind(number: str, words: str) -> bool:
    return number in _PAN_KIND_WORDS and _PAN_KIND_WORDS[number] in words.casefold()
