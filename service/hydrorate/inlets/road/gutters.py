"""The nodes at which the water is followed: all runs end to end, each in the order of its flow.

A place is a node's index, or a number between two, along whose cell everything changes evenly.
Wherever something jumps, a cell of 1 mm holds the jump.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.hydraulics.profile import LEAST_GRADE
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.catalog import Catalog
from hydrorate.inlets.road.given import Given
from hydrorate.inlets.road.road import Road
from hydrorate.inlets.road.runs import LEAST_CROSS_SLOPE, Foot, Runs, distinct
from hydrorate.inlets.road.sags import CLEAR, Sags

Places = NDArray[Any]

JUMP = 0.001
# On a road of so few stations each is a node, and the search leaves none out.
FEW_STATIONS = 200
# A level gutter would carry nothing, so it is followed at this grade, and its inlet is in doubt.
FLATTEST = 0.001
_CELL, _CELL_OF_A_TRANSITION, _CELL_NEAR_LEVEL = 6.0, 2.0, 0.5
_IN_A_ROW = 4
_MOST_LENGTHS = 8


@dataclass(frozen=True)
class Gutters:
    """By node, each as the cell above it has it; `along` rises through all of them.

    `first` and `last` are each run's top and foot. `flat` cells fall less than HEC-22 asks.
    """

    runs: Rows
    stations: Column
    along: Column
    sections: Rows
    slopes: Column
    grades: Column
    flat: Mask
    first: Rows
    last: Rows

    def __len__(self) -> int:
        return len(self.runs)

    @cached_property
    def _indexes(self) -> Column:
        return np.arange(len(self), dtype=float)

    def runs_at(self, places: Places) -> Rows:
        return self.runs[cells_of(places)]

    def places_along(self, along: Column) -> Column:
        return np.interp(along, self.along, self._indexes)

    def along_at(self, runs: Rows, stations: Column) -> Column:
        top = self.first[runs]
        along: Column = self.along[top] + np.abs(stations - self.stations[top])
        return along

    def nodes_at(self, runs: Rows, stations: Column) -> Rows:
        """The node at each station, or the next below it; never a run's top."""
        top, along = self.first[runs], self.along_at(runs, stations)
        return np.clip(np.searchsorted(self.along, along - 1e-6), top + 1, self.last[runs])


def cells_of(places: Places) -> Rows:
    """The node that ends each place's cell."""
    return np.ceil(places).astype(np.intp) if places.dtype.kind == "f" else places


def at(values: Column, places: Places) -> Column:
    """Between nodes, which are the last axis of `values`."""
    if places.dtype.kind != "f":
        return values.take(places, axis=-1)
    cells = cells_of(places)
    lower = values.take(cells, axis=-1)
    found: Column = lower - (cells - places) * (lower - values.take(cells - 1, axis=-1))
    return found


def has_few_stations(road: Road) -> bool:
    return bool(np.ptp(road.sections[g.STATION]) / road.step <= FEW_STATIONS)


def gutters_of(road: Road, runs: Runs, catalog: Catalog, sags: Sags, given: Given) -> Gutters:
    lengths, parts = catalog.all_lengths[:_MOST_LENGTHS, None], []
    for side in range(road.sides):
        fixed = given.stations[runs.sides[given.runs] == side]
        stations = _stations(road, runs, side, fixed)
        if road.sections.options[t.PLACE]:
            snug = _snug_stations(road, runs, side, fixed, lengths, sags.flanks)
            stations = np.append(stations, snug)
        parts.append(_side(road, runs, side, distinct(stations)))
    on, stations, sections, slopes, grades = map(np.concatenate, zip(*parts, strict=True))
    first = np.flatnonzero(np.diff(on, prepend=-1))
    last = np.flatnonzero(np.diff(on, append=-1))
    steps = np.abs(np.diff(stations, prepend=0.0))
    steps[first] = 1.0
    flat = grades < LEAST_GRADE * (1 - 1e-6)
    grades = np.maximum(grades, FLATTEST)
    # `route` judges the gutter beside a sag on the sag's own section and its flatter grade.
    feet = last[sags.runs]
    grades[feet] = np.minimum(grades[feet].min(axis=1, initial=1.0), g.STEEPEST_APPROACH)[:, None]
    sections[feet], slopes[feet] = sags.sections[:, None], sags.slopes[:, None]
    return Gutters(on, stations, np.cumsum(steps), sections, slopes, grades, flat, first, last)


