"""Choosing among each run's whole layouts, together where two runs share a sag or the road's end.

Where nothing passes, the choice is the cheapest within a tenth of the least excess.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.inlets import dispatch
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.catalog import NO_ENTRY
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.search import MARGIN, Found, unbeaten
from hydrorate.inlets.road.street import SLACK, Street

NEARLY_BEST = 1.1
# Of a sag's entries, each with a layout on either side. Only a long catalogue has more.
_MOST_TRIED = 2_000_000


@dataclass(frozen=True)
class Choice:
    """`ends` number the chosen layouts, and the rest is by run or, for `sag_entries`, by sag.

    `costs` are those of the whole outlet, and `flows` reach the foot.
    """

    ends: Rows
    sag_entries: Rows
    costs: Column
    flows: Column


class _Ends:
    """The whole layouts that are worth a look, by run and cost.

    `loads` reach a pond when flanking inlets do not help, and those take `relief` when it is full.
    `room` is the longest inlet that the low point then has room for.
    """

    def __init__(self, street: Street, found: Found) -> None:
        last, sags = found.all[found.whole], street.sags
        on = street.gutters.runs_at(last.places)
        distances, lengths = street.to_foot(last.places), street.lengths(last.places, last.entries)
        is_inlet = last.entries != NO_ENTRY
        flanks = is_inlet & street.flanks(last.places, last.entries)
        loads = found.flows + flanks * (last.arriving - last.bypass)
        centres = np.append(street.sag_centres, 0.0)[sags.of_run[on]]
        apart = distances + (centres - street.runs.feet[on]) * street.runs.directions[on]
        room = street.room(apart, lengths, flanks)
        room[~is_inlet | (sags.of_run[on] < 0)] = np.inf
        sizes = np.searchsorted(street.catalog.all_lengths, room, "right")
        usual = flanks & (np.abs(distances - sags.flanks[on]) <= street.road.step / 2 + SLACK)
        relief = np.zeros(len(on))
        if flanks.any():
            inlets = (last.places + 1j * last.entries)[flanks]
            _, first, same = np.unique(inlets, return_index=True, return_inverse=True)
            one = np.flatnonzero(flanks)[first]
            depths = sags.depths[0, sags.of_run[on[one]]] - street.rises(last.places[one])
            site = street.site(last.places[one], last.entries[one])
            relief[flanks] = dispatch.sag_capacity(site, depths)[same]
        groups = ((on * (len(street.catalog.all_lengths) + 1) + sizes) * 2 + flanks) * 2 + usual
        best = unbeaten(groups, last.costs, np.vstack([loads, loads[0] - relief]))
        best = best[np.argsort(on[best], kind="stable")]
        self.numbers, self.costs, self.room = found.whole[best], last.costs[best], room[best]
        self.flows, self.loads = found.flows[:, best], loads[:, best]
        self.flanks, self.usual, self.relief = flanks[best], usual[best], relief[best]
        bounds = np.searchsorted(on[best], np.arange(len(street.runs) + 1))
        self.of_run = [np.arange(*it) for it in pairwise(bounds)]


def choose(street: Street, found: Found, runs: Rows) -> Choice:
    """Each of `runs` has a whole layout."""
    ends, endings, sags = _Ends(street, found), street.runs.endings, street.sags
    chosen, costs = np.full(len(street.runs), -1), np.zeros(len(street.runs))
    sag_entries = np.full(len(sags), NO_ENTRY)
    for run in runs[endings[runs] == Foot.CROSSING]:
        own = ends.of_run[run]
        chosen[run] = own[np.lexsort((ends.flows[0, own], ends.costs[own]))[0]]
        costs[run] = ends.costs[chosen[run]]
    for end in (Foot.START, Foot.END):
        if len(pair := runs[endings[runs] == end]):
            chosen[pair] = _at_an_end(street, ends, [ends.of_run[it] for it in pair])
            costs[pair] = ends.costs[chosen[pair]].sum()
    lows = street.gutters.last[sags.runs[:, 0]]
    zoned = street.room_between_zones(lows, street.sag_centres)
    for sag in np.unique(sags.of_run[runs[endings[runs] == Foot.SAG]]):
        entries = np.flatnonzero(street.sag_choices[sag])
        entries = entries[_where_any(street.sag_lengths[sag, entries] <= zoned[sag])]
        pair = sags.runs[sag]
        *chosen[pair], sag_entries[sag] = _in_a_sag(street, ends, sag, entries)
        costs[pair] = ends.costs[chosen[pair]].sum() + street.catalog.costs[sag_entries[sag]]
    flows = np.where(chosen >= 0, ends.flows[:, chosen], 0.0)
    return Choice(ends.numbers[chosen[runs]], sag_entries, costs, flows)


def _where_any(wanted: Mask) -> Mask:
    return wanted if wanted.any() else ~wanted


def _nearest_to_passing(open_to: Mask, excess: Column) -> Mask:
    least = excess[open_to].min()
    return open_to & (excess <= (MARGIN if least <= MARGIN else least * NEARLY_BEST))


def _at_an_end(street: Street, ends: _Ends, sides: list[Rows]) -> Rows:
    rows = np.array([it.ravel() for it in np.meshgrid(*sides)])
    flows, costs = ends.flows[0, rows].sum(axis=0), ends.costs[rows].sum(axis=0).round(6)
    excess = flows / max(street.road.parameter(t.MAX_LEAVING), 1e-9)
    open_to = _nearest_to_passing(np.ones(len(flows), bool), excess)
    return rows[:, np.lexsort((flows, costs, ~open_to))[0]]


def _shortlist(ends: _Ends, own: Rows, count: int) -> Rows:
    """About so many: the cheapest, and at each step in cost those that do most for the pond."""
    if len(own) <= count:
        return own
    own = own[np.argsort(ends.costs[own], kind="stable")]
    measures = np.vstack([ends.loads, ends.loads[0] - ends.relief, -ends.room])
    steps = np.unique(np.geomspace(count // 2, len(own), count // 2 // len(measures)).round())
    best = [it[measures[:, it].argmin(axis=1)] for it in np.split(own, steps[:-1].astype(np.intp))]
    return np.union1d(own[: count // 2], best)


def _in_a_sag(street: Street, ends: _Ends, sag: int, entries: Rows) -> tuple[int, int, int]:
    sags, lengths, sides = street.sags, street.sag_lengths[sag, entries], []
    for run in sags.runs[sag]:
        own = ends.of_run[run]
        own = own[_where_any(ends.room[own] >= lengths.min())]
        own = own[_where_any(ends.flanks[own])] if sags.need_flanking[run] else own
        sides.append(_shortlist(ends, own, isqrt(_MOST_TRIED // len(entries))))
    one, other, which = np.ix_(*sides, np.arange(len(entries)))
    loads = ends.loads[:, one] + ends.loads[:, other]
    room = np.minimum(ends.room[one], ends.room[other])
    # Where none has its full clearance, the shortest at least overlaps no other.
    open_to = lengths[which] <= (room if room.max() >= lengths.min() else room.clip(lengths.min()))
    capacities = np.maximum(sags.capacities[:, sag, entries[which]], 1e-12)
    open_to = _nearest_to_passing(open_to, (loads / capacities).max(axis=0))
    if street.road.sections.options[t.FLANKING]:
        blocked = loads[0] / (ends.relief[one] + ends.relief[other])
        blocked = np.nan_to_num(blocked, nan=0.0, posinf=np.inf)
        open_to = _nearest_to_passing(open_to, np.broadcast_to(blocked, open_to.shape))
    costs = (ends.costs[one] + ends.costs[other] + street.catalog.costs[entries[which]]).round(6)
    unusual = 2 - ends.usual[one].astype(int) - ends.usual[other]
    for worse in (costs, unusual, loads[0]):
        worse = np.broadcast_to(worse, open_to.shape)
        open_to = open_to & (worse == worse[open_to].min())
    first, second, third = np.argwhere(open_to)[0]
    return sides[0][first], sides[1][second], entries[third]
