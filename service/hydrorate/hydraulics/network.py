"""Carrying bypass downhill through a forest of inlets. Flows are in m3/s.

`target` is the row that each inlet drains to, or -1 at the end of a run. The algorithms are ours.

By hand: three inlets in a row each get 1 m3/s, and let half of what reaches them pass.

>>> target = np.array([1, 2, -1])
>>> hops, on_cycles = hops_to_end(target)
>>> print(total_flows(np.ones(3), target, hops, bypass=lambda flow, rows: flow / 2))
[1.   1.5  1.75]
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hydrorate.arrays import Column, Mask, Rows, clipped
from hydrorate.hydraulics.roots import RowFunction

# Fewer rows than this cost more in NumPy's overhead than in arithmetic.
_LEAST_BLOCK = 512


def hops_to_end(target: Rows) -> tuple[Rows, Rows]:
    """How many inlets lie below each one, and rows that lie on a cycle, by repeated doubling."""
    hops, ahead = (target >= 0).astype(np.intp), target.copy()
    going = np.flatnonzero(ahead >= 0)
    for _ in range(len(target).bit_length() + 1):
        reached = ahead[going]
        hops[going] += hops[reached]
        ahead[going] = further = ahead[reached]
        going = going[further >= 0]
    return hops, ahead[going]


def total_flows(own: Column, target: Rows, hops: Rows, bypass: RowFunction) -> Column:
    """Each inlet's own flow plus the bypass that drains to it, as in HEC-22's example 7.9."""
    total = own.copy()
    place = np.full(len(own), -1)
    for rows in _blocks(hops):
        below = target[rows]
        place[rows] = np.arange(len(rows))
        within = np.where(below >= 0, place[below], -1)
        if (within >= 0).any():
            total[rows] = _settle(total[rows], rows, within, bypass)
        leaving = rows[(below >= 0) & (within < 0)]
        np.add.at(total, target[leaving], bypass(total[leaving], leaving))
    return total


def two_largest_arrivals(bypass: Column, target: Rows) -> tuple[Column, Column]:
    """For each inlet, the largest bypass that reaches it, and the next largest."""
    senders = np.flatnonzero(target >= 0)
    senders = senders[np.lexsort((-bypass[senders], target[senders]))]
    below = target[senders]
    rank = np.arange(len(senders)) - np.searchsorted(below, below)
    arrivals = np.zeros((2, len(target)))
    arrivals[rank[rank < 2], below[rank < 2]] = bypass[senders[rank < 2]]
    return arrivals[0], arrivals[1]


def first_marked_above(marked: Rows, target: Rows, hops: Rows) -> Rows:
    """For each inlet, a marked one upstream with none above it, or -1 if none is upstream."""
    origin, below = [-1] * len(target), target.tolist()
    for row in marked[np.argsort(-hops[marked], kind="stable")].tolist():
        step = below[row]
        while step >= 0 and origin[step] < 0:
            origin[step], step = row, below[step]
    return np.array(origin, dtype=np.intp)


def with_those_below(marked: Mask, target: Rows, hops: Rows) -> Mask:
    """The marked inlets, and every one that their bypass goes on to."""
    if not marked.any():
        return marked
    return marked | (first_marked_above(np.flatnonzero(marked), target, hops) >= 0)


def _blocks(hops: Rows) -> Iterator[Rows]:
    """Whole levels of the forest, from the top down, with thin ones taken together."""
    # NumPy sorts short integers in linear time.
    top = hops.max(initial=0)
    order = np.argsort((top - hops).astype(np.min_scalar_type(top)), kind="stable")
    cuts = [0]
    for end in np.cumsum(np.bincount(hops)[::-1]).tolist():
        if end - cuts[-1] >= _LEAST_BLOCK or end == len(order):
            cuts.append(end)
    return (order[start:end] for start, end in pairwise(cuts))


def _settle(inflow: Column, rows: Rows, within: Rows, bypass: RowFunction) -> Column:
    """The flows in a block whose rows feed each other, by Newton's method.

    Each round makes at least one more level exact, so the loop's bound always suffices.
    """
    links = [(row, below) for row, below in enumerate(within.tolist()) if below >= 0]
    flow = inflow
    for _ in rows:
        nudge = flow * 1e-6 + 1e-15
        passing = bypass(flow, rows)
        slope = clipped((bypass(flow + nudge, rows) - passing) / nudge, 0.0, 1.0)
        old, base, rate, new = flow.tolist(), passing.tolist(), slope.tolist(), inflow.tolist()
        for row, below in links:
            new[below] += max(base[row] + rate[row] * (new[row] - old[row]), 0.0)
        flow, before = np.array(new), flow
        if not (np.abs(flow - before) > 1e-10 * flow).any():
            break
    return flow
