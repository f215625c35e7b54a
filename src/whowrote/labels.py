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
