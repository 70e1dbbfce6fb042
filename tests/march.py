"""A road's water followed foot by foot, from HEC-22's equations. It uses nothing of the product.

It takes the arguments of `layout` for a road in US units with plain gutters, an IDF, whole minutes
and linear transitions. Its tables are lists of dicts or frames.
"""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

FT = 0.3048
ROOT_2G = math.sqrt(2 * 9.80665 / FT)
ACRE, INCH_AN_HOUR = 43_560, 1 / 12 / 3600
LEAST_MINUTES, NEARLY_LEVEL, MAX_CROSSING = 5, 0.005, 0.1
BESIDE_A_SAG, DIP = 0.05 / FT, 0.006 / FT
HAIR = 1e-5
# What enters at a zone's very edge is the zone's own water, so its limit is this far outside.
EDGE = 0.003


class Entry:
    """One of the catalogue. Its grate is a curved vane."""

    def __init__(self, row):
        self.name, self.cost, self.length = row["name"], row["cost"], row["inlet_length"]
        self.kind, self.use = row["inlet_type"], row["use"]
        self.height, self.drop = row.get("opening_height"), row.get("local_depression") or 0.0
        self.pan, self.width = row.get("gutter_width"), row.get("grate_width")
        self.grate = {"curb": 0.0, "grate": self.length}.get(self.kind, row.get("grate_length"))

    def bypass(self, flow, grade, slope, n):
        """Eq. 4-22 to 4-24 for the opening above any grate, and Eq. 4-16 to 4-20 for that."""

        def frontal(width):
            return 1 - max(1 - width / spread_of(flow, grade, slope, n), 0) ** (8 / 3)

        if flow > 0 and (opening := self.length - self.grate):
            steeper = slope + (self.drop / self.pan * frontal(self.pan) if self.drop else 0)
            needed = 0.817 / FT * (flow * FT**3) ** 0.42 * grade**0.3 / (n * steeper) ** 0.6
            flow *= max(1 - (min(opening, 10) if self.drop else opening) / needed, 0) ** 1.8
        if flow > 0 and (long := self.grate):
            speed = flow / (slope * spread_of(flow, grade, slope, n) ** 2 / 2)
            splash = 0.30 + 4.85 * long - 1.31 * long**2 + 0.15 * long**3
            front = min(max(1 - 0.295 * FT * (speed - splash), 0), 1)
            side = 1 / (1 + 0.0828 * (speed * FT) ** 1.8 / (slope * (long * FT) ** 2.3))
            flow *= 1 - front * frontal(self.width) - min(side, front) * (1 - frontal(self.width))
        return flow

    def takes(self, depth, slope):
        """In a pond: Eq. 4-26 to 4-31 and 4-36, with a grate's best width found by trial."""
        if depth <= 0:
            return 0.0
        widths = [self.width * it / 100 for it in range(101)] if self.grate else [0.0]
        heads = [(it, max(depth - it * slope / 2, 0)) for it in widths]
        weirs = [0.37 * ROOT_2G * (self.grate + 2 * w) * d**1.5 for w, d in heads]
        holes = [0.67 * ROOT_2G * 0.35 * self.grate * w * d**0.5 for w, d in heads]
        if self.kind == "grate":
            return max(map(min, weirs, holes))
        lip, crest = depth + self.drop, 0.37 * self.length
        throat = 0.67 * ROOT_2G * self.height * self.length * min(lip / self.height, 1) ** 1.5
        throat *= math.sqrt(max(lip, self.height) - self.height / 2)
        if self.drop and self.length <= 12:
            crest = min(0.29 * (self.length + 1.8 * self.pan), 0.37 * 3.66 / FT)
        alone = min(crest * ROOT_2G * depth**1.5, throat)
        return max(alone, min(max(weirs), max(holes) + throat)) if self.grate else alone


def flow_of(spread, grade, slope, n):
    """Manning's equation, integrated across a triangle."""
    return 3 / 8 * FT ** (-1 / 3) / n * slope ** (5 / 3) * grade**0.5 * spread ** (8 / 3)


def spread_of(flow, grade, slope, n):
    return (flow / flow_of(1.0, grade, slope, n)) ** (3 / 8)


