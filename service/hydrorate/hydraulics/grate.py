"""Grates by HEC-22. Lengths are in m, areas in m2, velocities in m/s and flows in m3/s.

HEC-22's example 7.5: in a sag, 6.71 cfs stands 0.43 ft over a 2 by 6 ft grate against the curb.
Half its width is clogged, which leaves a perimeter of 8 ft.

>>> ft = 0.3048
>>> print(f"{weir_depth(6.71 * ft**3, perimeter=8 * ft) / ft:.2f} ft")
0.43 ft
"""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import ByRow, Column, Mask, clipped
from hydrorate.hydraulics import ROOT_2G
from hydrorate.hydraulics.gutter import Gutter

_WEIR, _ORIFICE = 0.37, 0.67


class _Standard(NamedTuple):
    """`splash` is p, q, r, s of Vo = p + q L - r L^2 + s L^3, in feet and seconds."""

    splash: tuple[float, float, float, float]
    open_ratio: float


# Denver's fits to HEC-22's chart of splash-over velocities, as EPA SWMM 5.2 has them. The manual
# gives the 45 degree tilt bar no open ratio, so that one is SWMM's.
STANDARDS = {
    "p-50": _Standard((2.22, 4.03, 0.65, 0.06), 0.9),
    "p-50x100": _Standard((0.74, 2.44, 0.27, 0.02), 0.8),
    "p-30": _Standard((1.76, 3.12, 0.45, 0.03), 0.6),
    "curved-vane": _Standard((0.30, 4.85, 1.31, 0.15), 0.35),
    "tilt-45": _Standard((0.99, 2.64, 0.36, 0.03), 0.17),
    "tilt-30": _Standard((0.51, 2.34, 0.20, 0.01), 0.34),
    "reticuline": _Standard((0.28, 2.28, 0.18, 0.01), 0.8),
}
CHARTED_FEET = (0.5, 4.5)


def splash_velocity_in_feet(fit: Column, feet: Column) -> Column:
    """Vo in ft/s of a grate `feet` long, by Denver's fits to HEC-22's Figure 7.8 (4th ed.).

    `fit` has a row per constant. The cubics run away past the chart, so we hold Vo there.
    """
    p, q, r, s = fit
    held = np.minimum(feet, CHARTED_FEET[1])
    velocity: Column = p + held * (q + held * (s * held - r))
    return velocity


def frontal_ratio(gutter: Gutter, flow: Column, depth: Column, width: Column) -> Column:
    """Eo of a grate against the curb (Eq. 4-4 and 4-16).

    One narrower than a depressed gutter takes its share of the gutter's flow area (Eq. 4-20a). The
    manual does not cover a wider one, for which we integrate the flow over its width.
    """
    if gutter.is_uniform:
        return gutter.frontal_ratio(flow, depth, width)
    reach = np.where(gutter.depression > 0, np.maximum(width, gutter.width), width)
    covered = gutter.area_within(depth, width) / gutter.area_within(depth, reach)
    return gutter.frontal_ratio(flow, depth, reach) * np.where(flow > 0, covered, 1.0)


def efficiency(
    frontal_ratio: Column, velocity: Column, splash: Column, length: Column, cross_slope: Column
) -> Column:
    """E = Rf Eo + Rs (1 - Eo) (Eq. 4-18 to 4-20).

    Two limits are ours. Rf is at least 0. And Rs is at most Rf, or water that splashes over the
    grate would be caught beside it, and a narrower grate would do better.
    """
    frontal = clipped(1 - 0.295 * (velocity - splash), 0.0, 1.0)
    side = 1 / (1 + 0.0828 * velocity**1.8 / (cross_slope * length**2.3))
    side = np.minimum(side, frontal)
    return np.where(length > 0, side + (frontal - side) * frontal_ratio, 0.0)


def weir_depth(flow: Column, perimeter: Column) -> Column:
    """The mean depth over a grate that works as a weir (Eq. 4-26)."""
    return (flow / (_WEIR * ROOT_2G * perimeter)) ** (2 / 3)


