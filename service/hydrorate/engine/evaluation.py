"""The one way that cases flow: convert to SI, check, predict, convert back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, blocks_of, merged
from hydrorate.engine.answer import Answer
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Calculation, Declaration
from hydrorate.engine.input_checks import (
    blanks_of,
    check_blanks,
    check_limits,
    excused_rows,
    impossible,
    is_plainly_plausible,
)
from hydrorate.engine.options import MODEL, Options
from hydrorate.engine.quantities import Category, Quantity, Result
from hydrorate.engine.verdicts import Coded, Fault, Remark, Verdicts
from hydrorate.errors import Refused
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry

# Rows per evaluation that keep every temporary column inside the processor's cache.
BLOCK_ROWS = 16_384


def choose_model(declaration: Declaration, options: Options, registry: Registry) -> Model | None:
    if (default := declaration.default_model) is None:
        return None
    model = registry.get(declaration.structure, default if options.model is None else options.model)
    if declaration.only_default_model and model.id != default:
        message = f"{declaration.name} has only model={default}, not {model.id}"
        raise Refused(message, "model", "unsupported", ways_on=[{"model": default}])
    return model


def numbered_models(registry: Registry, structure: str) -> tuple[Model | None, ...]:
    """A `compute` that picks each row's model returns its place among these, under `model`."""
    return None, *registry.of(structure)


def evaluate(
    calculation: Calculation,
    columns: Mapping[str, NDArray[Any]],
    options: Options,
    registry: Registry,
    faults: Iterable[Fault] = (),
) -> Answer:
    """Answer equally long columns, given in `options.units`, as their inputs' `column` makes them.

    A bad row is reported in the answer. Raises `Refused` only for what no row could get past.
    `faults` were found in reading the rows.
    """
    cases = checked_cases(calculation, columns, options, registry, faults)
    verdicts, count = cases.verdicts, len(cases)
    with np.errstate(all="ignore"):
        computed, models = _compute(calculation, cases)
        results = _finish(cases, calculation.results, computed)
    # For a long record, this is memory that its messages can use.
    del computed

    for number, model in enumerate(models.values):
        if model and model.manifest.notice:
            status = "ok" if model.manifest.is_for_design else "extrapolated"
            remark = Remark("model_notice", model.manifest.notice, status, "model")
            verdicts.remark(np.flatnonzero(models.codes == number), remark)
    for notice in options.notices:
        verdicts.remark(cases.rows, notice)
    results["model"] = Coded(models.codes, [each.id if each else "" for each in models.values])
    results["units"] = Coded(np.zeros(count, dtype=np.intp), (options.units,))
    results["status"] = verdicts.statuses()
    results["message"], results["codes"] = verdicts.messages_and_codes()
    return Answer(results, models, verdicts)


def evaluate_in_blocks(
    calculation: Calculation,
    columns: Mapping[str, NDArray[Any]],
    options: Options,
    registry: Registry,
    faults: Sequence[Fault] = (),
) -> Iterator[tuple[slice, Answer]]:
    """The same for long columns, some rows at a time."""
    count = len(next(iter(columns.values()), ()))
    for rows in blocks_of(count, BLOCK_ROWS):
        some = {name: column[rows] for name, column in columns.items()}
        found = [fault.within(rows) for fault in faults]
        yield rows, evaluate(calculation, some, options, registry, found)


def checked_cases(
    declared: Declaration,
    columns: Mapping[str, NDArray[Any]],
    options: Options,
    registry: Registry,
    faults: Iterable[Fault] = (),
) -> Cases:
    """The columns in SI, with a verdict on each input."""
    model = choose_model(declared, options, registry)
    declared.require(columns, options)
    count = len(next(iter(columns.values())))
    in_si, verdicts = dict(columns), Verdicts(count)
    cases = Cases(in_si, np.arange(count), model, options, registry, verdicts, declared.unbounded)
    for fault in faults:
        unused = excused_rows(declared, cases, fault.field)
        counted = fault if unused is None else fault.without(unused)
        if counted.rows.size:
            verdicts.refuse(counted)
    with np.errstate(all="ignore"):
        _prepare(declared, cases, in_si)
    return cases


