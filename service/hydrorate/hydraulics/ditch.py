"""Uniform flow in a trapezoidal ditch. Lengths are in m, areas in m2 and flows in m3/s.

By hand: 0.5 m deep on a 1 m bottom with sides of 2 to 1, A is 1 m2 and P is 3.236 m. At S_L 0.01
and n 0.03, Q = 0.1 / 0.03 * 3.236^(-2/3) = 1.524 m3/s. A 1 m grate has Eo = 1 / (1 + 0.5 * 2).

>>> ditch = Ditch(factor=0.01**0.5 / 0.03, bottom=1.0, side_slope=2.0)
>>> print(f"{ditch.flow_at(0.5):.3f} m3/s, Eo {ditch.frontal_ratio(0.5, grate_width=1.0)}")
1.524 m3/s, Eo 0.5
"""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import ByRow, Column, clipped
from hydrorate.hydraulics.roots import solve_rising

# The cross slope that HEC-22 gives a flat bottom beside a grate.
FLAT_SLOPE = 0.01
# In grate widths: how much wider a bottom must be to count in full.
_SPARE_BOTTOM = 0.1


@dataclass(frozen=True)
class Ditch(ByRow):
    """`factor` is sqrt(S_L) / n, `bottom` is B, and `side_slope` is z, horizontal over vertical."""

    factor: Column
    bottom: Column
    side_slope: Column

    def spread_at(self, depth: Column) -> Column:
        """T = B + 2 z d, by geometry, and 0 when dry."""
        return np.where(depth == 0, 0.0, self.bottom + 2 * self.side_slope * depth)

    def depth_at(self, spread: Column) -> Column:
        """d = (T - B) / (2 z), by geometry."""
        return np.maximum(spread - self.bottom, 0.0) / (2 * self.side_slope)

    def area_at(self, depth: Column) -> Column:
        """A = d (B + z d), by geometry."""
        return depth * (self.bottom + self.side_slope * depth)

    def flow_at(self, depth: Column) -> Column:
        """Manning's equation: Q = sqrt(S_L) / n A (A / P)^(2/3), for the wetted perimeter P."""
        area = self.area_at(depth)
        wetted = self.bottom + 2 * depth * np.sqrt(1 + self.side_slope**2)
        return np.where(depth == 0, 0.0, self.factor * area * np.cbrt(area / wetted) ** 2)

    def depth_of(self, flow: Column) -> Column:
        """Manning's equation, solved for the depth."""
        section = flow / self.factor
        as_wide = (section / self.bottom) ** 0.6
        as_a_v = (1.6 * section / self.side_slope) ** 0.375
        guess = np.minimum(as_wide, as_a_v)
        depth = solve_rising(
            lambda trial, rows: self[rows].flow_at(trial), flow, guess / 10, guess * 1e4, guess, 2.1
        )
        return np.where(flow == 0, 0.0, depth)

    def frontal_ratio(self, depth: Column, grate_width: Column) -> Column:
        """Eo = W / (B + d z) of a grate in the bottom, as in HEC-22's example 7.11."""
        return np.minimum(grate_width / (self.bottom + depth * self.side_slope), 1.0)

    def flat_share(self, grate_width: Column) -> Column:
        """How far side flow crosses a flat bottom, not the ditch's side, to reach a grate.

        Ours: HEC-22 goes from 0 to 1 once the bottom is the wider, where rounding would decide.
        """
        return clipped((self.bottom / grate_width - 1) / _SPARE_BOTTOM, 0.0, 1.0)
