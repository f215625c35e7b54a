"""Parquet."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.inputs.columns import Columns
from whowrote.inputs.limits import MAX_FILE_BYTES, MEGABYTE, check_bytes
from whowrote.inputs.records import Row, find_column
from whowrote.inputs.sources import Source

_MAX_BATCH_ROWS = 256
_BATCH_BYTES = 16 * MEGABYTE


def read(source: Source, columns: Columns) -> Iterator[Row]:
    # Without a buffer, a whole row group is read at once.
    with pq.ParquetFile(source.stream, buffer_size=MEGABYTE, pre_buffer=False) as file:
        names = file.schema_arrow.names
        columns.check(names)
        if columns.used is not None:
            used = {find_column((name,), names) for name in columns.used}
            names = [name for name in names if name in used]
        position = 0
        for group in range(file.num_row_groups):
            size = _batch_rows(file.metadata.row_group(group))
            for batch in file.iter_batches(size, [group], names, use_threads=False):
                for values in _records(batch):
                    position += 1
                    if values is None:
                        yield Row.failed(position, "a value is damaged or not valid UTF-8")
                    else:
                        yield Row(position, values)


def _batch_rows(group: pq.RowGroupMetaData) -> int:
    row_bytes: int = group.total_byte_size // max(group.num_rows, 1)
    check_bytes(row_bytes, MAX_FILE_BYTES, "a row")
    return max(1, min(_MAX_BATCH_ROWS, _BATCH_BYTES // max(row_bytes, 1)))


def _records(batch: pa.RecordBatch) -> list[dict[str, Any] | None]:
    """The batch's rows, with None for each that has no Python value."""
    try:
        return list(batch.to_pylist())
    except (ValueError, OverflowError):
        if len(batch) == 1:
            return [None]
        return [_records(batch.slice(index, 1))[0] for index in range(len(batch))]
