"""Routes that skip FastAPI's per-request work, and still describe themselves in OpenAPI."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect, Request
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from hydrorate.api.problems import problem_response
from hydrorate.api.reading import CaseForms, Form
from hydrorate.errors import HydrorateError

Endpoint = Callable[[Request], Awaitable[ASGIApp]]

DIGEST_HEADER = "X-Hydrorate-Digest"
STATUS_HEADER = "X-Hydrorate-Status"
COLUMNS_HEADER = "X-Hydrorate-Columns"
HEADERS = {
    DIGEST_HEADER: "SHA-256 of the model's manifest, which holds the checksums of its files",
    STATUS_HEADER: "The answer's `status`",
    COLUMNS_HEADER: "Which column fed which input, as `input:column` pairs, percent-encoded",
    "X-Hydrorate-Rows-Ok": "Rows with status `ok`",
    "X-Hydrorate-Rows-Extrapolated": "Rows with status `extrapolated`",
    "X-Hydrorate-Rows-Error": "Rows with status `error`",
    "X-Hydrorate-Inlets-Replaced": "Inlets given a curve",
    "X-Hydrorate-Inlets-Left": "Inlets left as they were",
}


def count_headers(things: str, counts: Mapping[str, int]) -> dict[str, str]:
    return {f"X-Hydrorate-{things}-{kind.title()}": str(count) for kind, count in counts.items()}


@dataclass(frozen=True)
class Content:
    """A body of one media type: a `Form`, another type that pydantic knows, or a file."""

    type: Any = bytes
    example: Any = None


@dataclass(frozen=True)
class Operation:
    """An endpoint, and all that OpenAPI says about it. `name` becomes its id."""

    method: str
    path: str
    name: str
    summary: str
    endpoint: Endpoint
    answers: Callable[[], Mapping[str, Content]]
    description: str = ""
    query: Form | None = None
    bodies: Mapping[str, Content] = field(default_factory=dict)
    headers: Sequence[str] = ()
    queued: bool = False


def get_and_post(forms: CaseForms, name: str, **shared: Any) -> list[Operation]:
    body = {"application/json": Content(forms.body, forms.body.example)}
    return [
        Operation("POST", name=name, query=forms.options, bodies=body, **shared),
        Operation("GET", name=f"{name}_by_query", query=forms.get, **shared),
    ]


class LeanRoute(APIRoute):
    """Hands the request straight to an endpoint that validates it with its own `Form`."""

    def __init__(self, operation: Operation) -> None:
        super().__init__(
            operation.path,
            operation.endpoint,
            methods=[operation.method],
            response_model=None,
            include_in_schema=False,
        )
        self.app = self._serve

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        # The router asks every route in turn, and most can decline without a regular expression.
        return super().matches(scope) if scope["path"].endswith(self.path) else (Match.NONE, {})

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self.endpoint(Request(scope, receive))
            await response(scope, receive, send)
        except HydrorateError as error:
            await problem_response(error, scope["method"])(scope, receive, send)
        except ClientDisconnect:
            pass
