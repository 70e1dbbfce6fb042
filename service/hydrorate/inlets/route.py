"""Whole streets: inlets whose bypass is carried downhill."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Calculation, Either
from hydrorate.inlets import (
    any_inlet,
    check_storm,
    dispatch,
    flanking,
    flows,
    limits,
    links,
    moved,
    runoff,
    storms,
)
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import GUTTER, RUNOFF

_SIZE_OF_GRADE = replace(
    g.LONGITUDINAL_SLOPE, limits=replace(g.LONGITUDINAL_SLOPE.limits, positive=False)
)
_GRADE = replace(
    g.LONGITUDINAL_SLOPE,
    description="Grade along the road, as a ratio of either sign; 0 for a sag",
    limits=replace(_SIZE_OF_GRADE.limits, low=-_SIZE_OF_GRADE.limits.high, plausible=None),
)


def compute(cases: Cases, along_the_road: limits.Ratios | None = None) -> dict[str, NDArray[Any]]:
    ids = cases.labels(g.INLET_ID)
    target, hops = links.link(ids, cases.labels(g.BYPASS_TO))
    links.refuse_strays(cases.verdicts, cases.labels(g.BYPASS_TO), target)
    # Water goes where bypass_to says, so the sign only tells which way the stations run.
    grade = np.where(cases.chose(g.ROLE, "sag"), 0.0, np.abs(cases[_GRADE]))
    cases = cases.with_column(_GRADE, grade)
    cases.check_plausible(_SIZE_OF_GRADE, cases[_GRADE])
    in_sag = cases[_GRADE] == 0
    moved.check_not_moved(cases)
    _check_rows(cases, target, in_sag)
    given = storms.given_storms(cases)
    sources = runoff.Sources.of(cases, given)
    own = sources.peak(given[0])
    found = flows.carry(cases, own.flow, target, hops)
    blocked = flanking.blocked_depths(cases, target, found.at_inlets["pond_flow"])
    ratios, dry = _ratios(cases, found, blocked), found.at_inlets["bypass"] == 0
    checked = {it.name: np.full(len(cases), np.nan) for it in check_storm.NUMBERS}
    for storm in given[1:]:
        checked, check_ratios, stays_dry = check_storm.check(sources, storm, target, hops)
        ratios, dry = {**ratios, **check_ratios}, dry & stays_dry
    links.pass_verdicts_down(cases.verdicts, ids, target, hops, dry)

    for name, shares in (along_the_road or {}).items():
        ratios[name] = np.fmax(shares, ratios.get(name, np.nan))
    # Without an IDF or an area, the default inlet_time has no part in the answer.
    has_area = ~np.isnan(cases[g.DRAINED_AREA]) | (sources.paved > 0)
    timed = any(it.idf for it in given) & has_area
    efficiency = found.at_inlets["efficiency"]
    return {
        **found.at_inlets,
        "approach_spread": found.beside_sags["spread"],
        "own_flow": own.flow,
        **checked,
        "tc": np.where(timed, own.seconds, np.nan),
        "rain_rate": np.where(timed, own.intensity, cases[g.RAINFALL_INTENSITY]),
        "ca_captured": flows.captured_ca(cases, sources.paved, efficiency, target, hops),
        "blocked_spread": dispatch.water_at_depth(cases, blocked)["spread"],
        **limits.verdicts(ratios, len(cases)),
    }


def _ratios(cases: Cases, found: flows.Flows, blocked: Column) -> dict[str, Column]:
    """A row without `max_spread` is not being judged, by its curb or its crown either."""
    judged, brims = cases[g.MAX_SPREAD] / cases[g.MAX_SPREAD], cases[limits.SPILL_DEPTH]
    widest = found.greatest("spread")
    ratios = {
        g.MAX_SPREAD.name: widest / cases[g.MAX_SPREAD],
        g.CROWN_WIDTH.name: judged * widest / cases[g.CROWN_WIDTH],
        g.CURB_HEIGHT.name: judged * found.greatest("curb_depth") / dispatch.curb_height(cases),
        limits.SPILL: found.pond_depths / brims,
    }
    if not np.isnan(blocked).all():
        ratios[limits.BLOCKED] = judged * blocked / limits.deepest(cases, 0, brims)[0]
    return ratios


def _check_rows(cases: Cases, target: Rows, in_sag: Mask) -> None:
    cases.refuse(
        ~in_sag & np.isnan(cases[g.MANNING_N]),
        "missing",
        g.MANNING_N.name,
        "manning_n is blank, but is required on a grade",
    )
    cases.refuse(
        in_sag & (cases[g.APPROACH_GRADE] == 0),
        "impossible",
        g.APPROACH_GRADE.name,
        "approach_grade is 0, but must be above 0 in a sag; leave it blank for the default",
    )
    cases.refuse(
        in_sag & (target >= 0) & np.isnan(cases[g.CURB_HEIGHT]),
        "missing",
        g.CURB_HEIGHT.name,
        "a longitudinal_slope of 0 is a sag; leave its bypass_to empty, or give the curb_height "
        "at which it overflows",
    )


ROUTE = any_inlet.declare(
    Calculation,
    any_inlet.ON_GRADE,
    any_inlet.IN_SAG,
    name="route",
    summary="Capture and spread along whole streets, with each inlet's bypass carried downhill",
    required=(
        g.INLET_ID,
        g.BYPASS_TO,
        _GRADE,
        replace(g.ANY_MANNING_N, nullable=True),
        g.INLET_LENGTH,
    ),
    either=(
        Either(((runoff.OWN_FLOW,), (g.DRAINED_AREA, g.RUNOFF_COEFFICIENT))),
        Either(
            ((runoff.OWN_FLOW,), (g.RAINFALL_INTENSITY,)), "or idf", waived_by=(storms.IDF, None)
        ),
    ),
    options=(*storms.OPTIONS, runoff.INFLOWS),
    optional=(
        g.MAX_SPREAD,
        g.ROLE,
        g.APPROACH_GRADE,
        g.APPROACH_SHARE,
        g.INLET_TIME,
        *check_storm.INPUTS,
        *runoff.KNOWN_FLOWS,
        *runoff.SHARES,
        flanking.RISE,
        limits.SPILL_DEPTH,
        moved.LAID_OUT_AT,
        moved.STATION,
    ),
    results=(
        *flows.RESULTS,
        g.SPREAD_OK,
        g.APPROACH_SPREAD,
        g.MEAN_VELOCITY,
        g.OWN_FLOW,
        *check_storm.RESULTS,
        g.TIME_USED,
        g.INTENSITY_USED,
        g.CA_CAPTURED,
        flanking.POND_FLOW,
        flanking.BLOCKED_SPREAD,
        limits.PASSES,
        limits.GOVERNED_BY,
    ),
    equations=(RUNOFF, *GUTTER),
    compute=compute,
    example={
        "id": ["A1", "A2", "A3"],
        "bypass_to": ["A2", "A3", None],
        "longitudinal_slope": [0.02, 0.01, 0.0],
        "cross_slope": [0.02, 0.02, 0.02],
        "manning_n": [0.016, 0.016, 0.016],
        "inlet_length": [3.0, 3.0, 3.0],
        "opening_height": [0.15, 0.15, 0.15],
        "flow": [0.03, 0.02, 0.025],
        "max_spread": [2.5, 2.5, 2.5],
    },
)
