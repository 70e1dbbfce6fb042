"""A grate beside a curb opening. Any opening upstream of the grate is a sweeper.

In a steep, depressed gutter, the smaller flow that a longer sweeper leaves keeps to the depression,
runs faster, and can splash over the grate. Among 350,000 random computed cases, a sweeper 0.3 m
longer lost capture in under 100, by at most 1.1%.
"""

from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.columns import Columns
from hydrorate.engine.declaration import Equation
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import LENGTH
from hydrorate.hydraulics import combination, curb_opening
from hydrorate.inlets import equations, grate_equations, grates, long_openings, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import hec22
from hydrorate.inlets.kind import Intercepted, Kind, Placement, Pond, Water
from hydrorate.inlets.kinds import curb, grate

GRATE_LENGTH = Quantity(
    "grate_length",
    LENGTH,
    "Length of a combination's grate, if not `inlet_length`",
    Limits(high=30.0, plausible=(0.3, 6.0), high_hint=g.INCHES_HINT),
    ("Lg",),
)


def capture(site: Columns, flow: Column, depth: Column) -> Intercepted:
    """The sweeper, then the grate on what is left. The opening beside the grate adds nothing."""
    length, sweeper = _grate_length(site), _sweeper(site)
    if not np.count_nonzero(sweeper):
        return grates.capture(site, flow, depth, length)
    needed = street.hec22_length(site, flow, depth)
    swept = curb_opening.efficiency(long_openings.credited(site, sweeper), needed)
    left = flow * (1 - swept)
    on_grate = grates.capture(site, left, street.gutter_of(site).depth_of(left), length)
    return on_grate._replace(efficiency=swept + (1 - swept) * on_grate.efficiency)


def pond(site: Columns, flow: Column) -> Pond:
    """Debris blocks the grate. The curb opening alone takes over where it needs less depth."""
    opening, local = curb.opening_of(site), site[g.LOCAL_DEPRESSION]

    def through_opening(depth: Column, rows: Rows) -> Column:
        return opening[rows].flow_at(depth + local[rows])

    sump = grates.sump(site, _grate_length(site))
    depth, drowned = combination.sag_depth(flow, sump, through_opening)
    alone = curb.clean_pond(site, flow)
    by_grate = (depth < alone.curb_depth) & (sump.clear > 0)
    return Pond(
        np.where(by_grate, depth, alone.curb_depth),
        np.where(by_grate, g.ORIFICE * drowned, alone.regime),
    )


def _grate_length(site: Columns) -> Column:
    return site.filled(GRATE_LENGTH, site[g.INLET_LENGTH])


def _sweeper(site: Columns) -> Column:
    return np.maximum(site[g.INLET_LENGTH] - _grate_length(site), 0.0)


def _check_grate_length(cases: Cases) -> None:
    cases.refuse(
        cases[GRATE_LENGTH] == 0,
        "impossible",
        GRATE_LENGTH.name,
        "grate_length is 0, but a combination has a grate; give its length, leave it blank if it "
        "is inlet_length, or use inlet_type=curb",
    )


def _check_pond(cases: Cases) -> None:
    _check_grate_length(cases)
    grates.check_in_sag(cases)
    message = "clogging blocks only the grate, and the curb opening is taken as clean"
    cases.note(cases[g.CLOGGING] > 0, "assumed", message, g.CLOGGING.name)


def _check_capture(cases: Cases, water: Water, found: Intercepted) -> None:
    _check_grate_length(cases)
    grates.check_on_grade(cases, _grate_length(cases), water, found)
    long_openings.check(cases, _sweeper(cases), street.hec22_length(cases, water.flow, water.depth))


_AS_LONG = Equation("The grate's length", "L_g = L", "Left blank", with_none=(GRATE_LENGTH.name,))
_ON_GRADE = (
    _AS_LONG,
    *equations.FULL_CAPTURE,
    *equations.by_credited_length(
        "Efficiency of the opening upstream of the grate",
        "E_s = 1 - max(1 - {L} / L_T, 0)^1.8; Q_g = (1 - E_s) Q",
        hec22("4-23"),
        "max(L - L_g, 0)",
    ),
    *equations.gutter("What reaches the grate", "_g"),
    *grate_equations.at_the_curb("L_g", "_g"),
    Equation("Efficiency of both, less clogging", "E = (1 - c) (E_s + (1 - E_s) E_g)", "Ours"),
)
_IN_SAG = (
    _AS_LONG,
    *(replace(it, gives=f"With no grate. {it.gives}") for it in curb.sag_equations("Q", "d_alone")),
    *grate_equations.in_sag("L_g"),
    Equation("The grate as a weir", "d_1 = min over x up to W_g of d_weir(x) + y(x)", "Ours"),
    Equation(
        "Both as orifices, with water d_2 deep at the lip",
        "Q_g(u) = max over x up to W_g of 0.67 r (1 - c) L_g x sqrt(2g max(u - y(x), 0)); "
        "Q = Q_g(d_2 - a_l) + Q_o(d_2)",
        hec22("4-36"),
    ),
    Equation(
        "Depth at the curb, which is d_alone if c is 1",
        "d = min(max(d_1, d_2 - a_l), d_alone)",
        "Ours",
    ),
    *equations.POND_SPREAD,
)
_GRATE, _CURB = grate.KIND, curb.KIND
KIND = Kind(
    name="combination",
    aliases=(
        *("combo", "comb", "combined", "sweeper", "curb opening and grate"),
        *("curb grate", "curb and grate", "curb with grate", "grate curb", "grate and curb"),
        "curb w grate",
    ),
    capture=capture,
    pond=pond,
    check_capture=_check_capture,
    check_pond=_check_pond,
    on_grade=Placement(_GRATE.on_grade.needs, (*_GRATE.on_grade.takes, GRATE_LENGTH), _ON_GRADE),
    in_sag=Placement(
        (*_CURB.in_sag.needs, *_GRATE.in_sag.needs),
        (*_CURB.in_sag.takes, *_GRATE.in_sag.takes, GRATE_LENGTH),
        _IN_SAG,
    ),
)
