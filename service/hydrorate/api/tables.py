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
from hydrorate.engine.declaration import Calculation, Declaration
from hydrorate.engine.descriptions import describe_needs
from hydrorate.engine.evaluation import choose_model
from hydrorate.engine.failures import checks_among
from hydrorate.engine.jobs import Job
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Document
from hydrorate.engine.verdicts import STATUSES
from hydrorate.jobs.running import media_type_of, options_of
from hydrorate.models.registry import Registry
from hydrorate.tables.request import FORMATS

_FORMATS = tuple(FORMATS)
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


def table_operations(
    declared: Calculation | Job, registry: Registry, queue: JobQueue, catalog: str
) -> list[Operation]:
    """JSON rows in and out, and any file in and out."""
    title, example = schemas.type_name(declared), declared.example
    constants = schemas.input_fields(declared, registry, all_optional=True)
    options = schemas.option_fields(declared, registry, options_of(declared, _FORMATS))
    query = form(
        f"{title}TableQuery", options | in_query(declared, constants, {}), keeping_units(declared)
    )

    async def endpoint(request: Request) -> Response:
        given = read_query(query, request)
        choose_model(declared, Options(given.get("model")), registry)
        work = partial(jobs.answer, catalog, declared.path, given, queue.settings.limits)
        return Deferred(queue.response(work, upload=True))

    cells = schemas.cell_fields(
        declared.rows or declared if isinstance(declared, Job) else declared
    )
    rows = [{"name": "first", **example}]
    if isinstance(declared, Job) or declared.whole_table:
        rows = [dict(zip(example, row, strict=True)) for row in zip(*example.values(), strict=True)]
    whole = Operation(
        method="POST",
        endpoint=endpoint,
        query=query,
        body=schemas.list_of(schemas.open_record_type(f"{title}InputRow", cells)),
        example=rows,
        other_bodies=_other_bodies(declared, rows),
        queued=True,
        **(_of_job(declared) if isinstance(declared, Job) else _of_calculation(declared)),
    )
    files = replace(
        to_file(whole),
        description="CSV, a workbook, a GIS layer or any other table, sent with any Content-Type. "
        "The format is read from the content, and the answer's is the same unless `format` says."
        + (f" {declared.details}" if isinstance(declared, Job) else ""),
        body=None,
    )
    rows_only = without(query, "format", "sheet", "header_row", "encoding", "result_units")
    return [replace(whole, query=rows_only, other_bodies={}, other_answers={}), files]


def _of_job(job: Job) -> dict[str, Any]:
    figures = {figure_header(name): words for name, words in job.figures.items()}
    return {
        "path": job.path,
        "summary": job.summary,
        "description": f"{job.details} {_HOW} {describe_needs(job)}",
        "answer": job.json_type(),
        "other_answers": _answers(job.formats),
        "headers": describe_headers(
            DIGEST_HEADER, *ACCOUNT_HEADERS, *[FAILING_HEADER] * job.checks_design
        )
        | describe_counts("Rows", STATUSES)
        | figures,
    }


def _of_calculation(calculation: Calculation) -> dict[str, Any]:
    # The caller's own columns come and go too, and `prefix` or a clash renames the results.
    results, report = schemas.result_fields(calculation, in_table=True), calculation.report
    row = schemas.open_record_type(f"{schemas.type_name(calculation)}TableRow", results)
    failing = [FAILING_HEADER] if checks_among(calculation.results) else []
    return {
        "path": calculation.table_path,
        "summary": calculation.summary
        if calculation.whole_table
        else f"The same as {calculation.path}, for each row of a table",
        "description": "Answers with the same table plus result columns; JSON may also be an "
        f"object of columns, and is then answered as one. {_HOW} A bad row gets status `error` "
        f"and costs only itself{' and those below it' if calculation.whole_table else ''}. "
        f"{describe_needs(calculation)} {report.details if report else ''}",
        "answer": (report and report.json_type()) or schemas.list_of(row),
        "other_answers": _answers((*_FORMATS, *(report.formats if report else ()))),
        "headers": describe_headers(DIGEST_HEADER, *ACCOUNT_HEADERS, *failing)
        | describe_counts("Rows", STATUSES),
    }


def _answers(formats: tuple[str, ...]) -> Contents:
    return {media_type_of(it).partition(";")[0]: FILE for it in formats}


def _other_bodies(declared: Declaration, rows: list[dict[str, Any]]) -> Contents:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    point = {"type": "Point", "coordinates": [-97.74, 30.27]}
    features = [{"type": "Feature", "geometry": point, "properties": row} for row in rows]
    collection = {"type": "FeatureCollection", "features": features}
    documents = (it.name for it in declared.options if isinstance(it, Document))
    return {
        **upload_with(text.getvalue(), documents),
        FORMATS["geojson"].media_type: {**_GEOJSON, "example": collection},
    }
