"""What was asked, with all that a reviewer needs to ask it again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.quantities import Choice, Input, Label, Option, Quantity
from hydrorate.engine.units import FLOW, HOUR, INTENSITY, TIME
from hydrorate.hydraulics.rainfall import IdfFormula, IdfTable
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows, runoff, storms
from hydrorate.inlets.rainfall.idf import Rainfall
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.table import FIXED, PROFILE, ROAD
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.sheet.inlets import Inlets, kinds_using, words_of
from hydrorate.inlets.sheet.labels import LABELS, SYMBOLS
from hydrorate.tables.printed.table import (
    AS_GIVEN,
    Cell,
    Field,
    Style,
    Table,
    exact_decimals,
    station_style,
)

_STORMS = ("Design rainfall", "Check rainfall")
_MOST_COLUMNS = 10
_FIXED_IN_A_LINE = 40
# A file's longer storms are left out, unless an inlet's time needs them.
_LONGEST_STORM = 2 * HOUR


class _Parameter(NamedTuple):
    item: Input | Option
    value: Cell
    source: str = "given"


def input_tables(inlets: Inlets) -> Iterator[Table]:
    """An input that is the same in every row is a parameter, and the others are columns."""
    declared = (ROAD if inlets.road else ROUTE).inputs
    given = inlets.road.given if inlets.road else inlets.design.inputs
    columns, parameters = [], list(_options(inlets))
    for name, item in declared.items():
        cells = _cells(item, given[name]) if name in given else [None]
        values = set(cells)
        in_rows = len(values) > 1 or isinstance(item, Label) or item in PROFILE
        if in_rows and name in given:
            columns.append(_column(inlets, item, given[name]))
        elif values - {None}:
            parameters.append(_Parameter(item, cells[0]))
        if None in values and _default_counts(inlets, item):
            source = "default, where blank" if len(values) > 1 else "default"
            parameters.append(_Parameter(item, item.shown_default, source))
    notes = ["What is the same in every row is under Parameters."]
    if inlets.road:
        notes.append("A row's section holds up to the next row, but for a linear transition.")
    name, title = ("Profile", "Profile and sections") if inlets.road else ("Inlets", "Inlets")
    yield from _row_tables(name, title, columns, notes)
    for table in (t.ZONES, t.INFLOWS, t.CATALOG, t.GIVEN) if inlets.road else (runoff.INFLOWS,):
        if (read := inlets.design.options[table]) is not None and table.rows:
            items = (it for name, it in table.rows.inputs.items() if name in read.columns)
            columns = [_column(inlets, it, read.columns[it.name]) for it in items]
            if table is t.ZONES and inlets.placed is not None:
                flows = inlets.placed.into_zones / inlets.cumec
                columns.append(inlets.field("Flow into it", flows, FLOW))
            name = "Given inlets" if table is t.GIVEN else table.name.title()
            yield from _row_tables(name, name, columns, [f"{LABELS.within(table.description)}."])
    yield _parameter_table(inlets, parameters)
    for name, (title, idf) in storms_used(inlets).items():
        if idf:
            yield _rainfall(inlets, idf, name, title)


def storms_used(inlets: Inlets) -> dict[str, tuple[str, IdfTable | IdfFormula | None]]:
    """By name: a title that says where the storm came from, and its curve."""
    options, periods = inlets.design.options, (storms.RETURN_PERIOD, storms.CHECK_RETURN_PERIOD)
    columns, found = inlets.road.given if inlets.road else inlets.design.inputs, {}
    for name, storm, period in zip(_STORMS, inlets.storms, periods, strict=True):
        if isinstance(given := dict(options.own).get(storm.source), Rainfall) and storm.idf:
            years = options[period] or given.curves[0][0]
            table = f'the table "{given.title}"' if given.title else "a table with no title"
            source = f"{years:g}-year, from {table}" if years else f"from {table}"
        else:
            source = f"as typed, {given}" if storm.idf else "the intensity as given"
        if storm.idf or storm.intensity.name in columns:
            found[name] = f"{name}: {source}", storm.idf
    return found


def _column(inlets: Inlets, item: Input, column: NDArray[Any]) -> Field:
    style = AS_GIVEN
    if inlets.road and item in (g.STATION, t.STATION_AHEAD, *t.ZONE_ENDS):
        style = station_style(inlets.units)._replace(decimals=exact_decimals(column, 2))
    return Field(LABELS.of(item.name), _cells(item, column), _unit(inlets, item), style)


def _cells(item: Input, column: NDArray[Any]) -> list[Cell]:
    if isinstance(item, Choice):
        return [*words_of(item, column)]
    return [value if value == value else None for value in column.tolist()]


def _unit(inlets: Inlets, item: Input | Option) -> str:
    return inlets.symbol(item.dimension) if isinstance(item, Quantity) else ""


def _default_counts(inlets: Inlets, item: Input) -> bool:
    if item.default is None or item in PROFILE:
        return False
    if item is g.INLET_TIME:
        return any(storm.idf for storm in inlets.storms)
    if item in (inflows.CHECK_FACTOR, runoff.CHECK_SHARE):
        return inlets.has_check_storm
    if item in (g.APPROACH_GRADE, g.APPROACH_SHARE):
        return bool(inlets.in_sag.any())
    return bool(np.isin(inlets.kinds, kinds_using(item)).any())


def _options(inlets: Inlets) -> Iterator[_Parameter]:
    options = replace(inlets.design.options, model=inlets.design.model.id)
    for option in (ROAD if inlets.road else ROUTE).options:
        if not isinstance(option, NamedTable) and (value := options[option]) is not None:
            yield _Parameter(option, str(value).lower() if isinstance(value, bool) else value, "")
    if not (road := inlets.road):
        return
    usual = {t.STATION_STEP: road.step, t.MAX_CROSSING: t.USUAL_CROSSING}
    for item in (it for it in t.PARAMETERS if it is not FIXED):
        if item.name in road.parameters:
            yield _Parameter(item, road.parameters[item.name])
        elif item in usual:
            yield _Parameter(item, usual[item] / inlets.size(item.dimension), "default")
    fixed = [AS_GIVEN.text(it) for it in np.ravel(road.parameters.get(FIXED.name, ())).tolist()]
    for first in range(0, len(fixed), _FIXED_IN_A_LINE):
        yield _Parameter(FIXED, ", ".join(fixed[first : first + _FIXED_IN_A_LINE]))


def _row_tables(name: str, title: str, columns: list[Field], notes: list[str]) -> Iterator[Table]:
    """As many as it takes to fit across a page, each starting with the rows' names."""
    key, *others = columns
    for index, first in enumerate(range(0, len(others), _MOST_COLUMNS)):
        more = f" {index + 1}" if index else ""
        fields = (key, *others[first : first + _MOST_COLUMNS])
        yield Table(name + more, f"{title}, as given{more and ', part' + more}", fields, notes)


