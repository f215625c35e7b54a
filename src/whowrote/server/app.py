"""Put the routes, the page and the guards together."""

from importlib.metadata import version

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse

from whowrote.server import api, page
from whowrote.server.access import Access
from whowrote.server.description import describe_key, describe_models
from whowrote.server.envelope import Envelope
from whowrote.server.intake import Intake
from whowrote.server.lanes import Lane
from whowrote.server.models import Models
from whowrote.server.problems import name_causes
from whowrote.server.reference import reference_page


def create_app(models: Models, reading: Lane, api_key: str | None) -> FastAPI:
    """`reading` is the lane for uploaded files."""
    app = FastAPI(
        title="whowrote",
        summary="Tell whether a person or a language model wrote a text.",
        version=version("whowrote"),
        # The stock viewers load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its records of failed requests can hold their texts.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.include_router(api.api_routes(models, reading))
    app.include_router(page.page_routes(models, reading, local_only=api_key is None))
    app.add_middleware(Intake, upload_paths={api.UPLOAD_PATH, page.UPLOAD_PATH})
    app.add_middleware(Access, api_key=api_key)
    app.add_middleware(Envelope)
    name_causes(app)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return HTMLResponse(reference)

    openapi = app.openapi()  # FastAPI keeps this very mapping, and serves it.
    if api_key is None:
        describe_models(openapi, models.by_name.values())
    else:  # The schema needs no key, so it then tells nothing of the models.
        describe_key(openapi)
    reference = reference_page(openapi, needs_key=api_key is not None)
    return app
