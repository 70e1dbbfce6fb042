"""A function for each calculation and job, made from its declaration."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from hydrorate.catalog import DOMAINS
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate_in_blocks
from hydrorate.engine.jobs import Declared, Job
from hydrorate.engine.options import Options
from hydrorate.engine.single import replayed
from hydrorate.engine.values import read_values
from hydrorate.engine.wording import unknown_name
from hydrorate.errors import Refused
from hydrorate.models.registry import default_registry
from hydrorate.python.columns import plain_case, read_arguments
from hydrorate.python.result import Result
from hydrorate.python.signatures import documentation, file_parameter, keyword_options, signature_of
from hydrorate.python.values import file_of, value_of
from hydrorate.running.request import Request, with_further_tables


def names_in(structure: str) -> list[str]:
    return list(DOMAINS[structure].declared)


@cache
def attribute_of(structure: str, module: str, name: str) -> object:
    """A structure's module makes each function on first use, so that one never waits for all."""
    if name == "__all__":
        return names_in(structure)
    if name in DOMAINS[structure].declared:
        return function_for(DOMAINS[structure][name], module)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def function_for(declared: Declared, module: str) -> Callable[..., Any]:
    signature, file = signature_of(declared), file_parameter(declared)
    keywords = {option.name: option for option in keyword_options(declared)}

    def function(*positional: Any, **given: Any) -> Any:
        for name in given.keys() - signature.parameters.keys():
            raise TypeError(str(unknown_name(name, signature.parameters)))
        if positional or file:
            given = signature.bind(*positional, **given).arguments
        # An option of None is left to its default.
        chosen = {it: value for it in keywords if (value := given.pop(it, None)) is not None}
        files = {
            it.name: file_of(chosen.pop(it.name))
            for it in declared.further_tables
            if not isinstance(chosen.get(it.name, ""), str | int | float)
        }
        options = read_values(keywords, chosen)
        if isinstance(declared, Job):
            request = Request(declared, options, None, files).with_local_files()
            return _run(declared, request, given, given.pop(file[0], None) if file else None)
        if files or not declared.table_parameters.isdisjoint(options):
            request = Request(declared, options, None, files).with_local_files()
            options |= dict(with_further_tables(request)[0].options.own)
            options = {name: it for name, it in options.items() if name in declared.option_names}
        return _calculate(declared, given, options)

    function.__name__ = function.__qualname__ = declared.name
    function.__module__, function.__doc__ = module, documentation(declared)
    function.__dict__["__signature__"] = signature
    return function


def _calculate(
    calculation: Calculation, given: Mapping[str, Any], chosen: dict[str, Any]
) -> Result:
    registry, case = default_registry(), plain_case(calculation, given)
    if case and (row := replayed(calculation, [case | chosen], registry)[0]):
        return Result(row[0])
    options = Options.of(**chosen)
    (shape, table), result = read_arguments(calculation, given, chosen.get("units")), Result()
    answers = evaluate_in_blocks(calculation, table.columns, options, registry, table.faults)
    for rows, answer in answers:
        if not shape:
            return Result(answer.record())
        for name, values in answer.arrays().items():
            if name not in result:
                result[name] = np.empty(shape, values.dtype)
            result[name].reshape(-1)[rows] = values
    return result


def _run(job: Job, request: Request, inputs: Mapping[str, Any], table: Any) -> Any:
    main: Any = None if table is None else file_of(table)
    shape: tuple[int, ...] = (-1,)
    if job.rows and table is None:
        columns = {name: value for name, value in inputs.items() if name in job.rows.inputs}
        inputs = {name: value for name, value in inputs.items() if name not in columns}
        shape, main = read_arguments(job.rows, columns, request.given.get("units"))
        if len(shape) != 1 and not job.calculation:
            raise Refused(f"{job.name} takes a table: a file, or columns as flat lists")
    plain = {name: np.asarray(value).tolist() for name, value in inputs.items()}
    given = {**read_values(job.inputs, plain), **request.given}
    return value_of(replace(request, given=given, main=main), shape)
