"""Arrays of anything but plain numbers, read by the same rules as a table's cells."""

import math
import sys
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from hydrorate.engine.quantities import Input, Series
from hydrorate.engine.units import Units
from hydrorate.tables.cells import Cells, read_cells
from hydrorate.tables.columns.sources import Source
from hydrorate.tables.table import Block


def as_cells(item: Input, value: Any, units: Units) -> tuple[tuple[int, ...], Cells]:
    """The shape of the cases in `value`, and their cells."""
    if isinstance(item, Series):
        value = np.asarray(_lists_as_text(value), object)
    if isinstance(value, pl.Series):
        shape, column = value.shape, value
    elif isinstance(value, np.ndarray) and value.dtype.kind in "fM":
        # polars takes no times in whole seconds, minutes or hours.
        flat = value.ravel().astype("datetime64[ms]") if value.dtype.kind == "M" else value.ravel()
        shape, column = value.shape, pl.Series(flat)
    else:
        array = np.asarray(value, object)
        shape, column = array.shape, _texts(array.ravel().tolist())
    block = Block({0: column}, np.arange(len(column)))
    return shape, read_cells(block, Source(item, 0, item.name, None), None, units)


def _lists_as_text(value: Any) -> Any:
    """Numbers side by side are one case's list."""
    if isinstance(value, str | Real) or value is None:
        return value
    if all(issubclass(kind, Real) for kind in set(map(type, value))):
        return ",".join(map(str, value))
    return [_lists_as_text(each) for each in value]


def _texts(cells: list[Any]) -> pl.Series:
    missing = getattr(sys.modules.get("pandas"), "NA", None)
    texts = [
        cell
        if isinstance(cell, str)
        else None
        if cell is None or cell is missing or (isinstance(cell, float) and math.isnan(cell))
        else str(cell)
        for cell in cells
    ]
    return pl.Series(texts, dtype=pl.String)