def between(xs, ys, x):
    at = min(max(bisect_right(xs, x), 1), len(xs) - 1)
    return ys[at - 1] + (ys[at] - ys[at - 1]) * (x - xs[at - 1]) / (xs[at] - xs[at - 1])


def rows_of(table):
    return table.to_dicts() if hasattr(table, "to_dicts") else list(table or ())


class Storm(NamedTuple):
    idf: str
    known: str
    spread: float
    depth: float

    def rain(self, minutes):
        pairs = [[math.log(float(it)) for it in pair.split(":")] for pair in self.idf.split(",")]
        return math.exp(between(*zip(*pairs, strict=True), math.log(minutes))) * INCH_AN_HOUR


class Inlet(NamedTuple):
    station: float
    entry: Entry


class Use(NamedTuple):
    """The share of a limit that is used, and the inlets of which one must answer for it."""

    share: float
    limit: str
    station: float
    inlets: tuple
    run: "Run | None" = None


class Road:
    def __init__(self, arguments):
        self.given, rows = arguments, rows_of(arguments["table"])
        self.sides = ("left", "right") if "left_width" in arguments else (None,)
        self.stations = [it["station"] for it in rows]
        self.slopes = {s: [it[f"{s or 'cross'}_slope"] for it in rows] for s in self.sides}
        self.widths = {s: arguments[f"{s or 'drained'}_width"] for s in self.sides}
        points = [it for it in rows if it["elevation"] is not None]
        self.points = [[it[name] for it in points] for name in ("station", "elevation")]
        tangents = [
            (b["elevation"] - a["elevation"]) / (b["station"] - a["station"])
            for a, b in pairwise(points)
        ]
        self.curves = [
            (it["station"], it["curve_length"], *grades)
            for it, grades in zip(points[1:], pairwise(tangents), strict=False)
            if it["curve_length"]
        ]
        self.n, self.catalog = arguments["manning_n"], [*map(Entry, rows_of(arguments["catalog"]))]
        self.zones, self.inflows = (rows_of(arguments.get(it)) for it in ("zones", "inflows"))
        self.own_times = {it["inlet_time"] for it in self.inflows if it.get("area")}
        self.storms = [
            Storm(arguments["idf"], "flow", arguments["max_spread"], arguments["curb_height"])
        ]
        if "check_idf" in arguments:
            spread = arguments["check_max_spread"]
            self.storms.append(Storm(arguments["check_idf"], "check_flow", spread, math.inf))
        self.dips = {side: [] for side in self.sides}
        self.runs = [run for side in self.sides for run in self._runs(side)]
        for inflow in self.inflows:
            own = self.run_at(inflow.get("side"), inflow["station"])
            run = own or self.run_at(self.other(inflow["side"]), inflow["station"])
            run.inflows.append(inflow)
        for run in self.runs:
            run.survey()
        self.sags = [it for it in pairwise(self.runs) if it[0].ending == "sag" and it[0].way > 0]

    def other(self, side):
        return self.sides[self.sides.index(side) - 1]

    def slope(self, side, station):
        return between(self.stations, self.slopes[side], station)

    def elevation(self, side, station):
        """The tangents, a parabola's offset from them, and the fall to the gutter."""
        height = between(*self.points, station)
        for middle, length, before, after in self.curves:
            if (inside := length / 2 - abs(station - middle)) > 0:
                height += (after - before) * inside**2 / (2 * length)
        return height - (self.widths[side] * self.slope(side, station) if side else 0)

    def fall(self, side, station):
        behind, ahead = (self.elevation(side, station + it * HAIR / 2) for it in (-1, 1))
        return (behind - ahead) / HAIR

    def grade(self, side, station):
        """On a curve that turns the gutter's water it is at least 0.3%, or that side's tangent."""
        fall, least = self.fall(side, station), 0.001
        for middle, length, *_ in self.curves:
            if abs(station - middle) < length / 2:
                start, end = self._steady_around(side, station, middle, length / 2)
                ends = self.fall(side, start + HAIR), self.fall(side, end - HAIR)
                if ends[0] * ends[1] <= 0:
                    least = max(least, min(abs(ends[fall * ends[0] <= 0]), 0.003))
        in_a_dip = any(a < station < b for a, b in self.dips[side])
        return 0.001 if in_a_dip else max(abs(fall), least)

    def _steady_around(self, side, station, middle, half):
        start, end = middle - half, middle + half
        for it in self.stations if side else ():
            if (
                start < it < end
                and abs(self.fall(side, it - HAIR) - self.fall(side, it + HAIR)) > 1e-6
            ):
                start, end = (it, end) if it < station else (start, it)
        return start, end

    def zones_on(self, side):
        return [it for it in self.zones if it.get("side") in (None, side)]

    def run_at(self, side, station):
        on = (it for it in self.runs if it.side == side)
        return next((it for it in on if -HAIR < it.along(station) < it.alongs[-1] + HAIR), None)

    def _runs(self, side):
        def way(station):
            return (
                0 if self.slope(side, station) < 0 else math.copysign(1, self.fall(side, station))
            )

        first, last = self.stations[0], self.stations[-1]
        marks = {*range(int(first), int(last)), *self.stations}
        marks |= {it[0] + half * it[1] for it in self.curves for half in (-0.5, 0.5)}
        marks |= {it["start"] - EDGE for it in self.zones if it["start"] > first}
        marks |= {it["end"] + EDGE for it in self.zones if it["end"] < last}
        for slopes in self.slopes.values():
            for (a, p), (b, q) in pairwise(zip(self.stations, slopes, strict=True)):
                for it in (0, NEARLY_LEVEL):
                    if (p - it) * (q - it) < 0:
                        marks.add(round(a + (b - a) * (it - p) / (q - p), 6))
        cells = []
        for a, b in pairwise(sorted(marks)):
            low, high = a + 2 * HAIR, b - 2 * HAIR
            before, after = way(low), way(high)
            while before != after and high - low > HAIR:
                middle = (low + high) / 2
                low, high = (middle, high) if way(middle) == before else (low, middle)
            cells += [(a, b, before)] if before == after else [(a, low, before), (low, b, after)]

        def stretches():
            turns = (at for at in range(1, len(cells)) if cells[at][2] != cells[at - 1][2])
            return list(pairwise([0, *turns, len(cells)]))

        def height(stretch):
            ends = cells[stretch[0]][0], cells[stretch[1] - 1][1]
            return abs(self.elevation(side, ends[0]) - self.elevation(side, ends[1]))

        while dips := [
            min(pair, key=height)
            for pair in pairwise(stretches())
            if [cells[it[0]][2] for it in pair] == [1, -1] and min(map(height, pair)) < DIP
        ]:
            own = slice(*min(dips, key=height))
            cells[own] = [(a, b, -it) for a, b, it in cells[own]]
            self.dips[side].append((cells[own][0][0], cells[own][-1][1]))
        for (start, at), (_, end) in pairwise(stretches()):
            if (cells[start][2], cells[at][2]) == (1, -1):
                low = self._rounded(side, cells[start][0], cells[at][0], cells[end - 1][1])
                cells[start:end] = [(a, b, 1 if a < low else -1) for a, b, _ in cells[start:end]]
        for start, end in stretches():
            if own := int(cells[start][2]):
                stations = [cells[start][0], *(it[1] for it in cells[start:end])][::own]
                beyond = end if own > 0 else start - 1
                ending = {-1: "start", len(cells): "end"}.get(beyond)
                ending = ending or ("sag" if cells[beyond][2] else "crossing")
                yield Run(self, side, own, stations, ending)

    def _rounded(self, side, start, low, end):
        """A sag's inlet goes to a round station within 0.25 m, or less than 0.5 mm higher."""
        room = min(low - start, end - low)
        for step in (self.given.get("station_step", 1), 1) if room > 1 / FT else ():
            near = round(low / step) * step
            rise = self.elevation(side, near) - self.elevation(side, low)
            if abs(near - low) <= 0.25 / FT or (rise < 0.0005 / FT and abs(near - low) < room / 2):
                return near
        return low

    def receiver(self, run):
        """The run that gets the water which crosses the road at the foot of this one."""
        other = self.other(run.side)
        return self.run_at(other, run.foot + run.way * 0.01) if other else None

    def in_order(self, runs):
        """Those that send water across the road come before those that get it."""

        def hops(run):
            return 1 + hops(self.receiver(run)) if run and run.ending == "crossing" else 0

        return sorted(runs, key=hops, reverse=True)

    def crossed(self, run, tails):
        return tuple(
            (it.foot, tail.flows)
            for it, tail in tails.items()
            if it.ending == "crossing" and self.receiver(it) is run
        )

    def gap(self, one, other):
        """The clear distance between two inlets, and the least that is asked for."""
        lengths = one.entry.length, other.entry.length
        clear = abs(one.station - other.station) - sum(lengths) / 2
        return clear + HAIR, self.given.get("min_spacing", max(lengths))

    def in_a_zone(self, side, inlet):
        half = inlet.entry.length / 2 - HAIR
        return any(
            it["start"] - half < inlet.station < it["end"] + half for it in self.zones_on(side)
        )

    def pond(self, pair, storm):
        """The deepest that it may be."""
        side, low = pair[0].side, pair[0].foot
        brim = min(self.elevation(side, it.stations[0]) for it in pair) - self.elevation(side, low)
        return min(storm.spread * self.slope(side, low), storm.depth, brim)

    def sag_uses(self, pair, tails, inlet):
        """The share of each of a sag's limits. Flows are given as the spreads that they make."""
        side, low, flanking = pair[0].side, pair[0].foot, self.given.get("flanking", True)
        loads, relief, flanked = [0.0] * len(self.storms), 0.0, []
        depth = self.pond(pair, self.storms[0])
        for run in pair:
            tail, last = tails[run], tails[run].last
            left = depth - run.rise(last.station) if last else 0
            flanks = flanking and left > 0 and last.entry.use != "grade"
            loads = [a + b + flanks * c for a, b, c in zip(loads, *tail[1:], strict=True)]
            flanked.append(flanks)
            if flanks:
                relief += _takes(last.entry, left, self.slope(side, last.station))
            elif flanking and run.has_room_to_flank(depth):
                yield "flanking", math.inf
            if last:
                clear, least = self.gap(last, inlet)
                yield "min_spacing", math.inf * (clear < (BESIDE_A_SAG if flanks else least) or -1)
        for load, storm in zip(loads, self.storms, strict=True):
            most = _takes(inlet.entry, self.pond(pair, storm), self.slope(side, low))
            yield "pond", (load / most) ** (2 / 3)
        if flanking:
            yield "blocked", (loads[0] / relief) ** (2 / 3) if any(flanked) else math.inf
        if self.in_a_zone(side, inlet):
            yield "zone", math.inf

    def leaving(self, tails, ending):
        return sum(tail.flows[0] for run, tail in tails.items() if run.ending == ending)

    def leaving_share(self, tails, ending):
        return (self.leaving(tails, ending) / self.given.get("max_leaving", math.inf)) ** (3 / 8)


