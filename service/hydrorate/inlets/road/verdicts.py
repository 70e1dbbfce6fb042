"""What `route` cannot see: the limits and the doubts between the inlets, each laid on one."""

from collections import defaultdict

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import above, outside
from hydrorate.engine.units import FOOT
from hydrorate.engine.verdicts import Remark
from hydrorate.hydraulics.profile import LEAST_GRADE
from hydrorate.inlets import inflows, limits
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.capacity import ANY_FLOW
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.street import SLACK

# Spread goes with this power of the flow, so a flow's share of its limit compares with a spread's.
_AS_SPREAD = 3 / 8
# HEC-22 asks for the least grade within this distance of a low point.
_LONGEST_FLAT = 50 * FOOT
_MOST_NAMED = 100
_OF_WHAT_PASSES = [
    limits.NAMES.index(it.name) for it in (t.MAX_BYPASS, t.MAX_LEAVING, t.MAX_CROSSING)
]
FLAT_GRADE = Remark(
    "flat_grade",
    "the gutter here is flatter than HEC-22's least of 0.3%, so the water may be wider",
    "extrapolated",
    t.ELEVATION.name,
)
FLAT_SAG = Remark(
    "flat_sag",
    "this curve is flatter than 0.3% for over 50 ft (15 m) on each side, so the water there may be "
    "wider than computed",
    "extrapolated",
    t.CURVE_LENGTH.name,
)
PAST_EQUATION = Remark(
    "station_equation",
    "past a station equation, this inlet's station on the plans is on_plans; station, and those of "
    "any zones, inflows and given inlets, run on unbroken",
    field=t.STATION_AHEAD.name,
)


def renumbered(placed: Placed) -> Rows:
    """The inlets whose stations are not those of the plans."""
    on_plans = placed.street.road.on_plans(placed.stations)
    return np.flatnonzero(np.abs(on_plans - placed.stations) > 1e-4)


def owners(placed: Placed, nodes: Rows, *, upstream: Mask | bool = False) -> Rows:
    """The inlet that answers for each node: the next below, or above, or else the nearest."""
    places = nodes.astype(float)
    lower, upper = placed.below(places), placed.above(places)
    rows = np.where((lower < 0) | (upstream & (upper >= 0)), upper, lower)
    gutters, sides = placed.street.gutters, placed.street.runs.sides
    for side in np.unique(sides[gutters.runs[nodes[rows < 0]]]) if len(placed) else ():
        own = np.flatnonzero(placed.sides == (side if side in placed.sides else 1 - side))
        asked = (rows < 0) & (sides[gutters.runs[nodes]] == side)
        rows[asked] = np.interp(gutters.stations[nodes[asked]], placed.stations[own], own).round()
    return rows


def breaches(placed: Placed) -> tuple[Rows, Rows, Column]:
    """Nodes, each with the index of a limit's name and the share of that limit which is used."""
    street = placed.street
    capacity, last, endings = street.capacity, street.gutters.last, street.runs.endings
    storms, nodes = np.nonzero(capacity.flows < ANY_FLOW)
    flows, names = placed.node_flows[storms, nodes], capacity.limits[storms, nodes]
    parts = [(nodes, names, (flows / capacity.flows[storms, nodes]) ** _AS_SPREAD)]

    def add(nodes: Rows, name: str, share: float) -> None:
        count = len(nodes)
        parts.append((nodes, np.full(count, limits.NAMES.index(name)), np.full(count, share)))

    if 0 < (most := street.road.parameter(t.MAX_LEAVING)) < np.inf:
        for end in (Foot.START, Foot.END):
            share = (placed.ending_at(end) / most) ** _AS_SPREAD
            add(last[endings == end], t.MAX_LEAVING.name, share)
    add(last[street.sags.runs[placed.of_sags < 0].ravel()], "no_inlet", np.inf)
    nodes, names, shares = map(np.concatenate, zip(*parts, strict=True))
    return nodes, names, shares


