"""The water on one run: how far it gets within the limits, and what an inlet leaves of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.columns import Columns
from hydrorate.hydraulics.rainfall import Idf, travel_times
from hydrorate.inlets import dispatch, grates, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.kinds import INLET_TYPE
from hydrorate.inlets.road.road import Run
from hydrorate.inlets.storms import Storm

# Keeps rounding from putting the water over a limit.
MARGIN = 1 - 1e-9
# Where travel time sets the intensity, flow is not quite linear within a cell, so stop short.
_TIMED_AIM = 1 - 1e-5
_FIRST_WINDOW = 128
_TIMING_ROUNDS = 4
_SHORTEST_INLET = 0.5
_OF_THE_INLET = (INLET_TYPE, g.INLET_LENGTH, g.CLOGGING, *street.DEPRESSIONS, grates.GRATE_WIDTH)


@dataclass(frozen=True)
class Sections:
    """The table's rows, with what each may carry at a grade of 1. Flow goes as the grade's root.

    Rows with the same inlet have the same number in `inlets`, and it takes up `room` of the curb.
    """

    site: Columns
    deepest: Column
    conveyance: Column
    area_when_full: Column
    inlets: Rows
    room: Column
    idf: Idf | None

    @classmethod
    def of(cls, site: Columns, idf: Idf | None) -> "Sections":
        site = site.with_column(g.LONGITUDINAL_SLOPE, np.ones(len(site)))
        deepest = dispatch.deepest_allowed(site)
        full = dispatch.water_at_depth(site, deepest)
        sizes = np.array([site.filled(it, -1.0) for it in _OF_THE_INLET])
        inlets = np.unique(sizes, axis=1, return_inverse=True)[1].ravel()
        room = np.maximum(site[g.INLET_LENGTH], _SHORTEST_INLET)
        return cls(site, deepest, full["flow"], full["area"], inlets, room, idf)

    def at(self, rows: np.ndarray, grades: Column) -> Columns:
        return self.site.subset(rows).with_column(g.LONGITUDINAL_SLOPE, grades)


class Arrival(NamedTuple):
    """The water at `distance`, and the time of concentration of its own runoff."""

    distance: float
    flow: float
    seconds: float


class Catchment(NamedTuple):
    """An area, the same times its C, and that times each storm's intensity where it has one."""

    area: float
    paved: float
    runoff: float
    checked: float


def mean_rain(storm: Storm, areas: Sequence[Catchment], seconds: Column, dry: Column) -> Column:
    """The intensity on each catchment: at its time, or its mean, or `dry` if nothing runs off."""
    if storm.idf:
        return storm.idf(seconds)
    _, paved, runoff, checked = np.reshape(areas, (-1, 4)).T
    total = checked if storm.intensity is g.CHECK_INTENSITY else runoff
    rain: Column = np.divide(total, paved, out=dry.copy(), where=paved > 0)
    return rain


def _first_over(flows: Column, most: Column) -> int:
    """The first cell whose water is over its limit at either end, or else the count of cells."""
    over = (flows[:-1] > most[0]) | (flows[1:] > most[1])
    return first if over[first := int(over.argmax())] else len(over)


