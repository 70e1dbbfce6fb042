"""The spread along a street, as strips of a drawing. Places are in the drawing's own units."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.quantities import Measure
from hydrorate.engine.units import LENGTH
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.table import ZONE_ENDS
from hydrorate.inlets.road.trace import trace
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.tables.printed.table import AS_GIVEN, round_step, station_style

LEFT, RIGHT = 62.0, 965.0
_PANEL_HEIGHT, _PANEL_GAP, _NAMES_HEIGHT = 78.0, 14.0, 48.0
_INLETS_A_STRIP, _MOST_STRIPS = 45, 12
_BUCKETS = 300
_NAME_ROOM, _LONGEST_NAME, _LONGEST_ZONE = 9.0, 9, 20


class Label(NamedTuple):
    at: float
    text: str


class Mark(NamedTuple):
    """`shape` names one of the page's symbols."""

    shape: str
    x: float
    y: float


class Zone(NamedTuple):
    x: float
    width: float
    name: str


@dataclass(frozen=True)
class Panel:
    """`lines` are what each shows, with its SVG points."""

    title: str
    top: float
    bottom: float
    ticks: Sequence[Label]
    lines: Sequence[tuple[str, str]]
    marks: Sequence[Mark]


@dataclass(frozen=True)
class Strip:
    panels: Sequence[Panel]
    names: Sequence[Label]
    ticks: Sequence[Label]
    zones: Sequence[Zone]
    title: str


class _Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Column) -> Column:
        share = (values - self.low) / (self.high - self.low)
        return np.round(self.start + share * (self.end - self.start), 1)


def strips(inlets: Inlets) -> list[Strip]:
    """A long street is cut into several, which share a scale of spread."""
    if not inlets.road and not len(inlets):
        return []
    drawing = _Drawing(inlets)
    count = min(
        max(math.ceil(np.bincount(inlets.side_of, minlength=1).max() / _INLETS_A_STRIP), 1),
        _MOST_STRIPS,
    )
    stretches = pairwise(np.linspace(*drawing.span, count + 1))
    return [drawing.strip(side, *ends) for ends in stretches for side in range(len(inlets.sides))]


def thinned(x: Column, y: Column, buckets: int = _BUCKETS) -> Rows:
    """Of points by rising `x`: the two ends, and the highest and lowest in each of `buckets`."""
    bucket = np.linspace(x[0], x[-1], buckets, endpoint=False).searchsorted(x, "right")
    order = np.lexsort((y, bucket))
    lasts = np.flatnonzero(np.diff(bucket[order]))
    extremes = order[np.concatenate([[0, -1], lasts, lasts + 1])]
    return np.union1d(extremes, [0, len(x) - 1])


class _Drawing:
    def __init__(self, inlets: Inlets) -> None:
        self._inlets, placed, size = inlets, inlets.placed, inlets.size(LENGTH)
        stations = _stations_read(inlets) if placed is None else placed.stations / size
        self._by_station = stations is not None
        self._places: Column = (
            np.arange(1, len(inlets) + 1, dtype=np.float64) if stations is None else stations
        )
        self._spreads = np.fmax(inlets.results["spread"], inlets.results["approach_spread"])
        self._allowed = np.where(inlets.refused, np.nan, inlets.given(g.MAX_SPREAD))
        # A refused inlet has no spread, and is marked on the axis.
        self._spreads[inlets.refused] = 0.0
        self._shapes = np.where(inlets.in_sag, "sag", "inlet").astype(object)
        self._shapes[list(inlets.not_passing)] = "over"
        self._traces = [] if placed is None else _traced(inlets, placed)
        if inlets.road:
            first, last = inlets.road.sections[g.STATION][[0, -1]] / size
            self.span = float(first), float(last)
        else:
            margin = float(np.ptp(self._places) or 1.0) / (2 * max(len(inlets) - 1, 1))
            self.span = float(self._places.min()) - margin, float(self._places.max()) + margin
        traced = (it[name] for it in self._traces for name in ("spread", "allowed"))
        widths = np.concatenate([self._spreads, self._allowed, *traced])
        self._widest = float(np.fmax.reduce(widths, initial=0.0)) or 1.0

    def strip(self, side: int, start: float, end: float) -> Strip:
        inlets, across = self._inlets, _Scale(start, end, LEFT, RIGHT)
        within = (self._places >= start - 1e-6) & (self._places <= end + 1e-6)
        rows = np.flatnonzero(within & (inlets.side_of == side))
        rows = rows[np.argsort(self._places[rows])]
        x, unit, panels, top = across(self._places[rows]), inlets.symbol(LENGTH), [], _NAMES_HEIGHT
        zones, size, word = [], inlets.size(LENGTH), inlets.sides[side]
        if (placed := inlets.placed) is not None:
            zones = _zones(placed, side, across, size)
            profile, stations = placed.street.runs.profiles[side], np.linspace(start, end, _BUCKETS)
            stations = np.union1d(stations, self._places[rows])
            levels = profile.elevation_at(stations * size) / size
            up, ticks = _axis(levels.min(), levels.max(), top)
            shapes = np.where(inlets.in_sag[rows], "sag", "inlet")
            marks = _marks(
                shapes.tolist(), x, up(levels[stations.searchsorted(self._places[rows])])
            )
            lines = list(_lines("profile", stations, levels, across, up))
            panels.append(Panel(f"Elevation ({unit})", top, up.start, ticks, lines, marks))
            top = up.start + _PANEL_GAP

        up, ticks = _axis(0.0, self._widest * 1.05, top)
        marks = _marks(self._shapes[rows].tolist(), x, up(self._spreads[rows]))
        if not inlets.road:
            marks += _marks(["limit"] * len(rows), x, up(self._allowed[rows]))
        lines = [
            line
            for traced in self._traces[side : side + 1]
            for name in ("spread", "allowed")
            for line in _lines(name, traced["station"], traced[name], across, up)
        ]
        panels.append(Panel(f"Spread ({unit})", top, up.start, ticks, lines, marks))

        steps = _steps(start, end, 10, least=0.01 if self._by_station else 1.0)
        steps = steps[(steps >= start - 1e-6) & (steps <= end + 1e-6)]
        style = station_style(inlets.units) if self._by_station else AS_GIVEN
        return Strip(
            panels,
            list(_names([inlets.ids[row] or "" for row in rows], x)),
            list(map(Label, across(steps).tolist(), map(style.text, steps.tolist()))),
            zones,
            (f"Station ({unit})" if self._by_station else "Inlet, in the table's order")
            + (word and f", {word} gutter"),
        )


