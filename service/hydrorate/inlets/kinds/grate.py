"""A grate against the curb.

A deeper depression speeds the water, and can lose capture: of 3 cfs at S_L 0.08, S_x 0.02 and n
0.013, a 2 by 2 ft reticuline grate in a 2 ft gutter catches 1.743 cfs at 1 in, and 1.660 at 2.
"""

from hydrorate.arrays import Column
from hydrorate.engine.columns import Columns
from hydrorate.engine.declaration import Equation
from hydrorate.inlets import glossary as g
from hydrorate.inlets import grate_equations, grates
from hydrorate.inlets.equations import POND_SPREAD, hec22
from hydrorate.inlets.grates import GRATE_TYPE, GRATE_WIDTH
from hydrorate.inlets.kind import Intercepted, Kind, Placement, Pond


def capture(site: Columns, flow: Column, depth: Column) -> Intercepted:
    return grates.capture(site, flow, depth, site[g.INLET_LENGTH])


def pond(site: Columns, flow: Column) -> Pond:
    depth, drowned = grates.sump(site, site[g.INLET_LENGTH]).pond(flow)
    return Pond(depth, g.ORIFICE * drowned)


_ON_GRADE = (
    *grate_equations.at_the_curb("L"),
    Equation("Efficiency, less clogging", "E = (1 - c) E_g", "Ours"),
)
_IN_SAG = (
    *grate_equations.in_sag("L"),
    Equation(
        "And as an orifice",
        "d_orifice(x) = (Q / (0.67 sqrt(2g) r (1 - c) L x))^2",
        hec22("4-27"),
    ),
    Equation(
        "Depth at the curb, by the width that ponds least, which is often all of W_g",
        "d = min over x up to W_g of max(d_weir(x), d_orifice(x)) + y(x)",
        "Ours",
    ),
    *POND_SPREAD,
)
KIND = Kind(
    name="grate",
    aliases=("grated", "grating"),
    capture=capture,
    pond=pond,
    on_grade=Placement((GRATE_WIDTH,), (GRATE_TYPE, grates.SPLASH_VELOCITY), _ON_GRADE),
    in_sag=Placement((GRATE_WIDTH,), (GRATE_TYPE, grates.OPEN_RATIO), _IN_SAG),
    check_capture=lambda cases, water, found: grates.check_on_grade(
        cases, cases[g.INLET_LENGTH], water, found
    ),
    check_pond=grates.check_in_sag,
    is_lone_grate=True,
)
