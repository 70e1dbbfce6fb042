"""Seeded arterials, in US units, drawn as a designer would draw them for 45 mph."""

import random
from itertools import pairwise

import polars as pl

CROWN = 0.02
TEN_YEARS = {5: 7.1, 10: 5.9, 15: 5.1, 30: 3.5, 60: 2.4}
# A short road's two grades, and the rows of the catalogue that it has.
_SHAPES = [(-1, 1), (-1, 1), (-1, -1), (1, 1), (1, -1)]
_CHOICES = [(0, 1), (0, 2), (0, 3), (1, 3), (0, 4), (0, 1, 3)]


def arterial(seed, *, depressed=True):
    """The arguments of `curb_inlet.layout`, by name. Without `depressed`, no inlet is."""
    draw = random.Random(seed)
    length = draw.randrange(2640, 5281, 10)
    points, lows = _grade_line(draw, length)
    width = draw.choice([24.0, 30.0, 36.0])
    spread = draw.choice([8.0, 10.0, 10.0, 12.0])
    zones = _zones(draw, length, lows)
    wetness = draw.uniform(0.7, 1.15)
    arguments = {
        "table": _profile(points, _superelevation(draw, length, width)),
        "zones": pl.DataFrame(zones, infer_schema_length=None),
        "inflows": _inflows(draw, length, zones),
        "catalog": _catalog(draw, depressed),
        "units": "us",
        "transitions": "linear",
        "left_width": width,
        "right_width": width,
        "manning_n": 0.016,
        "runoff_coefficient": 0.9,
        "curb_height": 0.5,
        "max_spread": spread,
        "max_leaving": draw.choice([0.25, 0.5, 1.0]),
        "idf": _idf(wetness),
    }
    if draw.random() < 0.35:
        arguments |= {"check_idf": _idf(1.35 * wetness), "check_max_spread": spread + 2}
    else:
        arguments["inflows"] = arguments["inflows"].drop("check_flow")
    return arguments


def _idf(wetness):
    return ",".join(f"{minutes}:{wetness * rain:.2f}" for minutes, rain in TEN_YEARS.items())


def _grade_line(draw, length):
    """Points of intersection with a sag and a crest at least, and the stations of the sags."""
    count = max(3, round(length / draw.uniform(750, 1100)))
    inner = [round(length * (at + draw.uniform(-0.15, 0.15)) / count, -1) for at in range(1, count)]
    stations = [0.0, *inner, float(length)]
    grades = [draw.choice([-1, 1]) * draw.uniform(0.005, 0.035)]
    for at in range(1, count):
        turns = at < 3 or draw.random() < 0.7
        grades.append((-1 if turns == (grades[-1] > 0) else 1) * draw.uniform(0.005, 0.035))
    points, lows = [(0.0, 500.0, 0.0)], []
    for at, (before, here) in enumerate(pairwise(stations)):
        elevation, curve = round(points[-1][1] + grades[at] * (here - before), 2), 0.0
        if at + 1 < count:
            change = grades[at + 1] - grades[at]
            room = 0.9 * min(here - before, stations[at + 2] - here)
            curve = round(min(max(draw.uniform(65, 130) * 100 * abs(change), 140), room), -1)
            if grades[at] < 0 < grades[at + 1]:
                lows.append(here - curve / 2 - curve * grades[at] / change)
        points.append((here, elevation, curve))
    return points, lows


def _superelevation(draw, length, width):
    """Stations with their left and right slopes. The outer edge rises at about 0.5%."""
    full, rise = draw.choice([0.02, 0.03, 0.04]), draw.uniform(0.004, 0.0065)
    turning, further = (round(width * change / rise) for change in (2 * CROWN, full - CROWN))
    held = draw.randrange(300, 700)
    start = draw.randrange(100, length - 100 - held - 2 * (turning + further))
    end = start + held + 2 * (turning + further)
    slopes = {0: (CROWN, CROWN)}
    for inward, outer, inner in (
        (0, CROWN, CROWN),
        (turning, -CROWN, CROWN),
        (turning + further, -full, full),
    ):
        slopes[start + inward] = slopes[end - inward] = (outer, inner)
    way = draw.choice([1, -1])
    return {float(station): pair[::way] for station, pair in slopes.items()}


def _profile(points, slopes):
    grade_line = {station: rest for station, *rest in points}
    changes = sorted(slopes)
    rows = []
    for station in sorted(grade_line.keys() | slopes.keys()):
        before = max(it for it in changes if it <= station)
        after = min((it for it in changes if it > station), default=None)
        pair = slopes[before]
        if after is not None:
            share = (station - before) / (after - before)
            pair = [a + share * (b - a) for a, b in zip(pair, slopes[after], strict=True)]
        rows.append((station, *grade_line.get(station, (None, 0.0)), *pair))
    names = ["station", "elevation", "curve_length", "left_slope", "right_slope"]
    return pl.DataFrame(rows, schema=dict.fromkeys(names, pl.Float64), orient="row")


def _zones(draw, length, lows):
    """Side streets and driveways, clear of each other and of the grade line's low points."""
    zones = []

    def add(name, width, side, max_bypass):
        while True:
            start = float(draw.randrange(150, length - 150 - width))
            taken = [(it["start"], it["end"]) for it in zones] + [(it, it) for it in lows]
            if all(start > end + 60 or start + width < begin - 60 for begin, end in taken):
                break
        zone = {"name": name, "start": start, "end": start + width}
        zones.append(zone | {"side": side, "max_bypass": max_bypass})

    for number in range(1, round(length / 1500) + 1):
        side = draw.choice([None, None, "left", "right"])
        add(f"Street {number}", draw.randrange(60, 100), side, draw.choice([0.1, 0.25, 0.5]))
    for number in range(1, round(length / 700) + 1):
        add(f"Driveway {number}", draw.randrange(24, 41), draw.choice(["left", "right"]), None)
    return sorted(zones, key=lambda zone: zone["start"])


