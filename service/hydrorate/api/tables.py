"""A table of cases: each calculation's batch, and the jobs on tables."""

import csv
import io
from dataclasses import replace
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from hydrorate.api import jobs
from hydrorate.api.forms import form, in_query, keeping_units, without
from hydrorate.api.headers import (
    ACCOUNT_HEADERS,
    DIGEST_HEADER,
    FAILING_HEADER,
    describe_counts,
    describe_headers,
    figure_header,
)
from hydrorate.api.job_queue import JobQueue
from hydrorate.api.reading import read_query
from hydrorate.api.routing import FILE, Contents, Deferred, Operation, to_file, upload_with
from hydrorate.engine import schemas
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.descriptions import describe_needs
from hydrorate.engine.evaluation import choose_model
from hydrorate.engine.failures import checks_among
from hydrorate.engine.jobs import Declared, Job
from hydrorate.engine.options import Options
from hydrorate.engine.verdicts import STATUSES
from hydrorate.models.registry import Registry
from hydrorate.running.options import formats_of, media_type_of, options_of
from hydrorate.tables.request import FORMATS

_GEOJSON = {
    "schema": {
        "type": "object",
        "properties": {
            "type": {"const": "FeatureCollection", "type": "string"},
            "features": {
                "type": "array",
                "items": {"type": "object", "additionalProperties": True},
            },
        },
        "required": ["type", "features"],
        "additionalProperties": True,
    }
}
_HOW = "An input in the query applies to every row."
_BESIDE = (
    "Answers with the same table plus result columns; JSON may also be an object of columns, and "
    "is then answered as one. A bad row gets status `error` and costs only itself{}."
)


def table_operations(declared: Declared, registry: Registry, queue: JobQueue) -> list[Operation]:
    """JSON rows in and out, and any file in and out."""
    title, example = schemas.type_name(declared), declared.example
    constants = schemas.input_fields(declared, registry, all_optional=True)
    options = schemas.option_fields(declared, registry, options_of(declared))
    query = form(
        f"{title}TableQuery", options | in_query(declared, constants, {}), keeping_units(declared)
    )

    async def endpoint(request: Request) -> Response:
        given = read_query(query, request)
        choose_model(declared, Options(given.get("model")), registry)
        work = partial(jobs.answer, declared.path, given, queue.settings.limits)
        return Deferred(queue.response(work, upload=True))

    cells = schemas.cell_fields(declared.rows or declared)
    rows = [{"name": "first", **example}]
    if is_job := isinstance(declared, Job):
        rows = [dict(zip(example, row, strict=True)) for row in zip(*example.values(), strict=True)]
    beside = _BESIDE.format(" and those that depend on it" * is_job) if declared.calculation else ""
    how = beside, declared.details, _HOW, describe_needs(declared)
    whole = Operation(
        method="POST",
        path=declared.path if is_job else f"{declared.path}/batch",
        summary=declared.summary
        if is_job
        else f"The same as {declared.path}, for each row of a table",
        description=" ".join(filter(None, how)),
        endpoint=endpoint,
        query=query,
        body=schemas.list_of(schemas.open_record_type(f"{title}InputRow", cells)),
        example=rows,
        other_bodies=_other_bodies(declared, rows),
        queued=True,
        other_answers={media_type_of(it).partition(";")[0]: FILE for it in formats_of(declared)},
        answer=schemas.rows_type(declared),
        headers=_headers(declared),
    )
    files = replace(
        to_file(whole),
        description="CSV, a workbook, a GIS layer or any other table, sent with any Content-Type. "
        "The format is read from the content, and the answer's is the same unless `format` says."
        + (f" {declared.details}" if is_job else ""),
        body=None,
    )
    rows_only = without(
        query, "format", "sheet", "header_row", "encoding", "result_units", "result_table"
    )
    return [replace(whole, query=rows_only, other_bodies={}, other_answers={}), files]


def _headers(declared: Declared) -> dict[str, str]:
    results = declared.calculation.results if declared.calculation else ()
    checks_design = declared.checks_design or bool(checks_among(results))
    return (
        describe_headers(DIGEST_HEADER, *ACCOUNT_HEADERS, *[FAILING_HEADER] * checks_design)
        | describe_counts("Rows", STATUSES)
        | {figure_header(name): words for name, words in declared.figures.items()}
    )


def _other_bodies(declared: Declaration, rows: list[dict[str, Any]]) -> Contents:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    point = {"type": "Point", "coordinates": [-97.74, 30.27]}
    features = [{"type": "Feature", "geometry": point, "properties": row} for row in rows]
    collection = {"type": "FeatureCollection", "features": features}
    documents = (it.name for it in declared.further_tables)
    return {
        **upload_with(text.getvalue(), documents),
        FORMATS["geojson"].media_type: {**_GEOJSON, "example": collection},
    }
