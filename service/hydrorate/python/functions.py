"""A function for each calculation and job, made from its declaration."""

import logging
import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate_in_blocks
from hydrorate.engine.jobs import InputTable, Job
from hydrorate.engine.options import Options
from hydrorate.engine.single import replayed
from hydrorate.engine.wording import unknown_name
from hydrorate.errors import Refused
from hydrorate.jobs import all_declared, declared_at
from hydrorate.jobs.running import bytes_of, job_for, task_of, with_documents
from hydrorate.models.manifest import Structure
from hydrorate.models.registry import default_registry
from hydrorate.python.columns import plain_case, read_arguments
from hydrorate.python.result import Result
from hydrorate.python.signatures import documentation, file_of, keyword_options, signature_of

File = bytes | str | PathLike[str]


def names_in(structure: Structure) -> list[str]:
    return [it.name for it in all_declared() if it.structure == structure]


@cache
def attribute_of(structure: Structure, module: str, name: str) -> object:
    """A structure's module makes each function on first use, so that one never waits for all."""
    if name == "__all__":
        return names_in(structure)
    if not name.startswith("_") and (declared := declared_at(f"/{structure}/{name}")):
        return function_for(declared, module)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def function_for(declared: Calculation | Job, module: str) -> Callable[..., Any]:
    signature, file = signature_of(declared), file_of(declared)
    option_names = [option.name for option in keyword_options(declared)]

    def function(*positional: Any, **given: Any) -> Any:
        for name in given.keys() - signature.parameters.keys():
            raise TypeError(str(unknown_name(name, signature.parameters)))
        if positional or file:
            given = signature.bind(*positional, **given).arguments
        # An option of None is left to its default.
        chosen = {it: value for it in option_names if (value := given.pop(it, None)) is not None}
        chosen |= {name: fspath(it) for name, it in chosen.items() if isinstance(it, PathLike)}
        options = with_documents(declared, _validator(declared)(chosen)) if chosen else {}
        if job := job_for(declared, options):
            return _run(job, given, options, given.pop(file[0], None) if file else None)
        assert isinstance(declared, Calculation)
        given = {name: value for name, value in given.items() if name in declared.inputs}
        return _calculate(declared, given, options)

    function.__name__ = function.__qualname__ = declared.name
    function.__module__, function.__doc__ = module, documentation(declared)
    function.__dict__["__signature__"] = signature
    return function


@cache
def _validator(declared: Calculation | Job) -> Callable[[Mapping[str, Any]], dict[str, Any]]:
    """For the options, and for a job's inputs too. A calculation's are read as columns."""
    # Imported here so that a call without options never waits for pydantic.
    from hydrorate.engine.schemas import validator_of

    inputs = declared.inputs.values() if isinstance(declared, Job) else ()
    return validator_of((*keyword_options(declared), *inputs))


def _calculate(
    calculation: Calculation, given: Mapping[str, Any], chosen: dict[str, Any]
) -> Result:
    registry, case = default_registry(), plain_case(calculation, given)
    if case and (row := replayed(calculation, case | chosen, registry)):
        return Result(row[0])
    options = Options.of(**chosen)
    arguments, result = read_arguments(calculation, given, chosen.get("units")), Result()
    for rows, answer in evaluate_in_blocks(
        calculation, arguments.columns, options, registry, arguments.faults
    ):
        if not arguments.shape:
            return Result(answer.record())
        for name, values in answer.arrays().items():
            if name not in result:
                result[name] = np.empty(arguments.shape, values.dtype)
            result[name].reshape(-1)[rows] = values
    return result


def _run(job: Job, given: Mapping[str, Any], options: Mapping[str, Any], file: File | None) -> Any:
    if isinstance(file, bytes):
        with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
            Path(scratch, "upload").write_bytes(file)
            return _run(job, given, options, Path(scratch, "upload"))
    upload: Path | InputTable | None = None if file is None else Path(file)
    if job.rows and file is None:
        columns = {name: value for name, value in given.items() if name in job.rows.inputs}
        given = {name: value for name, value in given.items() if name not in columns}
        arguments = read_arguments(job.rows, columns, options.get("units"))
        if len(arguments.shape) != 1:
            raise Refused(
                f"{job.name} takes a table: a file, or columns as flat lists", None, "invalid"
            )
        upload = InputTable(arguments.columns, arguments.faults, np.arange(arguments.shape[0]) + 1)
    plain = {name: np.asarray(value).tolist() for name, value in given.items()}
    task = task_of(job, {**_validator(job)(plain), **options}, default_registry(), upload)
    for line in task.table.account.lines() if task.table else ():
        logging.getLogger("hydrorate").info(line)
    outcome = job.run(task)
    if options.get("format") in job.own_formats:
        return bytes_of(outcome, task.format)
    return list(map(Result, outcome.value)) if isinstance(outcome.value, list) else outcome.value
