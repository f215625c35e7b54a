"""The formats of text: JSON lines, CSV and the terminal's."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, BinaryIO

import click

from whowrote.batch.counts import as_tally
from whowrote.batch.encodings.base import Encoding, SpooledEncoding, frame, frames
from whowrote.batch.encodings.kept import records
from whowrote.reports.records import csv_cell, csv_rows, json_line
from whowrote.reports.terminal import closing_block, result_block
from whowrote.result import Result

_LEVELS = {"gzip": 6, "zstd": 3}  # As the programs of those names have them.


class _Text(Encoding):
    def closing(self, counts: Counter[str]) -> bytes:
        return self._packed("")  # An empty file is no valid gzip or zstd.

    def _packed(self, text: str) -> bytes:
        """Compressed pieces, end to end, are one valid file."""
        data = text.encode(errors="backslashreplace")
        if self.job.codec is None:
            return data
        import pyarrow as pa

        return bytes(pa.Codec(self.job.codec, _LEVELS[self.job.codec]).compress(data))


class JsonLines(_Text):
    def encode(self, results: list[Result], kept: Any, notes: set[str]) -> bytes:
        lines = "".join(map(json_line, records(results, kept, self.fields, notes)))
        return self._packed(lines) if lines else b""


class Terminal(_Text):
    def encode(self, results: list[Result], kept: Any, notes: set[str]) -> bytes:
        text = "".join(result_block(one, include_text=self.job.include_text) for one in results)
        return self._packed(text if self.job.colour else click.unstyle(text)) if text else b""

    def closing(self, counts: Counter[str]) -> bytes:
        return self._packed(closing_block(as_tally(counts), self.job.fpr))


class Csv(_Text):
    def opening(self) -> bytes:
        return self._packed(_csv([self.fields]))

    def encode(self, results: list[Result], kept: Any, notes: set[str]) -> bytes:
        text = _csv(csv_rows(map(Result.to_dict, results), self.fields))
        return self._packed(text) if text else b""


class WideCsv(_Text, SpooledEncoding):
    """With kept columns. The last row of the input may bring one more for the header."""

    def encode(self, results: list[Result], kept: Any, notes: set[str]) -> bytes:
        rows = [
            {
                column: csv_cell(value) if column in self.fields else _kept_cell(value, notes)
                for column, value in record.items()
            }
            for record in records(results, kept, self.fields, notes)
        ]
        columns = list({column: None for row in rows for column in row})
        cells = [[row.get(column) for column in columns] for row in rows]
        return frame(json.dumps(columns).encode(), json.dumps(cells).encode())

    def closing(self, counts: Counter[str]) -> bytes:
        return b""

    def assemble(self, spool: BinaryIO, out: BinaryIO, notes: set[str]) -> None:
        columns = dict.fromkeys(self.fields)
        for header, _ in frames(spool, bodies=False):
            columns |= dict.fromkeys(json.loads(header))
        out.write(self._packed(_csv([map(csv_cell, columns)])))
        for header, body in frames(spool):
            names = json.loads(header)
            rows = (dict(zip(names, cells, strict=True)) for cells in json.loads(body))
            if text := _csv(map(row.get, columns) for row in rows):
                out.write(self._packed(text))


def _kept_cell(value: Any, notes: set[str]) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value)  # Even an empty one, which is not the same as none.
    cell = csv_cell(value)
    if cell != value:
        notes.add(
            "kept cells with a control character, or that a spreadsheet would run as a formula, "
            "were escaped; JSONL and Parquet hold them as they are"
        )
    return cell


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(rows)
    return text.getvalue()
