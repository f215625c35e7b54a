"""The routes under /v1. Their docstrings are the OpenAPI descriptions."""

from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Request, Response

from whowrote.inputs import Document
from whowrote.server import jobs, schemas
from whowrote.server.description import file_body
from whowrote.server.lanes import Lane
from whowrote.server.limits import MAX_TEXTS
from whowrote.server.models import Models, ServedModel
from whowrote.server.problems import JsonText
from whowrote.server.uploads import parse_upload

UPLOAD_PATH = "/v1/scan/file"
REFUSALS = {
    400: "The body is not well-formed JSON, or not a well-formed form.",
    401: "The server has an API key, and the request lacks it.",
    403: "The request comes from another website, or names a host other than this machine.",
    408: "The body was too slow to arrive.",
    413: "The request is past a limit on its size or cost.",
    415: "The Content-Type is not the one that the route takes.",
    422: "A field is missing, unknown or out of range.",
    503: "The server is busy. Try again after the seconds in the header Retry-After.",
}


def api_routes(models: Models, reading: Lane) -> APIRouter:
    router = APIRouter(prefix="/v1", generate_unique_id_function=lambda route: route.name)
    post = partial(router.post, responses=_refusals(*REFUSALS))
    release = version("whowrote")

    @post("/scan", summary="Judge one text", response_model=schemas.ResultAnswer)
    async def scan(body: schemas.ScanRequest) -> Response:
        """The same result as the library and the command give."""
        return JsonText(await models.pick(body.model).scan_one(body.text, body.fpr))

    @post("/scan/batch", summary="Judge many texts", response_model=schemas.ResultsAnswer)
    async def scan_batch(body: schemas.BatchRequest) -> Response:
        """A result's id is the position of its text, from 0."""
        documents = [Document(position, text) for position, text in enumerate(body.texts)]
        return JsonText(await models.pick(body.model).scan_all(documents, body.fpr))

    @post(
        "/scan/file",
        summary="Judge files",
        response_model=schemas.ResultsAnswer,
        openapi_extra=file_body(),
    )
    async def scan_file(request: Request) -> Response:
        """A table gives a result a row, and a zip one a file. What cannot be read gets a result
        with an error, and the rest goes on."""
        upload, form = await parse_upload(request, schemas.FileRequest)
        model = models.pick(form.model)
        documents = await reading.run(partial(upload.read, MAX_TEXTS, model.max_characters))
        return JsonText(await model.scan_all(documents, form.fpr, include_text=form.include_text))

    @post("/explain", summary="Explain a verdict", response_model=schemas.ExplanationAnswer)
    async def explain(body: schemas.ExplainRequest) -> Response:
        """A scan's result, and how far each part of the text moved the score. The methods lime
        and shap take seconds, or minutes with a slow model."""
        options = body.model_dump(exclude={"text", "model", "fpr"})
        model, document = models.pick(body.model), Document(0, body.text)
        return JsonText(await model.explain(jobs.explain, document, body.fpr, **options))

    @router.get("/models", summary="List the models", responses=_refusals(401, 403))
    async def list_models() -> schemas.ModelList:
        """Those that the server was started with, and their limits."""
        return schemas.ModelList(models=list(map(_info, models.by_name.values())))

    @router.get(
        "/health",
        summary="Check the server",
        responses=_refusals(403),
        openapi_extra={"security": []},
    )
    async def health() -> schemas.Health:
        """It needs no key, and waits for no other request."""
        return schemas.Health(status="ok", version=release)

    return router


def _info(model: ServedModel) -> schemas.ModelInfo:
    return schemas.ModelInfo(
        name=model.name,
        max_characters=model.max_characters,
        max_sampled_words=model.budget.words,
        **asdict(model.facts),
    )


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {one: {"model": schemas.Problem, "description": REFUSALS[one]} for one in statuses}
