"""How much of a gutter's flow an inlet on grade captures."""

from hydrorate.engine.declaration import Calculation
from hydrorate.inlets import any_inlet
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import GUTTER

EXAMPLE_INLET = {
    "longitudinal_slope": 0.01,
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "inlet_length": 3.0,
}

CAPTURE = any_inlet.declare(
    Calculation,
    any_inlet.ON_GRADE,
    name="capture",
    summary="How much of a gutter's flow an inlet on grade captures",
    required=(g.LONGITUDINAL_SLOPE, g.ANY_MANNING_N, g.GUTTER_FLOW, g.INLET_LENGTH),
    results=(
        g.EFFICIENCY,
        g.CAPTURED,
        g.BYPASS,
        g.SPREAD,
        g.CURB_DEPTH,
        g.FULL_LENGTH,
        g.MEAN_VELOCITY,
    ),
    equations=GUTTER,
    compute=lambda cases: any_inlet.capture(cases, cases[g.GUTTER_FLOW], g.GUTTER_FLOW),
    example={**EXAMPLE_INLET, "flow": 0.05},
)
