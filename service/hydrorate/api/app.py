"""Assembling the application."""

import gc
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route
from starlette.types import ASGIApp

from hydrorate.api.about import add_about
from hydrorate.api.calculator import add_calculator
from hydrorate.api.cases import case_operations
from hydrorate.api.docs_page import add_docs_page
from hydrorate.api.job_operations import job_operations
from hydrorate.api.job_queue import JobQueue
from hydrorate.api.metrics import MetricsMiddleware
from hydrorate.api.preview import preview_operation
from hydrorate.api.problems import answer_problem, answer_unrouted, note_hang_up
from hydrorate.api.projects import project_operations
from hydrorate.api.routing import Operation, add_operations
from hydrorate.api.shortcut import ShortcutMiddleware
from hydrorate.api.tables import table_operations
from hydrorate.api.watching import watch
from hydrorate.catalog import all_declared
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.jobs import Job
from hydrorate.errors import HydrorateError
from hydrorate.models.registry import Registry, default_shelf, try_out
from hydrorate.settings import read_settings

_INTRODUCTION = """\
A street's drainage, from one inlet to a whole road's layout, and a radial gate structure's flows,
from one setting to a year's volumes.

Slopes, `clogging` and `efficiency` are ratios, never percent. Every answer has a `status`: `ok`
near tested conditions, or `extrapolated` away from them, with the reason in `message`. Outside a
model's tested ranges a case is refused unless `extrapolate=true`. No bundled gate model has been
checked against measurements here; `/models` gives each model's evidence. Try the
[calculator](.), or generate a client from [openapi.json](openapi.json).
"""


def create_app() -> ASGIApp:
    """The service, as the HYDRORATE_* variables describe it."""
    settings = read_settings()
    shelf, queue = default_shelf(), JobQueue(settings)
    api = create_api(shelf.registry, queue)
    # Around FastAPI and not in it, so that a single case passes none of its layers.
    shortcut = ShortcutMiddleware(api, api.state.cases, settings.root_path)

    def serve(registry: Registry) -> None:
        """Forms, ranges, cards and OpenAPI all come from the models, so all are made anew."""
        fresh = create_api(registry, queue)
        shortcut.turn_to(fresh, fresh.state.cases)
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    watch(shelf, serve)
    app: ASGIApp = shortcut
    if settings.cors_origins:
        app = CORSMiddleware(
            app,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            expose_headers=[*api.state.headers, "Content-Disposition", "Retry-After"],
        )
    paths = {route.path for route in api.routes if isinstance(route, Route)}
    # What is loaded by now lives for good, and a collection that walked it would stall calls 20 ms.
    gc.freeze()
    return MetricsMiddleware(app, paths, settings.root_path)


def create_api(registry: Registry, queue: JobQueue) -> FastAPI:
    """Every route. Its state has the operations on single `cases`, and our answers' `headers`."""
    for model in registry:
        try_out(model)
    declarations = all_declared()
    app = FastAPIOffline(
        title="hydrorate",
        version=version("hydrorate"),
        description=_INTRODUCTION,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        separate_input_output_schemas=False,
        exception_handlers={
            HydrorateError: answer_problem,
            HTTPException: answer_unrouted,
            ClientDisconnect: note_hang_up,
        },
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    cases, others = list[Operation](), list[Operation]()
    for declared in declarations:
        if isinstance(declared, Calculation):
            cases += case_operations(declared, registry, queue)
        if isinstance(declared, Job) and not declared.rows:
            others += job_operations(declared, registry, queue)
        else:
            others += table_operations(declared, registry, queue)
    others += [preview_operation(declarations, queue), *project_operations(queue)]
    operations = cases + others
    add_operations(app, operations)
    add_about(app, declarations, registry)
    add_calculator(app)
    add_docs_page(app)
    app.state.cases = cases
    app.state.headers = dict.fromkeys(name for each in operations for name in each.headers)
    return app
