"""The most that each node may carry, and how fast its water then travels."""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.columns import Columns
from hydrorate.hydraulics.rainfall import travel_times
from hydrorate.hydraulics.roots import solve_rising
from hydrorate.inlets import dispatch, limits
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.catalog import Catalog
from hydrorate.inlets.road.gutters import JUMP, Gutters
from hydrorate.inlets.road.road import Road
from hydrorate.inlets.road.runs import LEAST_CROSS_SLOPE, Foot, Runs, is_level

# No limit, in m3/s. It has a logarithm, as infinity has not.
ANY_FLOW = 1e6
# An inlet that takes all leaves this much by rounding.
_NO_FLOW = 1e-9


@dataclass(frozen=True)
class Capacity:
    """`flows` are by storm and node, and `limits` index the name of the one that sets each.

    `seconds` is the travel time, which rises through all the nodes.
    """

    flows: Column
    limits: Rows
    seconds: Column


def capacity_of(road: Road, runs: Runs, catalog: Catalog, gutters: Gutters) -> Capacity:
    site = catalog.site(gutters.sections, gutters.slopes, gutters.grades, None)
    allowed = [limits.deepest(site, storm) for storm in range(len(road.storms))]
    deepest, names = map(np.array, zip(*allowed, strict=True))
    if site.has(limits.CHECK_MAX_DV):
        by_dv = _depth_at_dv(site)
        names[1, by_dv < deepest[1]] = limits.NAMES.index(limits.CHECK_MAX_DV.name)
        deepest[1] = np.fmin(deepest[1], by_dv)
    full = [dispatch.water_at_depth(site, np.minimum(it, 10 * g.DEEPEST_GUTTER)) for it in deepest]
    flows = np.where(np.isinf(deepest), ANY_FLOW, [it["flow"] for it in full])
    lengths = np.diff(gutters.along, prepend=0.0)
    # Water on a pavement that is nearly level across is no slower than in a gutter.
    steep = site.with_column(g.CROSS_SLOPE, np.maximum(gutters.slopes, LEAST_CROSS_SLOPE))
    fastest = dispatch.water_at_depth(steep, limits.deepest(steep, 0)[0])
    seconds = travel_times(lengths, fastest["flow"], fastest["area"])

    def limit(nodes: Rows, most: Column | float, name: str) -> None:
        np.minimum.at(flows[0], nodes, most)
        names[0, nodes[flows[0, nodes] == most]] = limits.NAMES.index(name)

    crossing = road.parameter(t.MAX_CROSSING, t.USUAL_CROSSING)
    level = is_level(gutters.slopes)
    names[0, level & (flows[0] < crossing)] = limits.NAMES.index(t.MAX_CROSSING.name)
    flows[0, level], flows[1:, level] = np.maximum(flows[0, level], crossing), ANY_FLOW
    limit(gutters.last[runs.endings == Foot.CROSSING], crossing, t.MAX_CROSSING.name)
    ends = gutters.last[np.isin(runs.endings, (Foot.START, Foot.END))]
    limit(ends, road.parameter(t.MAX_LEAVING), t.MAX_LEAVING.name)
    zones, nodes = zone_entries(road, runs, gutters)
    most = road.zones[t.MAX_BYPASS][zones]
    limit(nodes[most >= 0], most[most >= 0], t.MAX_BYPASS.name)
    return Capacity(np.maximum(flows, _NO_FLOW), names, seconds)


def zone_entries(road: Road, runs: Runs, gutters: Gutters) -> tuple[Rows, Rows]:
    """Wherever a gutter's water enters a zone: that zone's row, and the last node outside it."""
    found = []
    for side in range(road.sides):
        zones = road.zones_on(side)
        for item, way in zip(t.ZONE_ENDS, (1, -1), strict=True):
            ends = zones[item]
            on = runs.at(np.full(len(zones), side), ends - way * 10 * JUMP)
            enters = np.append(runs.directions, 0)[on] == way
            nodes = gutters.nodes_at(on[enters], ends[enters] - way * JUMP)
            found.append((zones.rows[enters], nodes))
    rows, nodes = map(np.concatenate, zip(*found, strict=True))
    return rows, nodes


def _depth_at_dv(site: Columns) -> Column:
    def product(depth: Column, rows: Rows) -> Column:
        water = dispatch.water_at_depth(site.subset(rows), depth)
        found: Column = depth * water["flow"] / water["area"]
        return found

    low, high, guess = (np.full(len(site), it) for it in (1e-6, 100.0, 0.1))
    return solve_rising(product, site[limits.CHECK_MAX_DV], low, high, guess, 5 / 3)
