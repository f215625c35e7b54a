"""The columns of uploaded tables, for the page to offer."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from whowrote.inputs.archives import list_members, open_member, open_zip
from whowrote.inputs.columns import Columns
from whowrote.inputs.formats import TABLES, ZIP, format_of
from whowrote.inputs.records import Row
from whowrote.inputs.rows import table_rows
from whowrote.inputs.sources import Source

_SAMPLED_ROWS = 500


def characters_by_column(source: Source) -> dict[str, int]:
    """In the table's order. The fullest column is likeliest to hold the texts."""
    characters: Counter[str] = Counter()
    for row in islice(_rows(source), _SAMPLED_ROWS):
        characters.update({name: len(str(cell)) for name, cell in row.values.items()})
    return dict(characters)


def _rows(source: Source) -> Iterator[Row]:
    with suppress(Exception):  # Reading the file's texts names what is wrong with it.
        file_format = format_of(source)
        if file_format in TABLES:
            yield from table_rows(source, file_format, Columns())
        elif file_format == ZIP:
            with open_zip(source) as archive:
                for name, member in list_members(source, archive):
                    yield from _rows(open_member(source, archive, name, member))