def ratios(placed: Placed) -> limits.Ratios:
    found: dict[str, Column] = defaultdict(lambda: np.full(len(placed), np.nan))
    street, (nodes, names, shares) = placed.street, breaches(placed)
    rows = owners(placed, nodes, upstream=np.isin(names, _OF_WHAT_PASSES))
    # What holds on a run without inlets does not govern one elsewhere.
    lone = placed.below(nodes.astype(float)) + placed.above(nodes.astype(float)) == -2
    counts = (rows >= 0) & (~lone | above(shares, 1.0))
    for name in np.unique(names[counts]):
        own = counts & (names == name)
        np.fmax.at(found[limits.NAMES[name]], rows[own], shares[own])

    def fail(name: str, rows: Rows | Mask) -> None:
        found[name][rows] = np.inf

    lengths = street.lengths(placed.places, placed.entries)
    linked = np.flatnonzero(placed.targets >= 0)
    fail("zone", lengths > street.room_between_zones(placed.places, placed.stations))
    below = placed.targets[linked]
    distances = np.abs(placed.stations[below] - placed.stations[linked])
    if (furthest := street.road.parameter(t.MAX_SPACING)) < np.inf:
        found[t.MAX_SPACING.name][linked] = (distances - 2 * SLACK) / furthest
    room = street.room(distances, lengths[linked], placed.flanks[linked])
    as_built = (placed.given[linked] >= 0) & (placed.given[below] >= 0)
    exempt = as_built & (placed.flanks[linked] | (t.MIN_SPACING.name not in street.road.parameters))
    fail(t.MIN_SPACING.name, linked[(lengths[below] > room + SLACK) & ~exempt])
    if street.road.sections.options[t.FLANKING]:
        sags = street.sags
        flanked = np.isin(sags.runs, placed.runs[placed.flanks])
        lacking = (sags.need_flanking[sags.runs] & ~flanked).any(axis=1) | ~flanked.any(axis=1)
        fail("flanking", placed.of_sags[lacking & (placed.of_sags >= 0)])
    return found


def undrained(placed: Placed) -> dict[Remark, Rows]:
    """Where each low point without an inlet is, which no row of the answer shows."""
    street, sags = placed.street, placed.street.sags
    return {
        Remark(
            "no_inlet", f"no inlet covers the low point {street.road.place(sags.stations[it])}"
        ): street.gutters.last[sags.runs[it]]
        for it in np.flatnonzero(placed.of_sags < 0)[:_MOST_NAMED]
    }


def doubts(placed: Placed) -> dict[Remark, Rows]:
    """What is said of the road's own tables, with the nodes at which that water enters."""
    street = placed.street
    found = {
        remark: np.flatnonzero(np.isin(street.gutters.sections, rows))
        for remark, rows in street.road.sections.verdicts.remarked().items()
    }
    for remark, rows in inflows.remarks_on(street.road.inflows).items():
        found[remark] = street.runoff.inflows[rows]
    # `route` judges the time of an inlet's water, but not that below a run's last inlet.
    seconds = placed.catchments.seconds[len(placed.layout.places) :]
    for storm in street.road.storms:
        if storm.idf:
            message = f"the water at the gutter's lower end peaks at a time outside {storm.source}"
            doubt = Remark("outside_idf", message, "extrapolated", storm.source)
            found[doubt] = street.gutters.last[outside(seconds, storm.idf.span)]
    return found


def flat_places(placed: Placed) -> dict[Remark, Rows]:
    """The nodes whose own spread is in doubt, though no more water passes them for that."""
    street = placed.street
    gutters, profile, sags = street.gutters, street.road.profile, street.sags
    rates = np.abs(profile.rates[profile.pieces_at(sags.stations)])
    long = (rates > 0) & above(LEAST_GRADE / rates, _LONGEST_FLAT)
    return {FLAT_GRADE: np.flatnonzero(gutters.flat), FLAT_SAG: gutters.last[sags.runs[long, 0]]}
