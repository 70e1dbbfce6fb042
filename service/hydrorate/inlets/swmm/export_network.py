"""A design as nodes and gutters, in SI. They are built uphill, so that each gutter falls."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.columns import Columns
from hydrorate.engine.input_checks import impossible
from hydrorate.engine.quantities import Label, Quantity
from hydrorate.engine.units import FLOW, LENGTH
from hydrorate.errors import Refused
from hydrorate.inlets import glossary as g
from hydrorate.inlets import links
from hydrorate.inlets.design import Alignment, Design
from hydrorate.inlets.route import ROUTE

LONGEST_GUTTER = 20.0
_APPROACH = 1.0
# The least gutter between an inlet and an outfall, past the road's end if need be.
_RUN_OUT = 5.0
# SWMM takes no drop under 0.001 ft.
_LEAST_DROP = 0.0005
_NOMINAL_LEVEL, _LANE = 100.0, 30.0


@dataclass(eq=False)
class Node:
    name: str
    x: float
    y: float
    level: float
    inflow: float = 0.0


class Gutter(NamedTuple):
    """It has its upper node's name. `length` is in plan, and `section` is a row of the `site`."""

    upper: Node
    lower: Node
    length: float
    section: int
    flow: float

    @property
    def grade(self) -> float:
        return (self.upper.level - self.lower.level) / self.length


