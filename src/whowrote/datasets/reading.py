"""From tables to a `Dataset`. No row is dropped unless a filter says so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whowrote.datasets import layouts
from whowrote.datasets.cells import cell_text, listed
from whowrote.datasets.dataset import Dataset, group_names, plain_id, row_problem
from whowrote.datasets.filters import Condition, Where, conditions
from whowrote.datasets.naming import Named, class_names
from whowrote.datasets.tables import table_paths
from whowrote.errors import WhowroteError
from whowrote.inputs import TEXT_COLUMNS, Row, read_rows
from whowrote.inputs.columns import MissingColumnError, missing_column
from whowrote.inputs.sources import shown_name
from whowrote.progress import with_progress


def read_dataset(
    paths: str | Path | Iterable[str | Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    group_column: str | None = None,
    id_column: str | None = None,
    human_label: Named = None,
    machine_label: Named = None,
    where: Where = (),
    task: str | None = None,
) -> Dataset:
    """Read labelled tables, or folders of them, as one data set. docs/data.md has the rules."""
    layouts.check_task(task)
    reader = _Reader(
        TEXT_COLUMNS if text_column is None else (text_column,),
        label_column,
        group_column,
        id_column,
        conditions(where),
        task,
        labels_are_named=human_label not in (None, (), []) or machine_label not in (None, (), []),
    )
    for path in table_paths([paths] if isinstance(paths, str | Path) else paths):
        reader.read(path)
    if not reader.texts:
        raise WhowroteError(reader.why_empty())

    # A filter that keeps one of two classes must not change what its label means.
    everywhere = reader.labels_left_out.union(reader.labels) - {""}
    present = everywhere if len(everywhere) == 2 else set(reader.labels)
    named_by_task = task is not None and not reader.labels_are_named
    names = {} if named_by_task else class_names(present, human_label, machine_label)
    return Dataset(
        texts=reader.texts,
        labels=[names.get(label, label) for label in reader.labels],
        ids=reader.ids,
        groups=group_names(reader.groups) if any(reader.groups) else None,
        columns=reader.columns,
        task=task,
    )


@dataclass
class _Reader:
    text_names: tuple[str, ...]
    label_column: str | None
    group_column: str | None
    id_column: str | None
    filters: list[Condition]
    task: str | None
    labels_are_named: bool

    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    ids: list[str | int] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    columns: dict[str, list[Any]] = field(default_factory=dict)
    labels_left_out: set[str] = field(default_factory=set)
    values_left_out: dict[str, set[str]] = field(default_factory=dict)

    def read(self, path: str) -> None:
        name = shown_name(path)
        rows, left_out = [], []
        for row in self._rows(path):
            if row.error is not None:
                raise WhowroteError(f"{name}: {row.error}")
            if failed := next((one for one in self.filters if not one.holds(row)), None):
                values = self.values_left_out.setdefault(failed.column, set())
                values.add(cell_text(row.get(failed.column))[:80])
                left_out.append(self._without_text(row))
            else:
                rows.append(row)
        if not rows and not left_out:
            raise WhowroteError(f"{name}: the table has no rows")

        first = (rows or left_out)[0]
        raid = self.task == "raid" or layouts.is_raid(first)
        label_name = self.label_column or ("model" if raid else "label")
        meanings = self._meanings([*rows, *left_out], label_name, raid)
        for row in left_out:
            label = cell_text(row.get(label_name))
            self.labels_left_out.add(meanings.get(label, label))
        for row in rows:
            try:
                self._add(row, name, label_name, meanings, raid)
            except WhowroteError as error:
                raise WhowroteError(f"{name}: {row.place}: {error}") from error
        self._add_columns(rows)

    def why_empty(self) -> str:
        if not self.values_left_out:
            return "no data was given"
        held = (f"{name!r} holds {listed(values)}" for name, values in self.values_left_out.items())
        return f"--where leaves no rows (in those left out, {'; '.join(held)})"

    def _rows(self, path: str) -> Iterator[Row]:
        options = {self.text_names: "--text-column"}
        for column, option in [
            (self.group_column, "--group-column"),
            (self.id_column, "--id-column"),
            (self.label_column, "--label-column"),
            *((condition.column, "--where") for condition in self.filters),
        ]:
            if column is not None:
                options[column,] = option
        try:
            yield from with_progress(read_rows(path, required=list(options)), "rows read")
        except WhowroteError as error:
            if isinstance(cause := error.__cause__, MissingColumnError) and cause.names in options:
                hint = f"name the right one with {options[cause.names]}"
                raise WhowroteError(f"{error}: {hint}") from error
            raise

    def _without_text(self, row: Row) -> Row:
        """Only what tells the meaning of labels, so that a filter saves memory."""
        names = (self.label_column or "label", "label_text", "model")
        values = {name: row[name] for name in names if name in row}
        return Row(row.position, values | ({"generation": ""} if "generation" in row else {}))

    def _meanings(self, rows: list[Row], label_name: str, raid: bool) -> dict[str, str]:
        """The labels that the file's own layout explains. The user's word outranks it."""
        labels = [cell_text(row.get(label_name)) for row in rows]
        if raid and self.label_column is None and not self.labels_are_named:
            return {label: layouts.raid_label(label) for label in set(labels)}
        if self.task or self.labels_are_named:
            return {}
        labelled = [index for index, label in enumerate(labels) if label]
        if not labelled:
            return {}
        return layouts.meaning_of_numbers(
            [rows[index] for index in labelled], [labels[index] for index in labelled]
        )

    def _add(
        self, row: Row, file_name: str, label_name: str, meanings: dict[str, str], raid: bool
    ) -> None:
        if label_name not in row:
            cause = missing_column((label_name,), row.values)
            raise WhowroteError(f"{cause}: name the labels' column with --label-column")
        text = row.get(*self.text_names)
        if isinstance(text, int | float) or text is None:  # A spreadsheet's idea of "42" or "".
            text = cell_text(text)
        if problem := row_problem(text, row[label_name]):
            raise WhowroteError(problem)
        if not text.strip() and not raid:  # RAID keeps the generations that came back empty.
            raise WhowroteError("no text")
        label = cell_text(row[label_name])
        if self.task and not raid and not self.labels_are_named:
            label = layouts.task_label(self.task, label)
        row_id = row.get(self.id_column or "id")
        sheet = "" if row.sheet is None else f"{row.sheet}:"
        self.texts.append(text)
        self.labels.append(meanings.get(label, label))
        self.ids.append(
            plain_id(row_id) if cell_text(row_id) else f"{file_name}:{sheet}{row.position}"
        )
        group_name = self.group_column or ("source_id" if raid else "group")
        self.groups.append(cell_text(row.get(group_name)))

    def _add_columns(self, rows: list[Row]) -> None:
        """Files may differ in their columns, and in the case of the names."""
        known = {name.strip().casefold() for name in self.columns}
        for name in {name: None for row in rows for name in row.values}:
            if (folded := name.strip().casefold()) not in known:
                known.add(folded)
                self.columns[name] = [None] * (len(self.texts) - len(rows))
        for name, values in self.columns.items():
            values.extend(row.values[name] if name in row.values else row.get(name) for row in rows)