class Drainage:
    def __init__(self, run: Run, sections: Sections) -> None:
        self.run, self._sections = run, sections
        site, rows = sections.site, run.sections
        area = site[g.DRAINED_WIDTH][rows] * np.diff(run.nodes)
        paved = area * site[g.RUNOFF_COEFFICIENT][rows]
        rain = (site.filled(it, 1.0)[rows] for it in (g.RAINFALL_INTENSITY, g.CHECK_INTENSITY))
        self._sums = [
            np.append(0.0, np.cumsum(it)) for it in (area, paved, *(paved * it for it in rain))
        ]
        self._least_time = site[g.INLET_TIME][rows]
        self._most = sections.conveyance[rows] * np.sqrt(run.grades) * MARGIN
        self._room = sections.room[rows]
        self._changes = run.nodes[1:-1][np.diff(sections.inlets[rows]) != 0]
        self._intensity = sections.idf or np.ones_like

    def catchment(self, upper: float, lower: float) -> Catchment:
        ends = (np.interp((upper, lower), self.run.nodes, running) for running in self._sums)
        return Catchment(*(float(it[1] - it[0]) for it in ends))

    def paved_to(self, distances: Column) -> Column:
        paved: Column = np.interp(distances, self.run.nodes, self._sums[1])
        return paved

    def inlet_changes(self, upper: float, lower: float) -> list[float]:
        first, last = self._changes.searchsorted((upper, lower))
        return list(self._changes[first:last].tolist())

    def room_at(self, distance: float) -> float:
        """How much of the curb an inlet takes up there."""
        return float(self._room[self.run.cell_above(distance)])

    def grade_at(self, distance: float) -> float:
        return self.run.within_cell(self.run.grades, self.run.cell_above(distance), distance)

    def bypass(self, water: Arrival) -> float:
        row = self.run.sections[[self.run.cell_above(water.distance)]]
        inlet = self._sections.at(row, np.array([self.grade_at(water.distance)]))
        return float(dispatch.bypass(inlet, np.array([water.flow]))[0])

    def reach(self, start: float, bypass: float, goal: float, time: float | None = None) -> Arrival:
        """The water from `start`, at `goal` or wherever it first meets a limit.

        Its time of concentration is `time` if that is given.
        """
        first = min(int(self.run.nodes.searchsorted(start, "right")) - 1, len(self._room) - 1)
        last, window = max(self.run.cell_above(goal), first) + 1, _FIRST_WINDOW
        while True:
            cells = slice(first, min(first + window, last))
            places = self.run.nodes[cells.start : cells.stop + 1].clip(start, goal)
            arrival = self._reach_over(cells, places, bypass, time)
            if cells.stop == last or arrival.distance < places[-1]:
                return arrival
            window *= 4

    def _reach_over(
        self, cells: slice, places: Column, bypass: float, time: float | None
    ) -> Arrival:
        nodes = slice(cells.start, cells.stop + 1)
        runoff = np.interp(places, self.run.nodes[nodes], self._sums[2][nodes])
        runoff -= runoff[0]
        most = self._most[:, cells].copy()
        most[0, 0] = self.run.within_cell(self._most, cells.start, places[0])
        most[1, -1] = self.run.within_cell(self._most, cells.stop - 1, places[-1])

        least = np.full_like(places, time or 0.0)
        if time is None:
            least[0], least[1:] = self._least_time[cells.start], self._least_time[cells]
        times, flows = least, bypass + self._intensity(least) * runoff
        if time is None and self._sections.idf and self._may_be_slow(cells, places, flows, most):
            for _ in range(_TIMING_ROUNDS):
                before, times = times, np.maximum(least, self._travel(cells, places, flows))
                flows = bypass + self._intensity(times) * runoff
                # Nothing below a place changes the water there.
                reached = slice(_first_over(flows, most) + 2)
                if np.array_equal(times[reached], before[reached]):
                    break

        cell = _first_over(flows, most)
        if cell == len(places) - 1:
            return Arrival(float(places[-1]), float(flows[-1]), float(times[-1]))
        upper, lower = most[:, cell] - flows[cell : cell + 2]
        spare = upper - (1 - _TIMED_AIM) * flows[cell] * (times[cell + 1] > least[cell + 1])
        share = 0.0 if spare < 0 else spare / (upper - lower)
        return Arrival(
            *(float(it[cell] + share * (it[cell + 1] - it[cell])) for it in (places, flows, times))
        )

    def _may_be_slow(self, cells: slice, places: Column, flows: Column, most: Column) -> bool:
        """Whether travel could set the time before a limit is met, were each channel a triangle."""
        mean, full = (
            (flows[:-1] + flows[1:]) / 2,
            self._sections.area_when_full[self.run.sections[cells]],
        )
        areas = full * (mean / most[1]) ** 0.75
        within = np.logical_and.accumulate(flows[:-1] <= most[0])
        times = travel_times(np.diff(places), mean, areas)
        return bool((within & (times > self._least_time[cells] / 2)).any())

    def _travel(self, cells: slice, places: Column, flows: Column) -> Column:
        mean = (flows[:-1] + flows[1:]) / 2
        site = self._sections.at(self.run.sections[cells], self.run.grades[:, cells].mean(axis=0))
        areas = dispatch.water_of_flow(site, mean)["area"]
        return np.concatenate([[0.0], travel_times(np.diff(places), mean, areas)])