_takes, _rain = cache(Entry.takes), cache(Storm.rain)


class Tail(NamedTuple):
    """A run's last inlet, and by storm what reaches the foot and what that inlet catches."""

    last: Inlet | None
    flows: tuple
    caught: tuple


@dataclass(eq=False, repr=False)
class Run:
    """A gutter from a high point down. Its `stations` are in the order of the flow."""

    road: Road
    side: str | None
    way: int
    stations: list
    ending: str
    inflows: list = field(default_factory=list)

    def __post_init__(self):
        self.foot, self.alongs = self.stations[-1], [self.along(it) for it in self.stations]
        self.stretch, self.section = cache(self._stretch), cache(self._section)
        self.rise, self.has_room_to_flank = cache(self._rise), cache(self._has_room_to_flank)

    def along(self, station):
        return (station - self.stations[0]) * self.way

    def index(self, station):
        return min(
            max(bisect_left(self.alongs, self.along(station) - HAIR), 1), len(self.alongs) - 1
        )

    def _rise(self, station):
        return self.road.elevation(self.side, station) - self.road.elevation(self.side, self.foot)

    def _section(self, at, way=-1):
        """The grade and the cross slope just above a point, or just below."""
        station = self.stations[at] + way * self.way * 2 * HAIR
        return self.road.grade(self.side, station), max(self.road.slope(self.side, station), 1e-4)

    def _most(self, grade, slope):
        """By storm, the flow that a section may carry."""
        flows = [
            flow_of(min(it.spread, it.depth / slope), grade, slope, self.road.n)
            for it in self.road.storms
        ]
        if slope < NEARLY_LEVEL - 1e-8:
            return [max(flows[0], MAX_CROSSING), math.inf][: len(flows)]
        return flows

    def survey(self):
        """Each point's limits, and the pavement and the travel time from the top down to it."""
        road, design, count = self.road, self.road.storms[0], len(self.stations)
        self.above = [None, *(self._most(*self._section(at)) for at in range(1, count))]
        self.below = [self._most(*self._section(at, 1)) for at in range(count - 1)]
        areas, minutes = [0.0], [0.0]
        for a, b in pairwise(self.stations):
            middle, other = (a + b) / 2, road.other(self.side)
            both = other and road.slope(other, middle) < 0
            areas.append(
                abs(b - a) * (road.widths[self.side] + (road.widths[other] if both else 0))
            )
            slope = max(road.slope(self.side, middle), NEARLY_LEVEL)
            full = min(design.spread, design.depth / slope)
            flow = flow_of(full, road.grade(self.side, middle), slope, road.n)
            minutes.append(abs(b - a) * slope * full**2 / 2 / flow / 60)
        self.areas, self.minutes = list(accumulate(areas)), list(accumulate(minutes))
        self.entering = [(self.index(it["station"]), it) for it in self.inflows]
        self.passing = {count - 1: MAX_CROSSING} if self.ending == "crossing" else {}
        for zone in road.zones_on(self.side):
            edge = zone["start" if self.way > 0 else "end"] - self.way * EDGE
            if zone.get("max_bypass") is not None and 0 < self.along(edge) < self.alongs[-1] + HAIR:
                at = self.index(edge)
                self.passing[at] = min(zone["max_bypass"], self.passing.get(at, math.inf))

    def runoff(self, upper, lower, crossed):
        """By storm, the largest flow between two points, over own times and travel times."""
        road, now = self.road, self.minutes[lower]
        inflows = [(at, it) for at, it in self.entering if upper < at <= lower]
        areas = [(now - self.minutes[at], it) for at, it in inflows if it.get("area")]
        travelled = range(LEAST_MINUTES, int(now - self.minutes[upper]) + 1)
        peaks = [0.0] * len(road.storms)
        for minutes in {LEAST_MINUTES, *travelled, *(road.own_times if areas else ())}:
            late = max(between(self.minutes, self.areas, now - minutes - 1), self.areas[upper])
            paved = road.given["runoff_coefficient"] * (self.areas[lower] - late)
            for travel, it in areas:
                share = min(minutes / it["inlet_time"], 1) * (travel < minutes + 1)
                paved += share * it["runoff_coefficient"] * it["area"] * ACRE
            peaks = [
                max(a, paved * _rain(b, minutes)) for a, b in zip(peaks, road.storms, strict=True)
            ]
        return [
            peak
            + sum(it.get(storm.known) or 0 for _, it in inflows)
            + sum(flows[number] for at, flows in crossed if upper < self.index(at) <= lower)
            for number, (peak, storm) in enumerate(zip(peaks, road.storms, strict=True))
        ]

    def _stretch(self, upper, lower, crossed):
        """The runoff at its end, and by kind and storm the tightest (own, most, station)."""
        tightest, own = {}, [0.0] * len(self.road.storms)
        for at in range(upper, lower + 1):
            own = self.runoff(upper, at, crossed) if at > upper else own
            sections = [self.above[at]] * (at > upper) + ([self.below[at]] if at < lower else [])
            if at == len(self.stations) - 1 and self.ending == "sag":
                sections.append(self._most(*self._beside_the_sag()))
            limits = [("spread", storm, it) for most in sections for storm, it in enumerate(most)]
            if at in self.passing and at > upper:
                limits.append(("passing", 0, self.passing[at]))
            for kind, storm, most in limits:
                known = tightest.get((kind, storm))
                if known is None or most - own[storm] < known[1] - known[0]:
                    tightest[kind, storm] = own[storm], most, self.stations[at]
        return own, tightest

    def _beside_the_sag(self):
        """Both approaches count as the flatter, as in `route`."""
        grades = [self.road.grade(self.side, self.foot + it * 2 * HAIR) for it in (-1, 1)]
        return min(grades), self.road.slope(self.side, self.foot)

    def carry(self, upper, lower, bypass, crossed):
        """The flows at the lower point, and each limit on the way as (share, kind, station)."""
        own, tightest = self.stretch(upper, lower, crossed)
        shares = [
            (((flow + bypass[storm]) / most) ** (3 / 8), kind, station)
            for (kind, storm), (flow, most, station) in tightest.items()
        ]
        return tuple(a + b for a, b in zip(own, bypass, strict=True)), shares

    def pass_by(self, inlet, flows):
        section = self.section(self.index(inlet.station))
        bypass = tuple(inlet.entry.bypass(it, *section, self.road.n) for it in flows)
        return bypass, tuple(a - b for a, b in zip(flows, bypass, strict=True))

    def _has_room_to_flank(self, depth):
        """Whether the shortest inlet fits within the pond, beside another at the low point."""
        step = self.road.given.get("station_step", 1)
        length = min(it.length for it in self.road.catalog if it.use != "grade")
        nearest = (
            math.floor((self.foot * self.way - length - BESIDE_A_SAG) / step) * step * self.way
        )
        return self.along(nearest) >= 1.5 * length and self.rise(nearest) < depth


