"""The water that passes between readings. Times are in seconds.

A gate holds its position up to the next reading, while the levels change evenly.
"""

from dataclasses import dataclass, replace

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.verdicts import Remark, Verdicts
from hydrorate.gates import glossary as g
from hydrorate.gates.record.flows import discharged
from hydrorate.gates.record.readings import OPENINGS, depths_of, each_sensor

FLOWS = (g.DISCHARGE, g.Q_LO, g.Q_HI)
# The flow is taken to change evenly while the head changes by no more than this share.
_EVEN, _LEAST_HEAD, _MOST_PARTS = 0.2, 0.05, 8


@dataclass(frozen=True)
class Parts:
    """The covered time, in parts that lie within one period and whose flow changes evenly.

    `steps` number each part's earlier reading, and `mean_flows` are each of `FLOWS`. `said` has
    the periods of each remark that is made between readings.
    """

    steps: Rows
    periods: Rows
    seconds: Column
    mean_flows: Column
    said: dict[Remark, Rows]

    @classmethod
    def between(
        cls, readings: Cases, moments: Column, flows: Column, max_gap: float, edges: Column
    ) -> "Parts":
        """`moments` rise strictly. Two cover the time between if at most `max_gap` apart."""
        depths, seconds = np.maximum(depths_of(readings), 0.0), np.diff(moments)
        heads = depths[0] - np.fmax(depths[1], 0.0)
        change = np.abs(np.diff(heads)) / np.maximum(np.maximum(heads[:-1], heads[1:]), _LEAST_HEAD)
        counts = np.clip(np.ceil(change / _EVEN), 1, _MOST_PARTS).astype(np.intp)
        counts[seconds > max_gap] = 0
        steps, parts = _counted(counts)
        before, along = parts / counts[steps], (parts + 1) / counts[steps]
        moves = [np.diff(np.fmax(it, 0.0)) != 0 for _, it in each_sensor(readings, OPENINGS)]

        asked = np.flatnonzero((along < 1) | np.any(moves, axis=0)[steps])
        own = steps[asked]
        cases = _with_depths(
            readings.subset(own), depths[:, own] + along[asked] * np.diff(depths)[:, own]
        )
        at_ends = flows.take(steps + 1, axis=1)
        if len(cases):
            found = discharged(cases)
            at_ends[:, asked] = [found[it.name] for it in FLOWS]
        at_starts, later = flows.take(steps, axis=1), np.flatnonzero(parts)
        at_starts[:, later] = at_ends[:, later - 1]
        told = np.searchsorted(edges, moments[own], "right") - 1
        said = {it: told[rows] for it, rows in cases.verdicts.remarked().items()}
        if len(failed := np.flatnonzero(cases.verdicts.refused)):
            refusal = cases.verdicts.refusal(int(failed[0]))
            words = f"left out, between readings with the gate held: {refusal}"
            said[Remark(refusal.code, words)] = told[failed]

        starts, ends = (moments[steps] + it * seconds[steps] for it in (before, along))
        # A part that spans an edge is cut there.
        first = np.searchsorted(edges, starts, "right") - 1
        pieces = (np.searchsorted(edges, ends) - first) * ~np.isin(steps, own[failed])
        part, piece = _counted(pieces)
        periods, starts, ends = first[part] + piece, starts[part], ends[part]
        begins, stops = np.maximum(starts, edges[periods]), np.minimum(ends, edges[periods + 1])
        middles = ((begins - starts) + (stops - starts)) / 2 / (ends - starts)
        means = at_starts.take(part, axis=1) + middles * (at_ends - at_starts).take(part, axis=1)
        return cls(steps[part], periods, stops - begins, means, said)


def _counted(counts: Rows) -> tuple[Rows, Rows]:
    """Each place as often as its count, and which of those times it is, from 0."""
    places = np.arange(len(counts)).repeat(counts)
    return places, np.arange(len(places)) - (np.cumsum(counts) - counts)[places]


def _with_depths(cases: Cases, depths: Column) -> Cases:
    """As cases of their own."""
    levels = (g.UPSTREAM_LEVEL.name, g.TAILWATER_LEVEL.name)
    columns = {name: cases.columns[name] for name in cases.columns if name not in levels}
    columns |= {g.UPSTREAM_DEPTH.name: depths[0], g.TAILWATER_DEPTH.name: depths[1]}
    return replace(
        cases, columns=columns, rows=np.arange(len(cases)), verdicts=Verdicts(len(cases))
    )
