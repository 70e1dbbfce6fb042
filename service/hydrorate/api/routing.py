"""Declaring operations to FastAPI, on routes that skip its per-request work."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Query, params
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from hydrorate.api.forms import Form, Forms
from hydrorate.api.problems import Problem
from hydrorate.engine.declaration import Declaration

Endpoint = Callable[[Request], Coroutine[Any, Any, Response]]
# OpenAPI's media type objects, by media type.
Contents = Mapping[str, Mapping[str, Any]]

BYTES = "application/octet-stream"
TEXT = {"schema": {"type": "string"}}
FILE = {"schema": {"type": "string", "format": "binary"}}

_FAILURES = {
    408: "The body stopped arriving",
    413: "The request is over a limit of size",
    422: "The request was refused; `detail` names the field and the cause",
    503: "The queue of batches or the temporary folder is full; try again later",
}


@dataclass(frozen=True, kw_only=True)
class Operation:
    """An endpoint that reads its own request, and what it takes and gives.

    `body` and `answer` are the types of JSON content, and `headers` describe the answer's.
    Generated clients need one type for each, so an endpoint's JSON and its files are declared as
    two operations.
    """

    method: str
    path: str
    summary: str
    description: str
    endpoint: Endpoint
    shortcut: ASGIApp | None = None
    query: type[Form]
    answer: Any = None
    body: Any = None
    example: Any = None
    other_bodies: Contents = field(default_factory=dict)
    other_answers: Contents = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    queued: bool = False


def upload_with(example: str, documents: Iterable[str] = ()) -> Contents:
    """Any media type is read alike, and generators know no other for a file."""
    parts = dict.fromkeys(("file", *documents), FILE["schema"])
    schema = {"type": "object", "properties": parts, "required": ["file"]}
    return {
        "multipart/form-data": {"schema": schema},
        BYTES: {**FILE, "example": example},
    }


def to_file(operation: Operation) -> Operation:
    """A generated client takes the first media type, and so keeps the answer as it comes."""
    return replace(
        operation,
        path=f"{operation.path}/file",
        summary=f"The same as {operation.path}, answered with a file",
        answer=None,
        other_answers={
            name: {"schema": {}} if name.endswith("json") else FILE
            for name in (BYTES, "application/json", *operation.other_answers)
        },
    )


def post_and_get(declared: Declaration, forms: Forms, **shared: Any) -> tuple[Operation, Operation]:
    shared |= {"path": declared.path, "summary": declared.summary}
    example = dict(declared.example)
    return (
        Operation(method="POST", query=forms.options, body=forms.body, example=example, **shared),
        Operation(method="GET", query=forms.query, **shared),
    )


class LeanRoute(APIRoute):
    """Hands the request to its endpoint, which validates it with the declared models.

    FastAPI's own handler would hold a whole upload in memory, validate a body apart from the
    options in its query, and take the last of a repeated parameter. It is slower too.
    """

    def get_route_handler(self) -> Endpoint:
        return self.endpoint


class Deferred(Response):
    """A response that an ASGI application sends, after it has read the request's body."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)


def add_operations(app: FastAPI, operations: list[Operation]) -> None:
    usual, app.router.route_class = app.router.route_class, LeanRoute
    for operation in operations:
        _add(app, operation)
    app.router.route_class = usual


def _add(app: FastAPI, operation: Operation) -> None:
    name = operation.path[1:].replace("/", "_").replace("-", "_")
    takes = [_parameter(Annotated[operation.query, Query()])]
    if operation.body is not None:
        body = Body(openapi_examples={"example": {"value": operation.example}})
        takes.append(_parameter(Annotated[operation.body, body]))
    other_bodies = {"requestBody": {"required": True, "content": dict(operation.other_bodies)}}
    app.add_api_route(
        operation.path,
        operation.endpoint,
        methods=[operation.method],
        name=f"{name}_by_query" if operation.method == "GET" and operation.answer else name,
        tags=[operation.path.split("/")[1]],
        summary=operation.summary,
        description=operation.description,
        dependencies=takes,
        response_model=operation.answer,
        response_class=JSONResponse if operation.answer else Response,
        response_description="The answer",
        responses=_responses(operation),
        openapi_extra=other_bodies if operation.other_bodies else None,
    )


def _parameter(annotation: Any) -> params.Depends:
    def takes(content: annotation) -> None: ...

    declared: params.Depends = Depends(takes)
    return declared


def _responses(operation: Operation) -> dict[int | str, dict[str, Any]]:
    headers = {name: {"description": words, **TEXT} for name, words in operation.headers.items()}
    failures = [
        *((408, 413) if operation.method == "POST" else ()),
        422,
        *((503,) if operation.queued else ()),
    ]
    return {
        200: {"content": dict(operation.other_answers), "headers": headers or None},
        400: {"description": "Not HTTP, or an address over 64 KiB"},
        431: {"description": "An address and headers of over 128 KiB together"},
        **{status: {"model": Problem, "description": _FAILURES[status]} for status in failures},
    }
