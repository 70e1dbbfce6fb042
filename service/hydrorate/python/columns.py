"""Numbers, lists, arrays and data frame columns as the columns that a calculation takes."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.column_scale import ColumnScale
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.jobs import InputTable
from hydrorate.engine.quantities import Choice, Input, Quantity, Series
from hydrorate.engine.units import Units
from hydrorate.engine.verdicts import Fault
from hydrorate.errors import Refused

_NUMBERS = (float, int, np.float64)
_HUGE = 2**53


@dataclass(frozen=True)
class Argument:
    """An input's column, and the `shape` of its cases, which leaves out a list's length.

    `complaints` holds why each case could not be read, or None.
    """

    shape: tuple[int, ...]
    values: NDArray[Any]
    complaints: NDArray[np.object_] | None = None


def plain_case(calculation: Declaration, given: Mapping[str, Any]) -> dict[str, Any] | None:
    """The arguments, if they are one case whose numbers and choices need no reading."""
    case: dict[str, Any] = {}
    for name, value in given.items():
        item = calculation.inputs[name]
        if type(item) is Quantity and type(value) in _NUMBERS and abs(value) < _HUGE:
            case[name] = float(value)
        elif type(item) is Choice and type(value) is str and value in item.values:
            case[name] = value
        else:
            return None
    return case


def read_arguments(
    calculation: Declaration, given: Mapping[str, Any], stated: Units | None
) -> tuple[tuple[int, ...], InputTable]:
    """The shape of the cases, and their flat, broadcast columns."""
    _check_indexes(given)
    read = {name: _read(calculation.inputs[name], value, stated) for name, value in given.items()}
    shapes = {argument.shape for argument in read.values()}
    try:
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        sizes = ", ".join(f"{name} {each.shape}" for name, each in read.items() if each.shape)
        raise Refused(
            f"the arrays' shapes do not fit together: {sizes}", None, "conflict"
        ) from None

    def spread(argument: Argument, flat: NDArray[Any]) -> NDArray[Any]:
        if argument.shape == shape:
            return flat
        own = flat.shape[1:]
        wide = np.broadcast_to(flat.reshape(argument.shape + own), shape + own)
        return wide.reshape(math.prod(shape), *own)

    faults = []
    for name, argument in read.items():
        if argument.complaints is not None:
            complaints = spread(argument, argument.complaints)
            rows = np.flatnonzero(complaints.astype(bool))
            faults.append(Fault(rows, "invalid", name, complaints[rows].tolist()))
    columns = {name: spread(it, it.values) for name, it in read.items()}
    return shape, InputTable(columns, faults, np.arange(1, math.prod(shape) + 1))


def _check_scale(item: Input, unitless: NDArray[np.float64], units: Units) -> None:
    if isinstance(item, Quantity) and unitless.size > 1:
        scale = ColumnScale(item, units)
        scale.add(unitless)
        if doubt := scale.doubt():
            message = f"{item.name} {doubt}; convert it, or leave out the values that are too large"
            raise Refused(message, item.name, "unclear_units")


def _class_if_loaded(module: str, name: str) -> Any:
    """For `isinstance`. No value is of a module that is not loaded, and loading it is slow."""
    return getattr(sys.modules.get(module), name, ())


def _check_indexes(given: Mapping[str, Any]) -> None:
    """pandas would pair columns by their labels, and we pair them by position."""
    series = _class_if_loaded("pandas", "Series")
    indexed = [(name, value.index) for name, value in given.items() if isinstance(value, series)]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            message = f"{indexed[0][0]} and {name} have different indexes; align them"
            raise Refused(message, name, "conflict")


def _is_a_list_per_row(item: Series, value: Any) -> bool:
    plain = type(value) is np.ndarray and value.dtype == np.float64
    return plain and value.ndim == 2 and 0 < value.shape[1] <= item.longest


def _read(item: Input, value: Any, stated: Units | None) -> Argument:
    """NaN in an array is a blank, as in pandas. A lone NaN is a mistake."""
    units = stated or "si"
    if isinstance(item, Choice) and isinstance(value, str) and value in item.values:
        return Argument((), item.column([value]))
    if isinstance(item, Quantity) and not isinstance(item, Series):
        if isinstance(value, _class_if_loaded("numpy.ma", "MaskedArray")):
            value = np.where(np.ma.getmaskarray(value), np.nan, value.data)
        mixed = isinstance(value, list | tuple) and not set(map(type, value)) <= {float, int}
        value = np.asarray(value, dtype=object if mixed else None)
        if not value.shape and value.dtype.kind == "f" and math.isnan(value):
            complaint = np.array([f"{item.name} is 'nan', not a number"], object)
            return Argument((), item.column([None]), complaint)
        if value.dtype == np.float64 or value.dtype.kind in "iu":
            numbers = value.astype(np.float64, copy=False).reshape(-1)
            _check_scale(item, numbers, units)
            return Argument(value.shape, numbers)
    if isinstance(item, Series) and _is_a_list_per_row(item, value):
        lost = ~np.isfinite(value).all(axis=1)
        complaint = np.array([None, f"{item.name} must all be finite numbers"], object)
        return Argument(lost.shape, value, complaint[lost.astype(int)] if lost.any() else None)
    # Imported here so that plain numbers never wait for polars.
    from hydrorate.python.cells import as_cells

    shape, cells = as_cells(item, value, units)
    if not stated:
        cells.check_not_in_us_units(item.name)
    _check_scale(item, cells.unitless, units)
    if not cells.faults:
        return Argument(shape, cells.values)
    complaints = np.full(len(cells.values), None)
    for fault in cells.faults:
        complaints[fault.rows] = fault.messages
    return Argument(shape, cells.values, complaints)
