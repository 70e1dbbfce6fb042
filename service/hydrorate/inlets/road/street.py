"""A road made ready for inlets: what any inlet would do at any place, and whether it may stand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.inlets import dispatch
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.capacity import Capacity, capacity_of
from hydrorate.inlets.road.catalog import NO_ENTRY, Catalog, catalog_of
from hydrorate.inlets.road.given import Given, given_of
from hydrorate.inlets.road.gutters import Gutters, Places, at, cells_of, gutters_of
from hydrorate.inlets.road.road import Road
from hydrorate.inlets.road.runoff import Runoff
from hydrorate.inlets.road.runs import Foot, Runs, is_level, runs_of
from hydrorate.inlets.road.sags import CLEAR, Sags, sags_of

# Lengths that differ by less are equal.
SLACK = 1e-6
# Inlets never touch.
_APART = 0.01


@dataclass(frozen=True)
class Street:
    road: Road
    runs: Runs
    catalog: Catalog
    sags: Sags
    given: Given
    gutters: Gutters
    capacity: Capacity
    runoff: Runoff

    @classmethod
    def of(cls, road: Road) -> "Street":
        runs, catalog = runs_of(road), catalog_of(road)
        _check_drains_to_a_curb(road, runs)
        sags, given = sags_of(road, runs, catalog), given_of(road, runs, catalog)
        gutters = gutters_of(road, runs, catalog, sags, given)
        capacity = capacity_of(road, runs, catalog, gutters)
        runoff = Runoff(road, runs, gutters, capacity.seconds)
        return cls(road, runs, catalog, sags, given, gutters, capacity, runoff)

    def site(self, places: Places, entries: Rows | None) -> Cases:
        gutters = self.gutters
        slopes, grades = at(gutters.slopes, places), at(gutters.grades, places)
        return self.catalog.site(gutters.sections[cells_of(places)], slopes, grades, entries)

    def bypass(self, places: Places, entries: Rows, flows: Column) -> Column:
        """`flows` are by storm."""
        site = self.site(*(np.tile(it, len(flows)) for it in (places, entries)))
        return np.nan_to_num(dispatch.bypass(site, flows.ravel())).reshape(flows.shape)

    def lengths(self, places: Places, entries: Rows) -> Column:
        return self.catalog.lengths(entries, self.gutters.sections[cells_of(places)])

    @cached_property
    def sag_lengths(self) -> Column:
        """By sag and entry."""
        return self.catalog.lengths(np.arange(len(self.catalog)), self.sags.sections[:, None])

    @cached_property
    def given_nodes(self) -> Rows:
        """Of the given inlets on grade."""
        return self.gutters.nodes_at(self.given.runs, self.given.stations)[~self.given.in_sag]

    @cached_property
    def given_in_sags(self) -> Rows:
        """By sag, the index of its given inlet, or -1."""
        given, found = self.given, np.full(len(self.sags), -1)
        found[self.sags.of_run[given.runs[given.in_sag]]] = np.flatnonzero(given.in_sag)
        return found

    @cached_property
    def sag_centres(self) -> Column:
        """A given inlet may cover the low point without being centred on it."""
        stated = np.append(self.given.stations, np.nan)[self.given_in_sags]
        return np.where(np.isnan(stated), self.sags.stations, stated)

    @cached_property
    def sag_choices(self) -> Mask:
        """By sag, the entries that may stand there: the one given, or all that are for sags."""
        named = np.append(self.given.entries, NO_ENTRY)[self.given_in_sags, None]
        return np.where(named < 0, self.catalog.in_sag, named == np.arange(len(self.catalog)))

    def along(self, places: Places) -> Column:
        return at(self.gutters.along, places)

    def sides_at(self, places: Places) -> Rows:
        return self.runs.sides[self.gutters.runs_at(places)]

    def to_foot(self, places: Places) -> Column:
        return self.along(self.gutters.last[self.gutters.runs_at(places)]) - self.along(places)

    def flanks(self, places: Places, entries: Rows) -> Mask:
        """Whether those inlets would be for a sag, and within its allowed pond."""
        ponds = self.sags.ponds[self.gutters.runs_at(places)]
        return self.catalog.in_sag[entries] & (self.to_foot(places) < ponds)

    def rises(self, places: Places) -> Column:
        """How far places lie above the feet of their runs."""
        runs, on = self.runs, self.gutters.runs_at(places)
        stations = np.array([at(self.gutters.stations, places), runs.feet[on]])
        upper, lower = runs.elevation_at(runs.sides[on], stations)
        rises: Column = np.maximum(upper - lower, 0.0)
        return rises

    def room(self, distances: Column, lengths: Column, flanks: Mask | bool = False) -> Column:
        """The longest inlet that may stand so far from the middle of one of those lengths.

        A sag's own may stand closer to one that `flanks` it.
        """
        if (gap := self.road.parameter(t.MIN_SPACING, None)) is not None:
            usual = 2 * (distances - max(float(gap), _APART)) - lengths
        else:
            usual = np.minimum((distances - lengths / 2) / 1.5, 2 * distances - 3 * lengths)
        return np.where(flanks, 2 * (distances - CLEAR) - lengths, usual) + SLACK

    def room_between_zones(self, places: Places, stations: Column) -> Column:
        """The longest inlet that stays out of every zone, at `stations` in the places' gutters."""
        sides, room = self.sides_at(places), np.full(len(places), np.inf)
        for side, (starts, ends) in enumerate(self._zones):
            own = np.flatnonzero(sides == side)
            after = np.searchsorted(starts, stations[own])
            room[own] = 2 * np.minimum(starts[after] - stations[own], stations[own] - ends[after])
        return np.asarray(room + SLACK)

    @cached_property
    def _zones(self) -> list[tuple[Column, Column]]:
        """By side: the starts in order, each with the furthest end before it."""
        found = []
        for side in range(self.road.sides):
            starts, ends = (self.road.zones_on(side)[it] for it in t.ZONE_ENDS)
            order = np.argsort(starts)
            reached = np.maximum.accumulate(np.append(-np.inf, ends[order]))
            found.append((np.append(starts[order], np.inf), reached))
        return found

    def room_at(self, places: Places) -> Column:
        """The longest inlet that the place itself has room for.

        None is put on the nearly level part of a transition.
        """
        gutters = self.gutters
        sags = self.sags.of_run[gutters.runs_at(places)]
        taken = np.where(self.sag_choices, self.sag_lengths, np.inf).min(axis=1) + 2 * CLEAR
        room = 2 * self.to_foot(places) + SLACK - np.append(taken, 0.0)[sags]
        zoned = self.room_between_zones(places, at(gutters.stations, places))
        rows, slopes = gutters.sections[cells_of(places)], at(gutters.slopes, places)
        steady = self.road.rates[self.sides_at(places), rows] == 0
        holds_water = ~np.where(steady, slopes < SLACK, is_level(slopes))
        return np.where(holds_water, np.minimum(room, zoned), 0.0)

    @cached_property
    def is_station(self) -> Mask:
        """By node, whether an inlet may be placed there."""
        stations, step = self.gutters.stations, self.road.step
        is_round = np.abs(stations - (stations / step).round() * step) < SLACK
        has_room = self.room_at(np.arange(len(stations))) >= self.catalog.all_lengths[0]
        return np.asarray(is_round & has_room)

    @cached_property
    def crossings(self) -> tuple[Rows, Rows]:
        """The runs whose water crosses the road, and the node that each reaches there, or -1."""
        runs = self.runs
        senders = np.flatnonzero(runs.endings == Foot.CROSSING)
        stations, ways = runs.feet[senders], runs.directions[senders]
        nodes = np.full(len(senders), -1)
        # The other gutter may begin just here, so it is also looked for a little way on.
        for ahead in (0.0, 0.01):
            on = runs.at(1 - runs.sides[senders], stations + ways * ahead)
            ends_here = np.abs(runs.feet[on] - stations) < 0.01
            found = (on >= 0) & ~(ends_here & (runs.endings[on] == Foot.CROSSING))
            nodes[found] = self.gutters.nodes_at(on[found], stations[found])
        return senders, nodes

    def cross(self, flows: Column) -> None:
        """Send across the road what reaches the feet of the runs, by storm and run."""
        senders, nodes = self.crossings
        self.runoff.cross(nodes[nodes >= 0], flows[:, senders[nodes >= 0]])


def _check_drains_to_a_curb(road: Road, runs: Runs) -> None:
    middles = (runs.breaks[0][:-1] + runs.breaks[0][1:]) / 2
    nowhere = np.all([road.slope_at(it, middles) < -1e-9 for it in range(road.sides)], axis=0)
    for station in runs.breaks[0][:-1][nowhere] if road.sides > 1 or not len(runs) else ():
        words = "the pavement falls away from every curb; a slope is positive towards its own"
        field = t.SLOPES[0] if road.sides > 1 else g.CROSS_SLOPE
        raise road.refusal(station, words, field.name, "conflict")
