"""A street's layout: the cheapest that passes, the best where none does, or the one given."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.errors import Refused
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.capacity import ANY_FLOW
from hydrorate.inlets.road.catalog import NO_ENTRY
from hydrorate.inlets.road.given import Given
from hydrorate.inlets.road.gutters import at, has_few_stations
from hydrorate.inlets.road.layout import Layout
from hydrorate.inlets.road.outlets import NEARLY_BEST, Choice, choose
from hydrorate.inlets.road.road import MOST_INLETS, too_many
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.search import Found, Partial, Search
from hydrorate.inlets.road.street import SLACK, Street

# The search leaves nothing out for outlets that cost no more than this many of the cheapest inlet.
_FEW_INLETS = 12
_MOST_WAVES = 3


def as_given(street: Street) -> Layout:
    given, places = street.given, street.given_nodes.astype(float)
    sag_entries = np.append(given.entries, NO_ENTRY)[street.given_in_sags]
    return Layout.of(street, places, given.entries[~given.in_sag], sag_entries)


def cheapest(street: Street) -> Layout:
    """Given inlets that stand where they would be placed anyway move no others."""
    if len(street.given):
        free = _searched(Street.of(street.road.without_inlets()))
        if _includes(free, street.given):
            return replace(free, street=replace(free.street, road=street.road, given=street.given))
    return _searched(street)


def _includes(layout: Layout, given: Given) -> bool:
    street, inlets = layout.street, layout.at_or_below(given.runs, given.stations)
    runs = np.where(given.in_sag, given.runs, np.append(layout.runs, -1)[inlets])
    rows = np.where(given.in_sag, street.sags.of_run[given.runs], len(street.sags) + inlets)
    stations = np.r_[street.sags.stations, at(street.gutters.stations, layout.places), np.inf][rows]
    entries = np.r_[layout.sag_entries, layout.entries, NO_ENTRY][rows]
    same = (runs == given.runs) & (np.abs(stations - given.stations) < SLACK)
    return bool((same & ((given.entries == NO_ENTRY) | (given.entries == entries))).all())


def _searched(street: Street) -> Layout:
    """The runs whose water crosses the road come first, since the others get that water."""
    if len(street.sags) and not street.catalog.in_sag.any():
        words = "there is a low point, but the catalogue has no inlet whose use is sag or any"
        raise street.road.refusal(street.sags.stations[0], words, t.CATALOG.name, "missing")
    road, shortest = street.road, street.catalog.all_lengths[0]
    if road.parameter(t.MAX_SPACING) < shortest + road.parameter(t.MIN_SPACING, shortest):
        raise Refused("max_spacing leaves no room between inlets", t.MAX_SPACING.name, "conflict")
    crosses = street.runs.endings == Foot.CROSSING
    senders, receivers = street.crossings
    chained = crosses[street.gutters.runs[receivers[receivers >= 0]]].any()
    places, entries = np.empty(0), np.empty(0, np.intp)
    for _ in range((_MOST_WAVES if chained else 1) if len(senders) else 0):
        found, choice = _solved(street, senders)
        places, entries = found.inlets_of(choice.ends)
        street.cross(choice.flows)
    sag_entries = entries[:0]
    if not crosses.all():
        found, choice = _solved(street, np.flatnonzero(~crosses))
        others, sag_entries = found.inlets_of(choice.ends), choice.sag_entries
        places, entries = np.append(places, others[0]), np.append(entries, others[1])
    if len(places) + len(sag_entries) > MOST_INLETS:
        raise too_many()
    return Layout.of(street, places, entries, sag_entries)


def _solved(street: Street, runs: Rows) -> tuple[Found, Choice]:
    most = street.capacity.flows.copy()
    spacing = np.full(len(street.gutters), street.road.parameter(t.MAX_SPACING))

    def search(runs: Rows) -> Found:
        found = Search(street, most, spacing).run(runs)
        if len(stuck := _without_layout(street, found, runs)):
            return _together(found, Search(street, most, spacing, by_length=True).run(stuck))
        return found

    found = search(runs)
    easings = _eased(street, most, spacing, _without_layout(street, found, runs))
    while len(stuck := _without_layout(street, found, runs)):
        next(easings)
        found = _together(found, search(stuck))
    choice = choose(street, found, runs)
    few = runs[choice.costs[runs] <= _FEW_INLETS * street.catalog.costs.min()]
    if has_few_stations(street.road) and len(few):
        found = _together(found, Search(street, most, spacing, choice.costs + 1e-6).run(few))
        choice = choose(street, found, runs)
    return found, choice


def _without_layout(street: Street, found: Found, runs: Rows) -> Rows:
    return np.setdiff1d(runs, street.gutters.runs_at(found.all.places[found.whole]))


def _together(one: Found, other: Found) -> Found:
    later = replace(other.all, parents=other.all.parents + len(one.all))
    whole = np.append(one.whole, other.whole + len(one.all))
    return Found(Partial.joined([one.all, later]), whole, np.hstack([one.flows, other.flows]))


def _eased(street: Street, most: Column, spacing: Column, runs: Rows) -> Iterator[None]:
    """Ease the limits of those runs, step by step, where as many inlets as fit do not meet them."""
    nodes = np.flatnonzero(np.isin(street.gutters.runs, runs))
    packed = _packed(street, nodes)
    least, limits = packed.flows_at(nodes, packed.carried(crossing=False)[0]), most[:, nodes]
    # A zone may be longer than the spacing allows.
    along = street.along(packed.places)
    gaps = np.diff(along, append=np.inf) + 2 * street.catalog.all_lengths[-1] + street.road.step
    gaps[np.diff(packed.runs, append=-1) != 0] = np.inf
    beyond = np.append(gaps, 0.0)[packed.above(nodes + 0.5)]
    beyond = np.where(np.isinf(beyond), street.to_foot(nodes), beyond)
    spacing[nodes] = np.maximum(spacing[nodes], beyond)
    for slack in (1.0, NEARLY_BEST, 1.5, 3.0, 10.0, 100.0):
        eased = (least * slack > limits) | (slack > NEARLY_BEST) & (least * slack**2 > limits)
        most[:, nodes] = np.where(eased, np.maximum(least * slack * NEARLY_BEST, limits), limits)
        yield
    most[:, nodes], spacing[nodes] = ANY_FLOW, np.inf
    yield


def _packed(street: Street, nodes: Rows) -> Layout:
    """From each foot upwards, the inlet that catches most wherever one fits."""
    nodes, entries = nodes[street.is_station[nodes]], np.flatnonzero(street.catalog.on_grade)
    entry, node = (it.ravel() for it in np.meshgrid(entries, nodes, indexing="ij"))
    lengths = street.lengths(nodes, entries[:, None])
    passing = street.bypass(node, entry, street.capacity.flows[:1, node]).reshape(lengths.shape)
    passing[lengths > street.room_at(nodes)] = np.inf
    given = as_given(street)
    places, chosen = given.places.tolist(), np.maximum(given.entries, 0).tolist()
    last, length, along = np.inf, np.zeros(1), street.gutters.along
    for column in reversed(range(len(nodes))):
        fits = lengths[:, column] <= street.room(np.array([last - along[nodes[column]]]), length)
        left = np.where(fits, passing[:, column], np.inf)
        if np.isfinite(left).any() and nodes[column] not in given.places:
            best = int(left.argmin())
            last, length = along[nodes[column]], lengths[best, column : column + 1]
            places.append(nodes[column])
            chosen.append(entries[best])
    return Layout.of(street, np.array(places, float), np.array(chosen, np.intp), given.sag_entries)
