"""Whole streets: inlets whose bypass is carried downhill."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Amount, Cases, above
from hydrorate.engine.declaration import Calculation, Either
from hydrorate.engine.units import FLOW
from hydrorate.hydraulics.rainfall import rational_runoff
from hydrorate.inlets import any_inlet, check_storm, flows, links, moved, storms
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
_OWN_FLOW = replace(g.GUTTER_FLOW, description="The inlet's own runoff, without any bypass")

# A flow column beside the areas may be their runoff, rounded or with C i A read as cfs.
_RUNOFF_ROUNDING = 0.05


def _compute(cases: Cases) -> dict[str, NDArray[Any]]:
    ids = cases.labels(g.INLET_ID)
    target, hops = links.link(ids, cases.labels(g.BYPASS_TO))
    # Water goes where bypass_to says, so the sign only tells which way the stations run.
    grade = np.where(cases.chose(g.ROLE, "sag"), 0.0, np.abs(cases[_GRADE]))
    cases = cases.with_column(_GRADE, grade)
    cases.check_plausible(_SIZE_OF_GRADE, cases[_GRADE])
    in_sag = cases[_GRADE] == 0
    moved.check_not_moved(cases)
    _check_rows(cases, target, in_sag)
    design_storm, second_storm = storms.storms_of(cases.options)
    intensity = design_storm.intensities(cases)
    own = _own_runoff(cases, intensity)
    found = flows.carry(cases, own, target, hops)
    checked = check_storm.check(cases, second_storm, target, hops)
    links.pass_verdicts_down(cases.verdicts, ids, target, hops)

    allowed, widest = cases[g.MAX_SPREAD], found.greatest("spread")
    # Without an IDF or an area, the default inlet_time has no part in the answer.
    timed = bool(design_storm.idf or second_storm.idf) & ~np.isnan(cases[g.DRAINED_AREA])
    return {
        **found.at_inlets,
        "spread_ok": np.where(np.isnan(allowed + widest), 2, ~above(widest, allowed)),
        "approach_spread": found.beside_sags["spread"],
        "own_flow": own,
        **checked,
        "tc": np.where(timed, cases[g.INLET_TIME], np.nan),
        "rain_rate": np.where(timed, intensity, cases[g.RAINFALL_INTENSITY]),
        "ca_captured": flows.captured_ca(cases, found.at_inlets["efficiency"], target, hops),
    }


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


def _own_runoff(cases: Cases, intensity: Column) -> Column:
    flow = cases[_OWN_FLOW]
    runoff = rational_runoff(cases[g.RUNOFF_COEFFICIENT], intensity, cases[g.DRAINED_AREA])
    cases.refuse(
        np.abs(flow - runoff) > _RUNOFF_ROUNDING * runoff,
        "conflict",
        _OWN_FLOW.name,
        "flow is %s, but area, runoff_coefficient and rainfall_intensity give %s; give the "
        "inlet's runoff one way",
        cases.as_given(_OWN_FLOW),
        Amount(runoff, FLOW, 4),
    )
    if cases.has(g.RUNOFF_COEFFICIENT) or not np.isnan(intensity).all():
        cases.refuse(
            (flow == 0) & (cases[g.DRAINED_AREA] > 0) & np.isnan(runoff),
            "conflict",
            g.DRAINED_AREA.name,
            "flow is 0, but area drains here and runoff_coefficient or rainfall_intensity is blank",
        )
    return np.where(np.isnan(flow), runoff, flow)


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
        Either(((_OWN_FLOW,), (g.DRAINED_AREA, g.RUNOFF_COEFFICIENT))),
        Either(((_OWN_FLOW,), (g.RAINFALL_INTENSITY,)), "or idf", waived_by=(storms.IDF, None)),
    ),
    options=storms.OPTIONS,
    optional=(
        g.MAX_SPREAD,
        g.ROLE,
        g.APPROACH_GRADE,
        g.APPROACH_SHARE,
        g.INLET_TIME,
        *check_storm.INPUTS,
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
    ),
    equations=(RUNOFF, GUTTER),
    compute=_compute,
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
