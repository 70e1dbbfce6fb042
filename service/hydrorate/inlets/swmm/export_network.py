"""A design as nodes and gutters, in SI. They are built uphill, so that each gutter falls."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hydrorate.engine.cases import Cases
from hydrorate.engine.columns import Columns
from hydrorate.engine.evaluation import checked_cases
from hydrorate.engine.further import rows_of
from hydrorate.engine.units import FLOW, LENGTH
from hydrorate.errors import Refused
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows, links, runoff
from hydrorate.inlets.design import Design
from hydrorate.inlets.route import ROUTE
from hydrorate.models.registry import default_registry

LONGEST_GUTTER = 20.0
# SWMM takes no drop under 0.001 ft.
LEAST_DROP = 0.0005
_NOMINAL_LEVEL, _LANE = 100.0, 30.0


@dataclass(eq=False)
class Node:
    name: str
    x: float
    y: float
    level: float
    inflow: float = 0.0
    notes: list[str] = field(default_factory=list)


class Gutter(NamedTuple):
    """It has its upper node's name. `length` is in plan, and `inlet` the row at its foot, or -1."""

    upper: Node
    lower: Node
    length: float
    inlet: int
    flow: float

    @property
    def grade(self) -> float:
        return (self.upper.level - self.lower.level) / self.length


class Network:
    """`site` has a row for each inlet, and `sections` one for each gutter.

    By row, `inlets` are the nodes, `entries` the names in the catalogue, and `spills` the nodes to
    which sags overflow. `ends` are where water leaves, and `crossings` hand on all of a node's.
    Gutters come before those that feed them.
    """

    sections: Columns

    def __init__(self, design: Design) -> None:
        self.ids = design.inputs[g.INLET_ID.name].tolist()
        for row in np.flatnonzero(design.answer.verdicts.refused).tolist():
            refusal = design.answer.verdicts.refusal(row)
            if refusal.code != "upstream":
                raise refusal.within(f"no SWMM model can be made, for {self.called(row)}")
        self.metre, self.cumec = (it.unit(design.options.units).in_si for it in (LENGTH, FLOW))
        self.names, unmodelled = safe_names(self.ids), replace(design.options, model=None)
        self.site: Columns = checked_cases(ROUTE, design.inputs, unmodelled, default_registry())
        results = design.answer.arrays()
        self.own, self.total, self.captured, self.bypass = (
            results[it.name] * self.cumec for it in (g.OWN_FLOW, g.TOTAL_FLOW, g.CAPTURED, g.BYPASS)
        )
        self.depth = results[g.CURB_DEPTH.name] * self.metre
        grades = np.abs(self.site[g.LONGITUDINAL_SLOPE])
        self.in_sag = (grades == 0) | self.site.chose(g.ROLE, "sag")
        self.grades = np.where(self.in_sag, self.site[g.APPROACH_GRADE], grades)
        self.entries: list[str | None] = [None] * len(self.ids)
        self.gutters: list[Gutter] = []
        self.ends: list[Node] = []
        self.inlets: dict[int, Node] = {}
        self.spills: dict[int, Node] = {}
        self.crossings: dict[Node, Node] = {}

    def called(self, row: int) -> str:
        return f"inlet {self.ids[row][:80]!r}" if self.ids[row] else f"the inlet in row {row + 1}"

    def add_approach(self, row: int, upper: Node, length: float, flow: float) -> None:
        """SWMM takes an inlet's grade from its conduit, so `upper` is set at the level for that."""
        lower, grade = self.inlets[row], self.grades[row]
        length = max(length, LEAST_DROP / grade)
        upper.level = lower.level + grade * length
        self.gutters.append(Gutter(upper, lower, length, row, flow))


def sketch(design: Design) -> Network:
    """Rows tell only what drains where. Each branch gets a line of its own in the drawing."""
    network, heads = Network(design), dict[int, Node]()
    if not network.ids:
        raise Refused("the table has no inlets to make a SWMM model of", None, "missing")
    targets, hops = links.link(network.ids, design.inputs[g.BYPASS_TO.name].tolist())
    continued, lanes, sections = set(), 0, list[int]()
    for row in np.argsort(hops, kind="stable").tolist():
        name, target = network.names[row], int(targets[row])
        if target < 0 or target in continued:
            y, lanes = -lanes * _LANE, lanes + 1
        else:
            y = heads[target].y
        continued.add(target)
        below = heads.get(target) or Node(f"{name}:off", 0.0, y, _NOMINAL_LEVEL)
        rise = max(network.grades[row] * LONGEST_GUTTER, LEAST_DROP)
        node = network.inlets[row] = Node(name, below.x - LONGEST_GUTTER, y, below.level + rise)
        if not network.in_sag[row]:
            network.gutters.append(Gutter(node, below, LONGEST_GUTTER, -1, network.bypass[row]))
            network.ends += [below] * (target < 0)
        elif target >= 0:
            network.spills[row] = below
        heads[row] = Node(f"{name}:1", node.x - LONGEST_GUTTER, y, 0.0, network.own[row])
        network.add_approach(row, heads[row], LONGEST_GUTTER, network.total[row])
        sections += [row] * (len(network.gutters) - len(sections))
    network.sections = network.site.subset(np.array(sections))
    table = rows_of(runoff.INFLOWS, design.options, default_registry())
    entered = links.rows_named(table.labels(g.INLET_ID), design.inputs[g.INLET_ID.name])
    for row, words in zip(entered.tolist(), inflows_in_words(table), strict=True):
        heads[row].notes.append(words)
    return network


def inflows_in_words(table: Cases) -> Iterator[str]:
    for row, name in enumerate(table.labels(inflows.NAME)):
        stated = (
            f"{it.name} {table[it][row] / table.unit(it.dimension).in_si:.6g}"
            for it in (g.DRAINED_AREA, g.RUNOFF_COEFFICIENT, inflows.FLOW)
            if table[it][row] > 0
        )
        called = repr(name[:80]) if name else row + 1
        yield ", ".join([f"Inflow {called} enters here", *stated])


def safe_names(texts: Iterable[str]) -> list[str]:
    """SWMM has no escapes, and ignores letter case. `:` and `~` are left for names of our own."""
    names, seen = [], defaultdict[str, int](int)
    for text in texts:
        name = re.sub(r"[^\w.+#/-]", "_", text[:40])
        seen[name.upper()] += 1
        names.append(name if seen[name.upper()] == 1 else f"{name}~{seen[name.upper()]}")
    return names
