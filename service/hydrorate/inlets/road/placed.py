"""A layout's inlets as the rows of its answer, by side and station, and the water at its nodes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.capacity import zone_entries
from hydrorate.inlets.road.catalog import NO_ENTRY
from hydrorate.inlets.road.gutters import at
from hydrorate.inlets.road.layout import Layout
from hydrorate.inlets.road.runoff import Catchment
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.street import Street


@dataclass(frozen=True)
class Placed:
    """`of_layout` and `of_sags` are the rows of the inlets on grade and in each sag, or -1.

    By row, `given` is the index among the given inlets, or -1. A sag's place is its first run's
    foot. By storm, `bypass` is what passes the layout's inlets and `feet` what ends each run.
    """

    layout: Layout
    of_layout: Rows
    of_sags: Rows
    places: Column
    entries: Rows
    given: Rows
    bypass: Column
    feet: Column

    @classmethod
    def of(cls, layout: Layout) -> "Placed":
        street = layout.street
        gutters, given, sags = street.gutters, street.given, street.sags
        drained = np.flatnonzero(layout.sag_entries != NO_ENTRY)
        places = np.append(layout.places, gutters.last[sags.runs[drained, 0]])
        entries = np.append(layout.entries, layout.sag_entries[drained])
        order = np.lexsort((at(gutters.stations, places), street.sides_at(places)))
        rows, of_sags = np.argsort(order), np.full(len(sags), -1)
        of_layout, of_sags[drained] = np.split(rows, [len(layout.places)])
        which, on_grade = np.full(len(rows), -1), ~given.in_sag
        inlets = layout.at_or_below(given.runs, given.stations)[on_grade]
        which[of_layout[inlets]] = np.flatnonzero(on_grade)
        which[of_sags[drained]] = street.given_in_sags[drained]
        bypass, feet = layout.carried()
        return cls(layout, of_layout, of_sags, places[order], entries[order], which, bypass, feet)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def street(self) -> Street:
        return self.layout.street

    @cached_property
    def runs(self) -> Rows:
        return self.street.gutters.runs_at(self.places)

    @cached_property
    def sides(self) -> Rows:
        return self.street.runs.sides[self.runs]

    @cached_property
    def stations(self) -> Column:
        stated = np.append(self.street.given.stations, np.nan)[self.given]
        found, step = at(self.street.gutters.stations, self.places), self.street.road.step
        rounded = (found / step).round() * step
        found = np.where(abs(found - rounded) < 1e-5, rounded, found)
        return np.where(self.given < 0, found, stated)

    @cached_property
    def in_sag(self) -> Mask:
        return np.isin(np.arange(len(self)), self.of_sags)

    @cached_property
    def targets(self) -> Rows:
        """The row that each one's bypass goes to, or -1."""
        targets = np.full(len(self), -1)
        targets[self.of_layout] = self.below(self.layout.places, past=True)
        return targets

    @cached_property
    def flanks(self) -> Mask:
        before_a_sag: Mask = np.append(self.in_sag, False)[self.targets]
        return before_a_sag & self.street.flanks(self.places, self.entries)

    @cached_property
    def roles(self) -> list[str]:
        kinds = [self.in_sag, self.flanks, self.given >= 0]
        roles: list[str] = np.select(kinds, ["sag", "flanking", "fixed"], "grade").tolist()
        return roles

    @cached_property
    def ids(self) -> NDArray[np.object_]:
        """Given inlets keep their own, which no other takes."""
        ids = np.append(self.street.given.ids, np.array([None]))[self.given]
        taken, letters = set(ids), "LR" if self.street.road.sides > 1 else "I"
        for side, letter in enumerate(letters):
            free = (name for number in count(1) if (name := f"{letter}{number}") not in taken)
            for row in np.flatnonzero(self.sides == side):
                ids[row] = ids[row] or next(free)
        return ids

    @property
    def names(self) -> list[str | None]:
        rows = self.street.catalog.rows
        return list(rows.labels(t.ENTRY)[self.entries]) if len(rows) else [None] * len(self)

    def above(self, places: Column) -> Rows:
        """The row that the water has last passed, or -1."""
        return np.append(self.of_layout, -1)[self.layout.above(places)]

    def below(self, places: Column, *, past: bool = False) -> Rows:
        """The row that the water reaches next, or -1. With `past`, not one at the place itself."""
        layout, on = self.layout, self.street.gutters.runs_at(places)
        following = np.searchsorted(layout.places, places, "right" if past else "left")
        at_the_foot = np.append(self.of_sags, -1)[self.street.sags.of_run[on]]
        same_run = np.append(layout.runs, -1)[following] == on
        return np.where(same_run, np.append(self.of_layout, -1)[following], at_the_foot)

    @cached_property
    def catchments(self) -> Catchment:
        """Of the layout's inlets, and then of each run's tail, below its last inlet."""
        layout, gutters = self.layout, self.street.gutters
        above = np.append(layout.above(layout.places), layout.last_of_runs)
        uppers = layout.sources(above, np.append(layout.runs, np.arange(len(gutters.last))))
        return self.street.runoff.catchment(uppers, np.append(layout.places, gutters.last))

    @cached_property
    def of_catchments(self) -> Rows:
        """The row that each of those drains to, or -1."""
        return np.append(self.of_layout, np.append(self.of_sags, -1)[self.street.sags.of_run])

    @cached_property
    def node_flows(self) -> Column:
        """By storm and node."""
        return self.layout.flows_at(np.arange(len(self.street.gutters)), self.bypass)

    @property
    def into_zones(self) -> Column:
        """By zone, the most that any one gutter brings to it in the design storm."""
        street, most = self.street, np.zeros(len(self.street.road.zones))
        zones, nodes = zone_entries(street.road, street.runs, street.gutters)
        np.maximum.at(most, zones, self.node_flows[0, nodes])
        return most

    def ending_at(self, foot: Foot) -> float:
        """The design storm's flow at all feet of one kind."""
        return float(self.feet[0, self.street.runs.endings == foot].sum())
