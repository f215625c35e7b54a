"""Every refusal is `{"detail": "one line that names the cause"}`, and never repeats the text."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from whowrote.errors import WhowroteError
from whowrote.reports.records import json_line
from whowrote.server.limits import BusyError, TooLargeError

_MOST_CAUSES = 3
_LONGEST_DETAIL = 500


class JsonText(Response):
    """JSON that is already written."""

    media_type = "application/json"


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return JsonText(json_line({"detail": detail[:_LONGEST_DETAIL]}), status, headers)


def refusal(error: WhowroteError) -> Response:
    if isinstance(error, BusyError):
        return problem(503, str(error), {"Retry-After": str(error.retry_seconds)})
    return problem(413 if isinstance(error, TooLargeError) else 422, str(error))


def name_causes(app: FastAPI) -> None:
    @app.exception_handler(WhowroteError)
    async def refused(_: Request, error: WhowroteError) -> Response:
        return refusal(error)

    @app.exception_handler(HTTPException)
    async def failed(_: Request, error: HTTPException) -> Response:
        if isinstance(error.__cause__, UnicodeDecodeError):
            return problem(400, "the body is not UTF-8")
        if isinstance(error.__cause__, RecursionError | ValueError):
            return problem(400, "the JSON is nested too deeply, or holds too long a number")
        if error.status_code == 404:
            return problem(404, "there is no such route; /docs lists them")
        if error.status_code == 405:
            detail = "the route does not take this method; /docs says which it takes"
            return problem(405, detail, error.headers)
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return problem(415, "send JSON, with the header Content-Type: application/json")
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            cause, position = first["ctx"]["error"], first["loc"][-1]
            return problem(400, f"the body is not JSON: {cause} (character {position})")
        too_many = first["type"] == "too_long"
        causes = "; ".join(map(_cause, error.errors()[:_MOST_CAUSES]))
        return problem(413 if too_many else 422, causes)


def _cause(error: Mapping[str, Any]) -> str:
    place = ".".join(str(part)[:40] for part in error["loc"]).removeprefix("body.")
    if place == "body":
        return "the body must be a JSON object; /docs lists its fields"
    message = "there is no such field" if error["type"] == "extra_forbidden" else error["msg"]
    return f"{place}: {message[:1].lower()}{message[1:]}"
