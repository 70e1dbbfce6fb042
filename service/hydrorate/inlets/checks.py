"""Verdicts on a street and its water, whatever the inlet and the model."""

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import Amount, Cases, above
from hydrorate.engine.input_checks import check_limits, is_plainly_plausible
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import FOOT, LENGTH
from hydrorate.engine.wording import most_text
from hydrorate.inlets import glossary as g
from hydrorate.inlets import street
from hydrorate.inlets.street import HEC22

THE_WATER = "the water"
USUAL_CURB = 0.5 * FOOT
_STEEPEST_DEPRESSION = 0.5


def check_section(cases: Cases) -> None:
    slope = g.CROSS_SLOPE.name
    cases.refuse(np.isnan(cases[g.CROSS_SLOPE]), "missing", slope, f"{slope} is required at a curb")
    # A ditch may be rougher, so the calculations that take one declare wider limits.
    if cases.has(g.MANNING_N) and not is_plainly_plausible(g.MANNING_N, cases[g.MANNING_N]):
        check_limits(cases, g.MANNING_N, cases[g.MANNING_N])
    if street.is_plain(cases):
        return
    depression, width = street.total_depression(cases), cases.filled(g.GUTTER_WIDTH, 0.0)
    cases.refuse(
        (depression > 0) & (width == 0),
        "missing",
        g.GUTTER_WIDTH.name,
        "gutter_width is required, and above 0, with a depression",
    )
    cases.extrapolated(
        above(depression, _STEEPEST_DEPRESSION * width),
        "steep_depression",
        "the depression is over half as deep as it is wide",
        g.GUTTER_WIDTH.name,
    )


def check_model_takes_depression(cases: Cases) -> None:
    for item in filter(cases.has, street.DEPRESSIONS) if cases.model.id != HEC22 else ():
        cases.refuse(
            cases[item] > 0,
            "unsupported",
            item.name,
            f"{cases.model.id} was made for undepressed inlets and cannot take {item.name}; "
            f"use model={HEC22}",
            ways_on=[{"model": HEC22}],
        )


def check_over_curb(cases: Cases, depth: Column, water: str) -> None:
    if cases.has(g.CURB_HEIGHT):
        over = above(depth, cases[g.CURB_HEIGHT])
        cases.extrapolated(over, "over_curb", f"{water} is over curb_height", g.CURB_HEIGHT.name)


def check_water(
    cases: Cases, depth: Column, spread: Column, field: Quantity, water: str = THE_WATER
) -> None:
    """Judge the water at the curb, which the input `field` brings and a remark calls `water`."""
    cases.refuse(
        above(depth, g.DEEPEST_GUTTER),
        "too_deep",
        field.name,
        f"{field.name} puts %s of water at the curb, above the possible "
        f"{most_text(g.DEEPEST_GUTTER, cases.unit(LENGTH))} for a gutter; check the inputs and "
        "their units",
        Amount(depth, LENGTH, 4),
    )
    check_over_curb(cases, depth, water)
    cases.extrapolated(
        np.isnan(cases[g.CURB_HEIGHT]) & above(depth, USUAL_CURB),
        "over_curb",
        f"{water} would overtop a usual curb (0.15 m, 6 in); give curb_height to check it",
        g.CURB_HEIGHT.name,
    )
    if cases.has(g.CROWN_WIDTH):
        past = above(spread, cases[g.CROWN_WIDTH])
        cases.extrapolated(past, "past_crown", f"{water} is past the crown", g.CROWN_WIDTH.name)
    cases.check_plausible(g.SPREAD, spread)
