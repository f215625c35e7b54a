"""The tables of an evaluation's passages and kinds."""

from collections.abc import Iterator, Sequence

from whowrote.evaluation import Entry
from whowrote.evaluation.intervals import Tree
from whowrote.labels import HUMAN, MACHINE
from whowrote.reports.evaluation_figures import Figure, Table, confusion, count, decimal, percent


def mixed_comparison_tables(models: Sequence[Entry]) -> Iterator[Table]:
    if rows := _having("passages", models):
        first = rows[0][1]
        rows.append(("marking everything", first["marking_everything"]))
        yield Table(
            "Passages, by character",
            ["model", "characters", "precision", "recall", "F1"],
            [row for name, of in rows for row in _passage_rows(name, of)],
            f"Texts measured: {first['rows']:,}. Left out, as their machine-written parts are "
            f"not known: {first['left_out']:,}.",
        )
    if rows := _having("kinds", models):
        first = rows[0][1]
        recalls = [(name, of["macro_recall"]) for name, of in rows]
        recalls.append(("always one kind", first["constant_macro_recall"]))
        yield Table(
            "Kinds",
            ["model", "macro recall"],
            [[name, percent(recall)] for name, recall in recalls],
            f"The likeliest of the data's {len(first['classes'])} kinds, in {first['rows']:,} "
            "texts. A text that gets no kinds, as in an abstention, is a miss.",
        )


def mixed_model_tables(entry: Entry) -> Iterator[Table]:
    if kinds := entry.measures.get("kinds"):
        yield Table("Recall by kind", ["kind", "texts", "recall"], _recalls(kinds))
        yield confusion("Confusion of kinds", kinds["confusion"], only=kinds["classes"])
    for column, slices in entry.by.items():
        if "passages" in entry.measures:
            yield _passages_by(column, slices)
        if kinds:
            yield _kinds_by(column, slices)


def _having(key: str, models: Sequence[Entry]) -> list[tuple[str, Tree]]:
    return [(entry.name, entry.measures[key]) for entry in models if key in entry.measures]


def _passage_rows(name: str, passages: Tree) -> Iterator[list[str | Figure]]:
    for shown, side in ((name, MACHINE), ("", HUMAN)):
        yield [shown, side, *(decimal(passages[side][k]) for k in ("precision", "recall", "f1"))]
    yield ["", "mean", Figure(""), Figure(""), decimal(passages["mean_f1"])]


def _recalls(kinds: Tree) -> list[list[str | Figure]]:
    return [
        [name, count(of["rows"]), percent(of["recall"])] for name, of in kinds["classes"].items()
    ]


def _passages_by(column: str, slices: dict[str, Tree]) -> Table:
    rows: list[list[str | Figure]] = []
    for value, measures in slices.items():
        of = measures["passages"]
        f1 = (
            of[MACHINE]["f1"],
            of[HUMAN]["f1"],
            of["mean_f1"],
            of["marking_everything"]["mean_f1"],
        )
        rows.append(
            [value or "(empty)", count(of["rows"]), count(of["left_out"]), *map(decimal, f1)]
        )
    header = [
        column,
        "texts",
        "left out",
        "machine F1",
        "human F1",
        "mean F1",
        "marking everything",
    ]
    return Table(f"Passages by {column}", header, rows, "The last column is a mean F1 too.")


def _kinds_by(column: str, slices: dict[str, Tree]) -> Table:
    rows: list[list[str | Figure]] = []
    for value, measures in slices.items():
        if of := measures.get("kinds"):
            macro = (of["macro_recall"], of["constant_macro_recall"])
            rows.append([value or "(empty)", "macro", count(of["rows"]), *map(percent, macro)])
            rows += [["", *recall, Figure("")] for recall in _recalls(of)]
    return Table(f"Kinds by {column}", [column, "kind", "texts", "recall", "always one kind"], rows)
