"""From a road's table to its inlets, answered by `route` so that the two always agree."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases, above
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.input_checks import check_limits
from hydrorate.engine.jobs import Task
from hydrorate.engine.quantities import Limits, Quantity, Series
from hydrorate.engine.units import FLOW, FOOT, INTENSITY, LENGTH
from hydrorate.errors import Refused
from hydrorate.hydraulics.profile import LEAST_GRADE
from hydrorate.inlets import check_storm, dispatch
from hydrorate.inlets import glossary as g
from hydrorate.inlets.design import Alignment, Design, Trace
from hydrorate.inlets.road.drainage import mean_rain
from hydrorate.inlets.road.ends import check_ends
from hydrorate.inlets.road.rows import Row, rows_of
from hydrorate.inlets.road.street import Street, place_inlets
from hydrorate.inlets.road.table import read_road, station_text
from hydrorate.inlets.road.trace import trace
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.storms import storms_of

MAX_SPACING = Quantity(
    "max_spacing",
    LENGTH,
    "Greatest distance from an inlet to the next below it",
    Limits(positive=True),
)
FIXED = Series.of(
    g.STATION,
    name="fixed",
    description="Stations that must have an inlet",
    symbols=(),
    longest=5000,
)

# HEC-22 asks for the least grade within this distance of a low point.
_LONGEST_FLAT = 50 * FOOT


def lay_out(task: Task) -> Design:
    with np.errstate(all="ignore"):
        street = _place(task)
    road, rows = street.road, rows_of(street)
    inputs = _route_inputs(street, rows)

    def compute(cases: Cases) -> Mapping[str, NDArray[Any]]:
        results = dict(ROUTE.compute(cases))
        _check_sag_curves(cases, street, rows)
        if storms_of(task.options)[1].is_given(road.sections):
            _check_between_inlets(cases, street, rows, results)
        return results

    doubts = road.sections.verdicts.remarks(slice(0, len(road.sections)))
    notices = [it for it in doubts if it.field in road.given.keys() - ROUTE.inputs.keys()]
    at_the_ends = check_ends(street)
    notices += at_the_ends
    for doubt in () if rows or task.options.extrapolate else (*doubts, *at_the_ends):
        if doubt.status == "extrapolated":
            message = f"no inlet seems to be needed, but {doubt.message}"
            raise Refused(message, doubt.field, doubt.code, doubt.bounds, [{"extrapolate": True}])
    answer = evaluate(
        replace(ROUTE, compute=compute), inputs, task.options, task.registry, (), notices
    )
    refused = np.flatnonzero(answer.verdicts.refused).tolist()
    for row, refusal in zip(refused, map(answer.verdicts.refusal, refused), strict=True):
        if refusal.code != "upstream":
            raise refusal.within(f"at station {station_text(road.sections, rows[row].station)}")

    metre, cumec = (road.sections.unit(it).in_si for it in (LENGTH, FLOW))
    stations, (start, end) = np.array([row.station for row in rows]), street.leaving()

    def design_storm() -> Trace:
        rain = inputs[g.RAINFALL_INTENSITY.name] * road.sections.unit(INTENSITY).in_si
        bypass = answer.arrays()["bypass"] * cumec
        with np.errstate(all="ignore"):
            return trace(street, storms_of(task.options)[0], bypass, rain)

    alignment = Alignment(
        stations=stations / metre,
        elevations=road.profile.elevation_at(stations) / metre,
        roles=[row.role for row in rows],
        leaving=(start / cumec, end / cumec),
        given=road.given,
        parameters=task.inputs,
        trace=design_storm,
        profile=road.profile,
        allowed=road.sections[g.MAX_SPREAD],
    )
    return Design(inputs, answer, task.options, alignment, title=task.title)


def _place(task: Task) -> Street:
    road, storm = read_road(task), storms_of(task.options)[0]
    cases, metre = road.sections, road.sections.unit(LENGTH).in_si
    max_spacing = task.inputs.get(MAX_SPACING.name, math.inf) * metre
    if max_spacing < math.inf:
        check_limits(cases, MAX_SPACING, np.full(len(cases), max_spacing))
    if storm.idf and cases.has(g.RAINFALL_INTENSITY):
        message = "give rainfall_intensity or idf, not both"
        cases.refuse(cases.answerable(), "conflict", g.RAINFALL_INTENSITY.name, message)
    if cases.verdicts.refused[0]:
        raise cases.verdicts.refusal(0)
    fixed = np.array(task.inputs.get(FIXED.name, ()), dtype=float) * metre
    return place_inlets(road, storm.idf, fixed, max_spacing)


def _route_inputs(street: Street, rows: Sequence[Row]) -> dict[str, NDArray[Any]]:
    """In the caller's units. Each row is whole, so that `route` needs nothing else."""
    cases, sections = street.road.sections, np.array([row.section for row in rows], dtype=np.intp)
    ids = [f"I{number + 1}" for number in range(len(rows))]
    catchments, seconds = [row.catchment for row in rows], np.array([row.seconds for row in rows])
    area, paved, *_ = np.reshape(catchments, (-1, 4)).T
    own_c = cases[g.RUNOFF_COEFFICIENT][sections]
    in_si = {
        g.LONGITUDINAL_SLOPE: np.array([row.grade for row in rows]),
        g.DRAINED_AREA: area,
        g.RUNOFF_COEFFICIENT: np.divide(paved, area, out=own_c, where=area > 0),
        g.APPROACH_GRADE: np.array([row.approach_grade for row in rows]),
        g.APPROACH_SHARE: np.array([row.approach_share for row in rows]),
    }
    for storm in storms_of(cases.options):
        if storm.is_given(cases):
            own = cases[storm.intensity][sections]
            in_si[storm.intensity] = mean_rain(storm, catchments, seconds, own)
        if storm.idf:
            in_si[g.INLET_TIME] = seconds
    columns = {
        **{name: _tidy(column[sections]) for name, column in street.road.given.items()},
        **{it.name: _tidy(values / cases.unit(it.dimension).in_si) for it, values in in_si.items()},
        "id": np.array(ids, dtype=object),
        "bypass_to": np.array(
            [ids[at + row.target] if row.target else None for at, row in enumerate(rows)],
            dtype=object,
        ),
    }
    del columns[g.STATION.name]  # The profile's, not the inlets'.
    return {name: columns[name] for name in ROUTE.inputs if name in columns}


