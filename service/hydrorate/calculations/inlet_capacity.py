"""The largest flow that a curb opening of a given length captures whole."""

import numpy as np

from hydrorate.calculations import full_capture
from hydrorate.calculations import glossary as g
from hydrorate.calculations.cases import Cases
from hydrorate.calculations.declaration import Calculation
from hydrorate.hydraulics import Column, Rows, inlet
from hydrorate.hydraulics.roots import sampled, sole_crossing, solve_rising

_SAMPLED_DEPTHS = np.geomspace(1e-4, g.DEEPEST_GUTTER, 64)[:, None]


def _compute(cases: Cases) -> dict[str, Column]:
    model, road, length = cases.model, full_capture.road_of(cases), cases[g.INLET_LENGTH]
    has_opening = length > 0

    def needed(flow: Column, rows: Rows) -> Column:
        return full_capture.unchecked_length(model, road[rows], flow)

    if model.manifest.monotonic:
        # Wide enough that a flow too deep for a gutter is found, and refused as such.
        high = road.flow_of(np.full_like(length, 100 * g.DEEPEST_GUTTER))
        low = high * 1e-30
    else:
        flows = road.flow_of(_SAMPLED_DEPTHS)
        tested = np.minimum(flows, full_capture.largest_tested_flow(model, road))
        low, high = sole_crossing(tested, sampled(needed, tested), length)
        if np.isnan(low).any():
            wider = sole_crossing(flows, sampled(needed, flows), length)
            low, high = np.where(np.isnan(low), wider, (low, high))
    unit_length = inlet.full_capture_length(
        np.ones_like(length), road.grade, road.manning_n, road.cross_slope
    )
    by_hec22 = (length / unit_length) ** (1 / inlet.FLOW_EXPONENT)
    wanted = np.where(cases.answerable(), length, np.nan)
    flow = solve_rising(needed, wanted, low, high, by_hec22, inlet.FLOW_EXPONENT)

    full_capture.check_gutter_depth(cases, road.depth_of(flow), g.INLET_LENGTH)
    full_capture.check_flow_driven(cases, road, flow, has_opening, g.INLET_LENGTH)
    cases.refuse(
        has_opening & np.isnan(flow),
        "model",
        f"{model.id} gives no single capacity for this inlet_length; use another model",
    )
    full_capture.check_length(cases, road, length, has_opening)
    return {"capacity": np.where(has_opening, flow, 0.0)}


CAPACITY = Calculation(
    structure="curb-inlet",
    name="capacity",
    summary="The largest flow that an undepressed curb opening captures whole",
    required=(g.LONGITUDINAL_SLOPE, g.CROSS_SLOPE, g.MANNING_N, g.INLET_LENGTH),
    results=(g.CAPACITY,),
    default_model="gp",
    compute=_compute,
    example={
        "longitudinal_slope": 0.01,
        "cross_slope": 0.04,
        "manning_n": 0.013,
        "inlet_length": 2.4,
    },
)
