"""`POST /run`: a whole request in one body."""

from dataclasses import replace
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from hydrorate.api import jobs
from hydrorate.api.about import for_openapi
from hydrorate.api.forms import form, without
from hydrorate.api.headers import DIGEST_HEADER, describe_headers
from hydrorate.api.job_queue import JobQueue
from hydrorate.api.reading import read_query
from hydrorate.api.routing import Deferred, Operation, to_file
from hydrorate.engine import schemas
from hydrorate.project import Project

_EXAMPLE = {
    "format_version": 1,
    "calculation": "/curb-inlet/length",
    "values": {"manning_n": 0.013, "cross_slope": "4%"},
    "tables": {"cases": {"rows": [{"name": "first", "longitudinal_slope": 0.01, "flow": 0.01}]}},
}


def project_operations(queue: JobQueue) -> list[Operation]:
    words = "The answer's format, as for the project's calculation"
    query = form("ProjectQuery", {"format": schemas.optional(str, words)})

    async def endpoint(request: Request) -> Response:
        format = read_query(query, request).get("format")
        work = partial(jobs.run_project, format, queue.settings.limits)
        return Deferred(queue.response(work, upload=True))

    run = Operation(
        method="POST",
        path="/run",
        summary="Answer a project, which is one whole request with its tables",
        description="The answer and its headers are those of the project's calculation. Over HTTP "
        "a table is `rows` or `text`.",
        endpoint=endpoint,
        query=query,
        body=for_openapi(Project),
        example=_EXAMPLE,
        answer=Any,
        headers=describe_headers(DIGEST_HEADER),
        queued=True,
    )
    return [replace(run, query=without(query, "format")), to_file(run)]