def _lines(
    name: str, along: Column, values: Column, across: _Scale, up: _Scale
) -> Iterator[tuple[str, str]]:
    """Broken at each blank, and with a point past each end so as to reach the strip's edges."""
    first = max(int(along.searchsorted(across.low)) - 1, 0)
    rows = np.arange(len(along))[first : along.searchsorted(across.high, "right") + 1]
    rows = rows[np.isfinite(values[rows])]
    for piece in filter(len, np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)):
        kept = thinned(along[piece], values[piece])
        x, y = across(along[piece[kept]]).clip(LEFT, RIGHT), up(values[piece[kept]])
        yield name, " ".join(f"{a:g},{b:g}" for a, b in zip(x, y, strict=True))


def _traced(inlets: Inlets, placed: Placed) -> list[dict[str, Column]]:
    """By side, with a blank where the pavement falls away from the curb."""
    found, size = trace(placed), inlets.size(LENGTH)
    gaps = np.flatnonzero((np.diff(found.runs) > 0) & (np.diff(found.stations) > 1e-3)) + 1
    lines = {
        "station": np.insert(found.stations, gaps, found.stations[gaps - 1]),
        "spread": np.insert(found.spreads, gaps, np.nan),
        "allowed": np.insert(found.allowed, gaps, np.nan),
    }
    sides = np.insert(found.sides, gaps, found.sides[gaps - 1])
    return [
        {name: it[sides == side] / size for name, it in lines.items()}
        for side in range(len(inlets.sides))
    ]


def _zones(placed: Placed, side: int, across: _Scale, size: float) -> list[Zone]:
    road = placed.street.road
    starts, ends = (across(road.zones[it] / size) for it in ZONE_ENDS)
    shown = road.on_side(road.zones, side) & (ends >= LEFT) & (starts <= RIGHT)
    starts, ends = np.clip([starts[shown], ends[shown]], LEFT, RIGHT)
    names = [(it or "")[:_LONGEST_ZONE] for it in road.zones.labels(inflows.NAME)[shown]]
    return list(map(Zone, starts.tolist(), np.maximum(ends - starts, 1).round(1).tolist(), names))


def _stations_read(inlets: Inlets) -> Column | None:
    """None unless every inlet has a station of its own."""
    try:
        read = [g.STATION.read(text or "") for text in inlets.design.stations]
    except ValueError:
        return None
    size = inlets.size(LENGTH)
    stations = np.array(
        [it.value / it.unit.per_si / size if isinstance(it, Measure) else it for it in read], float
    )
    possible = (np.abs(stations) * size <= g.STATION.limits.high).all()
    return stations if possible and len(np.unique(stations.round(2))) == len(inlets) else None


def _steps(low: float, high: float, most: int, least: float = 0.01) -> Column:
    """Round numbers from at or below `low` to at or above `high`."""
    step = round_step(max((high - low) / most, least))
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return np.arange(first, last + 1, dtype=np.float64) * step


def _axis(low: float, high: float, top: float) -> tuple[_Scale, list[Label]]:
    steps = _steps(low, high, 6)
    up = _Scale(steps[0], steps[-1], top + _PANEL_HEIGHT, top)
    return up, list(map(Label, up(steps).tolist(), map(AS_GIVEN.text, steps.tolist())))


def _marks(shapes: Sequence[str], x: Column, y: Column) -> list[Mark]:
    return [mark for mark in map(Mark, shapes, x.tolist(), y.tolist()) if math.isfinite(mark.y)]


def _names(names: Sequence[str], x: Column) -> Iterator[Label]:
    """Those that have room."""
    free = -math.inf
    for name, at in zip(names, x.tolist(), strict=True):
        if at >= free:
            free = at + _NAME_ROOM
            # Inlets' names tend to differ at the end.
            yield Label(at, name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}")