def _prepare(calculation: Declaration, cases: Cases, columns: dict[str, NDArray[Any]]) -> None:
    """Convert the `columns` behind `cases` to SI, check them, and fill their blanks."""
    blanks: dict[str, Mask] = {}
    supplied = calculation.supplied(cases.options)
    for name, item in calculation.inputs.items():
        if name not in columns:
            continue
        if isinstance(item, Quantity):
            factor = cases.unit(item.dimension).in_si
            values = columns[name] = columns[name] * factor if factor != 1 else columns[name]
            if not values.size or is_plainly_plausible(item, values):
                continue
            # Mixed kinds leave many blanks, among values that are seldom at fault.
            ends = np.stack([end.reduce(values, axis=None) for end in (np.fmin, np.fmax)])
            if not is_plainly_plausible(item, ends):
                if (unused := excused_rows(calculation, cases, name)) is not None:
                    columns[name] = np.where(unused & impossible(item, values), np.nan, values)
                    values = np.where(unused, np.nan, values)
                for each in values.T if values.ndim > 1 else [values]:
                    check_limits(cases, item, each)
        if name not in supplied and np.count_nonzero(blank := blanks_of(cases, item)):
            blanks[name] = blank
    if blanks:
        check_blanks(cases, calculation, blanks)
    for name, blank in blanks.items():
        item = calculation.inputs[name]
        if isinstance(item, Quantity) and item.default is not None:
            columns[name] = np.where(blank, item.default, columns[name])


def _compute(
    calculation: Calculation, cases: Cases
) -> tuple[Mapping[str, NDArray[Any]], Coded[Model | None]]:
    """The results, and the model behind each row's."""
    stand_in, taken = calculation.stand_in, np.zeros(len(cases), dtype=np.intp)
    if stand_in and cases.options.model is None:
        for item in filter(cases.has, stand_in.inputs):
            taken |= cases[item] > 0
        if np.count_nonzero(taken):
            models: tuple[Model | None, ...] = (
                cases.model,
                cases.registry.get(calculation.structure, stand_in.model),
            )
            parts = (
                (rows, calculation.compute(replace(cases.subset(rows), chosen=model)))
                for code, model in enumerate(models)
                if (rows := np.flatnonzero(taken == code)).size
            )
            return merged(len(cases), parts), Coded(taken, models)
    computed = calculation.compute(cases)
    if MODEL.name in computed:
        offered = numbered_models(cases.registry, calculation.structure)
        return computed, Coded(computed[MODEL.name], offered)
    return computed, Coded(taken, (cases.chosen,))


def _finish(
    cases: Cases, declared: tuple[Result, ...], computed: Mapping[str, NDArray[Any]]
) -> dict[str, Column | Coded[Any]]:
    """Refuse what could not be computed, convert the rest back, and blank the refused rows."""
    for result in declared:
        values = computed[result.name]
        if isinstance(result, Quantity) and not is_plainly_plausible(result, values):
            lost = np.isinf(values) if result.nullable else ~np.isfinite(values)
            message = f"{result.name} cannot be computed for inputs of this size"
            cases.refuse(lost, "no_solution", None, message)
            cases.check_plausible(result, values)

    refused = cases.verdicts.refused
    any_refused = np.count_nonzero(refused)
    results: dict[str, Column | Coded[Any]] = {}
    for result in declared:
        values = computed[result.name]
        if isinstance(result, Category):
            codes = np.where(refused, len(result.values), values)
            results[result.name] = Coded(codes, (*result.values, None))
        else:
            factor = cases.unit(result.dimension).in_si
            values = values / factor if factor != 1 else values
            results[result.name] = np.where(refused, np.nan, values) if any_refused else values
    return results
