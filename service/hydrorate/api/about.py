"""What the service says about itself: its models, its health and its metrics."""

from collections.abc import Sequence
from importlib.metadata import version
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from fastapi import FastAPI
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import ConfigDict, Field, create_model
from starlette.responses import PlainTextResponse, Response
from typing_extensions import TypedDict

from hydrorate.api.metrics import exposition
from hydrorate.api.problems import json_response
from hydrorate.engine.jobs import Declared
from hydrorate.engine.publication import Published, publish
from hydrorate.models.manifest import Manifest
from hydrorate.models.measured_runs import MeasuredRun
from hydrorate.models.model import Model
from hydrorate.models.records import Record
from hydrorate.models.registry import Registry


class ModelCard(Manifest, frozen=True, kw_only=True):
    """A model's manifest. Its ranges are in SI units."""

    digest: Annotated[
        str, msgspec.Meta(description="As in the X-Hydrorate-Digest header of the model's answers")
    ]
    default_for: Annotated[
        list[str], msgspec.Meta(description="The calculations that use it unless told otherwise")
    ]


class Health(TypedDict):
    status: Literal["ok"]
    version: str
    models: int


def for_openapi(kind: Any) -> Any:
    """`kind`, with pydantic's models and fields for msgspec's, which FastAPI cannot read."""
    if isinstance(kind, msgspec.Meta):
        return Field(
            description=kind.description,
            ge=kind.ge,
            pattern=kind.pattern,
            min_length=kind.min_length,
            max_length=kind.max_length,
        )
    if origin := get_origin(kind):
        generic: Any = Union if origin is UnionType else origin
        return generic[tuple(map(for_openapi, get_args(kind)))]
    if not (isinstance(kind, type) and issubclass(kind, Record)):
        return kind
    fields: dict[str, Any] = {}
    for it in msgspec.structs.fields(kind):
        default = (
            Field(default_factory=it.default_factory)
            if callable(it.default_factory)
            else it.default
        )
        fields[it.encode_name] = (for_openapi(it.type), ... if it.required else default)
    config = ConfigDict(extra="forbid")
    return create_model(kind.__name__, __doc__=kind.__doc__, __config__=config, **fields)


def _card(model: Model, declarations: Sequence[Declared]) -> ModelCard:
    default_for = [
        each.path
        for each in declarations
        if each.calculation
        and (each.structure, each.default_model) == (model.manifest.structure, model.id)
    ]
    return ModelCard(
        **msgspec.structs.asdict(model.manifest), digest=model.digest, default_for=default_for
    )


def add_about(app: FastAPI, declarations: Sequence[Declared], registry: Registry) -> None:
    cards = [_card(model, declarations) for model in registry]
    state = Health(status="ok", version=version("hydrorate"), models=len(cards))

    @app.get(
        "/calculations",
        summary="Each calculation and job: its inputs, units, limits, results and equations",
        response_model=list[Published],
        tags=["service"],
    )
    async def list_calculations() -> Response:
        return json_response([publish(each, registry) for each in declarations])

    @app.get(
        "/models",
        summary="A card for each model: its source, ranges and evidence",
        response_model=for_openapi(list[ModelCard]),
        tags=["service"],
    )
    async def list_models() -> Response:
        return json_response(cards)

    @app.get(
        "/curb-inlet/runs",
        summary="The measured laboratory runs behind the fitted curb models",
        response_model=for_openapi(list[MeasuredRun]),
        tags=["curb-inlet"],
    )
    async def curb_inlet_runs() -> Response:
        return Response(registry.measured_runs, media_type="application/json")

    @app.get(
        "/health", summary="Whether the service is up, with its models loaded", tags=["service"]
    )
    async def health() -> Health:
        return state

    @app.get(
        "/metrics",
        summary="Counts and timings in Prometheus's format",
        response_class=PlainTextResponse,
        tags=["service"],
    )
    async def metrics() -> Response:
        return Response(exposition(), media_type=CONTENT_TYPE_LATEST)
