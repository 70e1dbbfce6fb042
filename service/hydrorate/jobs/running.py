"""What each door does with a job: read its request, and write its answer."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from hydrorate.engine.declaration import Calculation, Declaration
from hydrorate.engine.jobs import InputTable, Job, Outcome, Task
from hydrorate.engine.options import RESULT_UNITS, Options, table_options
from hydrorate.engine.quantities import Choice, Document, Option
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate.tables.request import FORMATS, NO_LIMITS, BatchRequest, Limits

if TYPE_CHECKING:
    from hydrorate.engine.schemas import Fields

_OWN_MEDIA_TYPES = {"html": "text/html; charset=utf-8", "sheet": FORMATS["xlsx"].media_type}
_OWN_SUFFIXES = {"esrijson": "json", "shp": "zip", "sheet": "xlsx"}


def options_of(
    declared: Calculation | Job, table_formats: tuple[str, ...] = ()
) -> tuple[Option, ...]:
    """With the options of a table. A calculation's answer may be in any of `table_formats`."""
    if isinstance(declared, Calculation):
        report = declared.report
        formats = (*table_formats, *(report.own_formats if report else ()))
        return *(report or declared).options, *table_options(formats), RESULT_UNITS
    if declared.rows:
        return *declared.options, *(
            it for it in table_options(declared.formats) if it.name != "prefix"
        )
    formats = declared.formats
    format = Choice("format", "The answer's format", formats, default=formats[0])
    return (*declared.options, format) if len(formats) > 1 else declared.options


def fields_of(job: Job, registry: Registry) -> "Fields":
    from hydrorate.engine import schemas

    inputs = schemas.input_fields(job, registry, all_optional=False)
    return inputs | schemas.option_fields(job, registry, options_of(job))


def job_for(declared: Calculation | Job, given: Mapping[str, Any]) -> Job | None:
    """The job that answers this request, or None if it is a calculation's own."""
    if isinstance(declared, Job):
        return declared
    report = declared.report
    if report is None:
        return None
    own_options = set(report.option_names) - set(declared.option_names)
    return (
        report if given.get("format") in report.own_formats or own_options & given.keys() else None
    )


def documents_of(declared: Declaration) -> list[str]:
    return [option.name for option in declared.options if isinstance(option, Document)]


def with_documents(
    declared: Declaration, given: Mapping[str, Any], files: Mapping[str, Path] | None = None
) -> dict[str, Any]:
    """Validated options, with each rainfall table read.

    `files` are those uploaded. Only a door on the caller's machine gives None, and so opens paths.
    """
    read = dict(given)
    for name in documents_of(declared):
        text, file = given.get(name, ""), (files or {}).get(name)
        options = (it for it in declared.option_names if it.startswith(f"{name}_") and it in given)
        told = {it.removeprefix(f"{name}_"): given[it] for it in options}
        if file and name in given:
            raise Refused(f"{name} is given both in the query and in the form", name, "conflict")
        if len(text.strip().splitlines()) > 1:
            with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
                Path(scratch, name).write_bytes(text.encode(errors="replace"))
                read[name] = _rainfall(Path(scratch, name), name, told)
        elif file or (files is None and _names_a_file(text)):
            read[name] = _rainfall(file or Path(text), name, told)
        else:
            for option in (f"{name}_{it}" for it in told):
                raise Refused(f"{option} needs a rainfall file as {name}", option, "conflict")
    return read


def _names_a_file(text: str) -> bool:
    """What is typed in place of a file ends in a number."""
    return text[-1:].isalpha() or (len(text) < 250 and Path(text).is_file())


def _rainfall(file: Path, name: str, told: Mapping[str, Any]) -> object:
    from hydrorate.jobs.rainfall_file import read_rainfall

    return read_rainfall(file, name, **told)


def task_of(
    job: Job,
    given: Mapping[str, Any],
    registry: Registry,
    upload: Path | InputTable | None,
    limits: Limits = NO_LIMITS,
) -> Task:
    """`given` has passed validation. For a job with rows, `upload` may be those rows already."""
    if RESULT_UNITS.name in given:
        message = f"{RESULT_UNITS.name} is for a table's result columns; this answer is in `units`"
        raise Refused(message, RESULT_UNITS.name, "unsupported")
    written, units = given, given.get("units")
    # A file's own checks tell whether a value in feet leaves anything in doubt.
    has_file = job.rows and isinstance(upload, Path)
    given = job.converted(given, units or "si") if has_file else job.in_one_system(given, units)
    options, format = Options.taken_from(dict(given), job.option_names), given.get("format")
    inputs = {name: given[name] for name in job.inputs if name in given}
    if job.rows is None:
        job.require(inputs, options)
        assert not isinstance(upload, InputTable)
        return Task(inputs, options, format or job.formats[0], registry, upload)
    assert upload is not None
    table = (
        upload if isinstance(upload, InputTable) else _read(job, job.rows, written, upload, limits)
    )
    parameters = {name: value for name, value in inputs.items() if name not in job.rows.inputs}
    own = table.format if table.format in job.formats else job.formats[0]
    return Task(parameters, options, format or own, registry, table=table)


def _read(
    job: Job, rows: Declaration, given: Mapping[str, Any], file: Path, limits: Limits
) -> InputTable:
    from hydrorate.tables.inputs import read_whole

    own = given.keys() - rows.inputs.keys()
    parameters = tuple(it for name, it in job.inputs.items() if name in own)
    request = replace(BatchRequest.of(rows, given, limits), parameters=parameters)
    limits.check_bytes(file.stat().st_size, "the file")
    columns = job.other_file(file, request) if job.other_file else None
    if columns is None:
        return read_whole(file, rows, request)
    job.check_system_is_clear(given, given.get("units"))
    for name in given.keys() & {*columns, "columns"}:
        raise Refused(f"{name} cannot be given with this kind of file", name, "conflict")
    count = len(next(iter(columns.values())))
    constants = rows.columns_of([request.constants])
    columns = {name: one.repeat(count, axis=0) for name, one in constants.items()} | dict(columns)
    return InputTable(columns, (), np.arange(count) + 1, "csv")


def media_type_of(format: str) -> str:
    known = FORMATS[format].media_type if format in FORMATS else "application/octet-stream"
    return _OWN_MEDIA_TYPES.get(format, known)


def suffix_of(format: str) -> str:
    return _OWN_SUFFIXES.get(format, format)


def write_outcome(outcome: Outcome, format: str, target: Path) -> None:
    if format in outcome.files:
        target.write_bytes(outcome.files[format]())
    elif isinstance(outcome.value, list):
        target.write_bytes(msgspec.json.format(msgspec.json.encode(outcome.value)) + b"\n")
    else:
        from hydrorate.tables.batch import write_frame

        write_frame(outcome.value, target, format)


def bytes_of(outcome: Outcome, format: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
        write_outcome(outcome, format, target := Path(scratch, "answer"))
        return target.read_bytes()
