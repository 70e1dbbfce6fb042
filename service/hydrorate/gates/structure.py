"""All the gates at a site, each at its own opening, in their canal."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Amount, Cases, Span, above, below
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import LENGTH
from hydrorate.gates import checks
from hydrorate.gates import glossary as g
from hydrorate.gates.flow import GateFlow, gate_flow
from hydrorate.gates.regime import (
    Ratios,
    calibration_of,
    default_model,
    is_of_laboratory,
)
from hydrorate.gates.site import Site
from hydrorate.hydraulics.gate_in_canal import Canal, canals

# Without `canal_width`, the gates' share of the widest canal that `q_lo` allows for.
_WIDEST_ASSUMED = 0.5
# As the submerged interval's. If that canal would take more of the flow, its width must be known.
_MOST_LEFT_OPEN = 0.35
# Allows for a width or a radius that was rounded another way.
_AS_GAUGED = 1.02
# A position sensor at the top of its travel reads a little either side of it.
_OVERTRAVEL = 1.02


class Group(NamedTuple):
    """Equal gates at one opening, which `source` gave. A row may have none of them."""

    opening: Column
    gates: Column
    source: Quantity

    def of(self, rows: Rows) -> "Group":
        return Group(self.opening[rows], self.gates[rows], self.source)


def listed_groups(cases: Cases) -> list[Group]:
    """A group for each place in `openings`."""
    if not cases.has(g.OPENINGS):
        return []
    return [
        Group(np.fmax(column, 0.0), 1.0 - np.isnan(column), g.OPENINGS)
        for column in cases[g.OPENINGS].T
    ]


def given_groups(cases: Cases) -> list[Group]:
    """The gates of `opening` and `gates`, or of `openings`, whichever each row has."""
    listed, opening, gates = listed_groups(cases), cases[g.OPENING], cases[g.GATES]
    if not listed:
        return [Group(opening, gates, g.OPENING)]
    count, single = np.sum([it.gates for it in listed], axis=0), ~np.isnan(opening)
    message = "opening and openings are both given; give one of the two"
    cases.refuse(single & (count > 0), "conflict", g.OPENINGS.name, message)
    cases.refuse(
        ~single & (gates != 1) & (gates != count),
        "conflict",
        g.GATES.name,
        "gates is %s, but openings has %s; give one opening for each gate, with 0 for a closed one",
        Amount(gates),
        Amount(count),
    )
    return [Group(np.fmax(opening, 0.0), gates * single, g.OPENING)] * cases.has(g.OPENING) + listed


def check_travel(cases: Cases, groups: Sequence[Group]) -> None:
    for group in groups if cases.has(g.FULL_OPENING) else ():
        full, name = cases[g.FULL_OPENING], group.source.name
        cases.refuse(
            above(group.opening, _OVERTRAVEL * full),
            "out_of_reach",
            name,
            f"{name} is %s, over the full_opening of %s; check it and its unit",
            Amount(group.opening, LENGTH),
            Amount(full, LENGTH),
            span=Span(0.0, full, LENGTH),
        )


def any_open(groups: Sequence[Group]) -> Mask:
    is_open = groups[0].opening > 0
    for group in groups[1:]:
        is_open |= group.opening > 0
    return is_open


def width_share(cases: Cases, groups: Sequence[Group]) -> Column | float:
    """The width of all the gates over the canal's, or over the gauged gates' if calibrated."""
    if not cases.has(g.CANAL_WIDTH):
        return _share_of_gauged(cases, [it.gates for it in groups])
    canal, name = cases[g.CANAL_WIDTH], g.CANAL_WIDTH.name
    together = cases[g.WIDTH] * sum(it.gates for it in groups)
    cases.refuse(
        below(canal, together),
        "conflict",
        name,
        f"{name} is %s, but the gates together are %s wide; width is that of one gate",
        cases.as_given(g.CANAL_WIDTH),
        Amount(together, LENGTH),
        span=Span(together, g.CANAL_WIDTH.limits.high, LENGTH),
    )
    if is_of_laboratory(cases.model, default_model(cases)):
        share: Column = np.fmin(together / canal, 1.0)
        return share
    why = f"{name} is not used, since {cases.model.id} was fitted in its own canal"
    cases.note(~np.isnan(canal), "unused", why, name)
    checks.check_canal_known(cases, above(canal, together))
    return _share_of_gauged(cases, [it.gates for it in groups])


def _share_of_gauged(cases: Cases, gates: Sequence[Column]) -> Column | float:
    """A calibration's canal stays as wide however many of its gates a case names."""
    physics = calibration_of(cases)
    if not (physics and physics.site and physics.site.gates_width):
        return 1.0
    together: Column = cases[g.WIDTH] * np.sum(gates, axis=0)
    return together / cases[g.RADIUS] / physics.site.gates_width