def _inflows(draw, length, zones):
    """Lots and lawns small enough to drain over the curb, and a roof drain or two."""
    rows = []
    for number in range(1, draw.randint(3, 6) + 1):
        while True:
            station = float(draw.randrange(50, length - 50))
            if all(not it["start"] - 40 < station < it["end"] + 40 for it in zones):
                break
        row = {"station": station, "side": draw.choice(["left", "right"])}
        if number % 3 == 0:
            flow = round(draw.uniform(0.1, 0.6), 2)
            row |= {"name": f"Roof {number}", "flow": flow, "check_flow": round(1.35 * flow, 2)}
        else:
            name, area, coefficient, minutes = draw.choice(
                [("Lot", 0.3, 0.85, draw.randint(5, 8)), ("Lawn", 1.0, 0.3, draw.randint(10, 25))]
            )
            row |= {
                "name": f"{name} {number}",
                "area": round(area * draw.uniform(0.3, 1.0), 2),
                "runoff_coefficient": coefficient,
                "inlet_time": float(minutes),
            }
        rows.append(row)
    return pl.DataFrame(rows, infer_schema_length=None)


def _catalog(draw, depressed):
    """Each costs a box and its pipe, and then so much a foot."""
    box, foot = draw.uniform(2500, 4500), draw.uniform(200, 400)
    throat = {"opening_height": 0.5}
    if depressed:
        throat |= {"local_depression": draw.choice([2, 3, 4]) / 12, "gutter_width": 2.0}
    grate = {"grate_type": "curved-vane", "grate_width": 2.0}
    rows = [
        {"name": f"Curb {it:g}", "inlet_type": "curb", "inlet_length": it, "use": "any"}
        | {"cost": round(box + foot * it, -1), **throat}
        for it in (5.0, 10.0, 15.0)
    ]
    rows += [
        {"name": "Grate", "inlet_type": "grate", "inlet_length": 4.0, "use": "grade"}
        | {"cost": round(box + 1200, -1), **grate},
        {"name": "Combination", "inlet_type": "combination", "inlet_length": 10.0, "use": "any"}
        | {"cost": round(box + foot * 10 + 1500, -1), "grate_length": 3.0, **grate, **throat},
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def short_road(seed):
    """A road of about ten stations, with so much water that most of them might need an inlet."""
    draw = random.Random(seed)
    both, step = draw.random() < 0.3, draw.choice([10, 20, 30, 40])
    length = step * (draw.randint(6, 7) if both else draw.randint(8, 11))
    middle = round(length * draw.uniform(0.35, 0.65))
    before, after = (draw.uniform(0.006, 0.03) * way for way in draw.choice(_SHAPES))
    curve = draw.choice([0, 1, 1, 1]) * 2 * (0.9 * min(middle, length - middle) // 1)
    points = [(0, 100, 0), (middle, 100 + before * middle, curve)]
    points.append((length, points[1][1] + after * (length - middle), 0))
    slopes = {0: (0.03, 0.03), length: (draw.choice([0.03, 0.02, -0.02 if both else 0.04]), 0.03)}
    profile, width = _profile(points, slopes), draw.uniform(3000, 9000) / length / (1 + both) + 12
    sides = ["left", "right"] if both else [None]
    arguments = {
        "table": profile
        if both
        else profile.drop("right_slope").rename({"left_slope": "cross_slope"}),
        **dict.fromkeys(["left_width", "right_width"] if both else ["drained_width"], width),
        "catalog": _catalog(draw, draw.random() < 0.5)[sorted(draw.choice(_CHOICES))],
        "units": "us",
        "transitions": "linear",
        "manning_n": 0.016,
        "runoff_coefficient": 0.9,
        "curb_height": 0.5,
        "max_spread": draw.uniform(4.5, 8),
        "idf": _idf(draw.uniform(0.8, 1.6)),
        "station_step": step,
        "flanking": draw.random() < 0.8,
    }
    if draw.random() < 0.7:
        arguments["max_leaving"] = draw.uniform(0.05, 0.6)
    if draw.random() < 0.3:
        arguments["min_spacing"] = draw.choice([1.0, 15.0])
    if draw.random() < 0.6:
        start = draw.randrange(step, length - step)
        zone = {"start": start, "end": start + draw.randint(5, step), "side": draw.choice(sides)}
        arguments["zones"] = pl.DataFrame([zone | {"max_bypass": draw.choice([None, 0.1, 0.3])}])
    lawn = {"area": draw.uniform(0.05, 0.4), "runoff_coefficient": 0.3, "inlet_time": 15.0}
    roof = {"flow": draw.uniform(0.05, 0.3)}
    if draw.random() < 0.4:
        arguments |= {"check_idf": _idf(2.0), "check_max_spread": arguments["max_spread"] + 1}
        roof["check_flow"] = roof["flow"] * draw.uniform(1, 2.5)
    if inflows := draw.sample([lawn, roof], draw.randint(0, 2)):
        places = (
            {"station": draw.randrange(1, length), "side": draw.choice(sides)} for _ in inflows
        )
        arguments["inflows"] = pl.DataFrame([a | b for a, b in zip(inflows, places, strict=True)])
    return arguments
