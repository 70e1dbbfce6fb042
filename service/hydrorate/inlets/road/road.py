"""A road cut into short cells, and into runs from each high point down to a low one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.hydraulics.profile import Profile

_LONGEST_CELL = 1.0
_SAME_PLACE = 1e-6


@dataclass(frozen=True)
class Run:
    """Cells in the order of flow. A cell has one section, and its grade changes evenly.

    `nodes` are the cells' ends, as distances from the top. `grades` has a row for their upper ends
    and one for their lower ends, and is the size that counts. `sections` are rows of the table.
    """

    top: float
    direction: int
    nodes: Column
    elevations: Column
    grades: Column
    sections: Rows
    ends_in_sag: bool

    @cached_property
    def length(self) -> float:
        return float(self.nodes[-1])

    def station_at(self, distance: float) -> float:
        return self.top + self.direction * distance

    def distances_to(self, stations: Column) -> Column:
        return (stations - self.top) * self.direction

    def cell_above(self, distance: float) -> int:
        """The cell through which water reaches this place."""
        return min(max(int(self.nodes.searchsorted(distance)) - 1, 0), len(self.sections) - 1)

    def within_cell(self, ends: Column, cell: int, distance: float) -> float:
        """Of something that, like `grades`, is known at both ends of each cell."""
        upper, lower = self.nodes[cell], self.nodes[cell + 1]
        share = (distance - upper) / (lower - upper)
        return float(ends[0, cell] + share * (ends[1, cell] - ends[0, cell]))


def runs_of(profile: Profile, changes: Column) -> list[Run]:
    """By rising station. Each section holds from its station in `changes` to the next."""
    nodes = _nodes(np.concatenate([profile.knots(), changes]))
    middles = (nodes[:-1] + nodes[1:]) / 2
    pieces = profile.pieces_at(middles)
    ends = np.array([profile.grade_at(nodes[:-1], pieces), profile.grade_at(nodes[1:], pieces)])
    grades = np.maximum(np.abs(ends), profile.least_grades(middles, pieces))
    sections = np.searchsorted(changes, middles) - 1
    elevations = profile.elevation_at(nodes)

    falls = profile.grade_at(middles, pieces) < 0
    turns = [0, *(np.flatnonzero(np.diff(falls)) + 1).tolist(), len(middles)]
    runs = []
    for first, last in pairwise(turns):
        direction = 1 if falls[first] else -1
        stations = nodes[first : last + 1][::direction]
        runs.append(
            Run(
                top=float(stations[0]),
                direction=direction,
                nodes=np.abs(stations - stations[0]),
                elevations=elevations[first : last + 1][::direction],
                grades=grades[::direction, first:last][:, ::direction],
                sections=sections[first:last][::direction],
                ends_in_sag=last < len(middles) if falls[first] else first > 0,
            )
        )
    return runs


def _nodes(knots: Column) -> Column:
    knots = np.unique(knots)
    knots = knots[np.diff(knots, prepend=-np.inf) > _SAME_PLACE]
    counts = np.concatenate([[0], np.cumsum(np.ceil(np.diff(knots) / _LONGEST_CELL))])
    return np.interp(np.arange(counts[-1] + 1), counts, knots)
