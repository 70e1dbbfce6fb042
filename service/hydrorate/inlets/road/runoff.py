"""What runs off between two places of a gutter, by the rational method.

Part of a catchment can give more than the whole. So each duration is tried on the area that
reaches the lower place within it, and the largest flow is kept. An area whose own time is longer
counts in proportion, as in HEC-22's Eq. 9.32.
"""

from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import HOUR, MINUTE
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows
from hydrorate.inlets.road.gutters import Gutters, Places, at
from hydrorate.inlets.road.road import Road
from hydrorate.inlets.road.runs import Runs
from hydrorate.inlets.storms import Storm

# Travel times are rounded down to these.
_TRAVEL = np.append(np.arange(1, 20), 20 * 1.1 ** np.arange(24)).round() * MINUTE
_MOST_OWN_TIMES = 40


class Catchment(NamedTuple):
    """`paved` is C times the `area`. By storm, `rained` is its peak flow and `known` the rest.

    `seconds` is the duration that gives the design storm's peak.
    """

    area: Column
    paved: Column
    rained: Column
    known: Column
    seconds: Column


class Runoff:
    """Its sums rise through all the nodes. `inflows` are the nodes at which those enter."""

    def __init__(self, road: Road, runs: Runs, gutters: Gutters, seconds: Column) -> None:
        self._gutters = gutters
        site, table = road.sections.subset(gutters.sections), road.inflows
        self.inflows = entering = _entering(road, runs, gutters)
        nodes = np.append(np.arange(len(gutters)), entering)

        def summed(values: Column) -> Column:
            return self._entered(nodes, values)

        def of_parts(item: Quantity) -> Column:
            return np.append(site[item], site[item][entering])

        area = np.append(_pavement(road, runs, gutters), table.filled(g.DRAINED_AREA, 0.0))
        c = np.append(site[g.RUNOFF_COEFFICIENT], table.filled(g.RUNOFF_COEFFICIENT, 0.0))
        usual = site[g.INLET_TIME]
        own_times = np.append(usual, table.filled(inflows.OWN_TIME, usual[entering]))
        own_times = np.maximum(own_times, of_parts(g.INLET_TIME))
        self._area, self._paved = summed(area), summed(area * c)
        stated = (table.filled(it, 0.0) for it in inflows.FLOWS[: len(road.storms)])
        self._stated = self._known = np.array([self._entered(entering, it) for it in stated])

        def rained(storm: Storm, duration: float) -> Column:
            paved = area * storm.coefficient(c, of_parts(inflows.CHECK_FACTOR))
            if not storm.idf:
                return summed(paved * of_parts(storm.intensity))
            share = np.minimum(duration / own_times, 1.0)
            return summed(paved * (share * storm.idf(np.array(duration))))

        timed = any(it.idf for it in road.storms)
        slowest = (seconds[gutters.last] - seconds[gutters.first]).max()
        own = _few(np.unique(own_times)) if timed else np.full(1, HOUR)
        travel = _TRAVEL[timed & (own[0] < _TRAVEL) & (slowest >= _TRAVEL)]
        self._durations = durations = np.union1d(own, travel)
        # By duration: the flow from the first node, and that of the part too far up to count.
        self._sums = np.array([[rained(storm, it) for storm in road.storms] for it in durations])
        left_at = seconds - np.append(durations, np.inf)[:, None]
        starts = np.interp(left_at, seconds, np.arange(len(gutters)))
        self._too_far = np.array([at(*it) for it in zip(self._sums, starts[1:], strict=True)])
        self._too_far[:, [it.idf is None for it in road.storms]] = 0.0
        # A time of travel is tried only on a catchment that begins above this place.
        self._tried_above = np.where(np.isin(durations, own)[:, None], len(gutters), starts[:-1])

    def _entered(self, nodes: Rows, values: Column) -> Column:
        return np.bincount(nodes, values, len(self._gutters)).cumsum()

    def cross(self, nodes: Rows, flows: Column) -> None:
        """Let these flows enter from the other gutter, in place of any that did before."""
        self._known = self._stated + [self._entered(nodes, it) for it in flows]

    def flows(self, uppers: Places, lowers: Places) -> Column:
        """By storm. `uppers` broadcast against `lowers`."""
        peak: Column = self._rained(uppers, lowers).max(axis=0)
        return peak + at(self._known, lowers) - at(self._known, uppers)

    def catchment(self, uppers: Places, lowers: Places) -> Catchment:
        area, paved, known = (
            at(it, lowers) - at(it, uppers) for it in (self._area, self._paved, self._known)
        )
        rained = self._rained(uppers, lowers)
        peak = rained.max(axis=0, initial=0.0)
        seconds = self._durations[(rained[:, 0] * (1 + 1e-9) >= peak[0]).argmax(axis=0)]
        return Catchment(area, paved, peak, np.maximum(known, 0.0), seconds)

    def _rained(self, uppers: Places, lowers: Places) -> Column:
        """By duration and storm."""
        beyond = np.maximum(at(self._sums, uppers), at(self._too_far, lowers))
        is_tried = uppers < at(self._tried_above, lowers)
        return np.where(is_tried[:, None], at(self._sums, lowers) - beyond, -np.inf)


def _few(times: Column) -> Column:
    """Very many times are taken to the tenth part below, and the longest as it is."""
    if len(times) <= _MOST_OWN_TIMES:
        return times
    steps = np.floor(np.log(times / times[0]) / np.log(1.1))
    return np.union1d(times[np.unique(steps, return_index=True)[1]], times[-1:])


def _pavement(road: Road, runs: Runs, gutters: Gutters) -> Column:
    """The area that drains to each cell: its own side's, and the other's where that falls to it."""
    sides, rows = runs.sides[gutters.runs], gutters.sections
    lengths = np.diff(gutters.along, prepend=0.0)
    lengths[gutters.first] = 0.0
    width = road.widths[sides, rows]
    if road.sides > 1:
        middles = gutters.stations - runs.directions[gutters.runs] * lengths / 2
        width = width + road.widths[1 - sides, rows] * (road.slope_at(1 - sides, middles, rows) < 0)
    area: Column = width * lengths
    return area


def _entering(road: Road, runs: Runs, gutters: Gutters) -> Rows:
    """An inflow on the high side of the road crosses to the other gutter."""
    stations, sides = road.inflows[g.STATION], road.sides_of(road.inflows)
    on = runs.at(sides, stations)
    on = np.where(on < 0, runs.at(1 - sides, stations), on)
    for station in stations[on < 0]:
        words = "an inflow enters where the pavement falls away from the curb"
        raise road.refusal(station, words, "inflows", "conflict")
    return gutters.nodes_at(on, stations)
