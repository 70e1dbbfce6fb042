"""A profile from its table's points of intersection, whose curves may be given in four ways."""

import math

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import Cases, above
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import LENGTH
from hydrorate.errors import Refused
from hydrorate.hydraulics.profile import Profile
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road import table as t

LONGEST_ROAD = 200_000.0
_TOUCHING = 1e-6
# A report's K or radius is rounded, and so are the grades behind it.
_SAME_CURVE = 0.03


def station_text(cases: Cases, station: float) -> str:
    return f"{round(station / cases.unit(LENGTH).in_si, 2):.10g}"


def profile_of(cases: Cases) -> Profile:
    stations, elevations = cases[g.STATION], cases[t.ELEVATION]

    def refuse(where: Mask, field: Quantity, template: str) -> None:
        """Name the first such point as `{here}`, and the next as `{there}`."""
        for row in np.flatnonzero(where)[:1]:
            places = np.append(stations, math.nan)[row : row + 2]
            here, there = (station_text(cases, it) for it in places)
            raise Refused(template.format(here=here, there=there), field.name, "bad_profile")

    rising = "station {there} follows station {here}, but stations must rise from row to row"
    refuse(np.diff(stations) <= _TOUCHING, g.STATION, rising)
    if len(cases) < 2:
        raise Refused("a profile needs two or more stations", g.STATION.name, "bad_profile")
    curves = np.abs([cases.filled(it, 0.0) for it in t.CURVES])
    is_point, is_curved = ~np.isnan(elevations), curves.any(axis=0)
    at_an_end = np.isin(np.arange(len(cases)), (0, len(cases) - 1))
    lacking = "station {here} needs an elevation, as an end or a curve's centre"
    refuse(~is_point & (at_an_end | is_curved), t.ELEVATION, lacking)
    ending = "station {here} is an end of the road, so it can have no curve"
    refuse(at_an_end & is_curved, t.CURVE_LENGTH, ending)
    if above(stations[-1:] - stations[0], LONGEST_ROAD):
        message = f"the road is over {LONGEST_ROAD / 1000:g} km long; split it at a crest"
        raise Refused(message, g.STATION.name, "too_large")

    stations, elevations = stations[is_point], elevations[is_point]
    length, k, radius, before, after = curves[:, is_point]
    grades, steepest = np.diff(elevations) / np.diff(stations), g.LONGITUDINAL_SLOPE.limits.high
    refuse(
        above(np.abs(grades), steepest),
        t.ELEVATION,
        f"the grade from station {{here}} to {{there}} is over the possible {steepest:.0%}; "
        "check their elevations and units",
    )
    lopsided = "the curve at station {here} needs both curve_in and curve_out"
    refuse((before > 0) != (after > 0), t.CURVE_IN, lopsided)
    turn = np.pad(np.abs(np.diff(grades)), 1)
    ways = np.array([before + after, length, 100 * k * turn, radius * turn])
    length = ways[(ways > 0).argmax(axis=0), np.arange(len(stations))]
    refuse(
        ((ways > 0) & (np.abs(ways - length) > _SAME_CURVE * length)).any(axis=0),
        t.CURVE_LENGTH,
        "the curve at station {here} is given in ways that disagree; keep one of them",
    )
    before, after = (np.where(it > 0, it, length / 2) for it in (before, after))
    refuse(
        np.diff(stations) - after[:-1] - before[1:] < -_TOUCHING,
        t.CURVE_LENGTH,
        "the curves at stations {here} and {there} overlap, or one passes the other's station; "
        "shorten one",
    )
    return Profile.through(*_symmetric(stations, elevations, grades, before, after))


def _symmetric(
    stations: Column, elevations: Column, grades: Column, before: Column, after: Column
) -> tuple[Column, Column, Column]:
    """An unequal curve is two symmetric parabolas that meet under its point."""
    unequal = before != after
    back, on = np.where(unequal, before / 2, 0.0), after / 2
    pairs = (
        (stations - back, stations + on),
        (elevations - np.append(0.0, grades) * back, elevations + np.append(grades, 0.0) * on),
        (np.where(unequal, before, before + after), after),
    )
    kept = np.column_stack([np.ones_like(unequal), unequal])
    places, levels, lengths = (np.column_stack(it)[kept] for it in pairs)
    return places, levels, lengths
