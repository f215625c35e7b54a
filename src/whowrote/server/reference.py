"""The page at /docs, drawn from the OpenAPI schema so that it needs nothing from the network."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from whowrote.server.api import REFUSALS
from whowrote.server.description import Schema, body_of, name_of
from whowrote.server.page import render_page


class Field(NamedTuple):
    name: str
    type: str
    required: bool
    description: str


@dataclass(frozen=True)
class Route:
    name: str
    verb: str
    path: str
    summary: str
    description: str
    takes_files: bool
    fields: list[Field]
    example: str | None
    answer: str


def reference_page(openapi: Schema, *, needs_key: bool) -> str:
    named = openapi["components"]["schemas"]
    routes = [
        _route(verb, path, operation, named)
        for path, operations in openapi["paths"].items()
        for verb, operation in operations.items()
    ]
    objects = {
        name: _fields(schema, named)
        for name, schema in named.items()
        if "properties" in schema and not name.endswith("Request")
    }
    return render_page(
        "reference.html",
        info=openapi["info"],
        routes=routes,
        objects=objects,
        refusals=REFUSALS,
        needs_key=needs_key,
    )


def _route(verb: str, path: str, operation: Schema, named: Schema) -> Route:
    body = body_of(operation, named)
    example = {
        key: one["examples"][0] for key, one in body["properties"].items() if "examples" in one
    }
    return Route(
        name=operation["operationId"],
        verb=verb.upper(),
        path=path,
        summary=operation["summary"],
        description=operation["description"],
        takes_files="file" in body["properties"],
        fields=sorted(_fields(body, named), key=lambda field: not field.required),
        example=json.dumps(example, indent=2) if example else None,
        answer=name_of(operation["responses"]["200"]["content"]["application/json"]["schema"]),
    )


def _fields(schema: Schema, named: Schema) -> list[Field]:
    required = schema.get("required", ())
    return [
        Field(name, _type(one, named), name in required, one.get("description", ""))
        for name, one in schema["properties"].items()
    ]


def _type(schema: Schema, named: Schema) -> str:
    if "$ref" in schema:
        target = named[name_of(schema)]
        return _type(target, named) if "enum" in target else name_of(schema)
    if "anyOf" in schema:
        return " | ".join(_type(one, named) for one in schema["anyOf"])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"{_type(schema['items'], named)}[]"
    return "file" if schema.get("format") == "binary" else str(schema["type"])
