"""Inlets of any kinds, with no verdict on them. Every calculation reaches the kinds from here."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows, merged
from hydrorate.engine.columns import Columns
from hydrorate.hydraulics.roots import solve_rising
from hydrorate.inlets import glossary as g
from hydrorate.inlets.kind import Intercepted, Kind
from hydrorate.inlets.kinds import INLET_TYPE, KINDS

Site = TypeVar("Site", bound=Columns)
Results = Mapping[str, NDArray[Any]]

# Far more than any inlet takes, in m3/s.
_FLOOD = 1e3


def by_kind(answer: Callable[[Kind, Site, Column], Results], site: Site, values: Column) -> Results:
    """The `answer` of each row's kind, given the rows of that kind and their `values`."""
    if not site.has(INLET_TYPE) or not len(site):
        return answer(KINDS[0], site, values)
    codes = site.choices(INLET_TYPE)
    parts = []
    for code, kind in enumerate(KINDS):
        rows = np.flatnonzero(codes == code)
        if len(rows) == len(site):
            return answer(kind, site, values)
        if len(rows):
            parts.append((rows, answer(kind, site.subset(rows), values[rows])))
    return merged(len(site), parts)


def efficiency(site: Columns, found: Intercepted) -> Column:
    return found.efficiency * (1 - site[g.CLOGGING])


def bypass(site: Columns, flow: Column) -> Column:
    """What passes inlets on grade."""

    def passing(kind: Kind, site: Columns, flow: Column) -> Column:
        found = kind.capture(site, flow, kind.setting.channel(site).depth_of(flow))
        return flow * (1 - efficiency(site, found))

    return _column_by_kind(passing, site, flow)


def water_at_depth(site: Columns, depth: Column) -> Results:
    def water(kind: Kind, site: Columns, depth: Column) -> Results:
        channel = kind.setting.channel(site)
        spread, area = channel.spread_at(depth), channel.area_at(depth)
        return {"depth": depth, "spread": spread, "area": area, "flow": channel.flow_at(depth)}

    return by_kind(water, site, depth)


def water_of_flow(site: Columns, flow: Column) -> Results:
    depth = _column_by_kind(lambda kind, at, it: kind.setting.channel(at).depth_of(it), site, flow)
    return water_at_depth(site, depth)


def depth_at_spread(site: Columns, spread: Column) -> Column:
    return _column_by_kind(lambda kind, at, it: kind.setting.channel(at).depth_at(it), site, spread)


def curb_height(site: Columns) -> Column:
    """As given, or the usual one."""

    def height(kind: Kind, site: Columns, given: Column) -> Column:
        return np.where(np.isnan(given), kind.setting.usual_height, given)

    return _column_by_kind(height, site, site[g.CURB_HEIGHT])


def pond_depth(site: Columns, flow: Column) -> Column:
    return _column_by_kind(lambda kind, site, it: kind.pond(site, it).curb_depth, site, flow)


def sag_capacity(site: Columns, depth: Column) -> Column:
    """The most that inlets in a sag take before the water is `depth` deep; 0 if they take none."""

    def most(kind: Kind, site: Columns, depth: Column) -> Column:
        def ponded(flow: Column, rows: Rows) -> Column:
            return kind.pond(site.subset(rows), flow).curb_depth

        low, high, guess = (np.full(len(site), it) for it in (1e-12, _FLOOD, 0.1))
        flow = solve_rising(ponded, depth, low, high, guess, 0.8)
        # A hair less, so that the pond is not found to be over that depth.
        return np.nan_to_num(flow) * (1 - 1e-9)

    return _column_by_kind(most, site, depth)


def _column_by_kind(
    answer: Callable[[Kind, Columns, Column], Column], site: Columns, values: Column
) -> Column:
    return by_kind(lambda *arguments: {"": answer(*arguments)}, site, values)[""]
