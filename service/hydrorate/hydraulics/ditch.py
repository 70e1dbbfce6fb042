"""Uniform flow in a trapezoidal ditch, in metres and seconds."""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Rows, clipped
from hydrorate.hydraulics.roots import solve_rising

# The cross slope that HEC-22 gives a flat bottom beside a grate.
FLAT_SLOPE = 0.01
# In grate widths: how much wider a bottom must be to count in full.
_SPARE_BOTTOM = 0.1


@dataclass(frozen=True)
class Ditch:
    """`factor` is sqrt(S_L) / n, and `side_slope` is horizontal over vertical."""

    factor: Column
    bottom: Column
    side_slope: Column

    def __getitem__(self, rows: Rows) -> "Ditch":
        return Ditch(self.factor[rows], self.bottom[rows], self.side_slope[rows])

    def spread_at(self, depth: Column) -> Column:
        return np.where(depth == 0, 0.0, self.bottom + 2 * self.side_slope * depth)

    def depth_at(self, spread: Column) -> Column:
        return np.maximum(spread - self.bottom, 0.0) / (2 * self.side_slope)

    def area_at(self, depth: Column) -> Column:
        return depth * (self.bottom + self.side_slope * depth)

    def flow_at(self, depth: Column) -> Column:
        """Manning's equation."""
        area = self.area_at(depth)
        wetted = self.bottom + 2 * depth * np.sqrt(1 + self.side_slope**2)
        return np.where(depth == 0, 0.0, self.factor * area * np.cbrt(area / wetted) ** 2)

    def depth_of(self, flow: Column) -> Column:
        section = flow / self.factor
        as_wide = (section / self.bottom) ** 0.6
        as_a_v = (1.6 * section / self.side_slope) ** 0.375
        guess = np.minimum(as_wide, as_a_v)
        depth = solve_rising(
            lambda trial, rows: self[rows].flow_at(trial), flow, guess / 10, guess * 1e4, guess, 2.1
        )
        return np.where(flow == 0, 0.0, depth)

    def frontal_ratio(self, depth: Column, grate_width: Column) -> Column:
        """Eo of a grate in the bottom, as in HEC-22's example 7.11."""
        return np.minimum(grate_width / (self.bottom + depth * self.side_slope), 1.0)

    def flat_share(self, grate_width: Column) -> Column:
        """How far side flow crosses a flat bottom, not the ditch's side, to reach a grate.

        HEC-22 goes from 0 to 1 as soon as the bottom is the wider, where rounding would decide.
        """
        return clipped((self.bottom / grate_width - 1) / _SPARE_BOTTOM, 0.0, 1.0)
