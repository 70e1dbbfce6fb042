"""A layout's runs as nodes and gutters. Each gutter gets its own runoff at its upper node."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise

import numpy as np

from hydrorate.arrays import Column
from hydrorate.inlets.design import Design
from hydrorate.inlets.road.gutters import FLATTEST, JUMP, at
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.road.table import SIDES
from hydrorate.inlets.swmm import export_network as net
from hydrorate.inlets.swmm.export_network import Gutter, Node

_SHORTEST_GUTTER = 1.0
# The least gutter between an inlet and an outfall, past the road's end if need be.
_RUN_OUT = 5.0


class RoadNetwork(net.Network):
    def __init__(self, design: Design, placed: Placed) -> None:
        super().__init__(design)
        self._placed, street, self.entries = placed, placed.street, placed.names
        senders, entered = street.crossings
        senders, entered = senders[entered >= 0], entered[entered >= 0]
        self._crossing = set(senders.tolist())
        self._crossed = np.bincount(entered, placed.feet[0, senders], len(street.gutters)).cumsum()
        self._entering = np.isin(range(len(street.gutters)), [*entered, *street.runoff.inflows])
        # By gutter, the places of its lower end and of its section.
        self._lowers, self._places = list[float](), list[float]()
        feet: list[Node] = []
        for run in range(len(street.runs)):
            in_a_sag = street.runs.endings[run] == Foot.SAG and street.runs.directions[run] < 0
            feet.append(feet[-1] if in_a_sag else self._foot(run))
        self._counts = Counter[Node]()
        for run in reversed(range(len(feet))):
            self._climb(run, feet[run])
        self.sections = street.site(np.array(self._places), None)

        lowers, uppers = self._lowers[::-1], [it.upper for it in self.gutters[::-1]]
        for run, node in zip(senders, entered, strict=True):
            self.crossings[feet[run]] = uppers[bisect_left(lowers, node)]
        described = net.inflows_in_words(street.road.inflows)
        for node, words in zip(street.runoff.inflows, described, strict=True):
            uppers[bisect_left(lowers, node)].notes.append(words)

    def _node(self, name: str, run: int, place: float) -> Node:
        street = self._placed.street
        runs, station = street.runs, at(street.gutters.stations, np.array([place]))
        # A step in the cross slope is one in the level, so that is read just inside the run.
        low, high = sorted((runs.tops[run], runs.feet[run]))
        inside, side = np.clip(station, low + 1e-6, high - 1e-6), runs.sides[run]
        aside = street.road.widths[side, street.road.rows_at(inside)[0]] * (1 - 2 * side)
        level = runs.profiles[side].elevation_at(inside)[0]
        return Node(name, station[0], aside if street.road.sides > 1 else 0.0, level)

    def _foot(self, run: int) -> Node:
        street = self._placed.street
        ending, sag = Foot(street.runs.endings[run]), street.sags.of_run[run]
        side = f":{SIDES[street.runs.sides[run]]}" * (street.road.sides > 1)
        node = self._node(f"{side}:{ending.name.lower()}", run, street.gutters.last[run])
        if ending == Foot.SAG and (row := int(self._placed.of_sags[sag])) >= 0:
            node.name, self.inlets[row] = self.names[row], node
        elif ending == Foot.SAG:
            node.name = f"{side}:low{sag + 1}"
            node.notes.append("A low point without an inlet. Its water has no way out on the road")
            self.crossings[node] = Node(f"{node.name}:trapped", node.x, node.y, node.level)
            self.ends.append(self.crossings[node])
        else:
            if ending == Foot.CROSSING:
                node.name += str(bisect_left(street.crossings[0], run) + 1)
                node.notes.append("The cross slope reverses, and the water crosses the road")
            self.ends += [node] * (run not in self._crossing)
        return node

    def _climb(self, run: int, foot: Node) -> None:
        """From inlet to inlet, up to the run's top."""
        placed, street = self._placed, self._placed.street
        layout, lower = placed.layout, float(street.gutters.last[run])
        row = int(placed.of_catchments[len(layout.places) + run])
        for above in range(*np.searchsorted(layout.runs, [run, run + 1]))[::-1]:
            upper, sender = layout.places[above], int(placed.of_layout[above])
            self._add_gutters(run, foot, row, self._cuts(upper, lower, row), sender)
            foot, lower, row = self.inlets[sender], upper, sender
        self._add_gutters(run, foot, row, self._cuts(street.gutters.first[run], lower, row), -1)

    def _cuts(self, upper: float, lower: float, row: int) -> Column:
        """Places: where water enters, just above an inlet, and where a section or a grade jumps."""
        gutters = self._placed.street.gutters
        kept = at(gutters.along, np.array([upper, lower], float)).tolist()
        nodes = np.arange(int(upper) + 1, int(lower) + 1)
        jumps = nodes[gutters.along[nodes] - gutters.along[nodes - 1] < 1.5 * JUMP]
        lowest = kept[-1] - _SHORTEST_GUTTER
        for along in (
            *np.minimum(gutters.along[nodes[self._entering[nodes]] - 1], lowest),
            *[lowest] * (row >= 0),
            *gutters.along[jumps],
        ):
            after = bisect_left(kept, along, 1, len(kept) - 1)
            if min(along - kept[after - 1], kept[after] - along) > _SHORTEST_GUTTER - 1e-9:
                kept.insert(after, along)
        alongs = [
            np.linspace(top, foot, int((foot - top) / net.LONGEST_GUTTER) + 1, endpoint=False)
            for top, foot in pairwise(kept)
        ]
        return np.array([upper, *gutters.places_along(np.concatenate(alongs)[1:]), lower])

    def _add_gutters(self, run: int, foot: Node, row: int, cuts: Column, sender: int) -> None:
        """Up from the node of the inlet `row` to that of `sender`. Either may be -1, for none."""
        street, lower = self._placed.street, foot
        flows = street.runoff.flows(cuts[:1], cuts)[0]
        own = flows - (at(self._crossed, cuts) - at(self._crossed, cuts[:1]))
        # A peak can fall along the gutter, as its storm lengthens, but no inflow is negative.
        own = np.maximum(np.minimum.accumulate(own[::-1])[::-1], 0.0)
        flows += self.bypass[sender] if sender >= 0 else 0.0
        for index in reversed(range(1, len(cuts))):
            self._counts[foot] += 1
            upper = self._node(f"{foot.name}:{self._counts[foot]}", run, cuts[index - 1])
            upper.inflow = own[index] - own[index - 1]
            length, place = max(abs(upper.x - lower.x), _SHORTEST_GUTTER), cuts[index]
            if lower is foot and row >= 0:
                self.add_approach(row, upper, length, flows[index])
            else:
                if len(cuts) == 2 and length < _RUN_OUT and foot in self.ends:
                    grade = at(street.gutters.grades, cuts[1:])[0]
                    length, foot.level = _RUN_OUT, upper.level - grade * _RUN_OUT
                upper.level = max(upper.level, lower.level + FLATTEST * length)
                self.gutters.append(Gutter(upper, lower, length, -1, flows[index]))
                middle = at(street.gutters.along, cuts[index - 1 : index + 1]).mean()
                place = street.gutters.places_along(middle)[()]
            self._lowers.append(cuts[index])
            self._places.append(place)
            lower = upper
        if sender >= 0:
            lower.name, self.inlets[sender] = self.names[sender], lower
