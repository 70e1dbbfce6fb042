"""Numbers, lists, arrays and data frame columns as the columns that a calculation takes."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from hydrorate.calculations.declaration import Calculation
from hydrorate.calculations.evaluation import BadCells
from hydrorate.calculations.glossary import Label
from hydrorate.calculations.options import DESCRIPTIONS, Options
from hydrorate.calculations.schemas import validated
from hydrorate.errors import Refused

_OPTIONS = TypeAdapter(Options)


@dataclass(frozen=True)
class Arguments:
    """Flat, broadcast columns. `texts` holds what stood in the place of a number, or None."""

    shape: tuple[int, ...]
    columns: dict[str, NDArray[Any]]
    texts: dict[str, NDArray[np.object_]]

    def block(self, rows: slice) -> tuple[dict[str, NDArray[Any]], dict[str, BadCells]]:
        bad_cells = {}
        for name, texts in self.texts.items():
            bad = np.flatnonzero(texts[rows].astype(bool))
            bad_cells[name] = BadCells(bad, texts[rows][bad].tolist())
        return {name: column[rows] for name, column in self.columns.items()}, bad_cells


def pop_options(calculation: Calculation, given: dict[str, Any]) -> Options:
    chosen = {name: given.pop(name) for name in calculation.option_names if name in given}
    return validated(_OPTIONS, chosen, DESCRIPTIONS)


def read_arguments(calculation: Calculation, given: Mapping[str, Any]) -> Arguments:
    columns: dict[str, NDArray[Any]] = {}
    texts = {}
    for name, value in given.items():
        if isinstance(calculation.inputs[name], Label):
            columns[name] = _labels(value)
        else:
            columns[name], unread = _numbers(value)
            if unread is not None:
                texts[name] = unread
    shapes = {column.shape for column in columns.values()}
    try:
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        sizes = ", ".join(f"{name} {each.shape}" for name, each in columns.items() if each.shape)
        raise Refused(f"the arrays' shapes do not fit together: {sizes}") from None

    def flat(arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return {
            name: (each if each.shape == shape else np.broadcast_to(each, shape)).reshape(-1)
            for name, each in arrays.items()
        }

    return Arguments(shape, flat(columns), flat(texts))


def _numbers(value: Any) -> tuple[NDArray[np.float64], NDArray[np.object_] | None]:
    """NaN in an array is a blank, as in pandas. A lone NaN is a mistake."""
    if isinstance(value, np.ma.MaskedArray):
        value = np.where(np.ma.getmaskarray(value), np.nan, value.data)
    mixed = isinstance(value, list | tuple) and not set(map(type, value)) <= {float, int}
    array = np.asarray(value, dtype=object if mixed else None)
    if array.dtype.kind in "fiu":
        lone_nan = not array.shape and math.isnan(array)
        return array.astype(np.float64, copy=False), np.array("nan", object) if lone_nan else None
    cells = [_number(cell) for cell in array.ravel().tolist()]
    numbers = np.array([math.nan if isinstance(cell, str) else cell for cell in cells])
    texts = np.array([cell if isinstance(cell, str) else None for cell in cells], dtype=object)
    return numbers.reshape(array.shape), texts.reshape(array.shape)


def _number(cell: Any) -> float | str:
    if _is_blank(cell):
        return math.nan
    try:
        number = math.nan if isinstance(cell, bool | np.bool_) else float(cell)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    return str(cell) if math.isnan(number) else number


def _labels(value: Any) -> NDArray[np.object_]:
    array = np.asarray(value, dtype=object)
    labels = [
        cell.strip() or None if type(cell) is str else _label(cell)
        for cell in array.ravel().tolist()
    ]
    return np.array(labels, dtype=object).reshape(array.shape)


def _label(cell: Any) -> str | None:
    """A column of whole numbers turns to floats when it has a blank, so 7.0 is 7."""
    if _is_blank(cell):
        return None
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    missing = getattr(sys.modules.get("pandas"), "NA", None)
    return cell is None or cell is missing or (isinstance(cell, float) and math.isnan(cell))
