"""How deep water ponds at an inlet in a sag."""

from hydrorate.engine.declaration import Calculation
from hydrorate.inlets import any_inlet
from hydrorate.inlets import glossary as g

SAG = any_inlet.declare(
    Calculation,
    any_inlet.IN_SAG,
    name="sag",
    summary="The depth and spread of the pond at an inlet in a sag",
    required=(g.GUTTER_FLOW, g.INLET_LENGTH),
    results=(g.CURB_DEPTH, g.POND_SPREAD, g.SAG_REGIME),
    only_default_model=True,
    compute=lambda cases: any_inlet.pond(cases, cases[g.GUTTER_FLOW], g.GUTTER_FLOW),
    example={"cross_slope": 0.02, "flow": 0.045, "inlet_length": 2.5, "opening_height": 0.13},
)