def _tidy(values: Column) -> Column:
    """Without the noise of sums and conversions, so that a steady value comes back as given."""
    return np.array([float(f"{value:.11g}") for value in values.tolist()])


def _check_sag_curves(cases: Cases, street: Street, rows: Sequence[Row]) -> None:
    profile = street.road.profile
    rates = np.abs(profile.rates[profile.pieces_at(np.array([row.station for row in rows]))])
    cases.extrapolated(
        (cases[g.LONGITUDINAL_SLOPE] == 0)
        & (rates > 0)
        & above(LEAST_GRADE / rates, _LONGEST_FLAT),
        "flat_sag",
        "this curve is flatter than 0.3% for over 50 ft (15 m) on each side, so the water there "
        "may be wider than computed",
        "curve_length",
    )


def _check_between_inlets(
    cases: Cases, street: Street, rows: Sequence[Row], results: dict[str, NDArray[Any]]
) -> None:
    """The check storm can be at its worst where the design storm needed no inlet."""
    on_grade = cases.with_column(g.LONGITUDINAL_SLOPE, np.abs(cases[g.LONGITUDINAL_SLOPE]))
    bypass = dispatch.bypass(on_grade, results["chk_flow"])
    found = trace(street, storms_of(cases.options)[1], bypass, cases[g.CHECK_INTENSITY])
    measures = (found.spreads, found.depths, found.depths * found.velocities)
    broken = check_storm.breaks_a_limit(street.road.sections.subset(found.sections), measures)
    newly = np.isin(cases.rows, found.inlets[broken]) & (results["check_ok"] == 1)
    cases.note(newly, "between_inlets", "the check storm breaks a limit along this inlet's gutter")
    unowned = found.stations[broken & (found.inlets < 0)].tolist()
    # Only the runs at the road's two ends can have no inlet.
    for station in unowned[:1] + unowned[-1:]:
        words = "the check storm breaks a limit where the design storm needs no inlet"
        if not rows:
            raise street.road.refusal(
                station, f"{words}; add one with fixed", "fixed", "between_inlets"
            )
        nearest = cases.rows == np.argmin([abs(row.station - station) for row in rows])
        cases.note(nearest, "between_inlets", f"at station {station_text(cases, station)}, {words}")
        newly |= nearest
    results["check_ok"] = np.where(newly, 0, results["check_ok"])

    brims = np.full(len(rows), np.inf)
    brims[cases[g.LONGITUDINAL_SLOPE] == 0] = [sag.brim for sag in street.sags]
    why = "in the check storm, the water here is above the high point beside it, and spills"
    cases.extrapolated(above(results["chk_depth"], brims), "overflow", why)
