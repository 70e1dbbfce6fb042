"""A seeded arterial in feet, with both gutters. No two of its miles are alike."""

import numpy as np
import polars as pl

from benchmarks.doors import Work

MILE = 5280
_GIVEN = {
    "units": "us",
    "left_width": 36,
    "right_width": 36,
    "manning_n": 0.016,
    "runoff_coefficient": 0.9,
    "max_spread": 10,
    "opening_height": 0.5,
    "local_depression": 0.167,
    "gutter_width": 2,
    "idf": "5:7.1,10:5.9,15:5.1,30:3.5,60:2.4",
    "transitions": "linear",
    "max_leaving": 0.5,
}
_CATALOG = {
    "name": ["C5", "C10", "C15", "C20", "G4"],
    "cost": [4000, 5500, 7000, 8800, 4500],
    "inlet_length": [5, 10, 15, 20, 4],
    "inlet_type": ["curb"] * 4 + ["grate"],
    "grate_type": [None] * 4 + ["curved-vane"],
    "grate_width": [None] * 4 + [2],
    "use": ["any"] * 4 + ["grade"],
}
_PROFILE = ("station", "elevation", "curve_length", "left_slope", "right_slope")
_ZONES = ("name", "start", "end", "side", "max_bypass")
_INFLOWS = ("name", "station", "side", "area", "runoff_coefficient", "inlet_time")
_CROWN = (0.02, 0.02)


def arterial(miles: int, seed: int = 0, **given: object) -> Work:
    """Each mile has two sags, a superelevated bend, two side streets, four drives and two lots."""
    profile, zones, inflows, height = [(0, 500.0, 0, *_CROWN)], [], [], 500.0
    for mile in range(miles):
        rng, start = np.random.default_rng(seed + mile), MILE * mile

        def near(place: int, rng: np.random.Generator = rng, start: int = start) -> int:
            return start + place + int(rng.integers(-100, 101))

        last = start
        for station, way in ((near(900), -1), (near(1900), 1), (near(3900), -1), (start + MILE, 1)):
            height += way * rng.uniform(0.007, 0.02) * (station - last)
            curve = 20 * int(rng.integers(12, 21)) * (station < MILE * miles)
            profile.append((last := station, round(height, 2), curve, *_CROWN))
        bend, bank = near(2400), float(rng.choice([-0.04, -0.03, 0.03, 0.04]))
        banked = (-bank, bank)
        for along, slopes in ((0, _CROWN), (200, banked), (800, banked), (1000, _CROWN)):
            profile.append((bend + along, None, 0, *slopes))
        zones += [("Street", at, at + 80, None, 0.1) for at in map(near, (1400, 4500))]
        for at in map(near, (450, 2100, 2800, 4900)):
            zones.append(("Drive", at, at + 30, str(rng.choice(["left", "right"])), None))
        for place, side in ((250, "right"), (3550, "left")):
            area, coefficient = rng.uniform((0.4, 0.3), (1.2, 0.8)).round(2).tolist()
            inflows.append(("Lot", near(place), side, area, coefficient, int(rng.integers(8, 21))))
    further = {
        "zones": pl.DataFrame(zones, _ZONES, orient="row"),
        "inflows": pl.DataFrame(inflows, _INFLOWS, orient="row"),
        "catalog": pl.DataFrame(_CATALOG),
    }
    table = pl.DataFrame(profile, _PROFILE, orient="row").sort("station")
    return Work("/curb-inlet/layout", _GIVEN | given, table, further=further)
