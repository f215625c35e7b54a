"""The kinds of authorship that labelled data and models speak of."""

HUMAN = "human"
MACHINE = "machine"
KINDS = (
    HUMAN,
    MACHINE,
    "human_polished",
    "machine_humanized",
    "human_continued",
    "mixed",
    "machine_edited",
)
PARTLY_HUMAN = frozenset({"human_polished", "human_continued", "mixed"})
"""The kinds for which the right accusation is `mixed`, not `machine`."""
PERSON_KINDS = (HUMAN, "human_polished")
JOINT_KINDS = ("human_continued", "mixed")
GENERATED_KINDS = (MACHINE, "machine_humanized", "machine_edited")
KIND_FAMILIES = (PERSON_KINDS, JOINT_KINDS, GENERATED_KINDS)
"""Within a family, the bundled model cannot tell the kinds apart on sources that it never saw."""
