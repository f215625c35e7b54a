"""Multipart forms, parsed without a temporary file."""

from typing import TypeVar

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.formparsers import MultiPartException, MultiPartParser

from whowrote.errors import WhowroteError
from whowrote.server.limits import MAX_TEXTS
from whowrote.server.reading import Upload
from whowrote.server.schemas import Columns

Fields = TypeVar("Fields", bound=Columns)
MULTIPART = "multipart/form-data"
_MISPLACED = "files, and only files, go in the field 'file' (with curl, write -F file=@essay.docx)"


class _InMemoryParser(MultiPartParser):
    spool_max_size = 0  # By default a file of over 1 MB goes to the disk. With 0, none does.
    ended = False

    def on_end(self) -> None:
        self.ended = True


async def parse_upload(request: Request, fields_type: type[Fields]) -> tuple[Upload, Fields]:
    if not request.headers.get("content-type", "").lower().startswith(MULTIPART):
        raise HTTPException(415, f"send the files as {MULTIPART}, in a field named 'file'")
    parser = _InMemoryParser(request.headers, request.stream(), max_files=MAX_TEXTS, max_fields=20)
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError) as error:
        raise HTTPException(400, f"the form could not be parsed: {error}") from None
    if not parser.ended:  # Its last file would be left out without a word.
        raise HTTPException(400, "the form is cut short: its closing boundary is missing")
    files, fields = [], {}
    for name, value in form.multi_items():
        if isinstance(value, str) == (name == "file"):
            raise WhowroteError(f"{name}: {_MISPLACED}")
        if not isinstance(value, str):
            files.append((value.filename or "file", await value.read()))
            await value.close()
        elif name in fields:
            raise WhowroteError(f"{name}: the field is given twice")
        elif value or name not in fields_type.model_fields:  # A form sends its blank fields too.
            fields[name] = value
    if not files:
        raise WhowroteError("file: the form holds no file (with curl, write -F file=@essay.docx)")
    try:
        options = fields_type.model_validate(fields, strict=False)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    return Upload(files, options.text_column, options.id_column), options
