"""The web page, and the routes that only it calls.

The server keeps nothing between requests. The browser holds the texts, asks for one card of the
report at a time, and sets the cards into the report's frame.
"""

import asyncio
import io
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import FileSystemLoader
from pydantic import Field

from whowrote.decision.calibration import DEFAULT_FPR
from whowrote.errors import WhowroteError
from whowrote.explain import Explanation
from whowrote.inputs import MAX_CHARACTERS, Document
from whowrote.reports.explanation_html import MOST_TEXTS, write_report
from whowrote.reports.html import TEMPLATES, environment
from whowrote.reports.records import json_line, result_columns, write_csv
from whowrote.reports.wording import CAUTION
from whowrote.result import Result
from whowrote.server import jobs, schemas
from whowrote.server.lanes import Lane
from whowrote.server.limits import MAX_UPLOAD_BYTES
from whowrote.server.models import Models
from whowrote.server.problems import JsonText
from whowrote.server.uploads import parse_upload

UPLOAD_PATH = "/page/read"
_HERE = Path(__file__).parent
_EXAMPLES = {
    "human-lincoln": ("By a person", "Lincoln’s Gettysburg Address, 1863"),
    "machine-essay": ("By a model", "An essay on libraries, by Claude"),
    "mixed-declaration": ("By both", "The Declaration of Independence, continued by Claude"),
    "human-newton": (None, "Newton’s advertisement to Opticks, 1704"),
}


class _CardRequest(schemas.ScanRequest):
    id: str
    warnings: list[str] = Field([], max_length=100)
    method: schemas.Method = "auto"


class _SummaryRequest(schemas.Strict):
    results: list[Result] = Field(max_length=MOST_TEXTS, fail_fast=True)
    fpr: float = Field(DEFAULT_FPR, gt=0, le=0.5)

    model_config = schemas.Strict.model_config | {"strict": False}


def render_page(template: str, /, **values: Any) -> str:
    """Like `reports.html.render`, with the server's templates beside the report's."""
    loader = FileSystemLoader([_HERE / "templates", TEMPLATES])
    return environment().overlay(loader=loader).get_template(template).render(values)


def page_routes(models: Models, reading: Lane, *, local_only: bool) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    page = _page(local_only)
    script_files = [*(_HERE / "static").glob("*.js"), TEMPLATES / "sort.js"]
    scripts = {path.name: path.read_bytes() for path in script_files}

    @router.api_route("/", methods=["GET", "HEAD"])
    async def home() -> Response:
        return HTMLResponse(page)

    @router.get("/static/{name}")
    async def script(name: str) -> Response:
        if name not in scripts:
            raise HTTPException(404)
        return Response(scripts[name], media_type="text/javascript")

    @router.post(UPLOAD_PATH)
    async def read(request: Request) -> Response:
        upload, _ = await parse_upload(request, schemas.Columns)
        documents = await reading.run(partial(upload.read, MOST_TEXTS, MAX_CHARACTERS))
        # JavaScript would round a long number.
        named = [asdict(replace(one, id=str(one.id))) for one in documents]
        columns = await reading.run(upload.columns)
        return JsonText(json_line({"documents": named, "columns": list(columns.items())}))

    @router.post("/page/card")
    async def card(body: _CardRequest) -> Response:
        document = Document(body.id, body.text, warnings=tuple(body.warnings))
        options = {"method": body.method, "may_sample": False}
        model = models.pick(body.model)
        return JsonText(await model.explain(jobs.card, document, body.fpr, **options))

    @router.post("/page/summary")
    async def summary(body: _SummaryRequest) -> Response:
        return JsonText(await asyncio.to_thread(_summary, body.results, body.fpr))

    return router


def _page(local_only: bool) -> str:
    examples = [
        (label, title, (_HERE / "examples" / f"{name}.txt").read_text(encoding="utf-8"))
        for name, (label, title) in _EXAMPLES.items()
    ]
    settings = {
        "mostTexts": MOST_TEXTS,
        "mostCharacters": MAX_CHARACTERS,
        "mostFileBytes": MAX_UPLOAD_BYTES - 10_000,  # The rest is for the form around the file.
    }
    return render_page(
        "page.html",
        examples=examples,
        settings=settings,
        standard_odds=round(1 / DEFAULT_FPR),
        local_only=local_only,
        caution=CAUTION,
    )


def _summary(results: list[Result], fpr: float) -> str:
    """The report without its cards, and the CSV."""
    report, table = io.StringIO(), io.StringIO()
    try:
        write_report((Explanation(**vars(one)) for one in results), report, fpr=fpr, blank=True)
        write_csv(map(Result.to_dict, results), table, result_columns(include_text=False))
    except (ArithmeticError, LookupError, ValueError):
        raise WhowroteError("results: these are not results that a scan gave") from None
    return json_line({"report": report.getvalue(), "csv": table.getvalue()})
