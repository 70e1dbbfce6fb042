"""The inlets of a whole road: its runs, joined at their low points."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from hydrorate.arrays import Column
from hydrorate.errors import Refused
from hydrorate.hydraulics.profile import FLANKING_RISE
from hydrorate.hydraulics.rainfall import Idf
from hydrorate.inlets import any_inlet, dispatch
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road.drainage import MARGIN, Drainage, Sections
from hydrorate.inlets.road.placement import Foot, Inlet, Placement, Stuck
from hydrorate.inlets.road.road import Run, runs_of
from hydrorate.inlets.road.table import Road, station_text

MOST_INLETS = 20_000
# Stations closer than this are one.
_SAME_STATION = 0.005
_WHAT_TO_CHANGE = (
    "allow a wider max_spread or a higher curb, use a larger inlet, or drain less width"
)


@dataclass(frozen=True)
class Sag:
    """`sides` are the runs that end in it, and `grade` is the flatter of theirs there.

    `brim` is the depth at which it would spill over the top of one of them.
    """

    station: float
    section: int
    grade: float
    brim: float
    sides: tuple[Placement, Placement]


@dataclass(frozen=True)
class Street:
    """`placements` are the road's runs, in the order of its stations."""

    road: Road
    sections: Sections
    placements: Sequence[Placement]
    sags: Sequence[Sag]

    def leaving(self) -> tuple[float, float]:
        """The flows that leave the road at its first station and at its last."""
        start, end = self.placements[0], self.placements[-1]
        return (
            start.leaving.flow if start.drainage.run.direction < 0 else 0.0,
            end.leaving.flow if end.drainage.run.direction > 0 else 0.0,
        )


def place_inlets(road: Road, idf: Idf | None, fixed: Column, max_spacing: float) -> Street:
    sections = Sections.of(road.sections, idf)
    placer = _Placer(road, sections, fixed, max_spacing)
    grades = road.profile.grades
    _check_count(int(np.count_nonzero((grades[:-1] < 0) & (grades[1:] > 0))))
    runs = runs_of(road.profile, road.sections[g.STATION])
    _check_count(_least_in_sags(runs, sections))
    placements: list[Placement] = []
    sags, ponds, count = [], _ponds(runs, sections), 0
    while len(placements) < len(runs):
        run = runs[len(placements)]
        if run.ends_in_sag:
            sags.append(placer.sag(run, runs[len(placements) + 1], *next(ponds)))
            placements += sags[-1].sides
            count += 1 + sum(len(side.inlets) for side in sags[-1].sides)
        else:
            placements.append(placer.run(run, Foot(), None))
            placements[-1].prune(math.inf)
            count += len(placements[-1].inlets)
        _check_count(count)
    return Street(road, sections, placements, sags)


def _too_many() -> Refused:
    return Refused(f"the road needs over {MOST_INLETS:,} inlets; split it", None, "too_large")


def _check_count(count: int) -> None:
    if count > MOST_INLETS:
        raise _too_many()


def _least_in_sags(runs: Sequence[Run], sections: Sections) -> int:
    """Each low point's own inlet, and a flanking one on each side that has room for it."""
    sides = [run for run in runs if run.ends_in_sag]
    return len(sides) // 2 + sum(run.length > sections.room[run.sections[-1]] for run in sides)


def _ponds(runs: Sequence[Run], sections: Sections) -> Iterator[tuple[float, float]]:
    """Each low point's brim, and the most that its inlet takes within its limits."""
    sides = [run for run in runs if run.ends_in_sag]
    rows = np.array([after.sections[-1] for after in sides[1::2]], dtype=np.intp)
    falls = np.array([run.elevations[0] - run.elevations[-1] for run in sides])
    brims, site = np.minimum(falls[::2], falls[1::2]), sections.at(rows, np.zeros(len(rows)))
    capacities = dispatch.sag_capacity(site, np.minimum(sections.deepest[rows], brims))
    return zip(brims.tolist(), capacities.tolist(), strict=True)


