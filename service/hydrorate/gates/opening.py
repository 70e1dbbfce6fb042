"""The opening that passes a wanted discharge.

`discharge` turns it back within 1e-6. The regressions fold back or jump between regimes, as any
gate may with h/R over 1.85. Those are searched at 40 openings and on both sides of the change of
regime, and a flow with no single opening is refused.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Amount, Cases, Span, above, below
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.units import FLOW
from hydrorate.engine.wording import rounded_inwards
from hydrorate.gates import GATES, site, sites
from hydrorate.gates import glossary as g
from hydrorate.gates.checks import check_direction, check_dry_upstream, check_flume
from hydrorate.gates.flow import OPTIONS, equations_of_structure
from hydrorate.gates.regime import (
    DEFAULT_MODEL,
    drowning_ratio,
    may_fold_back,
    physics_of,
    unchecked_cd,
)
from hydrorate.gates.structure import (
    Group,
    any_open,
    check_travel,
    listed_groups,
    placed,
    structure_flow,
    width_share,
)
from hydrorate.hydraulics.roots import RowFunction, sampled, sole_crossing, solve_rising

_HAIR = 1e-9
_SAMPLES = np.linspace(0.0, 1.0, 40)[:, None]


def _openings(cases: Cases) -> dict[str, NDArray[Any]]:
    wanted, held = cases[g.DISCHARGE], listed_groups(cases)
    groups = [Group(np.zeros_like(wanted), cases[g.GATES], g.DISCHARGE), *held]
    held_open = any_open(groups)
    flowing = (wanted > 0) | held_open
    place, share = site.site_of(cases, flowing), width_share(cases, groups)
    fixed, physics = place.fixed_ratios, physics_of(cases.model)
    check_dry_upstream(cases, fixed, flowing)
    check_direction(cases, fixed, flowing, place.sources["yt_y0"])
    check_travel(cases, held)
    dry = place.upstream_depth == 0
    message = "the canal is dry upstream, so no opening passes this discharge"
    cases.refuse(dry & (wanted > 0), "no_solution", g.DISCHARGE.name, message)
    flowing &= ~dry
    if held:
        why = "openings are held, and gates counts only those that move"
        cases.note(held[0].gates > 0, "held_gates", why, g.GATES.name)
        if not physics:
            check_flume(cases, held[0].gates > 0)
    low = np.maximum(fixed["h_y0"] - fixed["r_y0"], 0.0) + _HAIR**2
    surface = physics.clear_from(fixed["r_y0"]) if physics else 1 - _HAIR
    high = np.minimum(fixed["h_y0"] + fixed["r_y0"], surface)
    if cases.has(g.FULL_OPENING):
        high = np.fmin(high, cases[g.FULL_OPENING] / place.upstream_depth)
    cases.refuse(
        flowing & ~(low < high),
        "out_of_reach",
        g.DISCHARGE.name,
        "no opening passes this discharge: within its radius's reach the lip never touches the "
        "water; check the upstream depth, radius and trunnion_height",
    )

    rising = cases.model.manifest.monotonic & ~may_fold_back(fixed)
    for monotonic in (True, False):
        rows = np.flatnonzero(flowing & cases.answerable() & (rising == monotonic))
        if rows.size:
            some, there = cases.subset(rows), place.of(rows)
            passed = _flow_by_opening(
                some, there, [it.of(rows) for it in groups], _picked(share, rows)
            )
            w_y0 = _solve(some, there, passed, (low[rows], high[rows]), held_open[rows], monotonic)
            groups[0].opening[rows] = w_y0 * there.upstream_depth
    found = structure_flow(cases, place, groups, share)
    return {"opening": groups[0].opening, "cd": found["cd"], "regime": found["regime"]}


def _picked(share: Column | float, rows: Rows) -> Column | float:
    return share if isinstance(share, float) else share[rows]


def _flow_by_opening(
    cases: Cases, place: site.Site, groups: list[Group], share: Column | float
) -> RowFunction:
    """The whole structure's discharge, by the W/Y0 of the first group."""

    def passed(w_y0: Column, rows: Rows) -> Column:
        some, there, total = cases.subset(rows), place.of(rows), np.zeros_like(w_y0)
        moved = Group(w_y0 * there.upstream_depth, groups[0].gates[rows], g.DISCHARGE)
        tried = [moved, *(it.of(rows) for it in groups[1:])]
        for group, ratios, canal in placed(tried, there, _picked(share, rows)):
            ideal = there.ideal_discharge(group.opening, group.gates)
            total += np.where(ideal > 0, unchecked_cd(some, ratios, canal) * ideal, 0.0)
        return total

    return passed


