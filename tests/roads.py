"""Small roads, and what the tests of `layout` read from its answers."""

import numpy as np
import polars as pl
import pytest

from hydrorate import Refused, curb_inlet

SECTION = {
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "drained_width": 12.0,
    "runoff_coefficient": 0.9,
    "rainfall_intensity": 120.0,
    "max_spread": 2.5,
    "inlet_length": 3.0,
    "opening_height": 0.15,
}
VALLEY = {"station": [0, 250, 600], "elevation": [105, 100, 105.25], "curve_length": [0, 60, 0]}
SLOPE = {"station": [0, 400], "elevation": [108, 100]}
# In m3/s from each metre of SECTION: C i A, with 1 mm/h on 1 m2 as 1 / 3.6e6.
PER_METRE = 0.9 * 120 * 12 / 3.6e6


def seeded_road(seed, points=5):
    rng = np.random.default_rng(seed)
    gaps = rng.uniform(150, 400, points - 1).round()
    grades = rng.uniform(0.005, 0.05, points - 1) * rng.choice([-1, 1], points - 1)
    curves = rng.uniform(30, 140, points).round() * (rng.random(points) < 0.8)
    curves[[0, -1]] = 0
    return {
        **{name: np.full(points, value) for name, value in SECTION.items()},
        "station": np.append(0, np.cumsum(gaps)),
        "elevation": 200 + np.append(0, np.cumsum(gaps * grades)),
        "curve_length": curves,
        "cross_slope": np.full(points, rng.uniform(0.02, 0.03)),
        "drained_width": rng.uniform(6, 16, points),
        "runoff_coefficient": rng.uniform(0.6, 0.95, points),
        "max_spread": rng.uniform(2.2, 3.0, points),
        "inlet_length": rng.uniform(2.0, 3.5, points),
    }


def gutter_flow(spread, grade=0.02, cross_slope=0.02):
    """HEC-22's Eq. 5.2 at an n of 0.016, in SI, with the 3/8 that it prints as 0.376."""
    return 3 / 8 / 0.016 * cross_slope ** (5 / 3) * grade**0.5 * spread ** (8 / 3)


def laid_out(road=SLOPE, **given):
    """With SECTION, but for what is None. A dict stands for a further table."""
    given = {name: it for name, it in (SECTION | road | given).items() if it is not None}
    tables = {
        name: pl.DataFrame(it, strict=False) for name, it in given.items() if isinstance(it, dict)
    }
    return curb_inlet.layout(**given | tables)


def checked(places, road=SLOPE, **given):
    """Those inlets and no others."""
    inlets = {"id": [f"at {it}" for it in places], "station": places}
    return laid_out(road, inlets=inlets, place=False, **given)


def refusal(road=VALLEY, **given):
    with pytest.raises(Refused) as refused:
        laid_out(road, **given)
    return refused.value


def stations(table, *roles):
    return (table.filter(pl.col("role").is_in(roles)) if roles else table)["station"].to_list()


def failing(table):
    """The limit that each inlet breaks, or None."""
    return [None if ok else limit for ok, limit in table["passes", "governed_by"].rows()]


def remarked(table, code):
    return [code in (it or "").split() for it in table["codes"]]
