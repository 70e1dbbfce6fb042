"""The job `layout`: from a road's tables to its inlets, which `route` answers for it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Rows
from hydrorate.engine.cases import Cases, above
from hydrorate.engine.declaration import NamedTable, ResultTable, Tally
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.jobs import Job, Outcome, Task
from hydrorate.engine.quantities import Choice, Label, Quantity
from hydrorate.engine.units import FLOW, LENGTH
from hydrorate.engine.verdicts import STATUSES, Remark
from hydrorate.errors import Refused
from hydrorate.inlets import glossary as g
from hydrorate.inlets import limits, moved, route, runoff
from hydrorate.inlets.design import FORMATS, IN_WORDS, Design
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road import verdicts
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.placement import as_given, cheapest
from hydrorate.inlets.road.road import read_road
from hydrorate.inlets.road.rows import route_inputs, tidy
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.street import Street
from hydrorate.inlets.road.trace import trace
from hydrorate.inlets.route import ROUTE

if TYPE_CHECKING:
    import polars as pl

# These say that an inlet is flooded, which is an answer. Any other refusal is of an input.
_FLOODED = ("too_deep", "upstream")
_UNFLANKED = (
    "this sag lacks a flanking inlet within its allowed pond; lengthen its curve, offer a shorter "
    "inlet, or if the water has another outlet give flanking=false"
)
_LEAVING = {
    "leaves_start": "Flow that leaves the road at its first station, as laid out",
    "leaves_end": "Flow that leaves the road at its last station, as laid out",
}
_TOTAL_COST = {"total_cost": "Of all the inlets; without a catalogue, their number"}
_ALONG = {
    "stations": g.STATION,
    "elevations": Quantity("elevation", LENGTH, "Of the gutter"),
    "flows": Quantity("flow", FLOW, "In the design storm"),
    "spreads": Quantity("spread", LENGTH, "Null under a cross slope of 0.5%", nullable=True),
    "depths": Quantity("depth", LENGTH, "At the curb; null with `spread`", nullable=True),
    "allowed": g.MAX_SPREAD,
}
_GUTTERS = ResultTable(
    "gutters",
    "The water along each gutter, without the ponds; an inlet's station comes twice",
    (t.SIDE, *_ALONG.values()),
)


@np.errstate(all="ignore")
def _designed(task: Task) -> Design:
    street = Street.of(read_road(task))
    placed = Placed.of(cheapest(street) if task.options[t.PLACE] else as_given(street))
    doubts, flat = verdicts.doubts(placed), verdicts.flat_places(placed)
    if not len(placed):
        _check_needs_no_inlet(placed)

    def compute(cases: Cases) -> Mapping[str, NDArray[Any]]:
        def say(remarks: Mapping[Remark, Rows]) -> None:
            for remark, nodes in remarks.items() if len(placed) else ():
                cases.verdicts.remark(np.unique(verdicts.owners(placed, nodes)), remark)

        say(doubts)
        ratios = verdicts.ratios(placed)
        results = route.compute(cases, ratios)
        cases.note(ratios[t.FLANKING.name] > 1, "unflanked", _UNFLANKED, t.FLANKING.name)
        say(flat | verdicts.undrained(placed))
        cases.verdicts.remark(verdicts.renumbered(placed), verdicts.PAST_EQUATION)
        return results

    inputs = route_inputs(placed)
    # The rows hold the inflows already.
    own = tuple(it for it in task.options.own if it[0] != runoff.INFLOWS.name)
    options = replace(task.options, own=own)
    answer = evaluate(replace(ROUTE, compute=compute), inputs, options, task.registry)
    for row in np.flatnonzero(answer.verdicts.refused).tolist():
        if (refusal := answer.verdicts.refusal(row)).code not in _FLOODED:
            raise refusal.within(street.road.place(placed.stations[row]))
    return Design(inputs, answer, task.options, placed, title=task.title)


def _check_needs_no_inlet(placed: Placed) -> None:
    """An empty answer has no row to say what fails or is in doubt."""
    road, (nodes, names, shares) = placed.street.road, verdicts.breaches(placed)
    for worst in np.argsort(-shares)[:1] if above(shares, 1.0).any() else ():
        placing = road.sections.options[t.PLACE]
        why = "no inlet can stand above it" if placing else "no inlet is given"
        words = f"the road fails on {limits.NAMES[names[worst]]}, and {why}"
        raise road.refusal(placed.street.gutters.stations[nodes[worst]], words, None, "no_solution")
    for doubt, nodes in (verdicts.doubts(placed) | verdicts.flat_places(placed)).items():
        if len(nodes) and doubt.status == "extrapolated" and not road.sections.options.extrapolate:
            message = f"no inlet seems to be needed, but {doubt.message}"
            raise Refused(message, doubt.field, doubt.code, doubt.bounds, [{"extrapolate": True}])


def _layout(task: Task) -> Outcome:
    design = _designed(task)
    placed = design.placed
    assert placed is not None
    unit = FLOW.unit(task.options.units)
    start, end = (placed.ending_at(it) / unit.in_si for it in (Foot.START, Foot.END))
    leaving = dict(zip(_LEAVING, (start, end), strict=True))
    cost = float(placed.street.catalog.costs[placed.entries].sum())
    lines = [
        f"leaves the road: {start:.4g} {unit.symbol} at its start, "
        f"{end:.4g} {unit.symbol} at its end"
    ]
    return replace(
        design.outcome(_table(design, placed, leaving)),
        figures=leaving | dict.fromkeys(_TOTAL_COST, cost),
        lines=lines + [f"cost: {cost:,.10g}"] * bool(len(placed.street.catalog.rows)),
        tables={_GUTTERS.name: partial(_gutters, placed)},
    )


def _sides(placed: Placed, sides: np.ndarray) -> "pl.Series":
    import polars as pl

    names = t.SIDES if placed.street.road.sides > 1 else [None]
    return pl.Series(t.SIDE.name, names, dtype=pl.String).gather(sides)


def _gutters(placed: Placed) -> "pl.DataFrame":
    import polars as pl

    found, unit = trace(placed), placed.street.road.sections.unit
    columns = (
        pl.Series(it.name, getattr(found, name) / unit(it.dimension).in_si, nan_to_null=True)
        for name, it in _ALONG.items()
    )
    return pl.DataFrame([_sides(placed, found.sides), *columns])


def _table(design: Design, placed: Placed, leaving: Mapping[str, float]) -> "pl.DataFrame":
    import polars as pl

    def column(name: str, values: np.ndarray) -> pl.Series:
        item = ROUTE.inputs[name]
        if isinstance(item, Label):
            return pl.Series(name, values.tolist(), dtype=pl.String)
        numbers = pl.Series(name, values, nan_to_null=True)
        if isinstance(item, Choice):
            return pl.Series(name, item.values).gather(numbers.cast(pl.UInt32))
        return numbers

    street = placed.street
    metre, catalog = street.road.sections.unit(LENGTH).in_si, street.catalog
    inputs = {name: column(name, values) for name, values in design.inputs.items()}
    stations = pl.Series("station", tidy(placed.stations / metre))
    costs = catalog.costs[placed.entries] * (1.0 if len(catalog.rows) else np.nan)
    first = [
        inputs.pop(g.INLET_ID.name),
        stations,
        inputs.pop(g.ROLE.name),
        _sides(placed, placed.sides),
        pl.Series(t.ENTRY.name, placed.names, dtype=pl.String),
        pl.Series(t.COST.name, costs, nan_to_null=True),
    ]
    last = [
        pl.Series("elevation", street.runs.elevation_at(placed.sides, placed.stations) / metre),
        *(pl.Series(name, np.full(len(placed), it)) for name, it in leaving.items()),
        stations.alias(moved.LAID_OUT_AT.name),
    ]
    if street.road.sections.has(t.STATION_AHEAD):
        last.append(pl.Series("on_plans", tidy(street.road.on_plans(placed.stations) / metre)))
    table = pl.DataFrame([*first, *inputs.values(), *design.answer.frame(), *last])
    return table.with_columns(pl.col(limits.PASSES.name).fill_null(False))


def _row_type() -> Any:
    from hydrorate.engine import schemas

    fields = {
        **schemas.cell_fields(ROUTE),
        "station": schemas.required(float, "Of the inlet"),
        "role": schemas.required(schemas.type_of(g.ROLE), "Why it is there"),
        **schemas.result_fields(ROUTE, in_table=True),
        "elevation": schemas.required(float, "Of the gutter at the inlet"),
        **{name: schemas.required(float, words) for name, words in _LEAVING.items()},
        "laid_out_at": schemas.required(float, moved.LAID_OUT_AT.description),
        "side": schemas.required(schemas.type_of(t.SIDE) | None, "Null on a road of one gutter"),
        "name": schemas.required(str | None, t.ENTRY.description),
        "cost": schemas.required(float | None, "As in the catalogue"),
    }
    return schemas.list_of(schemas.open_record_type("CurbInletLayoutRow", fields))


LAYOUT = Job.over(
    NamedTable(
        "profile",
        "The road's points of intersection and sections, as a table or as LandXML",
        rows=t.ROAD,
        reader="hydrorate.inlets.road.landxml.profile:read_profile",
    ),
    parameters=t.PARAMETERS,
    summary="Place the cheapest inlets that keep a road within its limits, or check given ones",
    details="Takes a table of the profile's points of intersection, or LandXML. A row's section "
    "holds up to the next row, and a blank cell keeps the value above it. The answer has a row per "
    f"inlet, which `route` takes as it is. {IN_WORDS}",
    result_tables=(ResultTable("inlets", "A row for each inlet"), _GUTTERS),
    formats=("json", "csv", "xlsx", "parquet", "arrow", *FORMATS),
    own_formats=FORMATS,
    tally=Tally("inlets", STATUSES, "Rows"),
    figures=_LEAVING | _TOTAL_COST,
    checks_design=True,
    run=_layout,
    json_type=_row_type,
)
