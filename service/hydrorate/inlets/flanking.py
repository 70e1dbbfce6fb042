"""A sag's flanking inlets, which are its safety factor (HEC-22, sections 7.4.3 and 7.4.4)."""

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import FLOW, LENGTH
from hydrorate.hydraulics.roots import solve_rising
from hydrorate.inlets import dispatch
from hydrorate.inlets import glossary as g

RISE = Quantity(
    "flank_rise", LENGTH, "Of a `flanking` inlet's gutter above its sag's", Limits(high=10.0)
)
POND_FLOW = Quantity(
    "pond_flow",
    FLOW,
    "In a sag, `total_flow` and what its `flanking` inlets catch, for which the pond is computed",
    nullable=True,
)
BLOCKED_SPREAD = Quantity(
    "blocked_spread",
    LENGTH,
    "In a sag, the spread with its own inlet blocked; null without a `flank_rise` beside it",
    nullable=True,
)


def flankers(site: Columns, target: Rows) -> Rows:
    if not site.has(g.ROLE):
        return target[:0]
    into_sag = (target >= 0) & (site[g.LONGITUDINAL_SLOPE][target] == 0)
    return np.flatnonzero(
        site.chose(g.ROLE, "flanking") & into_sag & (site[g.LONGITUDINAL_SLOPE] > 0)
    )


def blocked_depths(site: Columns, target: Rows, pond_flows: Column) -> Column:
    """By sag, how deep the pond stands when its two lowest flanking inlets take all its water."""
    rows, depths = flankers(site, target), np.full(len(site), np.nan)
    rises = site[RISE]
    rows = rows[~np.isnan(rises[rows] + pond_flows[target[rows]])]
    if not len(rows):
        return depths
    rows = rows[np.lexsort((rises[rows], target[rows]))]

    def level(rows: Rows, flow: Column) -> Column:
        return rises[rows] + dispatch.pond_depth(site.subset(rows), flow)

    np.fmin.at(depths, target[rows], level(rows, pond_flows[target[rows]]))
    sags = target[rows]
    pairs = np.flatnonzero((np.diff(sags, prepend=-1) != 0) & (np.diff(sags, append=-1) == 0))
    lower, higher, flows = rows[pairs], rows[pairs + 1], pond_flows[sags[pairs]]

    def unevenness(odds: Column, at: Rows) -> Column:
        rest = flows[at] / (1 + odds)
        return level(lower[at], odds * rest) / level(higher[at], rest)

    even = np.ones(len(pairs))
    odds = solve_rising(unevenness, even, even * 1e-9, even * 1e9, even, 0.4)
    np.fmin.at(depths, sags[pairs], level(lower, flows * odds / (1 + odds)))
    return np.where(np.isinf(depths), np.nan, np.where(pond_flows == 0, 0 * depths, depths))
