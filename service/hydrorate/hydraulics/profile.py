"""A road's vertical alignment: straight grades, joined by symmetric parabolas.

Stations, lengths and elevations are in m, grades in m/m, and their rates of change in 1/m.

HEC-22's example 7.10: on a 500 ft curve from -2.5% to 2.5%, flanking inlets stand 38.5 ft from a
low point that ponds 0.2 ft. That is `FLANKING_RISE` of the pond above it.

>>> ft = 0.3048
>>> road = Profile.through(*ft * np.array([[-400, 0, 400], [10, 0, 10], [0, 500, 0]]))
>>> low, flanking = road.elevation_at(ft * np.array([0, 38.5]))
>>> print(f"{(flanking - low) / (0.2 * ft):.2f}")
0.37
"""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Rows

# The least grade that counts near a crest or a low point, as HEC-22 asks within 50 ft of one.
LEAST_GRADE = 0.003
# Two equal flanking inlets take the whole flow at 63% of the depth at the low point, so they stand
# this share of that depth above it. On a parabola that is HEC-22's X = sqrt(74 d K).
FLANKING_RISE = 0.37
_SHORTEST_STRAIGHT = 1.0


@dataclass(frozen=True)
class Profile:
    """Pieces that start at rising `starts`, and on which the grade changes at a steady `rate`."""

    starts: Column
    end: float
    elevations: Column
    grades: Column
    rates: Column

    @classmethod
    def through(cls, stations: Column, elevations: Column, curves: Column) -> "Profile":
        """From points of intersection, whose curves do not overlap and are 0 at both ends.

        A curve of length L from the grade G1 to G2 has the rate r = (G2 - G1) / L, by geometry.
        """
        grades = np.diff(elevations) / np.diff(stations)
        half, before = curves[:-1] / 2, np.concatenate([grades[:1], grades[:-1]])
        rates = np.divide(grades - before, 2 * half, out=np.zeros_like(half), where=half > 0)
        pairs = (
            (stations[:-1] - half, stations[:-1] + half),
            (elevations[:-1] - before * half, elevations[:-1] + grades * half),
            (before, grades),
            (rates, np.zeros_like(rates)),
        )
        starts, *others = (np.column_stack(pair).ravel() for pair in pairs)
        has_length = np.diff(starts, append=stations[-1]) > 1e-6
        return cls(starts[has_length], stations[-1], *(column[has_length] for column in others))

    def pieces_at(self, stations: Column) -> Rows:
        """The piece that each station lies on; at a joint, the later one."""
        return np.maximum(np.searchsorted(self.starts, stations, side="right") - 1, 0)

    def elevation_at(self, stations: Column) -> Column:
        """z = z0 + G x + r x^2 / 2 at x from the piece's start, by geometry."""
        pieces = self.pieces_at(stations)
        along = stations - self.starts[pieces]
        return self.elevations[pieces] + along * (
            self.grades[pieces] + along * self.rates[pieces] / 2
        )

    def grade_at(self, stations: Column, pieces: Rows) -> Column:
        """G + r x. At an angle point there are two, so the caller says on which piece."""
        return self.grades[pieces] + (stations - self.starts[pieces]) * self.rates[pieces]

    def least_grades(self, stations: Column, pieces: Rows) -> Column:
        """The floor under the grade's size, which is 0 off the curves through a crest or a sag.

        Ours: `LEAST_GRADE`, but never more than the straight grade on that side, which the curve
        only flattens.
        """
        first, last = (grades[pieces] for grades in self._grades_around_bends())
        own_side = np.where(self.grade_at(stations, pieces) * first > 0, first, last)
        return np.where(first * last <= 0, np.minimum(np.abs(own_side), LEAST_GRADE), 0.0)

    def _grades_around_bends(self) -> tuple[Column, Column]:
        """Before and after each piece. Curves that touch and bend the same way count as one."""
        is_gap = (self.rates == 0) & (np.diff(self.starts, append=self.end) < _SHORTEST_STRAIGHT)
        ways = np.sign(self.rates)
        ways = np.where(is_gap, np.roll(ways, 1), ways)
        last = self.grade_at(np.append(self.starts[1:], self.end), np.arange(len(self.starts)))
        goes_on = (ways[:-1] * ways[1:] > 0) & np.isclose(last[:-1], self.grades[1:])
        begins, ends = np.append(True, ~goes_on), np.append(~goes_on, True)
        bends = np.cumsum(begins) - 1
        return self.grades[begins][bends], last[ends][bends]

    def knots(self) -> Column:
        """Where the grade changes its rule: between pieces, and on curves at 0 and the floor."""
        turning = np.flatnonzero(self.rates)
        grades = np.array([[-LEAST_GRADE], [0.0], [LEAST_GRADE]])
        inner = self.starts[turning] + (grades - self.grades[turning]) / self.rates[turning]
        within = (self.pieces_at(inner) == turning) & (inner > self.starts[0]) & (inner < self.end)
        return np.concatenate([self.starts, [self.end], inner[within]])
