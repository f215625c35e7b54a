"""What FastAPI cannot know of the API: its key, its forms, and what its models take."""

from collections.abc import Collection
from typing import Any, get_args

from whowrote.server import schemas
from whowrote.server.models import ServedModel
from whowrote.server.uploads import MULTIPART

Schema = dict[str, Any]


def file_body() -> Schema:
    """FastAPI does not parse this form. In it, a field is left out and never null."""
    form = schemas.FileRequest.model_json_schema()
    for field in form["properties"].values():
        if "anyOf" in field:
            field.update(field.pop("anyOf")[0])
            del field["default"]
    form["required"] = ["file"]
    form["properties"]["file"] = {
        "type": "array",
        "minItems": 1,
        "items": {"type": "string", "format": "binary"},
        "description": "A document, a table or a zip. Repeat the field for several.",
    }
    return {"requestBody": {"required": True, "content": {MULTIPART: {"schema": form}}}}


def describe_key(openapi: Schema) -> None:
    openapi["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    openapi["security"] = [{"key": []}]


def describe_models(openapi: Schema, models: Collection[ServedModel]) -> None:
    """Narrow each request to what these models take, so that a valid one is not refused."""
    for path in openapi["paths"].values():
        if "post" in path:
            request = body_of(path["post"], openapi["components"]["schemas"])
            request["anyOf"] = [
                _taken_by(model, request["properties"], is_default=place == 0)
                for place, model in enumerate(models)
            ]


def body_of(operation: Schema, named: Schema) -> Schema:
    content = operation.get("requestBody", {}).get("content", {})
    body: Schema = next((one["schema"] for one in content.values()), {"properties": {}})
    return named[name_of(body)] if "$ref" in body else body


def name_of(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _taken_by(model: ServedModel, fields: Schema, *, is_default: bool) -> Schema:
    facts = model.facts
    methods = [one for one in get_args(schemas.Method) if facts.exact or one != "exact"]
    narrowed: Schema = {
        "model": {"enum": [model.name, None] if is_default else [model.name]},
        "fpr": {"minimum": facts.lowest_fpr},
        "target": {"enum": [*facts.labels, None]},
        "method": {"enum": methods},
    }
    rules = {name: rule for name, rule in narrowed.items() if name in fields}
    return {"properties": rules, "required": [] if is_default else ["model"]}
