"""The water that passes between readings. Times are in seconds.

A gate holds its position up to the next reading, while the levels change evenly.
"""

from dataclasses import dataclass, replace

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.verdicts import Remark, Verdicts
from hydrorate.gates import glossary as g
from hydrorate.gates.record.flows import discharged
from hydrorate.gates.record.readings import OPENINGS, depths_of, each_of

FLOWS = (g.DISCHARGE, g.Q_LO, g.Q_HI)
# The flow is taken to change evenly while the head changes by no more than this share.
_EVEN, _LEAST_HEAD, _MOST_PARTS = 0.2, 0.05, 8


@dataclass(frozen=True)
class Steps:
    """From each good reading to the next, in parts over which the flow changes evenly.

    `steps` number each part's earlier reading, and `flows` are at its two ends, for each of
    `FLOWS`. `said` has the steps of each remark that is made between readings.
    """

    steps: Rows
    starts: Column
    ends: Column
    flows: Column
    said: dict[Remark, Rows]

    @classmethod
    def between(cls, readings: Cases, moments: Column, flows: Column, max_gap: float) -> "Steps":
        """`moments` rise strictly. Two cover the time between if at most `max_gap` apart."""
        depths, seconds = np.maximum(depths_of(readings), 0.0), np.diff(moments)
        heads = depths[0] - np.nan_to_num(depths[1])
        change = np.abs(np.diff(heads)) / np.maximum(np.maximum(heads[:-1], heads[1:]), _LEAST_HEAD)
        counts = np.clip(np.ceil(change / _EVEN), 1, _MOST_PARTS).astype(np.intp) * (
            seconds <= max_gap
        )
        steps = np.arange(len(counts)).repeat(counts)
        parts = np.arange(len(steps)) - (np.cumsum(counts) - counts)[steps]
        before, along = parts / counts[steps], (parts + 1) / counts[steps]
        moved = np.zeros(len(counts), bool)
        for item in filter(readings.has, OPENINGS):
            moved |= np.diff(np.nan_to_num(each_of(readings[item])), axis=1).any(axis=0)

        asked = np.flatnonzero((along < 1) | moved[steps])
        own = steps[asked]
        cases = _with_depths(
            readings.subset(own), depths[:, own] + along[asked] * np.diff(depths)[:, own]
        )
        at_ends = flows[:, steps + 1]
        if len(cases):
            found = discharged(cases)
            at_ends[:, asked] = [found[it.name] for it in FLOWS]
        at_starts = np.where(parts == 0, flows[:, steps], np.roll(at_ends, 1, axis=1))
        said = {it: own[rows] for it, rows in cases.verdicts.remarked().items()}
        if len(failed := np.flatnonzero(cases.verdicts.refused)):
            refusal = cases.verdicts.refusal(int(failed[0]))
            words = f"left out, between readings with the gate held: {refusal}"
            said[Remark(refusal.code, words)] = own[failed]
        kept: Mask = ~np.isin(steps, own[failed])
        starts, ends = (moments[steps] + it * seconds[steps] for it in (before, along))
        return cls(
            steps[kept], starts[kept], ends[kept], np.array([at_starts, at_ends])[..., kept], said
        )

    def volumes(self, edges: Column) -> Column:
        """For each of `FLOWS` and each period."""
        return np.array([self._totals(edges, *it) for it in self.flows.swapaxes(0, 1)])

    def seconds(self, edges: Column, steps: Mask | None = None) -> Column:
        """How much of each period is covered, or is covered by those steps."""
        counted = np.ones(len(self.steps)) if steps is None else steps[self.steps].astype(float)
        return self._totals(edges, counted, counted).round(3)

    def _totals(self, edges: Column, first: Column, last: Column) -> Column:
        cut = np.searchsorted(self.starts, edges, "right") - 1
        whole = (first + last) / 2 * (self.ends - self.starts)
        periods = np.searchsorted(edges, self.starts, "right") - 1
        totals = np.bincount(periods, whole, len(edges)).astype(float)
        # A part that spans an edge gives the period after it what lies beyond.
        inside = np.flatnonzero(cut >= 0)
        inside = inside[
            (self.starts[cut[inside]] < edges[inside]) & (self.ends[cut[inside]] > edges[inside])
        ]
        part, left = cut[inside], self.ends[cut[inside]] - edges[inside]
        share = left / (self.ends[part] - self.starts[part])
        beyond = (last[part] + share / 2 * (first[part] - last[part])) * left
        totals[inside] += beyond
        totals[inside - 1] -= beyond
        return totals[:-1]


def _with_depths(cases: Cases, depths: Column) -> Cases:
    """As cases of their own."""
    levels = (g.UPSTREAM_LEVEL.name, g.TAILWATER_LEVEL.name)
    columns = {name: cases.columns[name] for name in cases.columns if name not in levels}
    columns |= {g.UPSTREAM_DEPTH.name: depths[0], g.TAILWATER_DEPTH.name: depths[1]}
    return replace(
        cases, columns=columns, rows=np.arange(len(cases)), verdicts=Verdicts(len(cases))
    )
