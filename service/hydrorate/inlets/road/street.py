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
from hydrorate.inlets.road.catalog import Catalog, catalog_of
from hydrorate.inlets.road.given import Given, given_of, run_at
from hydrorate.inlets.road.gutters import Gutters, Places, at, cells_of, gutters_of
from hydrorate.inlets.road.road import Road
from hydrorate.inlets.road.runoff import Runoff
from hydrorate.inlets.road.runs import LEAST_CROSS_SLOPE, Foot, Runs, runs_of
from hydrorate.inlets.road.sags import Sags, sags_of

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
    def sag_centres(self) -> Column:
        """A given inlet may cover the low point without being centred on it."""
        given, centres = self.given, self.sags.stations.copy()
        centres[self.sags.of_run[given.runs[given.in_sag]]] = given.stations[given.in_sag]
        return centres

    @cached_property
    def sag_choices(self) -> Mask:
        """By sag, the entries that may stand there: the one given, or all that are for sags."""
        given, named = self.given, np.full((len(self.sags), 1), -1)
        named[self.sags.of_run[given.runs[given.in_sag]], 0] = given.entries[given.in_sag]
        return np.where(named < 0, self.catalog.in_sag, named == np.arange(len(self.catalog)))

    def to_foot(self, places: Places) -> Column:
        gutters = self.gutters
        return gutters.along[gutters.last[gutters.runs[cells_of(places)]]] - at(
            gutters.along, places
        )

    def flanks(self, places: Places, entries: Rows) -> Mask:
        """Whether those inlets would be for a sag, and within its allowed pond."""
        ponds = self.sags.ponds[self.gutters.runs[cells_of(places)]]
        return self.catalog.in_sag[entries] & (self.to_foot(places) < ponds)

    def rises(self, places: Places) -> Column:
        """How far places lie above the feet of their runs."""
        runs, on = self.runs, self.gutters.runs[cells_of(places)]
        stations = np.array([at(self.gutters.stations, places), runs.feet[on]])
        upper, lower = runs.elevation_at(runs.sides[on], stations)
        rises: Column = np.maximum(upper - lower, 0.0)
        return rises

    def room(self, distances: Column, lengths: Column) -> Column:
        """The longest inlet that may stand so far from the middle of one of those lengths."""
        if (gap := self.road.parameter(t.MIN_SPACING, None)) is not None:
            return 2 * (distances - max(float(gap), _APART)) - lengths + SLACK
        return np.minimum((distances - lengths / 2) / 1.5, 2 * distances - 3 * lengths) + SLACK

    def room_between_zones(self, places: Places, stations: Column) -> Column:
        """The longest inlet that stays out of every zone, at `stations` in the places' gutters."""
        sides = self.runs.sides[self.gutters.runs[cells_of(places)]]
        room = np.full(len(places), np.inf)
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
            own = self.road.on_side(self.road.zones, side)
            starts, ends = (self.road.zones[it][own] for it in t.ZONE_ENDS)
            order = np.argsort(starts)
            reached = np.maximum.accumulate(np.append(-np.inf, ends[order]))
            found.append((np.append(starts[order], np.inf), reached))
        return found

    def holds_water(self, places: Places) -> Mask:
        """No inlet is put on the nearly level part of a transition."""
        gutters, cells = self.gutters, cells_of(places)
        steady = self.road.rates[self.runs.sides[gutters.runs[cells]], gutters.sections[cells]] == 0
        slopes = at(gutters.slopes, places)
        return ~(slopes < np.where(steady, SLACK, LEAST_CROSS_SLOPE * (1 - SLACK)))

    @cached_property
    def crossings(self) -> tuple[Rows, Rows]:
        """The runs whose water crosses the road, and the node that each reaches there, or -1."""
        runs = self.runs
        senders = np.flatnonzero(runs.endings == Foot.CROSSING)
        stations, ways = runs.feet[senders], runs.directions[senders]
        nodes = np.full(len(senders), -1)
        # The other gutter may begin just here, so it is also looked for a little way on.
        for ahead in (0.0, 0.01):
            on = run_at(runs, 1 - runs.sides[senders], stations + ways * ahead)
            ends_too = (runs.endings[on] == Foot.CROSSING) & (
                np.abs(runs.feet[on] - stations) < 0.01
            )
            found = (on >= 0) & ~ends_too
            nodes[found] = self.gutters.nodes_at(on[found], stations[found])
        return senders, nodes

    def cross(self, flows: Column) -> None:
        """Send across the road what reaches the feet of the runs, by storm and run."""
        senders, nodes = self.crossings
        self.runoff.cross(nodes[nodes >= 0], flows[:, senders[nodes >= 0]])


def _check_drains_to_a_curb(road: Road, runs: Runs) -> None:
    middles = (runs.breaks[0][:-1] + runs.breaks[0][1:]) / 2
    adverse = [
        road.slope_at(it, middles, road.rows_at(middles)) < -1e-9 for it in range(road.sides)
    ]
    nowhere = np.all(adverse, axis=0)
    for station in runs.breaks[0][:-1][nowhere] if road.sides > 1 or nowhere.all() else ():
        words = "the pavement falls away from every curb; a slope is positive towards its own"
        raise road.refusal(
            station, words, (t.SLOPES[0] if road.sides > 1 else g.CROSS_SLOPE).name, "conflict"
        )