def orifice_depth(flow: Column, open_area: Column) -> Column:
    """The mean depth over a grate that works as an orifice (Eq. 4-27)."""
    return (flow / (_ORIFICE * ROOT_2G * open_area)) ** 2


@dataclass(frozen=True)
class Sump(ByRow):
    """A grate against the curb in a sag. Debris leaves the share `clear` of its width open.

    The manual's depth at the curb is the mean depth plus half the grate's rise. In shallow water
    that makes a wider grate pond deeper, so we count only the part of the width that does best.
    """

    length: Column
    width: Column
    open_ratio: Column
    clear: Column
    gutter: Gutter

    def _rise(self, width: Column) -> Column:
        """Of the grate's middle above the curb's foot."""
        return self.gutter.depth_at(width / 2)

    def _open_area(self, width: Column) -> Column:
        return self.length * width * self.clear * self.open_ratio

    def _weir(self, flow: Column, width: Column) -> Column:
        return weir_depth(flow, self.length + 2 * self.clear * width)

    def weir_alone(self, flow: Column) -> Column:
        """The depth at the curb if the grate never drowns (Eq. 4-26)."""
        widths = (
            np.clip(self._best_weir_width(flow, it), 0.0, self.width) for it in self._slopes()
        )
        depth: Column = reduce(np.minimum, [self._weir(flow, it) + self._rise(it) for it in widths])
        return depth

    def as_orifice(self, depth: Column) -> Column:
        """The flow at a depth at the curb (Eq. 4-27)."""
        widths = (np.minimum(4 * depth / (3 * it), self.width) for it in self._slopes())
        flows = [
            self._open_area(it) * np.sqrt(np.maximum(depth - self._rise(it), 0)) for it in widths
        ]
        flow: Column = _ORIFICE * ROOT_2G * reduce(np.maximum, flows)
        return flow

    def pond(self, flow: Column) -> tuple[Column, Mask]:
        """The depth at the curb, and whether the whole grate works as an orifice.

        The greater of Eq. 4-26 and 4-27 holds, as section 7.3 rules for the transition.
        """
        per_metre = orifice_depth(flow, self._open_area(np.ones_like(flow)))
        drowning = self._drowning_width(flow, per_metre)
        depths = []
        for slope in self._slopes():
            as_weir = np.maximum(self._best_weir_width(flow, slope), drowning)
            as_orifice = np.cbrt(4 * per_metre / slope)
            width = np.minimum(np.where(as_orifice < drowning, as_orifice, as_weir), self.width)
            depths.append(
                np.maximum(self._weir(flow, width), per_metre / width**2) + self._rise(width)
            )
        return reduce(np.minimum, depths), drowning > self.width

    def _slopes(self) -> tuple[Column, ...]:
        gutter = self.gutter
        if gutter.is_uniform:
            return (gutter.cross_slope,)
        return gutter.slope_at_curb, gutter.cross_slope

    def _best_weir_width(self, flow: Column, slope: Column) -> Column:
        """Where the weir's depth falls as fast as the grate rises."""
        perimeter = (8 * self.clear * weir_depth(flow, np.ones_like(flow)) / (3 * slope)) ** 0.6
        return np.where(self.clear > 0, (perimeter - self.length) / (2 * self.clear), 0.0)

    def _drowning_width(self, flow: Column, orifice_per_metre: Column) -> Column:
        """Where weir and orifice are equally deep: w^3 = k (L + 2 clear w), by Newton's method."""
        k = orifice_per_metre * np.sqrt(orifice_per_metre) * _WEIR * ROOT_2G / flow
        constant, linear = k * self.length, 2 * k * self.clear
        width: Column = np.cbrt(constant) + np.sqrt(linear)
        for _ in range(5):
            square = width * width
            width = (2 * square * width + constant) / (3 * square - linear)
        return width