def _parameter_table(inlets: Inlets, parameters: list[_Parameter]) -> Table:
    items, values, sources = zip(*parameters, strict=True)
    fields = (
        Field("Parameter", [LABELS.of(item.name) for item in items], prose=True),
        Field("Value", values, prose=True),
        Field("Unit", [_unit(inlets, item) for item in items]),
        Field("Symbol", [SYMBOLS.get(item.name) for item in items]),
        Field("Source", sources),
        Field("Meaning", [LABELS.within(item.description) for item in items], prose=True),
        Field("Name in a request", [item.name for item in items]),
    )
    return Table("Parameters", "Parameters", fields)


def _rainfall(inlets: Inlets, idf: IdfTable | IdfFormula, name: str, title: str) -> Table:
    minute, size, unit = inlets.size(TIME), inlets.size(INTENSITY), inlets.symbol(INTENSITY)
    if isinstance(idf, IdfFormula):
        constants = Field("Constant", [*"abc"]), Field("Value", [idf.a / size, idf.b, idf.c])
        return Table(name, title, constants, [f"i = a / (t + b)^c, in {unit}, with t in minutes."])
    longest = np.fmax.reduce(inlets.results["tc"] * minute, initial=_LONGEST_STORM)
    used = slice(max(int(idf.durations.searchsorted(longest)) + 1, 2))
    fields = (
        Field("Duration", (idf.durations[used] / minute).tolist(), inlets.symbol(TIME)),
        Field("Intensity", (idf.intensities[used] / size).tolist(), unit, Style(4)),
    )
    return Table(name, title, fields, ["Read between these points on logarithmic axes."])
