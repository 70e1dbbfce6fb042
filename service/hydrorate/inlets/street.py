"""The street at an inlet, as the hydraulics take it."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from hydrorate.arrays import ByRow, Column
from hydrorate.engine.columns import Columns
from hydrorate.hydraulics import curb_opening, gutter
from hydrorate.hydraulics.gutter import Gutter
from hydrorate.inlets import glossary as g
from hydrorate.models.model import Model

HEC22 = "hec22"
ON_GRADE = (g.LONGITUDINAL_SLOPE, g.CROSS_SLOPE, g.MANNING_N)
DEPRESSIONS = (g.GUTTER_DEPRESSION, g.LOCAL_DEPRESSION)
SECTION = (*DEPRESSIONS, g.GUTTER_WIDTH, g.CURB_HEIGHT, g.CROWN_WIDTH)


class Channel(Protocol):
    """A gutter or a ditch, in uniform flow."""

    def depth_of(self, flow: Column) -> Column: ...
    def flow_at(self, depth: Column) -> Column: ...
    def area_at(self, depth: Column) -> Column: ...
    def spread_at(self, depth: Column) -> Column: ...
    def depth_at(self, spread: Column) -> Column: ...


@dataclass(frozen=True)
class Road(ByRow):
    """An undepressed gutter on grade, which is all that a model of full capture knows."""

    grade: Column
    cross_slope: Column
    manning_n: Column

    @property
    def factor(self) -> Column:
        return gutter.conveyance_factor(self.grade, self.manning_n)

    def depth_of(self, flow: Column) -> Column:
        return gutter.triangle_depth(flow, self.factor, self.cross_slope)

    def flow_of(self, depth: Column) -> Column:
        return gutter.triangle_flow(depth, self.factor, self.cross_slope)

    def hec22_length(self, flow: Column) -> Column:
        return curb_opening.full_capture_length(flow, self.grade, self.manning_n, self.cross_slope)

    def hec22_capacity(self, length: Column) -> Column:
        return curb_opening.full_capture_flow(length, self.grade, self.manning_n, self.cross_slope)

    def as_seen_by(self, model: Model) -> Self:
        """The road that carries the same water at the roughness that the model was fitted to."""
        n = model.manifest.reference_n
        if n is None:
            return self
        grade = gutter.equivalent_grade(self.grade, self.manning_n, n)
        return type(self)(grade, self.cross_slope, np.full_like(grade, n))


def road_of(site: Columns) -> Road:
    return Road(*(site[item] for item in ON_GRADE))


def gutter_of(site: Columns) -> Gutter:
    """The gutter upstream of the inlet, which a local depression does not reach."""
    factor = gutter.conveyance_factor(site[g.LONGITUDINAL_SLOPE], site[g.MANNING_N])
    width = site.filled(g.GUTTER_WIDTH, 0.0)
    return Gutter(factor, site[g.CROSS_SLOPE], site[g.GUTTER_DEPRESSION], width)


def velocity(channel: Channel, flow: Column, depth: Column) -> Column:
    return np.where(flow == 0, 0.0, flow / channel.area_at(depth))


def is_plain(site: Columns) -> bool:
    """Whether no row has a depression."""
    return not any(site.has(item) and np.count_nonzero(site[item]) for item in DEPRESSIONS)


def total_depression(site: Columns) -> Column:
    return site[g.GUTTER_DEPRESSION] + site[g.LOCAL_DEPRESSION]


def equivalent_road(site: Columns, flow: Column, depth: Column) -> Road:
    """The undepressed road on which HEC-22 needs the same length of opening."""
    road = road_of(site)
    if is_plain(site):
        return road
    upstream = gutter_of(site)
    frontal = upstream.frontal_ratio(flow, depth, upstream.width)
    depression = total_depression(site)
    slope = curb_opening.equivalent_slope(road.cross_slope, depression, upstream.width, frontal)
    return Road(road.grade, slope, road.manning_n)


def hec22_length(site: Columns, flow: Column, depth: Column) -> Column:
    return equivalent_road(site, flow, depth).hec22_length(flow)
