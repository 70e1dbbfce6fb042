"""The OpenAPI document, from the operations' own types. It is built when first asked for."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from hydrorate.api.problems import Problem
from hydrorate.api.reading import Form
from hydrorate.api.routing import HEADERS, Content, Operation

Json = dict[str, Any]

_INTRODUCTION = """\
How much water a radial gate passes, and how long a curb inlet must be to catch a gutter's flow.

Slopes, `clogging` and `efficiency` are ratios, never percent. Every answer has a `status`: `ok`
near tested conditions, or `extrapolated` away from them, with the reason in `message`. Outside a
model's tested ranges a case is refused unless `extrapolate=true`. No gate model has been checked
against measurements here; `/models` gives each model's evidence. Try the [calculator](.).
"""
_FILE = {"type": "string", "format": "binary"}
_FAILURES = {
    "408": "The body stopped arriving",
    "413": "The request is over a limit of size",
    "422": "The request was refused; `detail` names the field and the cause",
    "503": "The queue of batches is full; try again after `Retry-After` seconds",
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def describe_service(operations: Sequence[Operation]) -> Json:
    components: Json = {}
    paths: dict[str, Json] = {}
    for operation in operations:
        described = _operation(operation, components)
        paths.setdefault(operation.path, {})[operation.method.lower()] = described
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "hydrorate",
            "version": version("hydrorate"),
            "description": _INTRODUCTION,
        },
        "paths": paths,
        "components": {"schemas": dict(sorted(components.items()))},
    }


def _operation(operation: Operation, components: Json) -> Json:
    success: Json = {
        "description": "The answer",
        "content": _contents(operation.answers(), components),
    }
    if operation.headers:
        success["headers"] = {
            name: {"description": HEADERS[name], "schema": {"type": "string"}}
            for name in operation.headers
        }
    failures = [
        *(("408", "413") if operation.bodies else ()),
        *(("422",) if operation.query else ()),
        *(("503",) if operation.queued else ()),
    ]
    problem = _contents({"application/json": Content(Problem)}, components)
    structure, _, rest = operation.path[1:].partition("/")
    described: Json = {
        "operationId": operation.name,
        "tags": [structure if rest else "service"],
        "summary": operation.summary,
        "description": operation.description,
        "parameters": _parameters(operation.query) if operation.query else [],
        "responses": {
            "200": success,
            **{code: {"description": _FAILURES[code], "content": problem} for code in failures},
        },
    }
    if operation.bodies:
        content = _contents(operation.bodies, components)
        described["requestBody"] = {"required": True, "content": content}
    return {key: value for key, value in described.items() if value}


def _parameters(form: Form) -> list[Json]:
    schema = form.adapter.json_schema(schema_generator=_Untitled)
    return [
        {
            "name": name,
            "in": "query",
            "required": name in schema.get("required", ()),
            "description": field.pop("description"),
            # A query can only carry the text form of a field that takes several.
            "schema": {"type": "string"} if "anyOf" in field else field,
            **({"example": form.example[name]} if name in form.example else {}),
        }
        for name, field in schema["properties"].items()
    ]


def _contents(contents: Mapping[str, Content], components: Json) -> Json:
    return {
        media_type: {
            "schema": _schema(media_type, content.type, components),
            **({} if content.example is None else {"example": content.example}),
        }
        for media_type, content in contents.items()
    }


def _schema(media_type: str, kind: Any, components: Json) -> Json:
    if media_type == "multipart/form-data":
        return {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
    if kind is bytes:
        return _FILE
    adapter = kind.adapter if isinstance(kind, Form) else TypeAdapter(kind)
    schemas, shared = TypeAdapter.json_schemas(
        [(0, "validation", adapter)],
        ref_template="#/components/schemas/{model}",
        schema_generator=_Untitled,
    )
    components.update(shared.get("$defs", {}))
    return schemas[0, "validation"]
