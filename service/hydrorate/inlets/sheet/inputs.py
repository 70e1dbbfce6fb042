"""What was asked, under the names that a reviewer would use to ask it again."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.options import EXTRAPOLATE, MODEL, UNITS
from hydrorate.engine.quantities import Choice, Input, Label, Option, Quantity
from hydrorate.engine.units import HOUR, INTENSITY, TIME
from hydrorate.hydraulics.rainfall import IdfFormula, IdfTable
from hydrorate.inlets import glossary as g
from hydrorate.inlets import storms
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.road.answer import FIXED, MAX_SPACING
from hydrorate.inlets.road.table import PROFILE, ROAD
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.sheet.inlets import Inlets, kinds_using, words_of
from hydrorate.tables.printed.table import AS_GIVEN, Cell, Field, Style, Table, station_style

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
            style = _exact_station(inlets, given) if item is g.STATION else AS_GIVEN
            columns.append(Field(name, cells, _unit(inlets, item), style))
        elif values - {None}:
            parameters.append(_Parameter(item, cells[0]))
        if None in values and _default_counts(inlets, item):
            source = "default, where blank" if len(values) > 1 else "default"
            parameters.append(_Parameter(item, item.shown_default, source))
    yield from _row_tables(inlets, columns)
    yield _parameter_table(inlets, parameters)
    periods = (storms.RETURN_PERIOD, storms.CHECK_RETURN_PERIOD)
    for name, storm, period in zip(("Design", "Check"), inlets.storms, periods, strict=True):
        if storm.idf:
            years = inlets.design.options[period]
            title = f"{name} rainfall" + (f", {years:g}-year" if years else "")
            yield _rainfall(inlets, storm.idf, f"{name} rainfall", title)


def _cells(item: Input, column: NDArray[Any]) -> list[Cell]:
    if isinstance(item, Choice):
        return [*words_of(item, column)]
    return [value if value == value else None for value in column.tolist()]


def _unit(inlets: Inlets, item: Input | Option) -> str:
    return inlets.symbol(item.dimension) if isinstance(item, Quantity) else ""


def _exact_station(inlets: Inlets, given: Mapping[str, NDArray[Any]]) -> Style:
    stations = given[g.STATION.name]
    exact = (it for it in range(2, 6) if np.abs(stations.round(it) - stations).max() < 1e-7)
    return station_style(inlets.units)._replace(decimals=next(exact, 6))


def _default_counts(inlets: Inlets, item: Input) -> bool:
    if item.default is None or item in PROFILE:
        return False
    if item is g.INLET_TIME:
        return any(storm.idf for storm in inlets.storms)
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
    parameters = inlets.road.parameters if inlets.road else {}
    if MAX_SPACING.name in parameters:
        yield _Parameter(MAX_SPACING, parameters[MAX_SPACING.name])
    fixed = [AS_GIVEN.text(it) for it in np.ravel(parameters.get(FIXED.name, ())).tolist()]
    for first in range(0, len(fixed), _FIXED_IN_A_LINE):
        yield _Parameter(FIXED, ", ".join(fixed[first : first + _FIXED_IN_A_LINE]))


def _row_tables(inlets: Inlets, columns: list[Field]) -> Iterator[Table]:
    """As many as it takes to fit across a page, each starting with the rows' names."""
    name, title = ("Profile", "Profile and sections") if inlets.road else ("Inlets", "Inlets")
    notes = ["What is the same in every row is under Parameters."]
    if inlets.road:
        notes.append("A row's section holds up to the next row. Curves are centred parabolas.")
    key, *others = columns
    for index, first in enumerate(range(0, len(others), _MOST_COLUMNS)):
        more = f" {index + 1}" if index else ""
        fields = (key, *others[first : first + _MOST_COLUMNS])
        yield Table(name + more, f"{title} as given{more and ', part' + more}", fields, notes)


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
