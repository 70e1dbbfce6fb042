"""The largest flow that a curb opening of a given length captures whole.

`cap_lo` and `cap_hi` are the flows at which `length_hi` and `length_lo` come within 0.3% of the
inlet's length. Under 0.1 L/s `length_hi` can level off, and several flows may then do so.
"""

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.cases import Cases
from hydrorate.hydraulics.curb_opening import FLOW_EXPONENT
from hydrorate.hydraulics.gutter import DEPTH_EXPONENT
from hydrorate.hydraulics.roots import sampled, sole_crossing, solve_rising
from hydrorate.inlets import (
    checks,
    curb_only,
    full_capture,
    long_openings,
    model_checks,
    street,
)
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import by_credited_length
from hydrorate.models.model import Estimate
from hydrorate.models.onnx_graph import OnnxGraph

_SAMPLED_DEPTHS = np.geomspace(1e-4, g.DEEPEST_GUTTER, 64)[:, None]
_POWER = FLOW_EXPONENT * DEPTH_EXPONENT
# A GP is smooth, and costly to try. These leave its length within 1e-7, and an end within 0.3%.
_LEAP, _INTERVAL_LEAP = 1e-6, 3e-3


def _compute(cases: Cases) -> dict[str, Column]:
    curb_only.check_inlet(cases)
    model, length = cases.model, long_openings.credited(cases, cases[g.INLET_LENGTH])
    cases = cases.with_column(g.INLET_LENGTH, length)
    road, gutter, has_opening = street.road_of(cases), street.gutter_of(cases), length > 0
    predictor, by_hec22 = full_capture.flow_predictor(model), road.hec22_capacity(length)
    depth, there = _filling_depth(cases, "value", road.depth_of(by_hec22), _LEAP)
    flow = gutter.flow_at(depth)
    if model.id == street.HEC22:
        by_hec22 = flow

    cases = cases.with_column(g.HEC22_CAPACITY, by_hec22)
    checks.check_water(cases, depth, gutter.spread_at(depth), g.INLET_LENGTH)
    model_checks.check_flow_driven(cases, road, flow, has_opening, g.INLET_LENGTH)
    cases.refuse(
        has_opening & np.isnan(flow),
        "model_fails",
        "model",
        f"{model.id} gives no single capacity for this inlet_length; use another model",
        ways_on=[{"model": street.HEC22}],
    )
    model_checks.check_length(cases, road, length, has_opening)
    model_checks.note_handover(cases, flow, by_hec22)
    long_openings.check(cases, length, length)

    flows = {"capacity": flow, "hec22_cap": by_hec22}
    if predictor.part.interval:
        # The longest inlet that a flow may need gives the least that this one may take.
        for name, end in (("cap_lo", "high"), ("cap_hi", "low")):
            guess = depth * (there.value / getattr(there, end)) ** (1 / _POWER)
            flows[name] = gutter.flow_at(_filling_depth(cases, end, guess, _INTERVAL_LEAP)[0])
    no_interval = dict.fromkeys(("cap_lo", "cap_hi"), np.full_like(flow, np.nan))
    return no_interval | {name: np.where(has_opening, each, 0.0) for name, each in flows.items()}


def _filling_depth(cases: Cases, which: str, guess: Column, leap: float) -> tuple[Column, Estimate]:
    """The one depth at which `which` of the model's lengths is the opening's, or else NaN.

    Solved for the depth, since that gives a composite gutter's flow without a second solver. The
    estimate is the last one tried.
    """
    model, gutter = cases.model, street.gutter_of(cases)
    length = np.where(cases.answerable(), cases[g.INLET_LENGTH], np.nan)
    predictor, tried = full_capture.flow_predictor(model), Estimate.zeros_like(length)

    def needed(depth: Column, rows: Rows) -> Column:
        flow = gutter[rows].flow_at(depth)
        road = street.equivalent_road(cases.subset(rows), flow, depth)
        estimate = predictor.estimate(full_capture.model_inputs(model, road, flow, depth))
        tried.put(rows, estimate)
        found: Column = getattr(estimate, which)
        return found

    if model.manifest.monotonic:
        # Wide enough that a flow too deep for a gutter is found, and refused as such.
        high = np.full_like(length, 100 * g.DEEPEST_GUTTER)
        low = high * 1e-12
    else:
        depths = np.broadcast_to(_SAMPLED_DEPTHS, (len(_SAMPLED_DEPTHS), len(length)))
        tested = np.minimum(depths, full_capture.deepest_tested(model, street.road_of(cases)))
        low, high = sole_crossing(tested, sampled(needed, tested), length)
        if np.isnan(low).any():
            wider = sole_crossing(depths, sampled(needed, depths), length)
            low, high = np.where(np.isnan(low), wider, (low, high))
    leap = leap if model.manifest.monotonic and isinstance(predictor.function, OnnxGraph) else 0.0
    return solve_rising(needed, length, low, high, guess, _POWER, leap), tried


CAPACITY = curb_only.declare(
    "capacity",
    g.HEC22_CAPACITY,
    summary="The largest flow that a curb opening captures whole",
    required=(*street.ON_GRADE, g.INLET_LENGTH),
    results=(g.CAPACITY, g.CAP_LO, g.CAP_HI, g.HEC22_CAPACITY),
    equations=by_credited_length("Q just fills the opening", "L_T = {L}", "By definition", "L"),
    compute=_compute,
    example={
        "longitudinal_slope": 0.01,
        "cross_slope": 0.04,
        "manning_n": 0.013,
        "inlet_length": 2.4,
    },
)
