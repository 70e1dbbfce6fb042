"""A gate and its water, from depths or from an operator's levels."""

from dataclasses import dataclass

import numpy as np

from hydrorate.calculations import glossary as g
from hydrorate.calculations.cases import Cases
from hydrorate.calculations.declaration import Either
from hydrorate.hydraulics import Column, Mask, gate

DIMENSIONS = (g.WIDTH, g.RADIUS, g.TRUNNION_HEIGHT)
WATER = (
    Either(((g.UPSTREAM_DEPTH,), (g.UPSTREAM_LEVEL, g.SILL_ELEVATION))),
    Either(
        ((g.TAILWATER_DEPTH,), (g.TAILWATER_LEVEL, g.SILL_ELEVATION)),
        hint="0 depth for a free outfall, or set regime=free",
        waived_for_free_flow=True,
    ),
)
EXAMPLE = {
    "upstream_depth": 3.0,
    "tailwater_depth": 2.4,
    "width": 4.0,
    "radius": 4.0,
    "trunnion_height": 2.7,
}

# Depths and levels are read to about a centimetre, so a table that has both may differ by that.
_READING_ERROR = 0.011
# In upstream depths.
_SUSPICIOUS_DROP = 3.0


@dataclass(frozen=True)
class Site:
    upstream_depth: Column
    width: Column
    gates: Column
    fixed_ratios: dict[str, Column]
    sources: dict[str, g.Quantity]

    def ideal_discharge(self, opening: Column) -> Column:
        return self.gates * gate.ideal_discharge(opening, self.width, self.upstream_depth)


def site_of(cases: Cases, flowing: Mask, opening_source: g.Quantity) -> Site:
    upstream = _depth(cases, g.UPSTREAM_DEPTH, g.UPSTREAM_LEVEL)
    tailwater = _depth(cases, g.TAILWATER_DEPTH, g.TAILWATER_LEVEL)
    cases.refuse(
        flowing & (upstream < 0),
        g.UPSTREAM_LEVEL.name,
        f"upstream_level is {cases.shown(g.OPENING, '%.6g')} below sill_elevation",
        (g.OPENING, -upstream),
    )
    level = cases[g.TAILWATER_LEVEL]
    cases.refuse(
        flowing & (tailwater < -_SUSPICIOUS_DROP * upstream) & (level > 0) & (level <= upstream),
        g.TAILWATER_LEVEL.name,
        f"tailwater_level is {cases.shown(g.OPENING, '%.6g')} below sill_elevation, and looks like "
        "a depth; give it as tailwater_depth, which is 0 for a free outfall",
        (g.OPENING, -tailwater),
    )
    cases.note(flowing & (tailwater < 0), "the tailwater is below the sill: a free outfall")
    upstream = np.maximum(upstream, 0.0)
    lengths = {
        "b_y0": cases[g.WIDTH],
        "r_y0": cases[g.RADIUS],
        "h_y0": cases[g.TRUNNION_HEIGHT],
        "yt_y0": np.maximum(tailwater, 0.0),
    }
    sources = {
        "b_y0": g.WIDTH,
        "w_y0": opening_source,
        "r_y0": g.RADIUS,
        "h_y0": g.TRUNNION_HEIGHT,
        "yt_y0": g.TAILWATER_DEPTH if cases.has(g.TAILWATER_DEPTH) else g.TAILWATER_LEVEL,
    }
    ratios = {name: length / upstream for name, length in lengths.items()}
    return Site(upstream, cases[g.WIDTH], cases[g.GATES], ratios, sources)


def _depth(cases: Cases, depth: g.Quantity, level: g.Quantity) -> Column:
    given = cases[depth]
    if not cases.has(level):
        return given
    from_level = cases[level] - cases[g.SILL_ELEVATION]
    cases.refuse(
        np.abs(given - np.maximum(from_level, 0.0)) > _READING_ERROR,
        depth.name,
        f"{depth.name} is {cases.shown(depth)}, but {level.name} and sill_elevation make it "
        f"{cases.shown(depth, '%.6g')}; give one of the two",
        (depth, given),
        (depth, from_level),
    )
    return np.where(np.isnan(given), from_level, given)
