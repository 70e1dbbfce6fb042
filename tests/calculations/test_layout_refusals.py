"""The roads that `layout` refuses, and those just beside them that it does not."""

import numpy as np
import pytest

from hydrorate.inlets.road import catalog, placement, sags
from roads import SLOPE, VALLEY, laid_out, refusal, stations

BOTH = {"cross_slope": None, "drained_width": None, "left_width": 6, "right_width": 6}
BOTH |= {"left_slope": 0.02, "right_slope": 0.02}
SIZES = {"name": ["A", "B"], "cost": [1, 2], "inlet_length": [2, 3]}
ONE = {"id": ["a"], "station": [100]}
KNOWN = {"station": [100], "flow": [0.01]}
DEPRESSED = {"gutter_depression": 0.05, "gutter_width": 0.6}
STRAIGHT = SLOPE | {"curve_length": None}


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        ({"station": [0, 650, 600]}, "bad_profile", "600 follows station 650"),
        ({"station": [0], "elevation": [1], "curve_length": None}, "bad_profile", "two or more"),
        ({"curve_length": [0, 500.1, 0]}, "bad_profile", "0 and 250"),
        ({"curve_length": [10, 60, 0]}, "bad_profile", "station 0 is an end"),
        ({"elevation": [105, 100, np.nan]}, "bad_profile", "600 needs an elevation"),
        ({"elevation": [105, np.nan, 100]}, "bad_profile", "250 needs an elevation"),
        ({"elevation": [1050, 100, 105]}, "bad_profile", "0 to 250"),
        ({"curve_in": [0, 30, 0]}, "bad_profile", "both curve_in and curve_out"),
        ({"curve_k": [0, 60 / 3.5 * 1.0302, 0]}, "bad_profile", "disagree"),
        ({"station": [0, 250, 200_001]}, "too_large", "200 km"),
        ({"cross_slope": [0.02, 0.03, 0.03]}, "missing", "transitions=linear"),
        ({"left_slope": 0.02}, "conflict", "for both all of"),
        ({"idf": "5:100,10:80"}, "conflict", "not both"),
        ({"check_max_spread": 3}, "missing", "needs check_intensity"),
        ({"opening_height": None}, "missing", "opening_height"),
        ({"max_spacing": 5.9}, "conflict", "no room"),
        ({"min_spacing": -1}, "impossible", "min_spacing"),
        ({"station_step": 0}, "impossible", "station_step"),
        ({"fixed": [601]}, "conflict", "station 601"),
        ({"fixed": [100, 102.9]}, "conflict", "overlap the one at 102.9"),
        ({"zones": {"start": [60], "end": [50]}}, "conflict", "ends before it starts"),
        ({"zones": {"start": [601], "end": [650]}}, "conflict", "off the road"),
        ({"zones": {"start": [1, 9], "end": [2, 10], "side": [*"LR"]}}, "conflict", "one gutter"),
        ({"inflows": KNOWN | {"station": [-1]}}, "conflict", "off the road"),
        ({"inflows": KNOWN, **BOTH}, "missing", "side is required"),
        ({"inflows": KNOWN, "check_intensity": 200}, "missing", "needs its check_flow"),
        ({"inflows": KNOWN | {"area": [1], "runoff_coefficient": [0.5]}}, "conflict", "not both"),
        ({"inlets": ONE | {"station": [601]}}, "conflict", "off the road"),
        ({"inlets": ONE, **BOTH}, "missing", "side is required"),
        ({"inlets": ONE | {"side": ["L"]}, **BOTH, "left_slope": -0.02}, "conflict", "falls away"),
        ({"inlets": {"id": ["a", "a"], "station": [9, 99]}}, "broken_link", "'a' twice"),
        ({"inlets": ONE | {"name": ["C"]}, "catalog": SIZES}, "unknown_name", "has 'A', 'B'"),
        ({"inlets": ONE | {"name": ["Curb 15"]}}, "unknown_name", "no catalog"),
        (DEPRESSED | {"catalog": SIZES | {"gutter_width": [0.6, 0.3]}}, "conflict", "row 2"),
        ({"inlets": ONE, "catalog": SIZES, "place": False}, "missing", "no name"),
        ({"catalog": SIZES | {"name": ["a", "A"]}}, "conflict", "repeated"),
        ({"catalog": SIZES | {"cost": [1, 0]}}, "impossible", "cost"),
        ({"catalog": SIZES | {"use": ["grade"] * 2}}, "missing", "use is sag or any"),
        ({"catalog": SIZES | {"inlet_type": ["curb", "grate"]}}, "missing", "'B'"),
        ({"catalog": SIZES | {"inlet_type": ["curb", "ditch"]}}, "conflict", "ditch"),
        ({"place": False}, "no_solution", "no inlet is given"),
        (STRAIGHT | {"zones": {"start": [0], "end": [400]}}, "no_solution", "no inlet can stand"),
        (STRAIGHT | {"rainfall_intensity": 4.7}, "implausible", "no inlet seems to be needed"),
    ],
)
def test_a_refusal_names_its_cause(change, code, cause):
    refused = refusal(**change)
    assert (refused.code, cause in str(refused)) == (code, True), str(refused)


