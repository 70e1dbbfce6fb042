"""A grate in the bottom of a ditch, or at the low point of a yard."""

from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases, above
from hydrorate.engine.columns import Columns
from hydrorate.engine.declaration import Equation
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import LENGTH, NUMBER
from hydrorate.hydraulics import grate
from hydrorate.hydraulics.ditch import FLAT_SLOPE, Ditch
from hydrorate.inlets import checks, grate_equations, grates, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import hec22, in_both
from hydrorate.inlets.kind import Intercepted, Kind, Pond, Setting
from hydrorate.inlets.kinds import grate as at_the_curb

DITCH_WIDTH = Quantity(
    "ditch_width",
    LENGTH,
    "Width of the ditch's bottom; 0 for a V",
    Limits(high=100.0, plausible=(0.0, 10.0)),
    ("bottom width",),
)
SIDE_SLOPE = Quantity(
    "side_slope",
    NUMBER,
    "The ditch's sides, as horizontal over vertical: 4 for 4H:1V",
    Limits(high=1000.0, plausible=(1.0, 100.0)),
)
_SHAPE = (DITCH_WIDTH, SIDE_SLOPE)
_SPREAD_LIMITS = (g.MAX_SPREAD, g.CHECK_MAX_SPREAD, g.CROWN_WIDTH)


def capture(site: Columns, flow: Column, depth: Column) -> Intercepted:
    ditch, length, width = _ditch_of(site), site[g.INLET_LENGTH], site[grates.GRATE_WIDTH]
    frontal, velocity = ditch.frontal_ratio(depth, width), street.velocity(ditch, flow, depth)
    splash = grates.splash_velocity(site, length)
    by_side, by_bottom = (
        grate.efficiency(frontal, velocity, splash, length, slope)
        for slope in (1 / ditch.side_slope, np.full_like(flow, FLAT_SLOPE))
    )
    return Intercepted(by_side + ditch.flat_share(width) * (by_bottom - by_side))


def pond(site: Columns, flow: Column) -> Pond:
    """Water comes from all four sides, and debris blocks a share of the width."""
    length, width = site[g.INLET_LENGTH], site[grates.GRATE_WIDTH] * (1 - site[g.CLOGGING])
    weir = grate.weir_depth(flow, 2 * (length + width))
    orifice = grate.orifice_depth(flow, length * width * grates.open_ratio(site))
    return Pond(np.maximum(weir, orifice), g.ORIFICE * (orifice > weir))


def _ditch_of(site: Columns) -> Ditch:
    factor = np.sqrt(site[g.LONGITUDINAL_SLOPE]) / site[g.MANNING_N]
    return Ditch(factor, site[DITCH_WIDTH], site[SIDE_SLOPE])


def _check_ditch(cases: Cases) -> None:
    """A yard has no shape, and so no spread. Flow along a ditch needs one."""
    for item in _SHAPE:
        blank = np.isnan(cases[item]) & (cases[g.LONGITUDINAL_SLOPE] > 0)
        cases.refuse(blank, "missing", item.name, f"{item.name} is required for a ditch on a grade")
    cases.refuse(
        cases[DITCH_WIDTH] + cases[SIDE_SLOPE] == 0,
        "impossible",
        SIDE_SLOPE.name,
        "ditch_width and side_slope are both 0, which leaves no ditch",
    )


def _check_water(cases: Cases, depth: Column, spread: Column, field: Quantity, water: str) -> None:
    checks.check_over_curb(cases, depth, water)
    cases.check_plausible(g.SPREAD, spread)


def _check_fills_to_max_spread(cases: Cases) -> None:
    cases.refuse(
        cases[SIDE_SLOPE] == 0,
        "no_solution",
        SIDE_SLOPE.name,
        "side_slope is 0, so the water never widens and max_spread sets no flow",
    )
    cases.refuse(
        (cases[DITCH_WIDTH] > 0) & ~above(cases[g.MAX_SPREAD], cases[DITCH_WIDTH]),
        "no_solution",
        g.MAX_SPREAD.name,
        "max_spread is %s, but any flow covers the ditch_width of %s; allow a wider spread",
        cases.as_given(g.MAX_SPREAD),
        cases.as_given(DITCH_WIDTH),
    )