def placed(
    groups: Sequence[Group], site: Site, share: Column | float
) -> Iterator[tuple[Group, Ratios, Canal]]:
    w_y0 = [it.opening / site.upstream_depth for it in groups]
    beside = canals(w_y0, [it.gates for it in groups], share)
    for group, own, canal in zip(groups, w_y0, beside, strict=True):
        yield group, {**site.fixed_ratios, "w_y0": own}, canal


def structure_flow(
    cases: Cases, site: Site, groups: Sequence[Group], share: Column | float
) -> dict[str, NDArray[Any]]:
    """The checked results of `discharge`. The gates' errors are taken as shared, so they add."""
    wet, is_open = site.upstream_depth > 0, any_open(groups)
    if np.count_nonzero(dry := is_open & ~wet):
        checks.check_dry_upstream(cases, site.fixed_ratios, dry)
        cases.note(dry, "dry", "the canal is dry upstream, so nothing passes")
    assumed = _assume_canal(cases, is_open & wet)
    running = _share_of_gauged(cases, [it.gates * (it.opening > 0) for it in groups])
    why = f"the open gates are wider together than those {cases.model.id} was gauged with"
    cases.extrapolated(wet & (running > _AS_GAUGED), "ungauged", why, "model")

    parts = []
    for group, ratios, canal in placed(groups, site, share):
        flowing = wet & (group.opening > 0)
        found = gate_flow(cases, ratios, flowing, {**site.sources, "w_y0": group.source}, canal)
        cd, low, high = found.cd
        if np.count_nonzero(unsure := assumed & flowing):
            low = np.where(unsure, _in_widest_canal(cases, found, canal, unsure), low)
        ideal = site.ideal_discharge(group.opening, group.gates)
        parts.append((cd * ideal, low * ideal, high * ideal, ideal, found.regime * flowing))
    if len(parts) == 1:
        flow, low, high, _, _ = parts[0]
        return {"discharge": flow, "q_lo": low, "q_hi": high, "cd": cd, "regime": found.regime}
    *flows, regimes = zip(*parts, strict=True)
    flow, low, high, ideal = (np.sum(each, axis=0) for each in flows)
    cd = np.where(ideal > 0, flow / ideal, 0.0)
    regime = np.where(is_open, np.max(regimes, axis=0), found.regime)
    return {"discharge": flow, "q_lo": low, "q_hi": high, "cd": cd, "regime": regime}


def _assume_canal(cases: Cases, flowing: Mask) -> Mask:
    if not is_of_laboratory(cases.model, default_model(cases)):
        return np.zeros_like(flowing)
    assumed = flowing & np.isnan(cases[g.CANAL_WIDTH]) if cases.has(g.CANAL_WIDTH) else flowing
    why = "canal_width is assumed to be that of the gates; a wider canal can pass less"
    cases.note(assumed, "assumed", why, g.CANAL_WIDTH.name)
    return assumed


def _in_widest_canal(cases: Cases, found: GateFlow, canal: Canal, unsure: Mask) -> Column:
    """The low end of Cd, lowered where need be to what a wider canal would pass."""
    kept = found.gate.passage(canal.times(_WIDEST_ASSUMED)).cd / found.passage.cd
    cases.extrapolated(
        unsure & (kept < 1 - _MOST_LEFT_OPEN),
        "needs_canal_width",
        f"a canal twice as wide would pass over {_MOST_LEFT_OPEN:.0%} less, so give canal_width",
        g.CANAL_WIDTH.name,
    )
    return np.minimum(found.cd.low, found.cd.value * np.fmin(kept, 1.0))
