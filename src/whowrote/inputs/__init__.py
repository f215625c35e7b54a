"""Documents and tables in: files, folders, zips and standard input become plain text."""

from whowrote.inputs.documents import TEXT_COLUMNS, read_documents
from whowrote.inputs.limits import MAX_CHARACTERS
from whowrote.inputs.records import Document, Row
from whowrote.inputs.rows import read_rows
from whowrote.inputs.sources import input_files

__all__ = [
    "MAX_CHARACTERS",
    "TEXT_COLUMNS",
    "Document",
    "Row",
    "input_files",
    "read_documents",
    "read_rows",
]