class Network:
    """`site` has a row for each inlet, and then one for each row of the road's table.

    By row, `inlets` are the nodes, `approaches` the gutters that hold them, and `spills` the nodes
    to which sags overflow. `ends` are where water leaves. Gutters come before those that feed them.
    """

    def __init__(self, design: Design) -> None:
        self.ids = design.inputs[g.INLET_ID.name].tolist()
        for row in np.flatnonzero(design.answer.verdicts.refused).tolist():
            refusal = design.answer.verdicts.refusal(row)
            if refusal.code != "upstream":
                raise refusal.within(f"no SWMM model can be made, for {self.called(row)}")
        if not self.ids and design.alignment is None:
            raise Refused("the table has no inlets to make a SWMM model of", None, "missing")
        self.metre, self.cumec = (it.unit(design.options.units).in_si for it in (LENGTH, FLOW))
        self.names, self.site = _names(self.ids), _site(design)
        results = design.answer.arrays()
        self.own, self.total, self.captured, self.bypass = (
            results[it.name] * self.cumec for it in (g.OWN_FLOW, g.TOTAL_FLOW, g.CAPTURED, g.BYPASS)
        )
        self.depth = results[g.CURB_DEPTH.name] * self.metre
        self._signed = self.site[g.LONGITUDINAL_SLOPE]
        self.in_sag = self._signed == 0
        self._grades = np.where(self.in_sag, self.site[g.APPROACH_GRADE], np.abs(self._signed))
        self._target, hops = links.link(self.ids, design.inputs[g.BYPASS_TO.name].tolist())
        self._uphill: list[int] = np.argsort(hops, kind="stable").tolist()
        self.gutters: list[Gutter] = []
        self.ends: list[Node] = []
        self.inlets: dict[int, Node] = {}
        self.approaches: dict[int, Gutter] = {}
        self.spills: dict[int, Node] = {}
        if design.alignment:
            self._follow(_Road(design.alignment, self.site, self.metre), design.alignment)
        else:
            self._sketch()

    def called(self, row: int) -> str:
        return f"inlet {self.ids[row][:80]!r}" if self.ids[row] else f"the inlet in row {row + 1}"

    def _approach(self, row: int, name: str, x: float, flow: float) -> Node:
        """SWMM takes an inlet's grade from its conduit, so that is short and at the inlet's."""
        lower, grade = self.inlets[row], self._grades[row]
        length = max(abs(x - lower.x), _APPROACH, _LEAST_DROP / grade)
        upper = Node(name, x, lower.y, lower.level + grade * length)
        self.gutters.append(Gutter(upper, lower, length, row, flow))
        self.approaches.setdefault(row, self.gutters[-1])
        return upper

    def _sketch(self) -> None:
        """Rows tell only what drains where. Each branch gets a line of its own in the drawing."""
        heads: dict[int, Node] = {}
        continued, lanes = set(), 0
        for row in self._uphill:
            name, target = self.names[row], int(self._target[row])
            if target < 0 or target in continued:
                y, lanes = -lanes * _LANE, lanes + 1
            else:
                y = heads[target].y
            continued.add(target)
            below = heads.get(target) or Node(f"{name}:off", 0.0, y, _NOMINAL_LEVEL)
            rise = max(self._grades[row] * LONGEST_GUTTER, _LEAST_DROP)
            node = self.inlets[row] = Node(name, below.x - LONGEST_GUTTER, y, below.level + rise)
            if not self.in_sag[row]:
                self.gutters.append(Gutter(node, below, LONGEST_GUTTER, row, self.bypass[row]))
                self.ends += [below] * (target < 0)
            elif target >= 0:
                self.spills[row] = below
            heads[row] = self._approach(row, f"{name}:1", node.x - LONGEST_GUTTER, self.total[row])
            heads[row].inflow = self.own[row]

    def _follow(self, road: "_Road", alignment: Alignment) -> None:
        stations = alignment.stations * self.metre
        senders: dict[tuple[int, int], int] = {}
        for row in np.flatnonzero(~self.in_sag[: len(self.ids)]).tolist():
            senders[int(self._target[row]), 1 if self._signed[row] > 0 else -1] = row

        def reach(row: int, foot: float, uphill: int) -> _Reach:
            sender = senders.get((row, uphill))
            top = road.high_point(foot, uphill) if sender is None else stations[sender]
            return _Reach(road.cuts(foot, top, held=row >= 0), sender)

        for name, station, uphill, leaving in zip(
            (":start", ":end"), road.ends, (1, -1), alignment.leaving, strict=True
        ):
            if road.drains_off(uphill):
                tail, arriving = reach(-1, station, uphill), 0.0
                level = road.level(station)
                if tail.sender is not None:
                    arriving = self.bypass[tail.sender]
                    if (lacking := _RUN_OUT - abs(station - tail.cuts[-1])) > 0:
                        station -= uphill * lacking
                        level -= self._grades[tail.sender] * lacking
                        tail = tail._replace(cuts=np.array([station, tail.cuts[-1]]))
                self.ends.append(Node(name, station, 0.0, level))
                self._climb(road, self.ends[-1], None, [tail], leaving * self.cumec - arriving)
        for row in self._uphill:
            foot = stations[row]
            if self.in_sag[row]:
                self.inlets[row] = Node(self.names[row], foot, 0.0, road.level(foot))
            sides = (-1, 1) if self.in_sag[row] else (1 if self._signed[row] > 0 else -1,)
            reaches = [reach(row, foot, uphill) for uphill in sides]
            self._climb(road, self.inlets[row], row, reaches, self.own[row])

    def _climb(
        self, road: "_Road", foot: Node, row: int | None, reaches: list["_Reach"], own: float
    ) -> None:
        """The gutters that bring `own` runoff to an inlet or an end. Each gets its share on top."""
        weights = [road.runoff_weights(it.cuts) for it in reaches]
        scale, count = max(own, 0.0) / sum(it.sum() for it in weights), 0
        for (cuts, sender), weight in zip(reaches, weights, strict=True):
            arriving = 0.0 if sender is None else self.bypass[sender]
            flows, node = arriving + scale * np.cumsum(weight[::-1])[::-1], foot
            for index, (low, high) in enumerate(pairwise(cuts.tolist())):
                count += 1
                name, lower = f"{foot.name}:{count}", node
                if index == 0 and row is not None:
                    node = self._approach(row, name, high, flows[0])
                else:
                    node = Node(name, high, 0.0, max(road.level(high), lower.level + _LEAST_DROP))
                    length, section = max(abs(high - low), _APPROACH), road.row((low + high) / 2)
                    self.gutters.append(Gutter(node, lower, length, section, flows[index]))
                node.inflow = scale * weight[index]
            if sender is not None:
                node.name, self.inlets[sender] = self.names[sender], node


