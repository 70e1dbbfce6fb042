"""What SWMM 5.2.4 itself captures on grade, departures from HEC-22 included. It works in feet."""

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.units import FOOT
from hydrorate.hydraulics import curb_opening, grate
from hydrorate.hydraulics.ditch import Ditch
from hydrorate.inlets.swmm.designs import MISREAD, Design
from hydrorate.inlets.swmm.usages import Inlet, Section

_CFS = FOOT**3
# In m3/s. Of less than this the engine captures nothing.
LEAST_FLOW = 0.001 * _CFS


def own_capture(inlet: Inlet, metres: float, flow: Column) -> Column:
    """Of one clean inlet. Flows are in m3/s, and `metres` is the inlet's unit of length."""
    design, feet, cfs = inlet.design, metres / FOOT, flow / _CFS
    with np.errstate(all="ignore"):
        if design.inlet_type == "ditch":
            captured = _in_ditch(design, inlet.section, feet, cfs)
        else:
            captured = _in_street(design, _Street(inlet.section, feet), feet, cfs)
    return np.minimum(captured, cfs) * _CFS


class _Street:
    """A local depression runs the whole street, and its width replaces the gutter's."""

    def __init__(self, section: Section, feet: float) -> None:
        assert section.cross_slope and section.crown_width
        self.grade, self.manning_n = section.longitudinal_slope, section.manning_n
        self.slope, self.crown = section.cross_slope, section.crown_width * feet
        self.depression = (section.gutter_depression + section.local_depression) * feet
        self.width = (section.local_width or section.gutter_width) * feet

    @property
    def factor(self) -> float:
        return float(0.56 / self.manning_n * self.grade**0.5 * self.slope**1.67)

    @property
    def extra_slope(self) -> float:
        return self.depression / self.width if self.depression else 0.0

    def gutter_share(self, beyond: Column) -> Column:
        """HEC-22's Eq. 4-4, for water that spreads so far `beyond` the gutter. NaN inside it."""
        ratio = 1 + self.extra_slope / self.slope
        return 1 / (1 + ratio / ((1 + ratio * self.width / beyond) ** 2.67 - 1))

    def spread(self, flow: Column) -> Column:
        """Capped at the crown. A composite gutter's has ten tries, and stops at a small step."""
        plain = (flow / self.factor) ** 0.375
        if not self.depression:
            return np.minimum(plain, self.crown)
        inside = plain * np.divide(self.slope, self.extra_slope) ** (1.67 * 0.375)
        beyond = np.where(plain > self.width, plain, inside) - self.width
        moving = inside > self.width
        for _ in range(10):
            before = beyond
            beyond = np.where(moving, plain * (1 - self.gutter_share(before)) ** 0.375, before)
            moving &= np.abs(beyond - before) >= 0.01
        return np.minimum(np.where(inside > self.width, beyond + self.width, inside), self.crown)


def _in_street(design: Design, street: _Street, feet: float, flow: Column) -> Column:
    left = flow
    if design.opening_length:
        left = flow * (1 - _opening_share(street, design.opening_length * feet, flow))
    if design.grate_width:
        frontal, velocity = _at_grate(street, design.grate_width * feet, left)
        share = _grate_share(design, feet, frontal, velocity, street.slope)
        left = np.where(left > 0, left * (1 - share), 0.0)
    return flow - left


def _opening_share(street: _Street, length: float, flow: Column) -> Column:
    """Inside a depressed gutter the engine's needed length is NaN, and it takes everything."""
    slope = np.full_like(flow, street.slope)
    if street.depression:
        slope += street.extra_slope * street.gutter_share(street.spread(flow) - street.width)
    road = (np.array(street.grade), np.array(street.manning_n), slope)
    needed = curb_opening.full_capture_length(flow * _CFS, *road) / FOOT
    return np.where(np.isnan(needed), 1.0, curb_opening.efficiency(np.array(length), needed))


def _at_grate(street: _Street, grate_width: float, flow: Column) -> tuple[Column, Column]:
    """The share of the flow that meets the grate head on, and its velocity."""
    spread, slope, width = street.spread(flow), street.slope, street.width
    area, beside = slope * spread**2 / 2, np.ones_like(flow)
    if street.depression:
        steeper, spills = slope + street.extra_slope, spread > width
        area = np.where(spills, area + street.depression * width / 2, steeper * spread**2 / 2)
        frontal = np.where(spills, street.gutter_share(spread - width), 1.0)
        beside = 1 - frontal
        if grate_width < width:
            depth = slope * spread + street.depression
            over_grate, over_gutter = (
                it * (depth - steeper * it / 2) for it in (grate_width, width)
            )
            frontal = np.where(frontal < 1, frontal * over_grate / over_gutter, 1.0)
    else:
        frontal = 1 - np.maximum(1 - grate_width / spread, 0.0) ** 2.67
    at_crown = (spread >= street.crown) & (beside > 0)
    return frontal, np.where(at_crown, street.factor * spread**2.67 / beside, flow) / area


def _in_ditch(design: Design, section: Section, feet: float, flow: Column) -> Column:
    """The frontal flow is that of a rectangular channel as wide as the grate."""
    assert design.grate_width and section.ditch_width is not None
    width, bottom, sides = design.grate_width * feet, section.ditch_width * feet, section.side_slope
    factor = 1.486 * section.longitudinal_slope**0.5 / section.manning_n
    ditch = Ditch(*(np.full_like(flow, it) for it in (factor, bottom, sides)))
    depth = ditch.depth_of(flow)
    frontal = factor * (depth * width) ** 1.67 / (width + 2 * depth) ** 0.67 / flow
    slope = 1 / sides if sides and width > 0.99 * bottom else 0.01
    return flow * _grate_share(design, feet, frontal, flow / ditch.area_at(depth), slope)


def _grate_share(
    design: Design, feet: float, frontal: Column, velocity: Column, slope: float
) -> Column:
    """Neither the cubic nor the frontal flow's share is bounded, so the result can be negative."""
    assert design.grate_length and design.grate_type
    length = design.grate_length * feet
    if design.splash_velocity is None:
        p, q, r, s = grate.STANDARDS[design.grate_type.replace(MISREAD, "p-50")].splash
        splash = p + length * (q + length * (s * length - r))
    else:
        splash = design.splash_velocity * feet
    head_on = 1 - 0.09 * np.maximum(velocity - splash, 0.0)
    sideways = 1 / (1 + 0.15 * velocity**1.8 / (slope * np.power(length, 2.3)))
    share: Column = head_on * frontal + sideways * np.maximum(1 - frontal, 0.0)
    return share