class Marched(NamedTuple):
    """`flows` has what reaches and passes each inlet in each storm, and `leaving` is by end."""

    uses: list
    flows: dict
    leaving: dict


def march(road, rows):
    """Follow the water past the inlets of an answer."""
    entries = {it.name: it for it in road.catalog}
    placed = {
        (it["side"], Inlet(it["station"], entries[it["name"]])): it["id"] for it in rows_of(rows)
    }
    uses, flows, tails, lows = [], {}, {}, {}
    for pair in road.sags:
        side, low = pair[0].side, pair[0].foot
        over = [it for s, it in placed if s == side and abs(it.station - low) < it.entry.length / 2]
        lows |= dict.fromkeys(pair, over[0] if over else None)
    for run in road.in_order(road.runs):
        own = [it for s, it in placed if s == run.side and road.run_at(s, it.station) is run]
        own = sorted(
            (it for it in own if it != lows.get(run)), key=lambda it: run.along(it.station)
        )
        crossed, bypass = road.crossed(run, tails), (0.0,) * len(road.storms)
        caught = bypass
        for upper, lower in pairwise([None, *own, None]):
            start = run.index(upper.station) if upper else 0
            end = run.index(lower.station if lower else run.foot)
            arriving, shares = run.carry(start, end, bypass, crossed)
            ids = [placed[run.side, it] for it in (upper, lower or lows.get(run)) if it]
            for share, kind, station in shares:
                passes_on = kind == "passing" or road.slope(run.side, station) < NEARLY_LEVEL
                uses.append(Use(share, kind, station, tuple(ids if passes_on else ids[-1:]), run))
            if lower:
                bypass, caught = run.pass_by(lower, arriving)
                flows[ids[-1]] = arriving, bypass
                if road.in_a_zone(run.side, lower):
                    uses.append(Use(math.inf, "zone", lower.station, (ids[-1],)))
        tails[run] = Tail(own[-1] if own else None, arriving, caught)
    for pair in road.sags:
        side, inlet = pair[0].side, lows[pair[0]]
        if inlet is None:
            uses.append(Use(math.inf, "no_inlet", pair[0].foot, ()))
            continue
        arriving = tuple(map(sum, zip(*(tails[it].flows for it in pair), strict=True)))
        flows[placed[side, inlet]] = arriving, (0.0,) * len(arriving)
        for limit, share in road.sag_uses(pair, tails, inlet):
            owners = [inlet, *(tails[it].last for it in pair if limit == "min_spacing")]
            uses.append(
                Use(share, limit, inlet.station, tuple(placed[side, it] for it in owners if it))
            )
    for side in road.sides:
        own = sorted((it for s, it in placed if s == side), key=lambda it: it.station)
        for one, other in pairwise(own):
            clear, least = road.gap(one, other)
            if clear < least and not {one, other} & set(lows.values()):
                ids = placed[side, one], placed[side, other]
                uses.append(Use(math.inf, "min_spacing", one.station, ids))
    for ending, station in (("start", road.stations[0]), ("end", road.stations[-1])):
        ids = [placed[r.side, it.last] for r, it in tails.items() if r.ending == ending and it.last]
        uses.append(Use(road.leaving_share(tails, ending), "max_leaving", station, tuple(ids)))
    return Marched(uses, flows, {it: road.leaving(tails, it) for it in ("start", "end")})
