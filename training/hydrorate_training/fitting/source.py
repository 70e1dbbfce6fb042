"""Reading a user's file, and holding its rows to the service's own checks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Input, Measure
from hydrorate.engine.units import Units
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry, load_registry
from hydrorate.tables.measurements import Measurements, read_columns


@dataclass(frozen=True)
class Source:
    """A file, and what its owner says of it. `free_flow` makes a missing tailwater an outfall.

    `constants` are inputs for every row, as their flags were read. A `dated` one has the gaugings
    of one site, and only it reads dates.
    """

    path: Path
    units: Units | None = None
    columns: str | None = None
    sheet: str | None = None
    free_flow: bool = False
    computed: bool = False
    constants: Mapping[str, float | Measure] = field(default_factory=dict)
    dated: bool = False
    ignore: str | None = None
    header_row: int | None = None
    date_order: str | None = None
    encoding: str | None = None


@cache
def bundled_models() -> Registry:
    return load_registry()


def read(source: Source, wanted: Iterable[Input]) -> Measurements:
    items = list(wanted)
    bare = [it for it in items if isinstance(source.constants.get(it.name), float)]
    file = read_columns(
        source.path,
        items,
        source.units,
        source.columns,
        source.sheet,
        bare,
        source.ignore,
        source.header_row,
        source.encoding,
    )
    if file.columns and not len(file.row_numbers):
        raise Refused(f"{source.path.name} has a header but no rows")
    return file


def check_not_overlooked(
    source: Source, file: Measurements, calculation: Calculation, item: Input
) -> None:
    if item.name not in file.columns and f"{item.name}:" not in (source.columns or ""):
        file.check_not_overlooked(item, calculation.inputs)


def refuse_rows(file: Measurements, bad: Mask, why: str) -> None:
    """Stop at the first `bad` row, since dropping rows unasked would change the model."""
    if count := np.count_nonzero(bad):
        others = f" ({count:,} rows need correcting or removing)" if count > 1 else ""
        raise Refused(f"row {file.row_numbers[bad.argmax()]}: {why}{others}")


def by_default_model(
    calculation: Calculation, file: Measurements, columns: Mapping[str, Column] | None = None
) -> dict[str, NDArray[Any]]:
    """The results for the file's columns, or for `columns` in their place."""
    given = file.columns if columns is None else columns
    options = Options(extrapolate=True)
    if lacking := calculation.lacking(given, options):
        raise file.missing(lacking)
    faults = [fault for fault in file.faults if fault.field in calculation.inputs]
    answer = evaluate(calculation, given, options, bundled_models(), faults)
    if (refused := answer.verdicts.refused).any():
        refuse_rows(file, refused, str(answer.verdicts.refusal(int(refused.argmax()))))
    return answer.arrays()
