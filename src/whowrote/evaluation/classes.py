"""The classes on which a model and a data set can be compared."""

from dataclasses import dataclass

from whowrote.datasets import Dataset
from whowrote.datasets.cells import listed
from whowrote.datasets.dataset import in_class_order
from whowrote.datasets.layouts import AUTEXTIFICATION_GENERATORS
from whowrote.errors import WhowroteError
from whowrote.labels import HUMAN, KINDS, MACHINE

TWO_CLASSES = (HUMAN, MACHINE)


@dataclass(frozen=True)
class Match:
    classes: tuple[str, ...]
    of_data: dict[str, str]
    """The class of each of the data's labels."""
    of_model: dict[str, str]
    """The class of each of the model's labels."""

    @property
    def folded(self) -> list[str]:
        """The data's labels that count as another class."""
        return [label for label, name in self.of_data.items() if label != name]


def match_classes(name: str, model_labels: tuple[str, ...], dataset: Dataset) -> Match:
    labels = dataset.classes
    if HUMAN in model_labels and (len(model_labels) == 2 or _asks_for_two_classes(dataset)):
        unknown = set(labels) - {*KINDS, *model_labels, *AUTEXTIFICATION_GENERATORS}
        if unknown and HUMAN not in labels:
            raise WhowroteError(
                f"{name} tells people from machines, but it is unclear which of the labels "
                f"{listed(unknown)} are people's: pass --human-label, --machine-label or --task"
            )
        return Match(TWO_CLASSES, _folded(labels), _folded(model_labels))

    # AuTexTification's files give letters, and its paper gives names.
    letters = {full: letter for letter, full in AUTEXTIFICATION_GENERATORS.items()}
    spelled = {label.casefold(): label for label in labels}
    of_model = {
        label: spelled.get(label.casefold())
        or (letters.get(label, label) if set(labels) <= set(letters.values()) else label)
        for label in model_labels
    }
    if unknown := set(labels) - set(of_model.values()):
        raise WhowroteError(
            f"{name} does not know the label {listed(unknown)} (its classes are "
            f"{listed(model_labels)}): choose rows with --where, or labels with --label-column"
        )
    return Match(in_class_order(of_model.values()), {label: label for label in labels}, of_model)


def _asks_for_two_classes(dataset: Dataset) -> bool:
    return dataset.task not in (None, "pan25-kinds") and set(dataset.classes) <= set(TWO_CLASSES)


def _folded(labels: tuple[str, ...]) -> dict[str, str]:
    return {label: HUMAN if label == HUMAN else MACHINE for label in labels}
