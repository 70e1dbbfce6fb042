"""The table that describes a road: its profile and its sections, read and checked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows
from hydrorate.engine.cases import Cases, above
from hydrorate.engine.declaration import Declaration, Either
from hydrorate.engine.evaluation import checked_cases
from hydrorate.engine.jobs import Task
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import LENGTH
from hydrorate.errors import Refused
from hydrorate.hydraulics.profile import Profile
from hydrorate.inlets import any_inlet, check_storm
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import GUTTER, RUNOFF
from hydrorate.inlets.storms import IDF

ELEVATION = Quantity(
    "elevation",
    LENGTH,
    "Of the gutter's point of intersection; blank in a row that only changes the section",
    Limits(-500.0, 9000.0),
    ("elev", "level", "PVI elevation", "VPI elevation"),
    nullable=True,
)
CURVE_LENGTH = Quantity(
    "curve_length",
    LENGTH,
    "Of the parabolic vertical curve centred there",
    Limits(high=10_000.0),
    ("LVC", "VC", "VCL", "VC length"),
    default=0.0,
    suggested_by=r"curve|\bl?vc|^l(en(gth)?|\w)?$|^k$",
)
PROFILE = (g.STATION, ELEVATION, CURVE_LENGTH)
# In a profile, L is the length of a curve.
_INLET_LENGTH = replace(g.INLET_LENGTH, symbols=())

_EXAMPLE_SECTION = {
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "drained_width": 12.0,
    "runoff_coefficient": 0.9,
    "rainfall_intensity": 120.0,
    "max_spread": 2.5,
    "inlet_length": 3.0,
    "opening_height": 0.15,
}

ROAD = any_inlet.declare(
    Declaration,
    any_inlet.ON_GRADE,
    any_inlet.IN_SAG,
    name="layout",
    only_default_model=True,
    closed=True,
    equations=(RUNOFF, GUTTER),
    summary="A road's profile and sections",
    required=(
        g.STATION,
        ELEVATION,
        g.ANY_MANNING_N,
        g.DRAINED_WIDTH,
        g.RUNOFF_COEFFICIENT,
        g.MAX_SPREAD,
        _INLET_LENGTH,
    ),
    either=(Either(((g.RAINFALL_INTENSITY,),), "or idf", waived_by=(IDF, None)),),
    optional=(CURVE_LENGTH, g.INLET_TIME, *check_storm.INPUTS),
    example={
        "station": [0.0, 250.0, 600.0],
        "elevation": [105.0, 100.0, 105.25],
        "curve_length": [0.0, 100.0, 0.0],
        **{name: [value] * 3 for name, value in _EXAMPLE_SECTION.items()},
    },
)

LONGEST_ROAD = 200_000.0
_TOUCHING = 1e-6


@dataclass(frozen=True)
class Road:
    """`sections` has a row for each of the table's, and `given` the same in the caller's units."""

    profile: Profile
    sections: Cases
    given: Mapping[str, NDArray[Any]]

    def refusal(self, station: float, words: str, field: str | None, code: str) -> Refused:
        return Refused(f"at station {station_text(self.sections, station)}, {words}", field, code)


def station_text(cases: Cases, station: float) -> str:
    return f"{round(station / cases.unit(LENGTH).in_si, 2):.10g}"


def read_road(task: Task) -> Road:
    assert task.table is not None
    given = {
        name: column if ROAD.inputs[name] in PROFILE else _carried_down(column)
        for name, column in task.table.columns.items()
    }
    cases = checked_cases(ROAD, given, task.options, task.registry, task.table.faults)
    dry, sloping = np.zeros(len(cases)), np.full(len(cases), 0.01)
    any_inlet.capture(cases.with_column(g.LONGITUDINAL_SLOPE, sloping), dry, g.GUTTER_FLOW)
    for row in np.flatnonzero(cases.verdicts.refused).tolist():
        raise cases.verdicts.refusal(row).within(f"row {task.table.row_numbers[row]}")
    return Road(_profile(cases), cases, given)


def _carried_down(column: Column) -> Column:
    """A blank cell keeps the value above it."""
    latest = np.maximum.accumulate(np.where(np.isnan(column), 0, np.arange(len(column))))
    return column[latest]


def _profile(cases: Cases) -> Profile:
    stations, curves = cases[g.STATION], cases[CURVE_LENGTH]

    def refuse(rows: Rows, field: Quantity, template: str) -> None:
        """Name the first of `rows` as `{here}`, and the next point as `{there}`."""
        for row in rows[:1]:
            here, there = (
                station_text(cases, it) for it in np.append(stations, math.nan)[row:][:2]
            )
            raise Refused(template.format(here=here, there=there), field.name, "bad_profile")

    refuse(
        np.flatnonzero(np.diff(stations) <= _TOUCHING),
        g.STATION,
        "station {there} follows station {here}, but stations must rise from row to row",
    )
    is_point = ~np.isnan(cases[ELEVATION])
    if len(cases) < 2:
        raise Refused("a profile needs two or more stations", g.STATION.name, "bad_profile")
    at_an_end = np.isin(np.arange(len(cases)), (0, len(cases) - 1))
    lacking = np.flatnonzero(~is_point & (at_an_end | (curves > 0)))
    refuse(lacking, ELEVATION, "station {here} needs an elevation, as an end or a curve's centre")
    refuse(
        np.flatnonzero(at_an_end & (curves > 0)),
        CURVE_LENGTH,
        "station {here} is an end of the road, so it can have no curve",
    )
    if above(stations[-1:] - stations[0], LONGEST_ROAD):
        message = f"the road is over {LONGEST_ROAD / 1000:g} km long; split it at a crest"
        raise Refused(message, g.STATION.name, "too_large")

    stations, elevations, curves = (it[is_point] for it in (stations, cases[ELEVATION], curves))
    straights = np.diff(stations) - (curves[:-1] + curves[1:]) / 2
    refuse(
        np.flatnonzero(straights < -_TOUCHING),
        CURVE_LENGTH,
        "the curves at stations {here} and {there} overlap, or one passes the other's station; "
        "shorten one",
    )
    grades = np.abs(np.diff(elevations) / np.diff(stations))
    refuse(
        np.flatnonzero((grades < 1e-9) & (straights > _TOUCHING)),
        ELEVATION,
        "the road has no fall from station {here} to {there}, so its gutter does not drain",
    )
    steepest = g.LONGITUDINAL_SLOPE.limits.high
    refuse(
        np.flatnonzero(above(grades, steepest)),
        ELEVATION,
        f"the grade from station {{here}} to {{there}} is over the possible {steepest:.0%}; "
        "check their elevations and units",
    )
    return Profile.through(stations, elevations, curves)
