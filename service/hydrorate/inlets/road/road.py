"""A road as its tables and parameters describe it, checked and in SI."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.evaluation import checked_cases
from hydrorate.engine.further import check_none_refused, rows_of
from hydrorate.engine.input_checks import check_limits
from hydrorate.engine.jobs import Task
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import FOOT, LENGTH
from hydrorate.errors import Refused
from hydrorate.hydraulics.profile import Profile
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.points import profile_of, station_text
from hydrorate.inlets.storms import Storm, given_storms

MOST_INLETS = 20_000
# Stations closer than this are one.
SAME_STATION = 0.005
_BOTH_SIDES = "the table has both sides, but the profile one gutter; give left_slope and the rest"
_USUAL_STEPS = {"si": 0.5, "us": FOOT}


@dataclass(frozen=True)
class Road:
    """`sections` has a row for each of the profile's, and `given` the same in the caller's units.

    `slopes` and `widths` have a row for each gutter, and `rates` are the slopes' changes per metre.
    `storms` are the design storm and any check storm.
    """

    profile: Profile
    sections: Cases
    given: Mapping[str, NDArray[Any]]
    slopes: Column
    rates: Column
    widths: Column
    storms: tuple[Storm, ...]
    zones: Cases
    inflows: Cases
    inlets: Cases
    parameters: Mapping[str, Any]

    @property
    def sides(self) -> int:
        return len(self.slopes)

    @property
    def usual_step(self) -> float:
        return _USUAL_STEPS[self.sections.options.units]

    @property
    def step(self) -> float:
        return float(self.parameter(t.STATION_STEP, self.usual_step))

    def parameter(self, item: Quantity, default: Any = math.inf) -> Any:
        value = self.parameters.get(item.name)
        return default if value is None else value * self.sections.unit(item.dimension).in_si

    def without_inlets(self) -> "Road":
        parameters = {name: it for name, it in self.parameters.items() if name != t.FIXED.name}
        return replace(self, inlets=self.inlets.subset(np.empty(0, np.intp)), parameters=parameters)

    def rows_at(self, stations: Column) -> Rows:
        changes = self.sections[g.STATION]
        return np.clip(np.searchsorted(changes, stations) - 1, 0, len(changes) - 2)

    def slope_at(self, side: int | Rows, stations: Column, rows: Rows | None = None) -> Column:
        """At a step there are two, so the caller may say in which `rows`."""
        rows = self.rows_at(stations) if rows is None else rows
        along = stations - self.sections[g.STATION][rows]
        slopes: Column = self.slopes[side, rows] + self.rates[side, rows] * along
        return slopes

    def sides_of(self, table: Cases) -> Rows:
        return table.filled(t.SIDE, 0.0).astype(np.intp) * (self.sides > 1)

    def zones_on(self, side: int) -> Cases:
        own = (self.zones[t.SIDE] != 1 - side) | (self.sides == 1)
        return self.zones.subset(np.flatnonzero(own))

    def place(self, station: float) -> str:
        return f"at station {station_text(self.sections, station)}"

    def on_plans(self, stations: Column) -> Column:
        """The profile's stations run on unbroken, where the plans' jump at each equation."""
        changes, ahead = self.sections[g.STATION], self.sections[t.STATION_AHEAD]
        jumps = ~np.isnan(ahead)
        ways = np.where(self.sections.chose(t.NUMBERING, "decreasing"), -1.0, 1.0)
        past = np.searchsorted(changes[jumps], stations + 1e-6)
        shifts = np.append(0.0, (ahead - ways * changes)[jumps])
        found: Column = np.append(1.0, ways[jumps])[past] * stations + shifts[past]
        return found

    def refusal(self, station: float, words: str, field: str | None, code: str) -> Refused:
        return Refused(f"{self.place(station)}, {words}", field, code)


def too_many() -> Refused:
    return Refused(f"the road needs over {MOST_INLETS:,} inlets; split it", None, "too_large")


def read_road(task: Task) -> Road:
    assert task.table is not None
    table, options, kept = task.table, task.options, {it.name for it in t.PROFILE}
    given = {name: it if name in kept else _carried_down(it) for name, it in table.columns.items()}
    cases = checked_cases(t.ROAD, given, options, task.registry, table.faults)
    for row in np.flatnonzero(cases.verdicts.refused).tolist():
        raise cases.verdicts.refusal(row).within(f"row {table.row_numbers[row]}")
    profile, both = profile_of(cases), _has_both_gutters(cases)
    signed = t.SLOPES if both else (t.CROSS_SLOPE,)
    slopes, rates = np.stack([_transitions(cases, it, table.columns) for it in signed], axis=1)
    storms = given_storms(cases)
    _check_settings(cases, task.inputs, storms)
    road = Road(
        profile,
        cases,
        given,
        slopes,
        rates,
        np.array([cases[it] for it in (t.WIDTHS if both else [g.DRAINED_WIDTH])]),
        storms,
        rows_of(t.ZONES, options, task.registry),
        inflows.read(t.INFLOWS, cases, storms),
        rows_of(t.GIVEN, options, task.registry),
        task.inputs,
    )
    _check_places(road)
    return road


def _carried_down(column: Column) -> Column:
    """A blank cell keeps the value above it."""
    latest = np.maximum.accumulate(np.where(np.isnan(column), 0, np.arange(len(column))))
    return column[latest]


def _check_settings(cases: Cases, given: Mapping[str, Any], storms: tuple[Storm, ...]) -> None:
    for item in (it for it in t.PARAMETERS if it.name in given and it is not t.FIXED):
        value = given[item.name] * cases.unit(item.dimension).in_si
        check_limits(cases, item, np.full(len(cases), value))
    for storm in storms:
        if storm.idf and cases.has(storm.intensity):
            name = storm.intensity.name
            raise Refused(f"give {name} or {storm.source}, not both", name, "conflict")
        storm.check_duration(cases)
    for row in np.flatnonzero(cases.verdicts.refused).tolist():
        raise cases.verdicts.refusal(row)


def _has_both_gutters(cases: Cases) -> bool:
    of_both = [it for it in (*t.SLOPES, *t.WIDTHS) if cases.has(it)]
    of_one = [it for it in (t.CROSS_SLOPE, g.DRAINED_WIDTH) if cases.has(it)]
    if of_both and (of_one or len(of_both) < 4):
        raise Refused(
            "give cross_slope and drained_width for one gutter, or for both all of left_slope, "
            "right_slope, left_width and right_width",
            of_both[0].name,
            "conflict",
        )
    return bool(of_both)


def _transitions(
    cases: Cases, item: Quantity, written: Mapping[str, Column]
) -> tuple[Column, Column]:
    """Each row's slope and its rate. On a linear transition a blank lies between its neighbours."""
    slopes, stations, how = cases[item], cases[g.STATION], cases.options[t.TRANSITIONS]
    if how is None and np.ptp(np.nan_to_num(slopes)):
        raise Refused(
            f"{item.name} changes along the road; say how, with transitions=linear or "
            "transitions=step",
            t.TRANSITIONS.name,
            "missing",
            ways_on=[{t.TRANSITIONS.name: it} for it in t.TRANSITIONS.values],
        )
    if how != "linear" or np.isnan(slopes).any():
        return slopes, np.zeros_like(slopes)
    stated = ~np.isnan(written[item.name])
    slopes = np.interp(stations, stations[stated], slopes[stated])
    return slopes, np.append(np.diff(slopes) / np.diff(stations), 0.0)


