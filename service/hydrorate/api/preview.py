"""A look at a table before it is answered, from which a caller can build its `columns`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from hydrorate.api import jobs
from hydrorate.api.forms import form
from hydrorate.api.job_queue import JobQueue
from hydrorate.api.reading import read_query
from hydrorate.api.routing import Deferred, Operation, upload_with
from hydrorate.engine import schemas
from hydrorate.engine.jobs import Declared
from hydrorate.engine.options import PREFIX, TABLE_OPTIONS
from hydrorate.tables.preview_schema import Preview


def preview_operation(declarations: Sequence[Declared], queue: JobQueue) -> Operation:
    paths = tuple(each.path for each in declarations if each.rows or each.further_tables)
    which = Field(description="Whose inputs to look for", json_schema_extra={"example": paths[0]})
    fields: dict[str, Any] = {
        "calculation": Annotated[Literal[paths], which],
        "table": schemas.optional(str, "Which of its tables the file is, if not the main one"),
        **{
            option.name: schemas.optional(schemas.type_of(option), option.description)
            for option in (*TABLE_OPTIONS, PREFIX)
        },
    }
    query = form("PreviewQuery", fields)

    async def endpoint(request: Request) -> Response:
        given = read_query(query, request)
        path = given.pop("calculation")
        work = partial(jobs.preview, path, given, queue.settings.limits)
        return Deferred(queue.response(work, upload=True))

    return Operation(
        method="POST",
        path="/preview",
        summary="A table's sheets, headers and first rows, and the column found for each input",
        description="Nothing is calculated. An input whose column is missing or in doubt has no "
        "match; the table's own path says why.",
        endpoint=endpoint,
        query=query,
        answer=Preview,
        other_bodies=upload_with("name,SL,Sx (%),Design flow\nA,0.01,2,0.01\n"),
        queued=True,
    )
