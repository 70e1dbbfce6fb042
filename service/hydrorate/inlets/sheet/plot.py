"""The spread along a street, as strips of a drawing. Places are in the drawing's own units."""

import math
from collections.abc import Iterator, Mapping, Sequence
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
from hydrorate.tables.printed.table import AS_GIVEN, Style, round_step, station_style

LEFT, RIGHT = 62.0, 965.0
_PANEL_HEIGHT, _PANEL_GAP, _NAMES_HEIGHT = 78.0, 14.0, 48.0
_INLETS_A_STRIP, _MOST_STRIPS = 45, 12
_BUCKETS = 300
_NAME_ROOM, _LONGEST_NAME, _LONGEST_ZONE = 9.0, 9, 20

# A place along one axis, and the text there.
Label = tuple[float, str]
# Its left edge, its width and its name.
Zone = tuple[float, float, str]


class _Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Column) -> Column:
        share = (values - self.low) / (self.high - self.low)
        return np.round(self.start + share * (self.end - self.start), 1)

    def labels(self, values: Column, style: Style) -> list[Label]:
        return list(zip(self(values).tolist(), map(style.text, values.tolist()), strict=True))


class Panel:
    """`lines` are what each shows, with its SVG points. `marks` name one of the page's symbols."""

    def __init__(self, title: str, across: _Scale, top: float, low: float, high: float) -> None:
        steps = _steps(low, high, 6)
        self.title, self.top, self.bottom = title, top, top + _PANEL_HEIGHT
        self._across, self._up = across, _Scale(steps[0], steps[-1], self.bottom, top)
        self.ticks = self._up.labels(steps, AS_GIVEN)
        self.lines: list[tuple[str, str]] = []
        self.marks: list[tuple[str, float, float]] = []

    def mark(self, shapes: Sequence[str], along: Column, values: Column) -> None:
        marks = zip(shapes, self._across(along).tolist(), self._up(values).tolist(), strict=True)
        self.marks += [(shape, x, y) for shape, x, y in marks if math.isfinite(y)]

    def draw(self, name: str, along: Column, values: Column) -> None:
        """Broken at each blank, and with a point past each end so as to reach the strip's edges."""
        first = max(int(along.searchsorted(self._across.low)) - 1, 0)
        rows = np.arange(len(along))[first : along.searchsorted(self._across.high, "right") + 1]
        rows = rows[np.isfinite(values[rows])]
        for piece in filter(len, np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)):
            kept = piece[thinned(along[piece], values[piece])]
            slopes = np.diff(values[kept], prepend=np.nan, append=np.nan) != 0
            kept = kept[slopes[:-1] | slopes[1:]]
            x, y = self._across(along[kept]).clip(LEFT, RIGHT), self._up(values[kept])
            self.lines.append((name, " ".join(f"{a:g},{b:g}" for a, b in zip(x, y, strict=True))))


class Strip(NamedTuple):
    panels: Sequence[Panel]
    names: Sequence[Label]
    ticks: Sequence[Label]
    zones: Sequence[Zone]
    title: str


