"""What was asked, under the names that a reviewer would use to ask it again."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column
from hydrorate.engine.options import EXTRAPOLATE, MODEL, UNITS
from hydrorate.engine.quantities import Choice, Input, Label, Option, Quantity
from hydrorate.engine.units import FLOW, HOUR, INTENSITY, LENGTH, TIME
from hydrorate.hydraulics.rainfall import IdfFormula, IdfTable
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows, runoff, storms
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.rainfall.idf import Rainfall
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.given import run_at
from hydrorate.inlets.road.gutters import JUMP
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.table import FIXED, PROFILE, ROAD
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.sheet.inlets import Inlets, kinds_using, words_of
from hydrorate.tables.printed.table import AS_GIVEN, Cell, Field, Style, Table, station_style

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
                columns.append(
                    inlets.field(
                        "Flow into it", _into_zones(inlets.placed) / inlets.size(FLOW), FLOW
                    )
                )
            name = "Given inlets" if table is t.GIVEN else table.name.title()
            yield from _row_tables(name, name, columns, [f"{table.description.replace('`', '')}."])
    yield _parameter_table(inlets, parameters)
    for name, storm, source in zip(_STORMS, inlets.storms, _sources(inlets), strict=True):
        if storm.idf:
            yield _rainfall(inlets, storm.idf, name, f"{name}: {source}")


def _into_zones(placed: Placed) -> Column:
    """In the design storm: the most that any one gutter brings to each."""
    road, runs, gutters = placed.street.road, placed.street.runs, placed.street.gutters
    most = np.zeros(len(road.zones))
    for side, (end, way) in product(range(road.sides), zip(t.ZONE_ENDS, (1, -1), strict=True)):
        on = run_at(runs, np.full(len(most), side), road.zones[end] - way * 10 * JUMP)
        enters = road.on_side(road.zones, side) & (on >= 0) & (runs.directions[on] == way)
        nodes = gutters.nodes_at(on[enters], road.zones[end][enters] - way * JUMP)
        most[enters] = np.maximum(most[enters], placed.node_flows[0, nodes])
    return most


def rainfall_sources(inlets: Inlets) -> Iterator[str]:
    return (f"{name}: {it}" for name, it in zip(_STORMS, _sources(inlets), strict=True) if it)


def _sources(inlets: Inlets) -> Iterator[str]:
    """By storm, and empty for one that is not given."""
    options, periods = inlets.design.options, (storms.RETURN_PERIOD, storms.CHECK_RETURN_PERIOD)
    columns = inlets.road.given if inlets.road else inlets.design.inputs
    for storm, period in zip(inlets.storms, periods, strict=True):
        given = dict(options.own).get(storm.source)
        if storm.idf is None:
            yield f"{storm.intensity.name} as given" * (storm.intensity.name in columns)
        elif isinstance(given, Rainfall):
            years = options[period] or given.curves[0][0]
            table = f'the table "{given.title}"' if given.title else "a table with no title"
            yield f"{years:g}-year, from {table}" if years else f"from {table}"
        else:
            yield f"as typed, {given}"


def _column(inlets: Inlets, item: Input, column: NDArray[Any]) -> Field:
    is_station = inlets.road and item in (g.STATION, t.STATION_AHEAD, *t.ZONE_ENDS)
    style = _exact_station(inlets, column[~np.isnan(column)]) if is_station else AS_GIVEN
    return Field(item.name, _cells(item, column), _unit(inlets, item), style)


def _cells(item: Input, column: NDArray[Any]) -> list[Cell]:
    if isinstance(item, Choice):
        return [*words_of(item, column)]
    return [value if value == value else None for value in column.tolist()]


def _unit(inlets: Inlets, item: Input | Option) -> str:
    return inlets.symbol(item.dimension) if isinstance(item, Quantity) else ""


def _exact_station(inlets: Inlets, stations: NDArray[Any]) -> Style:
    exact = (it for it in range(2, 6) if (np.abs(stations.round(it) - stations) < 1e-7).all())
    return station_style(inlets.units)._replace(decimals=next(exact, 6))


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
    options = inlets.design.options
    yield _Parameter(UNITS, options.units, "")
    yield _Parameter(MODEL, inlets.design.model.id, "")
    yield _Parameter(EXTRAPOLATE, str(options.extrapolate).lower(), "")
    yield _Parameter(LONG_OPENINGS, options[LONG_OPENINGS], "")
    for period in (storms.RETURN_PERIOD, storms.CHECK_RETURN_PERIOD):
        if options[period] is not None:
            yield _Parameter(period, options[period])
    if not (road := inlets.road):
        return
    if options[t.TRANSITIONS]:
        yield _Parameter(t.TRANSITIONS, options[t.TRANSITIONS])
    for switch in (t.FLANKING, t.PLACE):
        yield _Parameter(switch, str(options[switch]).lower(), "")
    parameters, usual = (
        road.parameters,
        {
            t.STATION_STEP.name: road.step / inlets.size(LENGTH),
            t.MAX_CROSSING.name: t.USUAL_CROSSING / inlets.size(FLOW),
        },
    )
    for item in (it for it in t.PARAMETERS if it is not FIXED):
        if item.name in parameters:
            yield _Parameter(item, parameters[item.name])
        elif item.name in usual:
            yield _Parameter(item, usual[item.name], "default")
    fixed = [AS_GIVEN.text(it) for it in np.ravel(parameters.get(FIXED.name, ())).tolist()]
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
        Field("Name", [item.name for item in items]),
        Field("Value", values, prose=True),
        Field("Unit", [_unit(inlets, item) for item in items]),
        Field("Source", sources),
        Field("Meaning", [item.description.replace("`", "") for item in items], prose=True),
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
