"""The search for the cheapest inlets along runs: dynamic programming on cost and bypass.

A partial layout is known by its last inlet, its cost and what it lets pass. Each round adds one
inlet to every partial layout, on all runs at once, and drops those that another beats on cost and
on flow at the same place. That alone loses nothing. On a road of many stations the search also
tries only the nodes and the last station that the water reaches within its limits, and of the
partial layouts that end in one cell it keeps one for each step in cost.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.catalog import NO_ENTRY
from hydrorate.inlets.road.gutters import at, cells_of, has_few_stations
from hydrorate.inlets.road.road import MOST_INLETS, too_many
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.street import SLACK, Street

# Keeps rounding from putting the water over a limit.
MARGIN = 1 - 1e-8
_WINDOW = 16
# Steps in cost start at this share of the cheapest inlet's, and grow by this factor.
_FIRST_STEP, _GROWTH = 0.2, 1.6
# How many of the dearest inlets a partial layout may cost beyond the cheapest in its cell: near
# a place that may need several in a row, and elsewhere.
_EXTRA_NEAR, _EXTRA_FAR = 8.0, 1.0
_NEAR = 10.0
# A partial layout waits while it is further below its run's highest than this, and than a round's
# longest stride, since a better one may yet come to its cell. Otherwise those of a long grade fan
# out, and each round has more to follow.
_USUAL_LEAD = 250.0


@dataclass(frozen=True)
class Partial:
    """Partial layouts. A run's top stands for one with no inlet, whose entry is `NO_ENTRY`.

    `counts` are of their inlets, and `parents` number the ones that they were made from. The flows
    are by storm.
    """

    places: Column
    entries: Rows
    costs: Column
    counts: Rows
    parents: Rows
    arriving: Column
    bypass: Column

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Rows | Mask | slice) -> Self:
        return type(self)(*(it[..., rows] for it in vars(self).values()))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        columns = zip(*(vars(it).values() for it in parts), strict=True)
        return cls(*(np.concatenate(it, -1) for it in columns))


@dataclass(frozen=True)
class Found:
    """`whole` numbers the layouts, among `all`, whose water reaches the foot with those `flows`."""

    all: Partial
    whole: Rows
    flows: Column

    def inlets_of(self, ends: Rows) -> tuple[Column, Rows]:
        """The places and entries of those layouts."""
        taken = [ends[:0]]
        while len(ends := ends[self.all.entries[ends] != NO_ENTRY]):
            taken.append(ends)
            ends = self.all.parents[ends]
        inlets = self.all[np.concatenate(taken)]
        return inlets.places, inlets.entries


def unbeaten(groups: Rows, costs: Column, values: Column) -> Rows:
    """The rows, by group and cost, that no other of the group matches on cost and all `values`."""
    order = np.lexsort((values[0], costs, groups))
    values = values[:, order]
    span = np.ptp(values) + 1.0 if len(order) else 0.0
    apart = np.cumsum(np.diff(groups[order], prepend=0) != 0) * span
    beaten = np.zeros(len(order), bool)
    for own in values - apart:
        least = np.minimum.accumulate(own)
        holders = np.maximum.accumulate(np.where(own <= least, np.arange(len(own)), 0))[:-1]
        same = groups[order[holders]] == groups[order[1:]]
        beaten[1:] |= same & (values[:, holders] <= values[:, 1:] + 1e-12).all(axis=0)
    return order[~beaten]


class Search:
    """`most` are the flows allowed, by storm and node, and `spacing` the distance, by node.

    With `budgets`, by run, it leaves out only what costs more. With `by_length`, which is slower,
    it keeps a short inlet beside a better long one, since the next may stand closer to it.
    """

    def __init__(
        self,
        street: Street,
        most: Column,
        spacing: Column,
        budgets: Column | None = None,
        *,
        by_length: bool = False,
    ) -> None:
        self._street, self._gutters, self._catalog = street, street.gutters, street.catalog
        self._most, self._spacing, self._budgets = most * MARGIN, spacing, budgets
        self._by_length = by_length or budgets is not None
        self._log_most = np.log(self._most)
        nodes, fixed, given = np.arange(len(street.gutters)), street.given_nodes, street.given
        self._is_fixed = np.isin(nodes, fixed)
        self._is_open = street.is_station | self._is_fixed
        self._fixed_entries = np.full(len(nodes), NO_ENTRY)
        self._fixed_entries[fixed] = given.entries[~given.in_sag]
        stops = np.union1d(fixed, street.gutters.last)
        self._stops = stops[np.minimum(np.searchsorted(stops, nodes, "right"), len(stops) - 1)]
        extra = np.where(self._is_near_trouble(), _EXTRA_NEAR, _EXTRA_FAR)
        self._extra = extra * street.catalog.costs.max()

    def run(self, runs: Rows) -> Found:
        gutters, dry = self._gutters, np.zeros((len(self._most), len(runs)))
        tops, none = gutters.first[runs].astype(float), np.zeros_like(runs)
        kept = latest = Partial(tops, np.full(len(runs), NO_ENTRY), dry[0], none, none, dry, dry)
        history, whole, flows, count = [], [], [], 0
        goes_on, waiting = np.ones(len(runs), bool), latest[:0]
        while len(latest):
            history.append(latest)
            if latest.counts.max() >= MOST_INLETS:
                raise too_many()
            ends, leaving, (rows, places, arriving) = self._follow(latest, goes_on)
            whole.append(count + ends)
            flows.append(leaving)
            strides = self._street.along(places) - self._street.along(latest.places)[rows]
            made = self._with_inlets(rows, places, arriving, strides, latest, count)
            latest, count = Partial.joined([waiting, made]), count + len(latest)
            flanks = self._street.flanks(latest.places, latest.entries)
            is_fixed = self._is_fixed[cells_of(latest.places)]
            may_go_on = ~flanks | self._catalog.on_grade[latest.entries] | is_fixed
            kept, goes_on = self._sift(kept, latest, may_go_on)
            latest, goes_on = latest[goes_on | flanks], goes_on[goes_on | flanks]
            leads = self._lead(latest.places, latest.places)
            now = ~goes_on | (leads <= strides.max(initial=_USUAL_LEAD))
            waiting, latest, goes_on = latest[~now], latest[now], goes_on[now]
            kept = Partial.joined([kept, latest[goes_on]])
        return Found(Partial.joined(history), np.concatenate(whole), np.concatenate(flows, -1))

    def _follow(
        self, layouts: Partial, go_on: Mask
    ) -> tuple[Rows, Column, tuple[Rows, Column, Column]]:
        """Carry each one's water down while it keeps its limits.

        Gives those that reach the foot, with their flows, and for every place where another inlet
        could stand, the layout, the place and the flow.
        """
        street, gutters = self._street, self._gutters
        starts = layouts.places.astype(np.intp)
        on, is_top = gutters.runs[starts], layouts.entries == NO_ENTRY
        stops = np.minimum(self._stops[starts], gutters.last[on])
        spacing = np.where(is_top, np.inf, self._spacing[starts])
        furthest = street.along(layouts.places) + spacing + SLACK
        # The last place that the water reaches, and its flow there.
        reached, flows = layouts.places.copy(), layouts.bypass.copy()
        arrivals = [(starts[:0], reached[:0], flows[:, :0])]
        going, offset = np.flatnonzero(starts < stops), 1
        while len(going):
            uppers, first, same = np.unique(
                layouts.places[going], return_index=True, return_inverse=True
            )
            ahead = starts[going[first], None] + np.arange(offset, offset + _WINDOW)
            nodes = np.minimum(ahead, stops[going[first], None])
            own = street.runoff.flows(uppers[:, None], nodes)
            spare = self._most[:, nodes] - own
            least = np.minimum.accumulate(np.where(ahead == nodes, spare, -np.inf), axis=-1)
            holds = (least[:, same] >= layouts.bypass[:, going, None]).all(axis=0)
            row, column = np.nonzero(holds & self._is_open[nodes][same] & go_on[going, None])
            arriving = own[:, same[row], column] + layouts.bypass[:, going[row]]
            arrivals.append((going[row], nodes[same[row], column].astype(float), arriving))
            count = holds.sum(axis=1)
            moved, last = going[count > 0], (same[count > 0], count[count > 0] - 1)
            reached[moved], flows[:, moved] = nodes[last], own[:, *last] + layouts.bypass[:, moved]
            going = going[(count == _WINDOW) & (reached[going] < stops[going])]
            offset += _WINDOW

        is_near = (street.runs.endings[on] != Foot.SAG) | (gutters.along[stops] <= furthest)
        passes_none = ~self._is_fixed[stops] | (layouts.places == stops)
        ends = np.flatnonzero((reached == gutters.last[on]) & is_near & passes_none)
        if not has_few_stations(street.road):
            arrivals.append(self._last_stations(layouts, go_on, reached, flows, stops, furthest))
        row, places, flow = (np.concatenate(it, -1) for it in zip(*arrivals, strict=True))
        near = street.along(places) <= furthest[row]
        return ends, flows[:, ends], (row[near], places[near], flow[:, near])

    def _last_stations(
        self,
        layouts: Partial,
        go_on: Mask,
        reached: Column,
        flows: Column,
        stops: Rows,
        furthest: Column,
    ) -> tuple[Rows, Column, Column]:
        """Between nodes, the last station that each one's water reaches."""
        street, gutters, step = self._street, self._gutters, self._street.road.step
        rows = np.flatnonzero(go_on & ((reached < stops) | (furthest < gutters.along[stops])))
        uppers, bypass, here = layouts.places[rows], layouts.bypass[:, rows], reached[rows]
        below = np.minimum(here.astype(np.intp) + 1, stops[rows])
        spare = np.maximum(np.exp(at(self._log_most, here)) - flows[:, rows], 0.0)
        short = bypass + street.runoff.flows(uppers, below) - self._most[:, below]
        share = np.where(short > 0, spare / (spare + short), 1.0).min(axis=0)
        along = np.minimum(street.along(here + share * (below - here)), furthest[rows])
        on = gutters.runs[below]
        # From `along` to the station, counted the way that the water flows.
        shift = gutters.stations[below] * street.runs.directions[on] - gutters.along[below]
        found = []
        along = np.floor((along + shift) / step + 1e-9) * step - shift
        for _ in range(2):
            places = np.maximum(gutters.places_along(along), uppers)
            flow = bypass + street.runoff.flows(uppers, places)
            holds = (flow <= np.exp(at(self._log_most, places))).all(axis=0)
            on_a_node = np.abs(along - gutters.along[places.round().astype(np.intp)]) <= 10 * SLACK
            is_new = holds & ~on_a_node & (places > uppers)
            found.append((rows[is_new], places[is_new], flow[:, is_new]))
            rows, uppers = rows[~holds], uppers[~holds]
            bypass, along = bypass[:, ~holds], along[~holds] - step
        row, place, flow = (np.concatenate(it, -1) for it in zip(*found, strict=True))
        return row, place, flow

    def _with_inlets(
        self,
        rows: Rows,
        places: Column,
        flows: Column,
        strides: Column,
        layouts: Partial,
        count: int,
    ) -> Partial:
        """Each inlet that fits at each arrival, which is `strides` below its layout's last."""
        street, gutters, catalog = self._street, self._gutters, self._catalog
        cells, is_top = cells_of(places), layouts.entries == NO_ENTRY
        fixed = self._is_fixed[cells] & (places == cells)
        lengths = np.where(is_top, 0.0, street.lengths(layouts.places, layouts.entries))
        room = street.room(strides, lengths[rows])
        from_given = is_top | (self._is_fixed[cells_of(layouts.places)] & (layouts.places % 1 == 0))
        room[fixed & from_given[rows]] = np.inf
        sizes = np.searchsorted(catalog.all_lengths, room, "right")

        useful = np.flatnonzero(sizes > 0)
        by_node = cells * (len(catalog.all_lengths) + 1) + sizes
        groups = np.where((places == cells)[useful], by_node[useful], -1 - useful)
        above = layouts.costs[rows[useful]], layouts.counts[rows[useful]]
        kept = useful[self._best(groups, cells[useful], *above, flows[:, useful])]
        rows, places, flows = rows[kept], places[kept], flows[:, kept]
        cells, fixed, room = cells[kept], fixed[kept], room[kept]

        entries = np.arange(len(catalog))[:, None]
        room = np.where(fixed, room, np.minimum(room, street.room_at(places)))
        named = np.where(fixed, self._fixed_entries[cells], NO_ENTRY)
        usable = catalog.on_grade[entries] | street.flanks(places, entries)
        suits = np.where(named == NO_ENTRY, usable, entries == named)
        costs = (layouts.costs[rows] + catalog.costs[entries]).round(6)
        if self._budgets is not None:
            suits &= costs <= self._budgets[gutters.runs[cells]]
        entry, at_ = np.nonzero(suits & (street.lengths(places, entries) <= room))
        rows, places, arriving = rows[at_], places[at_], flows[:, at_]
        counts, bypass = layouts.counts[rows] + 1, street.bypass(places, entry, arriving)
        return Partial(places, entry, costs[entry, at_], counts, count + rows, arriving, bypass)

    def _lead(self, places: Column, others: Column) -> Column:
        """How far each place is below the highest of the `others` on its run."""
        street, gutters = self._street, self._gutters
        highest = np.full(len(gutters.first), np.inf)
        np.minimum.at(highest, gutters.runs_at(others), street.along(others))
        lead: Column = street.along(places) - highest[gutters.runs_at(places)]
        return lead

    def _sift(self, kept: Partial, latest: Partial, may_go_on: Mask) -> tuple[Partial, Mask]:
        """Those of `kept` that are still the best in their cells, and which of the `latest` are."""
        rows = np.flatnonzero(may_go_on)
        # No later layout can end above the highest of its run's latest.
        kept = kept[self._lead(np.ceil(kept.places), latest.places) >= 0]
        both = Partial.joined([kept, latest[rows]])
        cells, flows = cells_of(both.places), both.bypass.copy()
        between = np.flatnonzero(cells != both.places)
        flows[:, between] += self._street.runoff.flows(both.places[between], cells[between])
        groups = cells
        if self._by_length:
            lengths = self._catalog.all_lengths
            sizes = np.searchsorted(lengths, self._street.lengths(both.places, both.entries))
            groups = cells * len(lengths) + sizes
        best = self._best(groups, cells, both.costs, both.counts, flows)
        goes_on = np.zeros(len(latest), bool)
        goes_on[rows[best[best >= len(kept)] - len(kept)]] = True
        return kept[best[best < len(kept)]], goes_on

    def _best(self, groups: Rows, cells: Rows, costs: Column, counts: Rows, flows: Column) -> Rows:
        """Of each group, the cheapest, and for each step in cost the one that lets least pass.

        None gives way to a dearer one of more inlets, which would add an inlet to the whole run.
        """
        best = unbeaten(groups, costs, flows)
        if self._budgets is not None or not len(best):
            return best
        begins = np.diff(groups[best], prepend=groups[best[0]] - 1) != 0
        cheapest = costs[best][np.maximum.accumulate(np.where(begins, np.arange(len(best)), 0))]
        extra = costs[best] - cheapest
        first_step = _FIRST_STEP * self._catalog.costs.min()
        steps = np.ceil(np.log1p(extra / first_step * (_GROWTH - 1)) / np.log(_GROWTH))
        steps[extra > self._extra[cells[best]]] = np.inf
        differs = (steps[1:] != steps[:-1]) | (np.diff(counts[best]) > 0)
        ends_a_step = np.append(begins[1:] | differs, True)
        wanted: Mask = (begins | ends_a_step) & np.isfinite(steps)
        return best[wanted]

    def _is_near_trouble(self) -> Mask:
        """Whether a little below a node the gutter must carry far less, or ends or is closed."""
        street, gutters = self._street, self._gutters
        most, along = self._most[0], gutters.along
        road, longest = street.road, street.catalog.all_lengths[-1]
        reach = _NEAR * 2 * max(longest, road.parameter(t.MIN_SPACING, 0.0), road.step)
        above = np.maximum(np.searchsorted(along, along - reach), gutters.first[gutters.runs])
        trouble = most < 0.6 * np.maximum(most[above], most[(above + np.arange(len(most))) // 2])
        trouble[gutters.last[street.runs.endings == Foot.SAG]] = True
        trouble[street.runoff.inflows] = True
        opening = np.flatnonzero(street.is_station)
        closed = opening[:-1][np.diff(along[opening]) > reach / 2]
        trouble[closed] = True
        places = np.append(along[trouble], np.inf)
        near: Mask = places[np.searchsorted(places, along - reach / 4)] - along < reach
        return near