def _check_pond(cases: Cases) -> None:
    """Some inventories call a grate in the street a drop inlet."""
    grates.check_in_sag(cases)
    in_yard = np.isnan(cases[DITCH_WIDTH] + cases[SIDE_SLOPE])
    way_on = "give ditch_width and side_slope or, at a curb, use inlet_type=grate"
    limited = np.any([cases[limit] > 0 for limit in _SPREAD_LIMITS], axis=0)
    cases.extrapolated(
        in_yard & limited,
        "unchecked_spread",
        f"a yard inlet has no spread to hold to its limit; {way_on}",
        "inlet_type",
    )
    cases.note(
        in_yard & ~limited & (cases[g.CROSS_SLOPE] > 0),
        "unused",
        f"a yard inlet does not use cross_slope, and has no spread; {way_on}",
        g.CROSS_SLOPE.name,
    )


_EXAMPLE = "HEC-22 (4th edition), example 7.11"
_SPREAD = Equation("Spread", "T = B + 2 z d", "Geometry", with_any=tuple(it.name for it in _SHAPE))
_BY_SIDE, _BY_BOTTOM = (
    grate_equations.SIDE_CAUGHT.format(v="V", slope=slope, length="L", at="")
    for slope in ("(1 / z)", FLAT_SLOPE)
)
_ON_GRADE = (
    in_both(
        "Flow in the ditch",
        "Q = {k}(d (B + z d))^(5/3) S_L^0.5 / (n (B + 2 d sqrt(1 + z^2))^(2/3)); "
        "V = Q / (d (B + z d))",
        "Manning's equation",
        k=("", "1.486 "),
    ),
    _SPREAD,
    *grate_equations.splash_over("L"),
    Equation("Frontal share", "Eo = min(W_g / (B + z d), 1)", _EXAMPLE),
    Equation(
        "How far side flow crosses a flat bottom",
        "f = min(max(10 (B / W_g - 1), 0), 1)",
        f"{_EXAMPLE}; the gradual change is ours",
    ),
    in_both(
        "Frontal and side flow caught, less clogging",
        f"{grate_equations.FRONTAL_CAUGHT.format(v='V', at='')}; "
        f"Rs = (1 - f) {_BY_SIDE} + f {_BY_BOTTOM}; E = (1 - c) (Rf Eo + Rs (1 - Eo))",
        grate_equations.CAUGHT_SOURCE,
        splash=grate_equations.SPLASH,
        side=grate_equations.SIDE,
    ),
)
_IN_SAG = (
    *grate_equations.OPEN_RATIOS,
    Equation(
        "As a weir of four sides",
        "d_weir = (Q / (0.37 sqrt(2g) 2 (L + (1 - c) W_g)))^(2/3)",
        hec22("4-26"),
    ),
    Equation("As an orifice", "d_orifice = (Q / (0.67 sqrt(2g) r (1 - c) L W_g))^2", hec22("4-27")),
    Equation("Depth", "d = max(d_weir, d_orifice)", "The greater holds"),
    _SPREAD,
)
KIND = Kind(
    name="ditch",
    aliases=("drop", "drop grate", "ditch grate", "yard", "area", "field", "median", "swale"),
    capture=capture,
    pond=pond,
    setting=Setting(
        _ditch_of,
        _check_ditch,
        _check_water,
        (*_SHAPE, g.CURB_HEIGHT),
        rough_n=0.05,
        usual_height=1.0,
        check_fills_to_max_spread=_check_fills_to_max_spread,
    ),
    check_capture=at_the_curb.KIND.check_capture,
    check_pond=_check_pond,
    is_lone_grate=True,
    on_grade=replace(at_the_curb.KIND.on_grade, equations=_ON_GRADE),
    in_sag=replace(at_the_curb.KIND.in_sag, equations=_IN_SAG),
)
