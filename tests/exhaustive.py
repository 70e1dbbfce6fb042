"""Searches that leave no layout out, judged by the march alone."""

import math
from bisect import bisect_left
from functools import cache
from itertools import product

from march import NEARLY_LEVEL, Inlet, Tail


def least_cost(road, most_share, budget=math.inf):
    """Try every layout within the budget: the least cost of one that passes, or infinity.

    Runs whose water never meets are tried apart.
    """

    def outlet(run):
        if run.ending == "crossing":
            return outlet(road.receiver(run)) if road.receiver(run) else run
        return next((it for it in road.sags if run in it), run.ending)

    total = 0.0
    for end in dict.fromkeys(map(outlet, road.runs)):
        runs = road.in_order(it for it in road.runs if outlet(it) == end)
        total += _least_at(road, end, runs, most_share, budget - total)
        if total == math.inf:
            break
    return total


def _least_at(road, end, runs, most_share, budget):
    best = math.inf

    @cache
    def layouts(run, crossed):
        return sorted(_layouts(run, crossed, most_share, budget), key=lambda it: it[0])

    def at_the_outlet(tails):
        if end not in road.sags:
            return 0.0 if road.leaving_share(tails, end) <= most_share else math.inf
        inlets = [Inlet(end[0].foot, it) for it in road.catalog if it.use != "grade"]
        return min(
            it.entry.cost
            if all(share <= most_share for _, share in road.sag_uses(end, tails, it))
            else math.inf
            for it in inlets
        )

    def extend(tails, spent):
        nonlocal best
        if len(tails) == len(runs):
            best = min(best, spent + at_the_outlet(tails))
            return
        run = runs[len(tails)]
        for cost, tail in layouts(run, road.crossed(run, tails)):
            if spent + cost >= best or spent + cost > budget:
                break
            extend(tails | {run: tail}, spent + cost)

    extend({}, 0.0)
    return best if best <= budget else math.inf


def _layouts(run, crossed, most_share, budget):
    """Every set of inlets that keeps one run within its limits, with its cost."""
    road, step = run.road, run.road.given["station_step"]
    stations = [it for it in run.stations[1:] if it % step == 0]
    stations = [it for it in stations if road.slope(run.side, it) > NEARLY_LEVEL - 1e-8]
    pond = next((road.pond(it, road.storms[0]) for it in road.sags if run in it), 0.0)
    pond *= road.given.get("flanking", True)
    inlets = [
        inlet
        for inlet in (Inlet(*it) for it in product(stations, road.catalog))
        if abs(inlet.station - run.foot) >= inlet.entry.length / 2
        and not road.in_a_zone(run.side, inlet)
    ]

    def extend(last, bypass, caught, cost):
        upper = run.index(last.station) if last else 0
        flows, shares = run.carry(upper, len(run.stations) - 1, bypass, crossed)
        if max(shares)[0] <= most_share:
            yield cost, Tail(last, flows, caught)
        for inlet in inlets if not last or last.entry.use != "sag" else ():
            lower = run.index(inlet.station)
            if lower <= upper or cost + inlet.entry.cost > budget:
                continue
            clear, least = road.gap(last, inlet) if last else (0, 0)
            if clear >= least and (inlet.entry.use != "sag" or run.rise(inlet.station) < pond):
                flows, shares = run.carry(upper, lower, bypass, crossed)
                if max(shares)[0] <= most_share:
                    yield from extend(inlet, *run.pass_by(inlet, flows), cost + inlet.entry.cost)

    dry = (0.0,) * len(road.storms)
    return extend(None, dry, dry, 0.0)


def could_hold(road, run, station, storm, reach=150):
    """Whether any inlets, at any foot, keep one storm within its limits as far as a station.

    The gutter is taken as dry `reach` above, and any inlet may be anywhere, so False is a proof.
    """
    end = run.index(station)
    start = max(bisect_left(run.alongs, run.alongs[end] - reach), 0)
    arriving = {start: {}}
    for upper in range(start, end):
        here, passed = run.stations[upper], {0.0: 0.0} if upper == start else {}
        for entry, flow in arriving.get(upper, {}).items():
            bypass = entry.bypass(flow, *run.section(upper), road.n)
            passed[entry.length] = min(bypass, passed.get(entry.length, math.inf))
        for lower in range(upper + 1, end + 1):
            if not passed:
                break
            own, there = run.runoff(upper, lower, ())[storm], run.stations[lower]
            most = min(
                run.above[lower][storm], math.inf if storm else run.passing.get(lower, math.inf)
            )
            passed = {a: b for a, b in passed.items() if own + b <= most}
            if passed and lower == end:
                return True
            if there % 1 or road.slope(run.side, there) < NEARLY_LEVEL - 1e-8:
                continue
            for entry in (
                it for it in road.catalog if not road.in_a_zone(run.side, Inlet(there, it))
            ):
                for length, bypass in passed.items():
                    clear = abs(there - here) - (length + entry.length) / 2
                    if not length or clear >= max(length, entry.length):
                        known = arriving.setdefault(lower, {})
                        known[entry] = min(own + bypass, known.get(entry, math.inf))
    return False
