"""Flows at some moments, integrated between the edges of periods. Times are in seconds."""

import numpy as np

from hydrorate.arrays import Column, Mask, Rows


class Pieces:
    """The time that readings cover, cut at every reading and at every period's edge.

    `moments` rise strictly. Two of them cover the time between if at most `max_gap` apart.
    """

    def __init__(self, moments: Column, edges: Column, max_gap: float) -> None:
        cuts = np.sort(np.concatenate([moments, edges]))
        starts, ends = cuts[:-1], cuts[1:]
        before = np.searchsorted(moments, starts, "right") - 1
        # Before the first reading and after the last, the index falls on the infinite step.
        steps = np.append(np.diff(moments), np.inf)[before] if len(moments) else np.inf
        kept = (ends > starts) & (steps <= max_gap)
        starts, ends, self._before = starts[kept], ends[kept], before[kept]
        self._period = np.searchsorted(edges, starts, "right") - 1
        self._count, self._seconds = len(edges) - 1, ends - starts
        earlier, later = moments[self._before], moments[self._before + 1]
        self._steps = later - earlier
        self._along = ((starts + ends) / 2 - earlier) / self._steps

    def covered(self) -> Column:
        return self._totals(self._seconds)

    def volumes(self, flows: Column) -> Column:
        """With the flow changing evenly from each reading to the next."""
        earlier, later = flows[self._before], flows[self._before + 1]
        return self._totals((earlier + self._along * (later - earlier)) * self._seconds)

    def periods_using(self, readings: Mask) -> Rows:
        return np.flatnonzero(self._totals(readings[self._before] | readings[self._before + 1]))

    def seconds_in_steps_over(self, step: float) -> Column:
        return self._totals(self._seconds * (self._steps > step))

    def _totals(self, values: Column | Mask) -> Column:
        return np.bincount(self._period, values, self._count).astype(np.float64)
