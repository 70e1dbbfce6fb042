"""Choosing where the inlets of one run stand."""

import math
from bisect import bisect, bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hydrorate.inlets.road.drainage import Arrival, Catchment, Drainage

FREE = "grade"
# More than this many end to end is no design.
MOST_IN_A_ROW = 12

_THERE = 1e-7
_CHANGES_TRIED = 8


@dataclass(frozen=True)
class Inlet:
    distance: float
    role: str
    water: Arrival | None = None
    bypass: float = 0.0


class Stuck(Exception):
    """No inlet can be added that would keep the water at `distance` within the limits."""

    def __init__(self, distance: float, room: float, too_many: bool) -> None:
        self.distance, self.room, self.too_many = distance, room, too_many


@dataclass(frozen=True)
class Foot:
    """What the bottom of a run takes: at most `flow`, and in a sag at the sag's own `time`."""

    flow: float = math.inf
    time: float | None = None


class Placement:
    """Each inlet goes as far down as the limits allow, where it catches the most.

    Where the gutter suddenly carries less, more inlets go into the last free places above.
    """

    def __init__(
        self, drainage: Drainage, given: Sequence[Inlet], max_spacing: float, foot: Foot, most: int
    ) -> None:
        self.drainage, self.foot, self._max_spacing = drainage, foot, max_spacing
        self._most_inlets = most
        self.inlets = sorted(given, key=lambda inlet: inlet.distance)
        self.leaving = self._fill(0)

    def last_catchment(self) -> Catchment:
        """What drains to the foot past no inlet."""
        start = self.inlets[-1].distance if self.inlets else 0.0
        return self.drainage.catchment(start, self.drainage.run.length)

    def add_at_the_foot(self) -> None:
        self.leaving = self._fill(self._add_above(self.drainage.run.length))

    def prune(self, most_leaving: float) -> None:
        """Drop the inlets that later ones have made needless."""
        for inlet in [each for each in self.inlets if each.role == FREE]:
            at = bisect_left(self.inlets, inlet.distance, key=lambda each: each.distance)
            above, kept = self.inlets[at - 1] if at else None, []
            for later in range(at + 1, len(self.inlets) + 1):
                below = self.inlets[later] if later < len(self.inlets) else None
                water, arrived = self._flow_between(above, below)
                if not arrived:
                    break
                if below:
                    kept.append(above := self._with_water(below, water))
                elif water.flow <= most_leaving:
                    self.inlets[at:], self.leaving = kept, water

    def _fill(self, at: int) -> Arrival:
        """Carry the water down from the inlet before `at`, adding inlets, and give what leaves."""
        while True:
            below = self.inlets[at] if at < len(self.inlets) else None
            water, arrived = self._flow_between(self.inlets[at - 1] if at else None, below)
            if not arrived:
                if below and below.role == FREE and below.water is None:
                    del self.inlets[at]  # Just placed, and a little too far down.
                at = self._add_above(self._best_place(self.inlets[at - 1] if at else None, water))
            elif below is None:
                return water
            else:
                self.inlets[at] = self._with_water(below, water)
                at += 1

    def _best_place(self, above: Inlet | None, full: Arrival) -> float:
        """Where the gutter is full, unless a better kind of inlet ends a little above that."""
        drainage = self.drainage
        start, bypass = (above.distance, above.bypass) if above else (0.0, 0.0)
        ends = drainage.inlet_changes(start + drainage.room_at(start), full.distance)
        ends = [it for it in ends if it + self._max_spacing > drainage.run.length]
        if not ends:
            return full.distance
        places = [full, *(drainage.reach(start, bypass, it) for it in ends[-_CHANGES_TRIED:])]
        return max(places, key=lambda water: water.flow - drainage.bypass(water)).distance

    def _flow_between(self, above: Inlet | None, below: Inlet | None) -> tuple[Arrival, bool]:
        """From an inlet or the top, to an inlet or the foot; and whether it gets there."""
        run = self.drainage.run
        start, bypass = (above.distance, above.bypass) if above else (0.0, 0.0)
        goal = furthest = below.distance if below else run.length
        if above and (below or run.ends_in_sag):
            furthest = min(goal, start + self._max_spacing)
        time = None if below else self.foot.time
        water = self.drainage.reach(start, bypass, furthest, time)
        if water.distance < goal - _THERE:
            return water, False
        return water._replace(distance=goal), below is not None or water.flow <= self.foot.flow

    def _with_water(self, inlet: Inlet, water: Arrival) -> Inlet:
        return replace(inlet, water=water, bypass=self.drainage.bypass(water))

    def _add_above(self, distance: float) -> int:
        """Put an inlet in the last free place down to `distance`, and give its index."""
        run, room = self.drainage.run, self.drainage.room_at(distance)
        place = min(distance, run.length - room) if run.ends_in_sag else distance
        at = bisect(self.inlets, place + room - _THERE, key=lambda each: each.distance)
        too_many = len(self.inlets) >= self._most_inlets
        for _ in range(MOST_IN_A_ROW):
            if place <= 0 or too_many:
                break
            if not at or self.inlets[at - 1].distance <= place - room + _THERE:
                self.inlets.insert(at, Inlet(place, FREE))
                return at
            at -= 1
            place = min(place, self.inlets[at].distance - room)
        raise Stuck(distance, room, too_many)