def strips(inlets: Inlets) -> list[Strip]:
    """A long street is cut into several, which share a scale of spread."""
    if not inlets.road and not len(inlets):
        return []
    drawing, most = _Drawing(inlets), np.bincount(inlets.side_of, minlength=1).max()
    count = np.clip(math.ceil(most / _INLETS_A_STRIP), 1, _MOST_STRIPS)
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
        self._inlets, placed = inlets, inlets.placed
        stations = _stations_read(inlets) if placed is None else placed.stations / inlets.metre
        self._by_station = stations is not None
        self._places: Column = np.arange(1.0, len(inlets) + 1) if stations is None else stations
        # A refused inlet has no spread, and is marked on the axis.
        self._spreads = np.where(inlets.refused, 0.0, inlets.widest)
        self._allowed = np.where(inlets.refused, np.nan, inlets.given(g.MAX_SPREAD))
        self._traces = [] if placed is None else list(_traced(placed, inlets.metre))
        if inlets.road:
            first, last = inlets.road.sections[g.STATION][[0, -1]] / inlets.metre
        else:
            margin = (np.ptp(self._places) or 1.0) / (2 * max(len(inlets) - 1, 1))
            first, last = self._places.min() - margin, self._places.max() + margin
        self.span = float(first), float(last)
        traced = (line for _, lines in self._traces for line in lines.values())
        widths = np.concatenate([self._spreads, self._allowed, *traced])
        self._widest = float(np.fmax.reduce(widths, initial=0.0)) or 1.0

    def strip(self, side: int, start: float, end: float) -> Strip:
        inlets, across = self._inlets, _Scale(start, end, LEFT, RIGHT)
        within = (self._places >= start - 1e-6) & (self._places <= end + 1e-6)
        rows = np.flatnonzero(within & (inlets.side_of == side))
        rows = rows[np.argsort(self._places[rows])]
        places, unit, word = self._places[rows], inlets.symbol(LENGTH), inlets.sides[side]
        shapes = np.where(inlets.in_sag[rows], "sag", "inlet")
        panels, zones, top = [], [], _NAMES_HEIGHT
        if (placed := inlets.placed) is not None:
            stations = np.union1d(np.linspace(start, end, _BUCKETS), places)
            profile = placed.street.runs.profiles[side]
            levels = profile.elevation_at(stations * inlets.metre) / inlets.metre
            panel = Panel(f"Elevation ({unit})", across, top, levels.min(), levels.max())
            panel.mark(shapes.tolist(), places, levels[stations.searchsorted(places)])
            panel.draw("profile", stations, levels)
            panels, top = [panel], panel.bottom + _PANEL_GAP
            zones = _zones(placed, side, across, inlets.metre)

        panel = Panel(f"Spread ({unit})", across, top, 0.0, self._widest * 1.05)
        shapes[np.isin(rows, list(inlets.not_passing))] = "over"
        panel.mark(shapes.tolist(), places, self._spreads[rows])
        if placed is None:
            panel.mark(["limit"] * len(rows), places, self._allowed[rows])
        else:
            stations, lines = self._traces[side]
            for name, line in lines.items():
                panel.draw(name, stations, line)

        steps = _steps(start, end, 10, least=0.01 if self._by_station else 1.0)
        steps = steps[(steps >= start - 1e-6) & (steps <= end + 1e-6)]
        ticks = across.labels(steps, station_style(inlets.units) if self._by_station else AS_GIVEN)
        names = list(_names([inlets.ids[row] or "" for row in rows], across(places)))
        title = f"Station ({unit})" if self._by_station else "Inlet, in the table's order"
        return Strip([*panels, panel], names, ticks, zones, title + (word and f", {word} gutter"))


def _traced(placed: Placed, metre: float) -> Iterator[tuple[Column, Mapping[str, Column]]]:
    """Each side's stations and lines, with a blank where the pavement falls away from the curb."""
    found = trace(placed)
    gaps = np.flatnonzero((np.diff(found.runs) > 0) & (np.diff(found.stations) > 1e-3)) + 1
    sides, stations = (np.insert(it, gaps, it[gaps - 1]) for it in (found.sides, found.stations))
    spreads, allowed = np.insert([found.spreads, found.allowed], gaps, np.nan, axis=1) / metre
    for side in range(placed.street.road.sides):
        own = sides == side
        yield stations[own] / metre, {"spread": spreads[own], "allowed": allowed[own]}


def _zones(placed: Placed, side: int, across: _Scale, metre: float) -> list[Zone]:
    zones = placed.street.road.zones_on(side)
    starts, ends = (across(zones[it] / metre) for it in ZONE_ENDS)
    shown = (ends >= LEFT) & (starts <= RIGHT)
    starts, ends = np.clip([starts[shown], ends[shown]], LEFT, RIGHT)
    names = [(it or "")[:_LONGEST_ZONE] for it in zones.labels(inflows.NAME)[shown]]
    widths = np.maximum(ends - starts, 1).round(1)
    return list(zip(starts.tolist(), widths.tolist(), names, strict=True))


def _stations_read(inlets: Inlets) -> Column | None:
    """None unless every inlet has a station of its own."""
    try:
        read = [g.STATION.read(text or "") for text in inlets.design.stations]
    except ValueError:
        return None
    metre = inlets.metre
    stations = np.array(
        [it.value / it.unit.per_si / metre if isinstance(it, Measure) else it for it in read], float
    )
    possible = (np.abs(stations) * metre <= g.STATION.limits.high).all()
    return stations if possible and len(np.unique(stations.round(2))) == len(inlets) else None


def _steps(low: float, high: float, most: int, least: float = 0.01) -> Column:
    """Round numbers from at or below `low` to at or above `high`."""
    step = round_step(max((high - low) / most, least))
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return np.arange(first, last + 1, dtype=np.float64) * step


def _names(names: Sequence[str], x: Column) -> Iterator[Label]:
    """Those that have room."""
    free = -math.inf
    for name, at in zip(names, x.tolist(), strict=True):
        if at >= free:
            free = at + _NAME_ROOM
            # Inlets' names tend to differ at the end.
            yield at, name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"