def _check_places(road: Road) -> None:
    first, last = road.sections[g.STATION][[0, -1]]
    ends = " to ".join(station_text(road.sections, it) for it in (first, last))
    off = f"off the road, which runs from {ends}"

    def is_off(start: Column, end: Column) -> Mask:
        beyond: Mask = (end < first - SAME_STATION) | (start > last + SAME_STATION)
        return beyond

    start, end = (road.zones[it] for it in t.ZONE_ENDS)
    road.zones.refuse(end < start, "conflict", "end", "the zone ends before it starts")
    road.zones.refuse(is_off(start, end), "conflict", "start", f"the zone is {off}")
    tables: dict[NamedTable, Cases] = {t.INFLOWS: road.inflows, t.GIVEN: road.inlets}
    for rows in tables.values():
        rows.refuse(is_off(rows[g.STATION], rows[g.STATION]), "conflict", "station", f"it is {off}")
        message = "side is required, since the road has two gutters"
        rows.refuse(np.isnan(rows[t.SIDE]) & (road.sides > 1), "missing", t.SIDE.name, message)
    for table, rows in (tables | {t.ZONES: road.zones}).items():
        both = (rows[t.SIDE] == 1) & (rows[t.SIDE] == 0).any() & (road.sides == 1)
        rows.refuse(both, "conflict", "side", _BOTH_SIDES)
        check_none_refused(table, rows)
    fixed = np.array(road.parameters.get(t.FIXED.name, ())) * road.sections.unit(LENGTH).in_si
    for station in fixed[is_off(fixed, fixed)]:
        raise road.refusal(station, f"fixed is {off}", t.FIXED.name, "conflict")
    if max(len(road.zones), len(road.inflows), len(road.inlets)) > MOST_INLETS:
        raise Refused(f"a table has over {MOST_INLETS:,} rows; split the road", None, "too_large")
