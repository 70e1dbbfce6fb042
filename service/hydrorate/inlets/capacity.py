"""The largest flow that a curb opening of a given length captures whole.

`cap_lo` and `cap_hi` are the flows at which `length_hi` and `length_lo` come within 0.3% of the
inlet's length. Under 0.1 L/s `length_hi` can level off, and several flows may then do so.
"""

from functools import partial

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.cases import Cases
from hydrorate.hydraulics.curb_opening import FLOW_EXPONENT
from hydrorate.hydraulics.gutter import DEPTH_EXPONENT
from hydrorate.hydraulics.roots import (
    RowFunction,
    sampled,
    sole_crossing,
    solve_rising,
    solve_together,
)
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
from hydrorate.models.onnx_graph import OnnxGraph

_SAMPLED_DEPTHS = np.geomspace(1e-4, g.DEEPEST_GUTTER, 64)[:, None]
_POWER = FLOW_EXPONENT * DEPTH_EXPONENT
# The flow for each of an `Estimate`'s lengths: the longest that a flow may need gives the least.
_FLOWS = ("capacity", "cap_hi", "cap_lo")
# A GP is smooth, and costly to try. These leave its length within 1e-7, and an end within 0.3%.
_WITHIN = (5e-7, 2e-3, 2e-3)


def _compute(cases: Cases) -> dict[str, Column]:
    curb_only.check_inlet(cases)
    model, length = cases.model, long_openings.credited(cases, cases[g.INLET_LENGTH])
    cases = cases.with_column(g.INLET_LENGTH, length)
    road, gutter, has_opening = street.road_of(cases), street.gutter_of(cases), length > 0
    by_hec22 = road.hec22_capacity(length)
    depth, *ends = _filling_depths(cases, road.depth_of(by_hec22))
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

    flows = dict(zip(_FLOWS, (flow, *map(gutter.flow_at, ends)), strict=False))
    flows["hec22_cap"] = by_hec22
    no_interval = dict.fromkeys(("cap_lo", "cap_hi"), np.full_like(flow, np.nan))
    return no_interval | {name: np.where(has_opening, each, 0.0) for name, each in flows.items()}


def _filling_depths(cases: Cases, guess: Column) -> list[Column]:
    """The one depth at which the model's length, and each end of any interval, is the opening's.

    Solved for the depth, since that gives a composite gutter's flow without a second solver.
    """
    model, gutter = cases.model, street.gutter_of(cases)
    length = np.where(cases.answerable(), cases[g.INLET_LENGTH], np.nan)
    predictor = full_capture.flow_predictor(model)

    def needed(depth: Column, rows: Rows, which: int | slice = slice(None)) -> Column:
        flow = gutter[rows].flow_at(depth)
        road = street.equivalent_road(cases.subset(rows), flow, depth)
        estimate = predictor.estimate(full_capture.model_inputs(model, road, flow, depth))
        return np.stack(estimate)[which]

    depths = [np.full_like(length, np.nan)] * (len(_FLOWS) if predictor.part.interval else 1)
    if model.manifest.monotonic and isinstance(predictor.function, OnnxGraph):
        depths[:] = solve_together(needed, length, guess, _POWER, _WITHIN)[: len(depths)]
    # A formula is cheap to try, and a GP's interval can be too flat to have settled.
    for which, depth in enumerate(depths):
        one, unsolved = partial(needed, which=which), np.where(np.isnan(depth), length, np.nan)
        found = solve_rising(one, unsolved, *_bracket(cases, one, unsolved), guess, _POWER)
        depths[which] = np.where(np.isnan(depth), found, depth)
        guess = np.where(np.isnan(depths[0]), guess, depths[0])
    return depths


def _bracket(cases: Cases, needed: RowFunction, length: Column) -> tuple[Column, Column]:
    if cases.model.manifest.monotonic:
        # Wide enough that a flow too deep for a gutter is found, and refused as such.
        high = np.full_like(length, 100 * g.DEEPEST_GUTTER)
        return high * 1e-12, high
    depths = np.broadcast_to(_SAMPLED_DEPTHS, (len(_SAMPLED_DEPTHS), len(length)))
    tested = np.minimum(depths, full_capture.deepest_tested(cases.model, street.road_of(cases)))
    low, high = sole_crossing(tested, sampled(needed, tested), length)
    if np.isnan(low).any():
        wider = sole_crossing(depths, sampled(needed, depths), length)
        low, high = np.where(np.isnan(low), wider, (low, high))
    return low, high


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
