"""Parquet."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.inputs.columns import Columns, kept_columns
from whowrote.inputs.limits import MAX_FILE_BYTES, MEGABYTE, check_bytes
from whowrote.inputs.records import Row
from whowrote.inputs.sources import Source

_MAX_BATCH_ROWS = 256
_BATCH_BYTES = 16 * MEGABYTE


def read(source: Source, columns: Columns) -> Iterator[Row]:
    # Without a buffer, a whole row group is read at once.
    with pq.ParquetFile(source.stream, buffer_size=MEGABYTE, pre_buffer=False) as file:
        names = file.schema_arrow.names
        columns.check(names)
        used = kept_columns("all" if columns.used is None else columns.used, names)
        kept = kept_columns(columns.kept, names)
        wanted = [name for name in names if name in used or name in kept]
        done, total = 0, file.metadata.num_rows
        for group in range(file.num_row_groups):
            size = _batch_rows(file.metadata.row_group(group))
            for batch in file.iter_batches(size, [group], wanted, use_threads=False):
                yield from _rows(batch, used, kept, done, total)
                done += len(batch)


def _batch_rows(group: pq.RowGroupMetaData) -> int:
    row_bytes: int = group.total_byte_size // max(group.num_rows, 1)
    check_bytes(row_bytes, MAX_FILE_BYTES, "a row")
    return max(1, min(_MAX_BATCH_ROWS, _BATCH_BYTES // max(row_bytes, 1)))


def _rows(
    batch: pa.RecordBatch, used: list[str], kept: list[str], done: int, total: int
) -> Iterator[Row]:
    try:
        records = _select(batch, used).to_pylist()
        stored = _select(batch, kept)
        stored.validate(full=True)
    except (ValueError, OverflowError):
        if len(batch) == 1:
            yield Row.failed(done + 1, "a value is damaged or not valid UTF-8")
            return
        half = len(batch) // 2
        # Copies, because a slice of a nested column is validated with the rest of it.
        yield from _rows(pa.concat_batches([batch[:half]]), used, kept, done, total)
        yield from _rows(pa.concat_batches([batch[half:]]), used, kept, done + half, total)
        return
    for index, values in enumerate(records):
        position = done + index + 1
        yield Row(
            position, values, stored=(stored, index) if kept else None, share=position / total
        )


def _select(batch: pa.RecordBatch, names: list[str]) -> pa.RecordBatch:
    """By index, as two columns may have one name."""
    return batch.select([index for index, name in enumerate(batch.schema.names) if name in names])
