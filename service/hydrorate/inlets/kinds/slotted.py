"""A slotted drain along the curb."""

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases, below
from hydrorate.engine.columns import Columns
from hydrorate.engine.declaration import Equation
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import INCH, LENGTH
from hydrorate.hydraulics import slot
from hydrorate.inlets import glossary as g
from hydrorate.inlets import long_openings, street
from hydrorate.inlets.equations import OPENING_ON_GRADE, POND_SPREAD, hec22
from hydrorate.inlets.kind import Intercepted, Kind, Placement, Pond, Water
from hydrorate.inlets.kinds import curb

SLOT_WIDTH = Quantity(
    "slot_width",
    LENGTH,
    "Width of a slotted drain's slot",
    Limits(high=0.3, plausible=(0.01, 0.15), usual=0.15, high_hint=g.INCHES_HINT),
)

_NARROWEST_TESTED = 1.75 * INCH


def capture(site: Columns, flow: Column, depth: Column) -> Intercepted:
    return curb.opening_on_grade(site, street.hec22_length(site, flow, depth))


def pond(site: Columns, flow: Column) -> Pond:
    clean = flow / (1 - site[g.CLOGGING])
    length, width = site[g.INLET_LENGTH], site[SLOT_WIDTH]
    depth, drowned = slot.sag_depth(clean, length, width, site[g.GUTTER_DEPRESSION])
    return Pond(depth, g.ORIFICE * drowned)


def _check_capture(cases: Cases, water: Water, found: Intercepted) -> None:
    assert found.full_length is not None
    cases.extrapolated(
        (water.flow > 0) & below(cases[SLOT_WIDTH], _NARROWEST_TESTED),
        "narrow_slot",
        "a slot under 1.75 in (45 mm) wide may catch less than HEC-22 says",
        SLOT_WIDTH.name,
    )
    long_openings.check(cases, cases[g.INLET_LENGTH], found.full_length)


KIND = Kind(
    name="slotted",
    aliases=("slot",),
    capture=capture,
    pond=pond,
    check_capture=_check_capture,
    on_grade=Placement(takes=(SLOT_WIDTH,), equations=OPENING_ON_GRADE),
    in_sag=Placement(
        needs=(SLOT_WIDTH,),
        equations=(
            Equation("As a weir", "d_weir = (Q / (0.31 sqrt(2g) (1 - c) L))^(2/3)", hec22("4-32")),
            Equation(
                "As an orifice", "d_orifice = (Q / (0.8 sqrt(2g) (1 - c) L w))^2", hec22("4-33")
            ),
            Equation("Depth at the curb", "d = max(d_weir + a_g, d_orifice)", "The greater holds"),
            *POND_SPREAD,
        ),
    ),
)
