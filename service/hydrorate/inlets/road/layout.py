"""Some inlets on a street, and the water that they get."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.hydraulics import network
from hydrorate.inlets.road.gutters import Places
from hydrorate.inlets.road.street import SLACK, Street

_MOST_CROSSINGS = 50


@dataclass(frozen=True)
class Layout:
    """The inlets on grade, by rising place, and the entry in each sag."""

    street: Street
    places: Column
    entries: Rows
    sag_entries: Rows

    @classmethod
    def of(cls, street: Street, places: Column, entries: Rows, sag_entries: Rows) -> "Layout":
        order = np.argsort(places)
        return cls(street, places[order], entries[order], sag_entries)

    @cached_property
    def runs(self) -> Rows:
        return self.street.gutters.runs_at(self.places)

    @cached_property
    def last_of_runs(self) -> Rows:
        return self.above(self.street.gutters.last + 0.5)

    def above(self, places: Places) -> Rows:
        """The inlet that the water has last passed, or -1. At an inlet's own place it has not."""
        before = np.searchsorted(self.places, places) - 1
        on = self.street.gutters.runs[places.astype(np.intp)]
        return np.where(np.append(self.runs, -1)[before] == on, before, -1)

    def at_or_below(self, runs: Rows, stations: Column) -> Rows:
        """The inlet on grade at each station, or else the next."""
        along = self.street.gutters.along_at(runs, stations) - 10 * SLACK
        return np.searchsorted(self.street.along(self.places), along)

    def sources(self, above: Rows, runs: Rows) -> Column:
        """The places of those inlets, or the runs' tops."""
        tops = self.street.gutters.first[runs]
        return np.where(above < 0, tops, np.append(self.places, 0)[above])

    def flows_at(self, places: Places, bypass: Column) -> Column:
        """By storm, where the inlets let `bypass` pass."""
        return self._flows_below(self.above(places), places, bypass)

    def _flows_below(self, above: Rows, places: Places, bypass: Column) -> Column:
        uppers = self.sources(above, self.street.gutters.runs_at(places))
        passed = np.pad(bypass, ((0, 0), (0, 1)))[:, above]
        return passed + np.maximum(self.street.runoff.flows(uppers, places), 0.0)

    def carried(self, *, crossing: bool = True) -> tuple[Column, Column]:
        """By storm: what passes each inlet, and what reaches each run's foot.

        Without `crossing`, what crosses the road stays as it was.
        """
        street, count = self.street, len(self.places)
        uppers = self.sources(self.above(self.places), self.runs)
        target = np.where(np.diff(self.runs, append=-1) == 0, np.arange(count) + 1, -1)
        hops, senders = network.hops_to_end(target)[0], street.crossings[0]
        feet = np.zeros((len(street.road.storms), len(street.runs)))

        def passing(flow: Column, rows: Rows) -> Column:
            found: Column = street.bypass(self.places[rows], self.entries[rows], flow[None])[0]
            return found

        for _ in range(_MOST_CROSSINGS):
            if crossing:
                street.cross(feet)
            own = street.runoff.flows(uppers, self.places)
            arriving = np.array([network.total_flows(it, target, hops, passing) for it in own])
            bypass = street.bypass(self.places, self.entries, arriving)
            before, feet = feet, self._flows_below(self.last_of_runs, street.gutters.last, bypass)
            settled = np.allclose(before[:, senders], feet[:, senders], rtol=1e-10, atol=0)
            if settled or not crossing:
                break
        return bypass, feet
