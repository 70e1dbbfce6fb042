"""The limits that a street's design may have, and which of them binds an inlet."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import above
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import Category, Limits, Quantity
from hydrorate.engine.units import LENGTH, UNIT_FLOW
from hydrorate.inlets import dispatch
from hydrorate.inlets import glossary as g

# By limit, what each inlet has of it as a share of what is allowed, or NaN.
Ratios = Mapping[str, Column]

CHECK_MAX_DEPTH = Quantity(
    "check_max_depth",
    LENGTH,
    "Greatest depth allowed in the check storm",
    Limits(high=3.0, plausible=(0.02, 1.0), usual=1.0, positive=True, high_hint=g.INCHES_HINT),
)
CHECK_MAX_DV = Quantity(
    "check_max_dv",
    UNIT_FLOW,
    "Greatest depth times velocity allowed in the check storm",
    Limits(high=10.0, plausible=(0.02, 1.5), positive=True),
)
SPILL_DEPTH = Quantity(
    "spill_depth",
    LENGTH,
    "In a sag, the depth at which the pond spills over a high point",
    Limits(high=10_000.0, positive=True),
)
OF_THE_CHECK = (g.CHECK_MAX_SPREAD, CHECK_MAX_DEPTH, CHECK_MAX_DV)
SPILL, CHECK_SPILL, BLOCKED = "spill", "check_spill", "blocked"
_OF_THE_CHECK = (*(it.name for it in OF_THE_CHECK), CHECK_SPILL)
NAMES = (
    *(it.name for it in (g.MAX_SPREAD, g.CURB_HEIGHT, g.CROWN_WIDTH)),
    *(SPILL, BLOCKED, "flanking", "no_inlet"),
    *_OF_THE_CHECK,
    *("max_bypass", "max_leaving", "max_crossing", "max_spacing", "min_spacing", "zone"),
)
PASSES = Category(
    "passes",
    "Whether the design meets all its limits here; null without any",
    (False, True),
    nullable=True,
    failure="not passing",
)
GOVERNED_BY = Category(
    "governed_by",
    "The limit that is nearest to breaking, or most broken. `spill` is a pond over the high point "
    "beside it, `blocked` the pond with its own inlet blocked, and `flanking` a lack of those",
    NAMES,
    nullable=True,
)
_NULL = 2


def has_check_limit(site: Columns) -> Mask:
    return ~np.isnan(reduce(np.fmax, (site[it] for it in OF_THE_CHECK)))


def deepest(site: Columns, storm: int, brims: Column | None = None) -> tuple[Column, Rows]:
    """The depth allowed in the design storm (0) or the check storm, or infinity.

    With it comes the index of the limit that sets it.
    """
    if storm:
        depths = {CHECK_MAX_DEPTH.name: site[CHECK_MAX_DEPTH]}
        depths[g.CHECK_MAX_SPREAD.name] = dispatch.depth_at_spread(site, site[g.CHECK_MAX_SPREAD])
    else:
        widths = (g.MAX_SPREAD, g.CROWN_WIDTH)
        depths = {it.name: dispatch.depth_at_spread(site, site[it]) for it in widths}
        depths[g.CURB_HEIGHT.name] = dispatch.curb_height(site)
    if brims is not None:
        judged = has_check_limit(site) | (not storm)
        depths[CHECK_SPILL if storm else SPILL] = np.where(judged, brims, np.inf)
    each = np.nan_to_num(list(depths.values()), nan=np.inf, posinf=np.inf)
    return each.min(axis=0), np.array([*map(NAMES.index, depths)])[each.argmin(axis=0)]


def verdicts(ratios: Ratios, count: int) -> dict[str, NDArray[Any]]:
    """The results `spread_ok`, `check_ok`, `passes` and `governed_by`."""
    known = {name: it for name, it in ratios.items() if not np.isnan(it).all()}

    def worst(names: tuple[str, ...]) -> Column:
        return reduce(np.fmax, (known[it] for it in names if it in known), np.full(count, np.nan))

    def holds(ratio: Column) -> NDArray[Any]:
        return np.where(np.isnan(ratio), _NULL, ~above(ratio, 1.0))

    most, governing = worst(NAMES), np.full(count, len(NAMES))
    # Of limits that tie, the first is named; but a sag in a zone lacks flanking inlets for that.
    for name in filter(known.__contains__, (*reversed(NAMES), "zone")):
        governing[known[name] == most] = NAMES.index(name)
    return {
        g.SPREAD_OK.name: holds(worst((g.MAX_SPREAD.name,))),
        "check_ok": holds(worst(_OF_THE_CHECK)),
        PASSES.name: holds(most),
        GOVERNED_BY.name: governing,
    }
