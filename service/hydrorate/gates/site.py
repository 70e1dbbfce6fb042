"""A gate and its water, from depths or from an operator's levels."""

from dataclasses import dataclass

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Either
from hydrorate.engine.quantities import Quantity
from hydrorate.gates import glossary as g
from hydrorate.gates.levels import depths
from hydrorate.hydraulics import gate

DIMENSIONS = (g.WIDTH, g.RADIUS, g.TRUNNION_HEIGHT)
FITTINGS = (g.UPSTREAM_DATUM, g.TAILWATER_DATUM, g.FULL_OPENING)
WATER = (
    Either(((g.UPSTREAM_DEPTH,), (g.UPSTREAM_LEVEL, g.SILL_ELEVATION))),
    Either(
        ((g.TAILWATER_DEPTH,), (g.TAILWATER_LEVEL, g.SILL_ELEVATION)),
        hint="0 depth for a free outfall, or set regime=free",
        waived_by=(g.FORCED_REGIME, "free"),
    ),
)
EXAMPLE = {
    "upstream_depth": 3.0,
    "tailwater_depth": 2.4,
    "width": 4.0,
    "radius": 4.0,
    "trunnion_height": 2.7,
}


@dataclass(frozen=True)
class Site:
    upstream_depth: Column
    width: Column
    fixed_ratios: dict[str, Column]
    sources: dict[str, Quantity]

    def ideal_discharge(self, opening: Column, gates: Column) -> Column:
        return gates * gate.ideal_discharge(opening, self.width, self.upstream_depth)

    def of(self, rows: Rows) -> "Site":
        ratios = {name: ratio[rows] for name, ratio in self.fixed_ratios.items()}
        return Site(self.upstream_depth[rows], self.width[rows], ratios, self.sources)


def site_of(cases: Cases, flowing: Mask) -> Site:
    upstream, tailwater = depths(cases, flowing)
    sources = {"b_y0": g.WIDTH, "r_y0": g.RADIUS, "h_y0": g.TRUNNION_HEIGHT}
    ratios = {name: cases[length] / upstream for name, length in sources.items()}
    ratios["yt_y0"] = tailwater / upstream
    sources["yt_y0"] = g.TAILWATER_DEPTH if cases.has(g.TAILWATER_DEPTH) else g.TAILWATER_LEVEL
    return Site(upstream, cases[g.WIDTH], ratios, sources)
