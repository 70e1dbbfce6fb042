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
from hydrorate.inlets.design import Alignment
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.tables.printed.table import AS_GIVEN, station_style

LEFT, RIGHT = 62.0, 965.0
_PANEL_HEIGHT, _PANEL_GAP, _NAMES_HEIGHT = 105.0, 14.0, 48.0
_INLETS_A_STRIP, _MOST_STRIPS = 45, 12
_BUCKETS = 300
_NAME_ROOM, _LONGEST_NAME = 9.0, 9


class Label(NamedTuple):
    at: float
    text: str


class Mark(NamedTuple):
    """`shape` names one of the page's symbols."""

    shape: str
    x: float
    y: float


@dataclass(frozen=True)
class Panel:
    """`lines` are SVG points by what they show."""

    title: str
    top: float
    bottom: float
    ticks: Sequence[Label]
    lines: dict[str, str]
    marks: Sequence[Mark]


@dataclass(frozen=True)
class Strip:
    panels: Sequence[Panel]
    names: Sequence[Label]
    ticks: Sequence[Label]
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
    count = min(max(math.ceil(len(inlets) / _INLETS_A_STRIP), 1), _MOST_STRIPS)
    return [drawing.strip(*ends) for ends in pairwise(np.linspace(*drawing.span, count + 1))]


def thinned(x: Column, y: Column, buckets: int = _BUCKETS) -> Rows:
    """Of points by rising `x`: the two ends, and the highest and lowest in each of `buckets`."""
    bucket = np.linspace(x[0], x[-1], buckets, endpoint=False).searchsorted(x, "right")
    order = np.lexsort((y, bucket))
    lasts = np.flatnonzero(np.diff(bucket[order]))
    extremes = order[np.concatenate([[0, -1], lasts, lasts + 1])]
    return np.union1d(extremes, [0, len(x) - 1])


class _Drawing:
    def __init__(self, inlets: Inlets) -> None:
        self._inlets, road = inlets, inlets.road
        stations = road.stations if road else _stations_read(inlets)
        self._by_station = stations is not None
        self._places: Column = (
            np.arange(1, len(inlets) + 1, dtype=np.float64) if stations is None else stations
        )
        self._spreads = np.fmax(inlets.results["spread"], inlets.results["approach_spread"])
        self._allowed = np.where(inlets.refused, np.nan, inlets.given(g.MAX_SPREAD))
        self._shapes = np.where(inlets.in_sag, "sag", "inlet").astype(object)
        self._shapes[list(inlets.failing("spread_ok"))] = "over"
        self._along, self._lines = _traced(inlets, road) if road else (np.empty(0), {})
        if road:
            self.span = float(self._along[0]), float(self._along[-1])
        else:
            margin = float(np.ptp(self._places) or 1.0) / (2 * max(len(inlets) - 1, 1))
            self.span = float(self._places.min()) - margin, float(self._places.max()) + margin
        traced = (it for name, it in self._lines.items() if name != "profile")
        widths = np.concatenate([self._spreads, self._allowed, *traced])
        self._widest = float(np.fmax.reduce(widths, initial=0.0)) or 1.0

    def strip(self, start: float, end: float) -> Strip:
        inlets, across = self._inlets, _Scale(start, end, LEFT, RIGHT)
        rows = np.flatnonzero((self._places >= start - 1e-6) & (self._places <= end + 1e-6))
        rows = rows[np.argsort(self._places[rows])]
        x, unit, panels, top = across(self._places[rows]), inlets.symbol(LENGTH), [], _NAMES_HEIGHT
        if inlets.road:
            near = self._lines["profile"][self._within(across)]
            up, ticks = _axis(near.min(), near.max(), top)
            shapes = np.where(inlets.in_sag[rows], "sag", "inlet")
            marks = _marks(shapes.tolist(), x, up(inlets.road.elevations[rows]))
            lines = self._points(("profile",), across, up)
            panels.append(Panel(f"Elevation ({unit})", top, up.start, ticks, lines, marks))
            top = up.start + _PANEL_GAP

        up, ticks = _axis(0.0, self._widest * 1.05, top)
        marks = _marks(self._shapes[rows].tolist(), x, up(self._spreads[rows]))
        if not inlets.road:
            marks += _marks(["limit"] * len(rows), x, up(self._allowed[rows]))
        lines = self._points(("spread", "allowed"), across, up) if inlets.road else {}
        panels.append(Panel(f"Spread ({unit})", top, up.start, ticks, lines, marks))

        steps = _steps(start, end, 10, least=0.01 if self._by_station else 1.0)
        steps = steps[(steps >= start - 1e-6) & (steps <= end + 1e-6)]
        style = station_style(inlets.units) if self._by_station else AS_GIVEN
        return Strip(
            panels,
            list(_names([inlets.ids[row] or "" for row in rows], x)),
            list(map(Label, across(steps).tolist(), map(style.text, steps.tolist()))),
            f"Station ({unit})" if self._by_station else "Inlet, in the table's order",
        )

    def _within(self, across: _Scale) -> slice:
        """With a point past each end, so that a line reaches the strip's edges."""
        first = max(int(self._along.searchsorted(across.low)) - 1, 0)
        return slice(first, int(self._along.searchsorted(across.high, "right")) + 1)

    def _points(self, names: Sequence[str], across: _Scale, up: _Scale) -> dict[str, str]:
        within, lines = self._within(across), {}
        for name in names:
            stations, values = self._along[within], self._lines[name][within]
            kept = thinned(stations, values)
            # Only a level stretch's two ends are needed, and a step must stay upright.
            if len(steps := np.flatnonzero(np.diff(values))) < _BUCKETS:
                kept = np.unique([0, *steps, *(steps + 1), len(values) - 1])
            x, y = across(stations[kept]).clip(LEFT, RIGHT), up(values[kept])
            lines[name] = " ".join(f"{a:g},{b:g}" for a, b in zip(x, y, strict=True))
        return lines


def _traced(inlets: Inlets, road: Alignment) -> tuple[Column, dict[str, Column]]:
    trace, size = road.trace(), inlets.size(LENGTH)
    allowed = road.allowed[trace.sections]
    lines = {"profile": trace.elevations, "spread": trace.spreads, "allowed": allowed}
    return trace.stations / size, {name: it / size for name, it in lines.items()}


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
    rough = max((high - low) / most, least)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(it * power for it in (1, 2, 5, 10) if it * power >= rough)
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