class _Reach(NamedTuple):
    """Stations from its foot up to the inlet `sender`, or to a high point."""

    cuts: Column
    sender: int | None


class _Road:
    def __init__(self, alignment: Alignment, site: Columns, metre: float) -> None:
        self._profile, self._changes = alignment.profile, alignment.given["station"] * metre
        self.ends = float(self._changes[0]), float(self._changes[-1])
        self._first_row = len(site) - len(self._changes)
        rain = site.filled(g.RAINFALL_INTENSITY, 1.0) * site[g.RUNOFF_COEFFICIENT]
        self._runoff = alignment.given[g.DRAINED_WIDTH.name] * rain[self._first_row :]

        knots = np.unique(self._profile.knots())
        knots = knots[np.diff(knots, prepend=-np.inf) > 1e-6]
        middles = (knots[:-1] + knots[1:]) / 2
        self._rises = self._profile.grade_at(middles, self._profile.pieces_at(middles)) > 0
        self._highs = knots[np.append(True, self._rises) & np.append(~self._rises, True)]
        self._bends = np.union1d(self._changes, self._profile.starts)

    def level(self, station: float) -> float:
        return float(self._profile.elevation_at(np.array([station]))[0])

    def row(self, station: float) -> int:
        return self._first_row + max(int(self._changes.searchsorted(station)) - 1, 0)

    def drains_off(self, inwards: int) -> bool:
        """At the end from which the road runs that way."""
        return bool(self._rises[0] if inwards > 0 else not self._rises[-1])

    def high_point(self, station: float, uphill: int) -> float:
        at = int(self._highs.searchsorted(station - uphill * 1e-4))
        return float(self._highs[at if uphill > 0 else at - 1])

    def cuts(self, foot: float, top: float, held: bool) -> Column:
        """At each change of grade or section. If the foot is `held` by an inlet, just above it."""
        length, uphill = abs(top - foot), np.sign(top - foot)
        if length <= 2 * _APPROACH:
            return np.array([foot, top])
        first, last = self._bends.searchsorted(sorted((foot, top)))
        kept = [0.0, _APPROACH] if held else [0.0]
        for distance in np.sort(np.abs(self._bends[first:last] - foot)).tolist():
            if kept[-1] + _APPROACH <= distance <= length - _APPROACH:
                kept.append(distance)
        distances = [
            np.linspace(low, high, int(np.ceil((high - low) / LONGEST_GUTTER)), endpoint=False)
            for low, high in pairwise([*kept, length])
        ]
        return np.append(foot + uphill * np.concatenate(distances), top)

    def runoff_weights(self, cuts: Column) -> Column:
        rows = np.maximum(self._changes.searchsorted((cuts[:-1] + cuts[1:]) / 2) - 1, 0)
        weights: Column = np.maximum(self._runoff[rows] * np.abs(np.diff(cuts)), 1e-30)
        return weights


def _site(design: Design) -> Columns:
    road = design.alignment.given if design.alignment else {"station": np.empty(0)}
    columns, blank = {}, np.full(len(road["station"]), np.nan)
    for name, values in design.inputs.items():
        item = ROUTE.inputs[name]
        if isinstance(item, Label):
            continue
        column = np.concatenate([values, road.get(name, blank)])
        if isinstance(item, Quantity):
            column *= item.dimension.unit(design.options.units).in_si
            column[impossible(item, column)] = np.nan
            if item.default is not None:
                column[np.isnan(column)] = item.default
        columns[name] = column
    count = len(columns[g.LONGITUDINAL_SLOPE.name])
    return Columns(columns, np.arange(count), design.model, design.options)


def _names(ids: Sequence[str]) -> list[str]:
    """SWMM has no escapes, and ignores letter case. `:` and `~` are left for names of our own."""
    names, seen = [], defaultdict[str, int](int)
    for text in ids:
        name = re.sub(r"[^\w.+#/-]", "_", text[:40])
        seen[name.upper()] += 1
        names.append(name if seen[name.upper()] == 1 else f"{name}~{seen[name.upper()]}")
    return names
