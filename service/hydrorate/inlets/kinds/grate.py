"""A grate against the curb.

A deeper depression speeds the water, and can lose capture: of 3 cfs at S_L 0.08, S_x 0.02 and n
0.013, a 2 by 2 ft reticuline grate in a 2 ft gutter catches 1.743 cfs at 1 in, and 1.660 at 2.
"""

from hydrorate.arrays import Column
from hydrorate.engine.columns import Columns
from hydrorate.inlets import glossary as g
from hydrorate.inlets import grates
from hydrorate.inlets.grates import GRATE_TYPE, GRATE_WIDTH
from hydrorate.inlets.kind import Intercepted, Kind, Placement, Pond


def capture(site: Columns, flow: Column, depth: Column) -> Intercepted:
    return grates.capture(site, flow, depth, site[g.INLET_LENGTH])


def pond(site: Columns, flow: Column) -> Pond:
    depth, drowned = grates.sump(site, site[g.INLET_LENGTH]).pond(flow)
    return Pond(depth, g.ORIFICE * drowned)


KIND = Kind(
    name="grate",
    aliases=("grated", "grating"),
    capture=capture,
    pond=pond,
    on_grade=Placement((GRATE_WIDTH,), (GRATE_TYPE, grates.SPLASH_VELOCITY), grates.ON_GRADE),
    in_sag=Placement((GRATE_WIDTH,), (GRATE_TYPE, grates.OPEN_RATIO), grates.IN_SAG),
    check_capture=lambda cases, water, found: grates.check_on_grade(
        cases, cases[g.INLET_LENGTH], water, found
    ),
    check_pond=grates.check_in_sag,
    is_lone_grate=True,
)
