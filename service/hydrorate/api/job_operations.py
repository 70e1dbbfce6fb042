"""Work that is not row in, row out: each job's POST, and its GET if it takes no file."""

from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from hydrorate.api import jobs
from hydrorate.api.forms import forms_of
from hydrorate.api.headers import DIGEST_HEADER, describe_counts, describe_headers
from hydrorate.api.job_queue import JobQueue
from hydrorate.api.problems import json_response
from hydrorate.api.reading import read_query, read_record
from hydrorate.api.routing import FILE, Deferred, Operation, post_and_get, to_file, upload_with
from hydrorate.engine import schemas
from hydrorate.engine.descriptions import describe_needs
from hydrorate.engine.evaluation import choose_model
from hydrorate.engine.jobs import Job
from hydrorate.engine.options import Options
from hydrorate.models.registry import Registry
from hydrorate.running import request as whole
from hydrorate.running.options import media_type_of, options_of
from hydrorate.running.outcomes import running


def job_operations(job: Job, registry: Registry, queue: JobQueue) -> list[Operation]:
    inputs = schemas.input_fields(job, registry, all_optional=False)
    forms = forms_of(job, inputs | schemas.option_fields(job, registry, options_of(job)))

    async def endpoint(request: Request) -> Response:
        if job.table:
            given = read_query(forms.query, request)
        else:
            given = await read_record(forms, request, queue.settings)
        if job.quick and job.table_parameters.isdisjoint(given):
            with running(whole.Request(job, given), registry) as ran:
                return json_response(ran.outcome.value)
        choose_model(job, Options(given.get("model")), registry)
        work = partial(jobs.answer, job.path, given, queue.settings.limits)
        return Deferred(queue.response(work, upload=bool(job.table)))

    counts = describe_counts(job.tally.header, job.tally.kinds) if job.tally else {}
    shared: dict[str, Any] = {
        "description": f"{job.details} {describe_needs(job)}",
        "endpoint": endpoint,
        "answer": schemas.rows_type(job),
        "other_answers": {media_type_of(it): FILE for it in job.formats if it != "json"},
        "headers": {} if job.quick else describe_headers(DIGEST_HEADER) | counts,
        "queued": not job.quick or bool(job.further_tables),
    }
    if not (job.table and job.table.example):
        operations = list(post_and_get(job, forms, **shared))
    else:
        bodies = upload_with(job.table.example())
        shared |= {"path": job.path, "summary": job.summary, "other_bodies": bodies}
        operations = [Operation(method="POST", query=forms.query, **shared)]
    return operations + [to_file(operations[0])] * (len(job.formats) > 1)