def _side(
    road: Road, runs: Runs, side: int, stations: Column
) -> tuple[Rows, Column, Rows, Column, Column]:
    own, profile = np.flatnonzero(runs.sides == side), runs.profiles[side]
    tops, feet = (np.searchsorted(stations, it[own]) for it in (runs.tops, runs.feet))
    counts = np.abs(feet - tops) + 1
    steps = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    on, directions = own.repeat(counts), runs.directions[own].repeat(counts)
    nodes = tops.repeat(counts) + directions * steps
    others = nodes - directions * np.where(steps > 0, 1, -1)
    here, middles = stations[nodes], (stations[nodes] + stations[others]) / 2
    pieces, rows = profile.pieces_at(middles), road.rows_at(middles)
    grades = np.maximum(
        np.abs(profile.grade_at(here, pieces)), profile.least_grades(middles, pieces)
    )
    grades[np.searchsorted(runs.dips[side], middles) % 2 == 1] = 0.0
    return on, here, rows, road.slope_at(side, here, rows), grades


def _stations(road: Road, runs: Runs, side: int, given: Column) -> Column:
    """Where anything jumps or is given, and a grid that is finer where the cross slope turns."""
    step, own, changes = road.step, runs.sides == side, road.sections[g.STATION]
    zones, breaks = road.zones_on(side), runs.breaks[side]
    edges, entering = (zones[it] for it in t.ZONE_ENDS), road.inflows[g.STATION].round(7)
    jumps = np.concatenate([breaks, runs.tops[own], runs.feet[own], *edges, entering])

    def grid(start: float, end: float, cell: float) -> Column:
        stride = step if has_few_stations(road) else step * max(cell // step, 1)
        stride /= np.ceil(stride / cell)
        return np.arange(np.ceil(start / stride), end / stride, dtype=float) * float(stride)

    turning, middles = np.flatnonzero(road.rates[side]), (breaks[:-1] + breaks[1:]) / 2
    slopes, turns = road.slope_at(side, middles), np.isin(road.rows_at(middles), turning)
    level = np.flatnonzero((slopes > 0) & (slopes < LEAST_CROSS_SLOPE) & turns)
    parts = [jumps, jumps - JUMP, jumps + JUMP, given, grid(changes[0], changes[-1], _CELL)]
    parts += [grid(changes[row], changes[row + 1], _CELL_OF_A_TRANSITION) for row in turning]
    parts += [grid(breaks[it], breaks[it + 1], _CELL_NEAR_LEVEL) for it in level]
    return np.concatenate(parts)


def _snug_stations(
    road: Road, runs: Runs, side: int, given: Column, lengths: Column, flanks: Column
) -> Column:
    """Where inlets of those `lengths` would lie against what is in the way, or flank a sag."""
    step, own, breaks = road.step, runs.sides == side, runs.breaks[side]
    pitches = np.ceil((lengths + road.parameter(t.MIN_SPACING, lengths)) / step - 1e-9) * step

    def snug(stations: Column, way: int | Rows, clear: Column, row: int = 1) -> Column:
        nearest = np.ceil((way * stations + clear) / step - 1e-9) * step
        return np.ravel(way * (nearest + np.arange(row)[:, None, None] * pitches[: len(clear)]))

    zones, parts = road.zones_on(side), []
    limited, entering = ~np.isnan(zones[t.MAX_BYPASS]), road.inflows[g.STATION].round(7)
    narrow = breaks[np.isclose(road.slope_at(side, breaks), LEAST_CROSS_SLOPE)]
    for way, edge in zip((-1, 1), (zones[it] for it in t.ZONE_ENDS), strict=True):
        parts += [snug(edge, way, lengths / 2), snug(edge[limited], way, lengths / 2, _IN_A_ROW)]
        parts += [snug(it, way, 0 * lengths, _IN_A_ROW) for it in (narrow, entering)]
        parts.append(snug(given, way, pitches))
    ends, lows = own & (runs.endings != Foot.SAG), own & (runs.endings == Foot.SAG)
    parts.append(snug(runs.feet[ends], -runs.directions[ends], lengths / 2, _IN_A_ROW))
    upstream, pairs = -runs.directions[lows], np.unique(lengths + lengths.T)[:, None] / 2
    signed = runs.feet[lows] * upstream
    nearest = np.ceil((signed + pairs + CLEAR) / step - 1e-9)
    usual = np.round((signed + np.array([[0.7], [1.0], [1.25], [1.45]]) * flanks[lows]) / step)
    parts.append((np.concatenate([nearest, usual]) * step * upstream).ravel())
    return np.concatenate(parts)