class _Placer:
    def __init__(self, road: Road, sections: Sections, fixed: Column, max_spacing: float) -> None:
        self._road, self._sections, self._max_spacing = road, sections, max_spacing
        self._fixed, self._count = np.unique(fixed), 0
        self._unplaced = np.ones(len(self._fixed), dtype=bool)
        first, last = road.profile.starts[0], road.profile.end
        for station in fixed[(fixed < first - _SAME_STATION) | (fixed > last + _SAME_STATION)]:
            ends = " to ".join(station_text(road.sections, it) for it in (first, last))
            raise road.refusal(
                station, f"fixed is off the road, which runs from {ends}", "fixed", "conflict"
            )

    def run(self, run: Run, foot: Foot, flanking_rise: float | None) -> Placement:
        drainage = Drainage(run, self._sections)
        distances = run.distances_to(self._fixed)
        own = (
            self._unplaced & (distances > -_SAME_STATION) & (distances < run.length + _SAME_STATION)
        )
        self._unplaced &= ~own
        given = self._given(drainage, sorted(distances[own].clip(0, run.length).tolist()))
        if flanking_rise is not None:
            given = _with_flanking(drainage, given, flanking_rise)
        with self._naming_the_place(
            run, "the water passes its limits however many inlets stand above"
        ):
            placement = Placement(
                drainage, given, self._max_spacing, foot, MOST_INLETS - self._count
            )
        self._count += len(placement.inlets)
        return placement

    def _given(self, drainage: Drainage, fixed: list[float]) -> list[Inlet]:
        """A station that the sag's own inlet covers needs no other."""
        run = drainage.run
        sag = [run.length] * run.ends_in_sag
        fixed = [it for it in fixed if not sag or run.length - it > drainage.room_at(it) / 2]
        for upper, lower in pairwise([*fixed, *sag]):
            if lower - upper < drainage.room_at(lower) - _SAME_STATION:
                other = station_text(self._road.sections, run.station_at(lower))
                words = f"the fixed inlet would overlap the one at {other}"
                raise self._road.refusal(run.station_at(upper), words, "fixed", "conflict")
        return [Inlet(it, "fixed") for it in fixed]

    def sag(self, before: Run, after: Run, brim: float, capacity: float) -> Sag:
        station, row = before.station_at(before.length), int(after.sections[-1])
        rows, deepest = np.array([row]), self._sections.deepest[row]
        cases = self._road.sections.subset(rows).with_column(g.LONGITUDINAL_SLOPE, np.zeros(1))
        any_inlet.pond(cases, np.array([1e-9]), g.TOTAL_FLOW)
        if cases.verdicts.refused[row]:
            place = f"at the low point, station {station_text(cases, station)}"
            raise cases.verdicts.refusal(row).within(place)

        grade = min(before.grades[1, -1], after.grades[1, -1], g.STEEPEST_APPROACH)
        most = self._sections.conveyance[row] * math.sqrt(grade) * MARGIN
        foot = Foot(most, float(cases[g.INLET_TIME][0]))
        one, other = (self.run(it, foot, FLANKING_RISE * deepest) for it in (before, after))
        words = (
            "the pond passes its limits"
            if deepest < brim
            else "the pond spills over the high point beside it"
        )
        while one.leaving.flow + other.leaving.flow > capacity:
            busier = max(one, other, key=lambda side: side.leaving.flow)
            with self._naming_the_place(busier.drainage.run, words):
                busier.add_at_the_foot()
        one.prune(capacity - other.leaving.flow)
        other.prune(capacity - one.leaving.flow)
        return Sag(station, row, float(grade), brim, (one, other))

    @contextmanager
    def _naming_the_place(self, run: Run, words: str) -> Iterator[None]:
        try:
            yield
        except Stuck as stuck:
            station = run.station_at(stuck.distance)
            if stuck.too_many:
                raise _too_many() from None
            if self._max_spacing < stuck.room:
                words = "max_spacing is less than the inlet's length"
                raise self._road.refusal(station, words, "max_spacing", "conflict") from None
            spacing = "" if self._max_spacing == math.inf else "; or raise max_spacing"
            raise self._road.refusal(
                station, f"{words}; {_WHAT_TO_CHANGE}{spacing}", g.MAX_SPREAD.name, "no_solution"
            ) from None


def _with_flanking(drainage: Drainage, fixed: list[Inlet], rise: float) -> list[Inlet]:
    """It stands where the road is `rise` above its low point, or else half-way up.

    A fixed inlet that is in its way serves in its place. A side may be too short for one.
    """
    run = drainage.run
    level = run.elevations[-1] + rise
    place = float(np.interp(level, run.elevations[::-1], run.nodes[::-1])) or run.length / 2
    place = min(place, run.length - drainage.room_at(run.length))
    nearest = min(fixed, key=lambda inlet: abs(inlet.distance - place), default=None)
    if nearest and abs(nearest.distance - place) < drainage.room_at(place):
        return [replace(it, role="flanking") if it is nearest else it for it in fixed]
    return [*fixed, Inlet(place, "flanking")] if place > 0 else fixed
