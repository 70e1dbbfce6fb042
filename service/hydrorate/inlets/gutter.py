"""The water in a gutter, with no inlet."""

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Calculation, Either
from hydrorate.inlets import INLETS, checks, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import GUTTER as GUTTER_FLOW


def _compute(cases: Cases) -> dict[str, Column]:
    checks.check_section(cases)
    gutter, flow = street.gutter_of(cases), cases[g.GUTTER_FLOW]
    has_flow, field = ~np.isnan(flow), g.GUTTER_FLOW if cases.has(g.GUTTER_FLOW) else g.MAX_SPREAD
    depth = gutter.depth_of(flow)
    if cases.has(g.MAX_SPREAD):
        both = has_flow & ~np.isnan(cases[g.MAX_SPREAD])
        cases.note(both, "unused", "this is for the flow, not for max_spread", g.MAX_SPREAD.name)
        depth = np.where(has_flow, depth, gutter.depth_at(cases[g.MAX_SPREAD]))
        flow = np.where(has_flow, flow, gutter.flow_at(depth))
    spread = gutter.spread_at(depth)
    checks.check_water(cases, depth, spread, field)
    velocity = street.velocity(gutter, flow, depth)
    return {"carried": flow, "spread": spread, "curb_depth": depth, "velocity": velocity}


GUTTER = Calculation(
    domain=INLETS,
    name="gutter",
    summary="The spread, depth and velocity of a gutter's flow, or the flow for a spread",
    required=street.ON_GRADE,
    either=(Either(((g.GUTTER_FLOW,), (g.MAX_SPREAD,))),),
    optional=tuple(item for item in street.SECTION if item is not g.LOCAL_DEPRESSION),
    results=(g.CARRIED, g.SPREAD, g.CURB_DEPTH, g.MEAN_VELOCITY),
    equations=GUTTER_FLOW,
    default_model=street.HEC22,
    only_default_model=True,
    compute=_compute,
    example={"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "flow": 0.05},
)
