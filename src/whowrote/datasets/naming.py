"""From the labels as people write them to the classes' own names."""

import re
from collections.abc import Collection, Iterable
from typing import TypeAlias

from whowrote.datasets.cells import cell_texts, listed
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN, KINDS, MACHINE

Named: TypeAlias = str | float | Iterable[str | float] | None
"""One label as the data spells it, several, or none."""

_KNOWN = {
    **{kind: kind for kind in KINDS},
    **dict.fromkeys(("humans", "human_written", "human_generated", "human_text"), HUMAN),
    **dict.fromkeys(("person", "people", "humano"), HUMAN),
    "machine_humanised": "machine_humanized",
}
_PLAIN_MACHINE = frozenset(
    {"generated", "generado", "synthetic", "artificial", "bot", "computer", "ia"}
    | {
        f"{who}{how}"
        for who in ("ai", "llm", "machine", "computer")
        for how in ("", "_generated", "_written", "_text")
    }
)
# These stand for the machine when alone, but beside other names they are generators.
_PRODUCTS = frozenset({"chatgpt", "gpt"})
_CODE = re.compile(r"[+-]?[0-9.]+|true|false|yes|no")


def class_names(
    labels: Collection[str], human_label: Named = None, machine_label: Named = None
) -> dict[str, str]:
    """The class of each distinct label. Raises where that would take a guess."""
    spellings = {_key(label): label for label in sorted(labels, reverse=True)}
    humans, machines = _named(human_label), _named(machine_label)
    if len(spellings) > 1 or not spellings.keys() <= humans | machines:  # One class may be all.
        for option, keys in (("--human-label", humans), ("--machine-label", machines)):
            if absent := keys - spellings.keys():
                raise WhowroteError(
                    f"{option} {listed(absent)} is not among the labels ({listed(labels)})"
                )
    if both := humans & machines:
        raise WhowroteError(f"{listed(both)} cannot be both the human and the machine label")
    names = {key: _KNOWN[key] for key in spellings if key in _KNOWN}
    names |= dict.fromkeys(humans, HUMAN) | dict.fromkeys(machines, MACHINE)

    rest = spellings.keys() - names.keys()
    if rest <= _PLAIN_MACHINE or (len(rest) == 1 and rest <= _PRODUCTS):
        names |= dict.fromkeys(rest, MACHINE)
    elif len(rest) == 1 and bool(humans) != bool(machines):
        # Naming one side of a pair names the other.
        (last,), other = rest, MACHINE if humans else HUMAN
        if other not in names.values() or _CODE.fullmatch(last):
            names[last] = other
    _refuse_to_guess(spellings, names)
    return {label: names.get(key := _key(label), spellings[key]) for label in labels}


def _key(label: str) -> str:
    return re.sub(r"(?<=\w)[\s_-]+", "_", label.casefold())


def _named(given: Named) -> set[str]:
    return set() if given is None else {_key(text) for text in cell_texts(given)}


def _refuse_to_guess(spellings: dict[str, str], names: dict[str, str]) -> None:
    rest = spellings.keys() - names.keys()
    has_human = HUMAN in names.values()
    # Two codes beside words come from files that were labelled in different ways.
    codes = {key for key in spellings if _CODE.fullmatch(key)}
    unclear = codes & rest if len(codes) <= 2 else set()
    if len(spellings) <= 2 and not has_human:
        unclear = rest
    if unclear:
        raise WhowroteError(
            f"cannot tell who is meant by the label{'s' * (len(unclear) > 1)} "
            f"{listed(spellings[key] for key in unclear)}: "
            "say so with --machine-label or --human-label"
        )