@pytest.mark.parametrize(
    "change",
    [
        {"curve_length": [0, 500, 0]},
        {"curve_k": [0, 60 / 3.5 * 1.0298, 0]},
        {"fixed": [0, 100, 103, 600]},
        DEPRESSED | {"catalog": SIZES | {"gutter_width": [0.6, None]}},
        {"zones": {"start": [-50, 600], "end": [0, 650]}},
        {"inflows": {"station": [0, 600], "flow": [0.01, 0.01]}},
    ],
)
def test_a_road_just_inside_those_limits_passes(change):
    assert laid_out(VALLEY, **change)["passes"].all()


def test_a_further_tables_refusal_offers_only_what_that_table_takes():
    assert "zones_terms=WORD" in str(refusal(zones=b"start,end,side\n1,2,north\n"))
    lacking = str(refusal(zones=b"name,end\nDrive,2\n"))
    assert ("zones_columns=start:" in lacking, "for all rows" in lacking) == (True, False)


def test_a_doubtful_road_that_needs_no_inlet_can_be_accepted():
    assert laid_out(rainfall_intensity=4.7, extrapolate=True).is_empty()


def test_the_longest_road():
    dry = {"drained_width": 0.1, "rainfall_intensity": 20, "station_step": 1000}
    assert stations(laid_out(station=[0, 200_000], elevation=[4000, 0], **dry, extrapolate=True))


def test_both_sides_of_the_most_entries():
    def entries(count):
        return {
            "name": [f"No. {it}" for it in range(count)],
            "cost": [1] * count,
            "inlet_length": [3] * count,
        }

    assert catalog.MOST_ENTRIES == 50
    assert len(
        laid_out(
            catalog=entries(50),
            inlets={"id": ["a"], "station": [9], "name": ["No. 49"]},
            place=False,
        )
    )
    assert "1 to 50 rows" in str(refusal(catalog=entries(51)))


def saw(count, step):
    points = np.arange(2 * count + 1)
    return {"station": points * step, "elevation": 100 - points % 2 * step * 0.05}


def test_too_many_sags_are_refused_before_the_search():
    assert "over 20,000 inlets" in str(refusal(saw(20_001, 2.0)))


@pytest.mark.parametrize("step", [2.0, 14.0, 300.0])
def test_both_sides_of_the_most_inlets(step, monkeypatch):
    def allow(count):
        for module in (placement, sags):
            monkeypatch.setattr(module, "MOST_INLETS", count)

    allow(count := len(laid_out(saw(2, step))))
    assert len(laid_out(saw(2, step))) == count
    allow(count - 1)
    assert refusal(saw(2, step)).code == "too_large"
