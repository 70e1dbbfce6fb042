"""The length of curb opening that captures a gutter's whole flow."""

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.declaration import Either, PublishedRanges
from hydrorate.engine.units import FLOW
from hydrorate.inlets import (
    checks,
    curb_only,
    full_capture,
    long_openings,
    model_checks,
    street,
)
from hydrorate.inlets import glossary as g
from hydrorate.models.model import Estimate

# The measured runs differ from the gutter equation by up to four times in flow.
_WORST_DISAGREEMENT = 5.0


def _compute(cases: Cases) -> dict[str, Column]:
    curb_only.check_inlet(cases)
    model, cases = cases.model, _with_roughness(cases)
    gutter, flow, depth = street.gutter_of(cases), cases[g.GUTTER_FLOW], cases[g.DEPTH]
    has_flow, has_depth = ~np.isnan(flow), ~np.isnan(depth)
    if cases.has(g.DEPTH):
        implied_flow = gutter.flow_at(depth)
        _check_agreement(cases, implied_flow, has_flow & has_depth)
        flow = np.where(has_flow, flow, implied_flow)
    implied_depth = gutter.depth_of(flow)
    depth = np.where(has_depth, depth, implied_depth)
    checks.check_water(cases, depth, gutter.spread_at(depth), g.GUTTER_FLOW)
    road = street.equivalent_road(cases, flow, implied_depth)
    by_hec22 = road.hec22_length(flow)
    cases = cases.with_column(g.HEC22_LENGTH, by_hec22)

    depth_drives = ~has_flow if "flow" in model.parts else has_depth
    wet = np.where(depth_drives, depth, flow) > 0
    length = Estimate.zeros_like(by_hec22)
    by_flow, by_depth = full_capture.flow_predictor(model), full_capture.depth_predictor(model)
    for predictor, check, driver, where in (
        (by_flow, model_checks.check_flow_driven, flow, wet & ~depth_drives),
        (by_depth, model_checks.check_depth_driven, depth, wet & depth_drives),
    ):
        if np.count_nonzero(where):
            check(cases, road, driver, where)
            rows = np.flatnonzero(where & cases.answerable())
            inputs = full_capture.model_inputs(model, road[rows], flow[rows], depth[rows])
            length.put(rows, predictor.estimate(inputs))
    if by_flow.part.interval is None:
        length.low[:] = length.high[:] = np.nan
    model_checks.check_length(cases, road, length.value, wet)
    model_checks.note_handover(cases, length.value, by_hec22)
    long_openings.check_needed(cases, length.value)
    return {
        "length": length.value,
        "length_lo": length.low,
        "length_hi": length.high,
        "hec22_len": by_hec22,
    }


def _with_roughness(cases: Cases) -> Cases:
    blank = np.isnan(cases[g.MANNING_N])
    if not np.count_nonzero(blank):
        return cases
    assumed = f"manning_n is taken as the laboratory's {g.LABORATORY_N}"
    safely = ", which gives the longest inlet" if cases.model.manifest.monotonic else ""
    cases.note(blank, "assumed", assumed + safely, g.MANNING_N.name)
    return cases.with_column(g.MANNING_N, cases.filled(g.MANNING_N, g.LABORATORY_N))


def _check_agreement(cases: Cases, implied_flow: Column, both: Mask) -> None:
    """Refuse a flow and a depth that cannot both be right.

    A model that takes only one of them does not check the other, unless one says the gutter is dry.
    """
    flow = cases[g.GUTTER_FLOW]
    least = np.minimum(flow, implied_flow)
    at_odds = both & (np.maximum(flow, implied_flow) > _WORST_DISAGREEMENT * least)
    taken = {name for predictor in cases.model.parts.values() for name in predictor.part.inputs}
    if not {"flow", "depth"} <= taken:
        used, unused = ("flow", "depth") if "flow" in taken else ("depth", "flow")
        message = f"flow and depth disagree over fivefold; only {used} was used"
        cases.note(at_odds, "unused", message, unused)
        at_odds &= least == 0
    cases.refuse(
        at_odds,
        "conflict",
        g.DEPTH.name,
        "flow and depth disagree over fivefold: flow is %s, but this depth carries %s; check "
        "their units, or give only one",
        cases.as_given(g.GUTTER_FLOW),
        Amount(implied_flow, FLOW, 4),
    )


LENGTH = curb_only.declare(
    "length",
    g.HEC22_LENGTH,
    summary="The length of curb opening that captures a gutter's whole flow",
    required=(g.LONGITUDINAL_SLOPE, g.CROSS_SLOPE),
    either=(Either(((g.GUTTER_FLOW,), (g.DEPTH,))),),
    optional=(g.MANNING_N,),
    results=(g.INLET_LENGTH_NEEDED, g.LENGTH_LO, g.LENGTH_HI, g.HEC22_LENGTH),
    compute=_compute,
    ranges=PublishedRanges(
        "Table 4 of the curb paper, Water 18(10), 1153 (2026)",
        "An input that the model does not use is not held to its range.",
    ),
    example={"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.01, "manning_n": 0.013},
)
