"""Uniform flow along a curb. Lengths are in m, areas in m2, flows in m3/s and slopes in m/m.

HEC-22's example 5.1: 1.8 cfs spreads 9.0 ft on a cross slope of 2%.

>>> ft, factor = 0.3048, conveyance_factor(grade=0.01, manning_n=0.016)
>>> depth = triangle_depth(1.8 * ft**3, factor, cross_slope=0.02)
>>> print(f"{depth / 0.02 / ft:.1f} ft")
9.0 ft
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hydrorate.arrays import ByRow, Column
from hydrorate.hydraulics.roots import solve_rising

DEPTH_EXPONENT = 8 / 3


def conveyance_factor(grade: Column, manning_n: Column) -> Column:
    """3/8 sqrt(S_L) / n, in m^(1/3)/s: all that `triangle_flow` takes from grade and roughness."""
    return 0.375 * np.sqrt(grade) / manning_n


def equivalent_grade(grade: Column, manning_n: Column, other_n: float) -> Column:
    """Ours: the grade that gives the same `conveyance_factor` at another roughness."""
    return grade * (other_n / manning_n) ** 2


def triangle_flow(depth: Column, factor: Column, cross_slope: Column) -> Column:
    """Q = factor / S_x d^(8/3): the curb paper's Eq. 1, whose constants HEC-22's Eq. 4-2 rounds."""
    return factor / cross_slope * depth**DEPTH_EXPONENT


def triangle_depth(flow: Column, factor: Column, cross_slope: Column) -> Column:
    """The curb paper's Eq. 1, solved for the depth at the curb."""
    return (flow * cross_slope / factor) ** (1 / DEPTH_EXPONENT)


@dataclass(frozen=True)
class Gutter(ByRow):
    """A triangle of slope `cross_slope`, with a `conveyance_factor`.

    A composite one is steeper next to the curb: it lies `depression` deeper there, and rejoins the
    pavement `width` away. Every depth is at the curb, and includes the depression.
    """

    factor: Column
    cross_slope: Column
    depression: Column
    width: Column

    @cached_property
    def is_uniform(self) -> bool:
        """Whether no row has a depression."""
        return not np.count_nonzero(self.depression)

    @cached_property
    def slope_at_curb(self) -> Column:
        """S_w = S_x + a / W, by geometry."""
        if self.is_uniform:
            return self.cross_slope
        return self.cross_slope + np.where(self.depression > 0, self.depression / self.width, 0.0)

    def spread_at(self, depth: Column) -> Column:
        """T = d / S_w inside the depression and (d - a) / S_x beyond it, by geometry."""
        return np.maximum(depth / self.slope_at_curb, (depth - self.depression) / self.cross_slope)

    def depth_at(self, spread: Column) -> Column:
        """The inverse of `spread_at`."""
        return np.minimum(spread * self.slope_at_curb, spread * self.cross_slope + self.depression)

    def undepressed(self) -> "Gutter":
        """The same pavement, carried on to the curb."""
        return replace(self, depression=np.zeros_like(self.depression))

    def area_at(self, depth: Column) -> Column:
        """A = S_w T^2 / 2 inside the depression and (S_x T^2 + a W) / 2 beyond it, by geometry."""
        whole = depth * depth / (2 * self.slope_at_curb)
        if self.is_uniform:
            return whole
        beyond = np.maximum(depth - self.width * self.slope_at_curb, 0.0)
        area: Column = whole + beyond**2 / 2 * (1 / self.cross_slope - 1 / self.slope_at_curb)
        return area

    def area_within(self, depth: Column, offset: Column) -> Column:
        """The flow area out to an `offset` inside the depression, as Eq. 4-20a needs it."""
        there = np.maximum(depth - offset * self.slope_at_curb, 0.0)
        area: Column = (depth**2 - there**2) / (2 * self.slope_at_curb)
        return area

    def flow_at(self, depth: Column) -> Column:
        """`triangle_flow` integrated over each slope, which HEC-22 writes by way of Eq. 4-4."""
        whole = triangle_flow(depth, self.factor, self.slope_at_curb)
        if self.is_uniform:
            return whole
        beyond = self._flow_beyond(depth, self.width)
        return whole + beyond * (1 - self.cross_slope / self.slope_at_curb)

    def _flow_beyond(self, depth: Column, offset: Column) -> Column:
        """The flow further than `offset` from the curb, for an offset outside the depression."""
        there = np.maximum(depth - self.depth_at(offset), 0.0)
        return triangle_flow(there, self.factor, self.cross_slope)

    def frontal_ratio(self, flow: Column, depth: Column, offset: Column) -> Column:
        """Eo, the share of the flow within `offset` of the curb (HEC-22 Eq. 4-4 and 4-16)."""
        return np.where(flow > 0, 1 - self._flow_beyond(depth, offset) / flow, 1.0)

    def depth_of(self, flow: Column) -> Column:
        """The inverse of `flow_at`."""
        depth = triangle_depth(flow, self.factor, self.slope_at_curb)
        if self.is_uniform:
            return depth
        spilling = np.flatnonzero((self.depression > 0) & (depth > self.width * self.slope_at_curb))
        these, wanted = self[spilling], flow[spilling]
        plain = triangle_depth(wanted, these.factor, these.cross_slope)
        deepest = np.minimum(depth[spilling], plain + these.depression)
        depth[spilling] = solve_rising(
            lambda trial, rows: (these[rows] if len(rows) < len(wanted) else these).flow_at(trial),
            wanted,
            plain / 2,
            deepest * 2,
            deepest,
            3,
        )
        return depth
