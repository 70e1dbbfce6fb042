"""Each gutter's own profile, cut into runs from a high point down to where its water ends."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.hydraulics.profile import Profile
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road.road import SAME_STATION, Road

# Under this cross slope a spread means little, and the flow is limited instead.
LEAST_CROSS_SLOPE = 0.005
# To a round station, a low point's inlet moves this far, or to a place no higher than this.
_ROUNDING, _AS_LOW = 0.25, 0.0005
_LEVEL = 1e-9
# A hollow less deep is within what pavement is built to, and its water runs on.
_DIP = 0.006


class Foot(IntEnum):
    SAG, START, END, CROSSING = range(4)


@dataclass(frozen=True)
class Runs:
    """By side and then by station, so that a sag's two runs are neighbours.

    `directions` are 1 with the stations and -1 against them. By side are `profiles`, `breaks`, at
    which a section or a grade may jump, and `dips`, at which water starts and stops climbing out
    of one.
    """

    sides: Rows
    tops: Column
    feet: Column
    directions: Rows
    endings: Rows
    profiles: list[Profile]
    breaks: list[Column]
    dips: list[Column]

    def __len__(self) -> int:
        return len(self.sides)

    def at(self, sides: Rows, stations: Column) -> Rows:
        """The run that each place is on, or -1 where its pavement falls away from the curb."""
        found = np.full(len(stations), -1)
        for side in np.unique(self.sides):
            own, asked = np.flatnonzero(self.sides == side), stations[sides == side]
            starts, ends = np.sort([self.tops[own], self.feet[own]], axis=0)
            at = np.minimum(np.searchsorted(ends + SAME_STATION, asked), len(own) - 1)
            on = np.abs(asked - asked.clip(starts[at], ends[at])) < SAME_STATION
            found[sides == side] = np.where(on, own[at], -1)
        return found

    def elevation_at(self, sides: Rows, stations: Column) -> Column:
        return np.choose(sides, [it.elevation_at(stations) for it in self.profiles])


def runs_of(road: Road) -> Runs:
    profiles = [_gutter_profile(road, side) for side in range(road.sides)]
    changes = np.concatenate([_slope_changes(road, side) for side in range(road.sides)])
    breaks = [distinct(np.concatenate([it.knots(), changes])) for it in profiles]
    found = [_runs(road, side, *it) for side, it in enumerate(zip(profiles, breaks, strict=True))]
    *columns, dips = zip(*found, strict=True)
    sides, tops, feet, directions, endings = map(np.concatenate, columns)
    return Runs(sides, tops, feet, directions, endings, profiles, breaks, list(dips))


def is_level(slopes: Column) -> Mask:
    return slopes < LEAST_CROSS_SLOPE * (1 - 1e-6)


def distinct(stations: Column) -> Column:
    return np.unique(stations.round(7))


def _gutter_profile(road: Road, side: int) -> Profile:
    """With two gutters, each lies its slope times its width under the profile."""
    profile = road.profile
    if road.sides == 1:
        return profile
    starts = distinct(np.concatenate([profile.starts, road.sections[g.STATION][:-1]]))
    starts = starts[np.diff(starts, append=profile.end) > 1e-6]
    middles = (starts + np.append(starts[1:], profile.end)) / 2
    pieces, rows = profile.pieces_at(middles), road.rows_at(middles)
    widths = road.widths[side, rows]
    elevations = profile.elevation_at(starts) - widths * road.slope_at(side, starts, rows)
    grades = profile.grade_at(starts, pieces) - widths * road.rates[side, rows]
    return Profile(starts, profile.end, elevations, grades, profile.rates[pieces])


def _slope_changes(road: Road, side: int) -> Column:
    """The rows' stations, and those at which the slope passes 0 or the least that counts."""
    stations, slopes, rates = road.sections[g.STATION], road.slopes[side], road.rates[side]
    along = (np.array([[0.0], [LEAST_CROSS_SLOPE]]) - slopes[:-1]) / rates[:-1]
    within = (along > 0) & (along < np.diff(stations))
    return np.concatenate([stations, (stations[:-1] + along)[within]])


def _runs(
    road: Road, side: int, profile: Profile, breaks: Column
) -> tuple[Rows, Column, Column, Rows, Rows, Column]:
    breaks = breaks[np.diff(breaks, prepend=-np.inf) > 1e-5]
    ends = distinct(np.concatenate([breaks, (breaks[:-1] + breaks[1:]) / 2]))
    middles = (ends[:-1] + ends[1:]) / 2
    grades = profile.grade_at(middles, profile.pieces_at(middles))
    ways = np.ones(len(middles), np.intp)
    if (sloping := np.abs(grades) > _LEVEL).any():
        # A level stretch falls as the nearest that does.
        nearest = np.interp(middles, middles[sloping], np.arange(sloping.sum())).round()
        ways = np.where(grades[sloping][nearest.astype(np.intp)] < 0, 1, -1)
    ways[road.slope_at(side, middles) < -_LEVEL] = 0
    falls, ways = ways, _through_dips(ways, grades * np.diff(ends))
    dips = ends[np.diff(ways != falls, prepend=False, append=False)]
    turns = np.flatnonzero(np.diff(ways, prepend=2, append=2))
    bounds, ways = ends[turns], np.pad(ways[turns[:-1]], 1, constant_values=2)
    room = np.minimum(np.diff(bounds, prepend=-np.inf), np.diff(bounds, append=np.inf))
    is_low = (ways[:-1] == 1) & (ways[1:] == -1)
    lows = bounds
    for step in (road.usual_step, road.step):
        rounded = ((lows / step).round() * step).round(7)
        moved = np.abs(rounded - lows)
        rise = profile.elevation_at(rounded) - profile.elevation_at(lows)
        as_low = (rise < _AS_LOW) & (moved < room / 2)
        bounds = np.where(is_low & (room > 1) & ((moved <= _ROUNDING) | as_low), rounded, bounds)
    own, beyond = ways[1:-1], np.where(ways[1:-1] > 0, ways[2:], ways[:-2])
    endings = np.select(
        [beyond == 0, beyond != 2, own > 0], [Foot.CROSSING, Foot.SAG, Foot.END], Foot.START
    )
    tops, feet = np.where(own > 0, [bounds[:-1], bounds[1:]], [bounds[1:], bounds[:-1]])
    wet = own != 0
    return np.full(wet.sum(), side), tops[wet], feet[wet], own[wet], endings[wet], dips


def _through_dips(ways: Rows, rises: Column) -> Rows:
    """The way that water goes along each stretch, once it has filled the dips."""
    while True:
        starts = np.flatnonzero(np.diff(ways, prepend=2))
        own, heights = ways[starts], np.abs(np.add.reduceat(rises, starts))
        lows = np.flatnonzero((own[:-1] == 1) & (own[1:] == -1))
        rims = lows + (heights[lows + 1] <= heights[lows])
        if not len(rims := rims[heights[rims] < _DIP]):
            return ways
        # Two dips may spill over one high point, and then they are one hollow.
        own[rims[np.diff(rims, prepend=-2) > 1]] *= -1
        ways = own.repeat(np.diff(starts, append=len(ways)))
