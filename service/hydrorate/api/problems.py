"""Every failure as a response, in FastAPI's usual `detail` list."""

from collections.abc import Collection, Mapping
from typing import Any, NotRequired

import msgspec
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from typing_extensions import TypedDict

from hydrorate.engine.schemas import as_refusal
from hydrorate.errors import Bounds, HydrorateError, Refused, TooLarge, Unreadable

_MOST_CAUSES = 20
_ROUTING_CODES = {404: "not_found", 405: "wrong_method"}


class Cause(TypedDict):
    type: str
    loc: list[str | int]
    msg: str
    code: str
    field: str | None
    bounds: Bounds | None
    ways_on: list[dict[str, str | bool]]
    input: NotRequired[str | float | bool | None]


class Problem(BaseModel):
    detail: list[Cause]


class Invalid(HydrorateError):
    """A request that pydantic turned down."""

    def __init__(self, error: ValidationError, place: str, known: Collection[str]) -> None:
        self.causes = []
        for each in error.errors()[:_MOST_CAUSES]:
            cause = _cause(as_refusal(each, known), each["type"], [place, *each["loc"]])
            if each["loc"] and isinstance(each["input"], str | float | int | None):
                cause["input"] = each["input"]
            self.causes.append(cause)


class BadQuery(Refused):
    """A refusal that lies in the query string, whatever the method."""


class Busy(HydrorateError):
    """No place is free in the queue of batches."""

    code = "busy"


class NoRoom(HydrorateError):
    """The temporary folder is full or gone."""

    code = "no_room"


class Stalled(HydrorateError):
    """The client stopped sending."""

    code = "stalled"


_KINDS: Mapping[type[HydrorateError], tuple[int, str, dict[str, str]]] = {
    Refused: (422, "refused", {}),
    Unreadable: (422, "unreadable", {}),
    TooLarge: (413, "too_large", {}),
    Stalled: (408, "stalled", {"Connection": "close"}),
    Busy: (503, "busy", {"Retry-After": "2"}),
    HydrorateError: (503, "unavailable", {}),
}


def failure_of(error: ValidationError, place: str, known: Collection[str]) -> HydrorateError:
    """The refusal that a model's own validator raised, or else what pydantic found."""
    first = error.errors()[0]
    raised = first.get("ctx", {}).get("error")
    if isinstance(raised, Refused):
        return raised
    if isinstance(raised, Exception) and not first["loc"]:
        raise raised  # Not a field's fault, and so ours.
    return Invalid(error, place, known)


def json_response(
    content: Any, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(content), status, headers, "application/json")


async def answer_problem(request: Request, error: HydrorateError) -> Response:
    if isinstance(error, Invalid):
        return json_response({"detail": error.causes}, 422)
    status, kind, headers = next(row for kind, row in _KINDS.items() if isinstance(error, kind))
    in_query = request.method != "POST" or isinstance(error, BadQuery)
    place: list[str | int] = ["query" if in_query else "body"]
    if error.field:
        place.append(error.field)
    return json_response({"detail": [_cause(error, kind, place)]}, status, headers)


async def answer_unrouted(request: Request, error: HTTPException) -> Response:
    """What the framework turns down by itself, in the same form."""
    code = _ROUTING_CODES.get(error.status_code, HydrorateError.code)
    cause = _cause(Refused(error.detail, None, code), code, ["path"])
    return json_response({"detail": [cause]}, error.status_code, error.headers)


def head_too_large(limit: int) -> Response:
    error = TooLarge(f"the request's address and headers are over the limit of {limit:,} bytes")
    causes = [_cause(error, error.code, ["header"])]
    return json_response({"detail": causes}, 431, {"Connection": "close"})


async def note_hang_up(request: Request, error: Exception) -> Response:
    """Nobody reads this but the metrics. 499 is nginx's code for a client that left."""
    return Response(status_code=499)


def _cause(error: HydrorateError, kind: str, place: list[str | int]) -> Cause:
    refusal = error if isinstance(error, Refused) else Refused("")
    return Cause(
        type=kind,
        loc=place,
        msg=str(error).encode(errors="replace").decode(),
        code=error.code,
        field=error.field,
        bounds=refusal.bounds,
        ways_on=list(map(dict, refusal.ways_on)),
    )
