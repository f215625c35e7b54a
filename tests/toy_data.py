"""Small, seeded, learnable data sets. Every text is made by the templates below."""

import csv
import random

import numpy as np

from whowrote.methods.base import Examples, Training

TWO_CLASSES = ("human", "machine")
THREE_CLASSES = ("human", "machine", "mixed")
GENERATORS = ("alpha", "beta", "gamma")

_NOUNS = """garden river teacher market window letter bridge kitchen village doctor engine forest
    harbour island library meadow office painter road school station theatre tower valley winter
    farmer castle bakery museum orchard""".split()  # noqa: SIM905
_VERBS = "found crossed watched opened praised followed visited changed left described".split()  # noqa: SIM905
_SENTENCES = (
    "The {0} {noun} {verb} the {other} and it was {1}",
    "They said that this {noun} would be {0} for the {1} {other}",
    "When she {verb} the {noun}, there were more {0} things than {1} ones",
    "You can have a {0} {noun} with the {other}, but it will not be {1}",
    "We {verb} their {0} {noun} because the {other} had been {1}",
)
TELLING_WORDS = (
    ("funky", "wacky", "dodgy", "grumpy", "muddy", "wonky"),
    ("intricate", "essential", "pivotal", "seamless", "versatile", "meticulous"),
    ("fuzzy", "dizzy", "hazy", "breezy", "jazzy", "frozen"),
    ("quick", "quiet", "quaint", "unique", "equal", "antique"),
    ("complex", "exact", "extra", "toxic", "vexed", "luxurious"),
    ("jolly", "major", "joyful", "jagged", "majestic", "junior"),
    ("blue", "bubbly", "humble", "noble", "shabby", "brave"),
)
"""The words that give each class away, by the class's position."""
_ENDINGS = ("!", ".", "?", ".", ".", "!", "?")


def toy_text(class_index, rng, *, words=80, noise=0.1):
    """At least `words` words. `noise` is the share of telling words taken from any class."""
    sentences = []
    while sum(len(sentence.split()) for sentence in sentences) < words:
        telling = [
            rng.choice(
                rng.choice(TELLING_WORDS) if rng.random() < noise else TELLING_WORDS[class_index]
            )
            for _ in range(2)
        ]
        noun, other = rng.sample(_NOUNS, 2)
        template = rng.choice(_SENTENCES)
        sentence = template.format(*telling, noun=noun, other=other, verb=rng.choice(_VERBS))
        sentences.append(sentence + rng.choice((".", _ENDINGS[class_index])))
    return " ".join(sentences)


def toy_rows(per_class=30, classes=TWO_CLASSES, *, seed=0, words=80, noise=0.1):
    """Rows of `id`, `text`, `label` and `group`. A group holds one text of each class."""
    rng = random.Random(seed)
    return [
        {
            "id": f"{label}-{number}",
            "text": toy_text(index, rng, words=words, noise=noise),
            "label": label,
            "group": f"question-{number}",
        }
        for number in range(per_class)
        for index, label in enumerate(classes)
    ]


def toy_examples(per_class=30, classes=TWO_CLASSES, **options):
    rows = toy_rows(per_class, classes, **options)
    return Examples(
        texts=[row["text"] for row in rows],
        labels=np.array([classes.index(row["label"]) for row in rows], dtype=np.int64),
        groups=[row["group"] for row in rows],
    )


def toy_training(per_class=30, classes=TWO_CLASSES, *, seed=0, checkpoints=None, **options):
    """What `Method.fit` takes, with validation rows."""
    return Training(
        classes=tuple(classes),
        train=toy_examples(per_class, classes, seed=seed, **options),
        validation=toy_examples(max(per_class // 4, 2), classes, seed=seed + 1, **options),
        checkpoints=checkpoints,
    )


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