def _solve(
    cases: Cases,
    place: site.Site,
    passed: RowFunction,
    bounds: tuple[Column, Column],
    held_open: Mask,
    monotonic: bool,
) -> Column:
    """W/Y0 within `bounds`."""
    low, high = bounds
    wanted = cases[g.DISCHARGE]

    def drowning(w_y0: Column, rows: Rows) -> Column:
        return drowning_ratio(cases.subset(rows), {"w_y0": w_y0, **place.of(rows).fixed_ratios})

    if monotonic:
        knots = np.stack([low, high])
    else:
        # A regression jumps where the regime changes, which samples alone could straddle unseen.
        change = solve_rising(drowning, place.fixed_ratios["yt_y0"], low, high, high / 2, 0.4)
        sides = np.clip(np.nan_to_num(change) * [[1 - 1e-7], [1 + 1e-7]], low, high)
        knots = np.sort(np.vstack([low + _SAMPLES * (high - low), sides]), axis=0)
    flows = sampled(passed, knots)
    most = np.fmax.reduce(flows)
    closes = low <= _HAIR**2
    _check_reach(cases, np.fmin.reduce(flows), most, held_open & closes)
    # The gates that are held may pass it all by themselves.
    shut = closes & ~above(wanted, flows[0]) & ~below(wanted, flows[0])
    # A weir passes its flow at any wider opening, and the answer is the least of them.
    wanted = np.minimum(wanted, most * (1 - _HAIR))
    low, high = sole_crossing(knots, flows, wanted)
    scale = place.ideal_discharge(place.upstream_depth, cases[g.GATES])
    w_y0 = np.where(shut, 0.0, solve_rising(passed, wanted, low, high, 2 * wanted / scale, 1.0))
    folds = not cases.model.manifest.monotonic
    cases.refuse(
        np.isnan(w_y0),
        "model_fails",
        "model",
        f"{cases.model.id} gives no single opening for this discharge"
        + f"; use model={DEFAULT_MODEL}" * folds,
        ways_on=[{"model": DEFAULT_MODEL}] * folds,
    )
    return w_y0


def _check_reach(cases: Cases, least: Column, most: Column, least_is_held: Mask) -> None:
    wanted, unit = cases[g.DISCHARGE], cases.unit(FLOW).in_si
    too_much, too_little = above(wanted, most), below(wanted, least)
    if not np.count_nonzero(too_much | too_little):
        return
    least = rounded_inwards(np.maximum(least, 0.0) / unit, upper=False) * unit
    most = rounded_inwards(np.maximum(most, 0.0) / unit, upper=True) * unit
    for where, bound, words in (
        (too_much, most, "the gate passes at most"),
        (too_little & least_is_held, least, "the gates held in openings already pass"),
        (too_little & ~least_is_held, least, "the gate cannot close to less than"),
    ):
        cases.refuse(
            where,
            "no_solution",
            g.DISCHARGE.name,
            f"discharge is %s, but at these levels {words} %s",
            cases.as_given(g.DISCHARGE),
            Amount(bound, FLOW),
            span=Span(least, most, FLOW),
        )


OPENING = Calculation(
    domain=GATES,
    name="opening",
    summary="The opening at which equal radial gates pass a wanted discharge, beside any held ones",
    required=(g.DISCHARGE, *site.DIMENSIONS),
    either=site.WATER,
    optional=(g.GATES, g.OPENINGS, g.CANAL_WIDTH, *site.FITTINGS, sites.SITE_OF_CASE),
    results=(g.OPENING, g.CD, g.GATE_REGIME),
    options=(*OPTIONS, *sites.OPTIONS),
    equations=equations_of_structure("(N W + sum(W_i))"),
    default_model=DEFAULT_MODEL,
    check_unused=sites.check_no_dates,
    compute=partial(sites.by_model, _openings, openings_are_held=True),
    example={"discharge": 10.0, **site.EXAMPLE},
)
