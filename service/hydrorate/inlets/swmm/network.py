"""Which way a SWMM model's conduits fall, and where the engine sees a sag.

Automatic placement finds a sag where no link is drawn out of the bypass node. Under DYNWAVE, the
default, a conduit drawn uphill bypasses at its lower end and counts as a way out of it, so it is on
grade even at a dead end. A link drawn from an outfall is a way out of its other node.
"""

import math
from functools import cached_property

from hydrorate.engine.units import FOOT
from hydrorate.inlets.swmm.inp import InpFile, Line

_DYNAMIC = ("DYNWAVE", "DW")
_ROUTINGS = (*_DYNAMIC, "KINWAVE", "XKINWAVE", "STEADY", "NONE", "KW", "EKW", "NF")
_LEAST_DROP = 0.001 * FOOT


class Network:
    def __init__(self, inp: InpFile) -> None:
        self.conduits = inp.by_name("CONDUIT")
        self.shapes = inp.by_name("XSECT")
        self._links = inp.by_name("CONDUIT", "PUMP", "ORIFICE", "WEIR", "OUTLET")
        self._nodes = inp.by_name("JUNC", "OUTFALL", "STORAGE", "DIVIDER")
        self._outfalls = inp.by_name("OUTFALL")
        self._is_dynamic = inp.choice("FLOW_ROUTING", _ROUTINGS, "DYNWAVE") in _DYNAMIC
        self._offsets = inp.choice("LINK_OFFSETS", ("DEPTH", "ELEVATION"), "DEPTH")
        least = inp.option("MIN_SLOPE")
        self._least_grade = least.value(1) / 100 if least else 0.0
        self._least_drop = _LEAST_DROP / inp.metres

        # These go by how links are drawn, even those that the engine turns round.
        self._drained = {
            link.key(2 if self._is_dynamic and link.key(1) in self._outfalls else 1)
            for link in self._links.values()
        }

    def grade(self, conduit: Line) -> float | None:
        """Towards the bypass node. None if it is level, sheer, or too far uphill to be routed."""
        drop, length = self._drop(conduit), conduit.value(3)
        height = max(abs(drop), self._least_drop)
        if height >= length or drop == self._least_grade == 0:
            return None
        grade = height / length / math.sqrt(1 - (height / length) ** 2)
        if grade < self._least_grade:
            return self._least_grade
        return grade if drop >= 0 or self._is_dynamic else None

    def ends_in_sag(self, conduit: Line) -> bool:
        """For an inlet whose placement is AUTOMATIC."""
        upper, bypass = self._ends(conduit)
        if bypass not in self._drained:
            return True
        # Dynamic wave routing forgets the outlets of a node that only an outfall feeds.
        return self._is_dynamic and upper in self._outfalls and bypass not in self._fed

    @cached_property
    def _fed(self) -> set[bytes]:
        ends = map(self._ends, self._links.values())
        return {lower for upper, lower in ends if upper not in self._outfalls}

    def _ends(self, link: Line) -> tuple[bytes, bytes]:
        """Dynamic wave routing turns round a conduit that is drawn uphill."""
        shape = self.shapes.get(link.key(0))
        may_turn = link.key(0) in self.conduits and shape and not shape.word(1, ["DUMMY"])
        if self._is_dynamic and may_turn and self._drop(link) < 0:
            return link.key(2), link.key(1)
        return link.key(1), link.key(2)

    def _drop(self, conduit: Line) -> float:
        return self._invert(conduit, 1, 5) - self._invert(conduit, 2, 6)

    def _invert(self, conduit: Line, node_item: int, offset_item: int) -> float:
        node = conduit.named(node_item, self._nodes, "node").value(1)
        if self._offsets == "DEPTH":
            return node + max(conduit.value(offset_item), 0.0)
        return node if conduit.raw(offset_item) == b"*" else max(node, conduit.value(offset_item))
