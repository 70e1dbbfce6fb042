"""One case at a time: each calculation's POST and GET."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from hydrorate.api import jobs
from hydrorate.api.coalescing import Coalescer
from hydrorate.api.forms import Forms, case_forms, requiring, without
from hydrorate.api.headers import DIGEST_HEADER, STATUS_HEADER, describe_headers
from hydrorate.api.job_queue import JobQueue
from hydrorate.api.metrics import count_cases
from hydrorate.api.problems import BadQuery
from hydrorate.api.reading import read_record
from hydrorate.api.routing import TEXT, Deferred, Operation, post_and_get
from hydrorate.engine import schemas
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.descriptions import describe_needs, tabulate_ranges
from hydrorate.engine.verdicts import Remark
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry


def case_operations(
    calculation: Calculation, registry: Registry, queue: JobQueue
) -> list[Operation]:
    forms, coalescer = case_forms(calculation, registry), Coalescer(calculation, registry)
    path, settings, of_tables = calculation.path, queue.settings, calculation.table_parameters

    def answering(forms: Forms) -> dict[str, Any]:
        """Plain ASGI, since making a `Response` takes a tenth of the time that a case does."""

        async def answer(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                given = await read_record(forms, Request(scope, receive), settings)
                if not of_tables.isdisjoint(given):
                    # Reading a table takes polars and time, which would hold up other cases.
                    work = partial(jobs.answer, path, given, settings.limits)
                    return await queue.response(work, upload=False)(scope, receive, send)
                row = await coalescer.answer(given)
                body, media_type, headers = jobs.case_answer(row, given)
            except Refused as refusal:
                if not isinstance(refusal, BadQuery):
                    count_cases(path, {"error": 1})
                raise
            head = [(b"content-length", b"%d" % len(body)), *_head(media_type, *headers.items())]
            await send({"type": "http.response.start", "status": 200, "headers": head})
            await send({"type": "http.response.body", "body": body})
            return count_cases(path, {headers[STATUS_HEADER]: 1})

        async def endpoint(request: Request) -> Response:
            return Deferred(answer)

        return {"endpoint": endpoint, "shortcut": answer}

    results = schemas.result_fields(calculation, in_table=False)
    results["remarks"] = schemas.optional(list[Remark], "If asked for")
    post, get = post_and_get(
        calculation,
        forms,
        description=f"{describe_needs(calculation)}\n\n{tabulate_ranges(calculation, registry)}",
        **answering(forms),
        answer=schemas.record_type(f"{schemas.type_name(calculation)}Answer", results),
        headers=describe_headers(DIGEST_HEADER, STATUS_HEADER),
        queued=bool(of_tables),
    )
    with_value = requiring(get.query, "value", calculation.result_names[0])
    bare = replace(
        get,
        **answering(forms._replace(query=with_value)),
        path=f"{get.path}/value",
        summary=f"One result of {get.path} as plain text, for a spreadsheet's WEBSERVICE",
        description="Name the result in `value`.",
        query=with_value,
        answer=None,
        other_answers={"text/plain": TEXT},
    )
    return [post, replace(get, query=without(get.query, "value")), bare]


@lru_cache
def _head(media_type: str, *headers: tuple[str, str]) -> list[tuple[bytes, bytes]]:
    named = ("content-type", media_type), *headers
    return [(name.lower().encode(), value.encode()) for name, value in named]
