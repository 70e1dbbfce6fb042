"""`layout` with zones, inflows, a catalogue and two gutters."""

import tracemalloc

import numpy as np
import polars as pl
import pytest

from roads import PER_METRE, SECTION, VALLEY, checked, failing, laid_out, stations
from support import CFS

SHORT = {"station": [0, 120], "elevation": [102.4, 100]}
BOTH = {"cross_slope": None, "drained_width": None, "left_width": 12, "right_width": 6}
BOTH |= {"left_slope": 0.02, "right_slope": 0.02}
SIZES = {"name": ["Short", "Long"], "inlet_length": [1.5, 4.5]}


def test_no_part_of_an_inlet_stands_in_a_zone():
    free = stations(laid_out())
    zones = {"start": [it - 10 for it in free], "end": [it + 10 for it in free]}
    table = laid_out(zones=zones)
    assert np.abs(np.subtract.outer(stations(table), free)).min() >= 10 + 1.5
    assert table["passes"].all()


@pytest.mark.parametrize(
    ("at", "broken"), [(48.5, None), (48.6, "zone"), (55, "zone"), (61.4, "zone"), (61.5, None)]
)
def test_both_sides_of_a_zones_ends(at, broken):
    assert failing(checked([at], SHORT, zones={"start": [50], "end": [60]})) == [broken]


@pytest.mark.parametrize("uphill", [False, True])
def test_the_flow_into_a_zone_is_limited_at_its_upper_end(uphill):
    road = SHORT | {"elevation": [100, 102.4]} if uphill else SHORT
    at, zone = (70, {"start": [50], "end": [60]}) if uphill else (50, {"start": [60], "end": [70]})
    entering = checked([at], road)["bypass"][0] + 10 * PER_METRE
    for share, broken in ((1.001, None), (0.999, "max_bypass")):
        assert failing(checked([at], road, zones=zone | {"max_bypass": [share * entering]})) == [
            broken
        ]
    zone |= {"max_bypass": [0.002]}
    assert laid_out(road, zones=zone)["passes"].all()
    gutter = laid_out(road, zones=zone, result_table="gutters").unique("station").sort("station")
    assert np.interp(60, gutter["station"], gutter["flow"]) <= 0.002001


@pytest.mark.parametrize(
    ("elevation", "end"), [([102.4, 100], "leaves_end"), ([100, 102.4], "leaves_start")]
)
def test_what_leaves_an_end_is_limited(elevation, end):
    road = SHORT | {"elevation": elevation}
    leaving = checked([60], road)[end][0]
    for share, broken in ((1.001, None), (0.999, "max_leaving")):
        assert failing(checked([60], road, max_leaving=share * leaving)) == [broken]
    assert laid_out(road, max_leaving=0.002)[end][0] <= 0.002


def test_an_inflow_reaches_the_first_inlet_below_it():
    inflows = {
        "station": [49, 51, 51],
        "area": [0.05, None, None],
        "runoff_coefficient": [0.6, None, None],
        "flow": [None, 0.004, 0.003],
        "check_flow": [None, 0.008, 0.005],
    }
    table = checked([50, 100], SHORT, inflows=inflows, check_intensity=240)
    lot = 0.6 * 120 * 0.05 / 360
    assert table["own_flow"].to_list() == pytest.approx(
        [50 * PER_METRE + it for it in (lot, 0.007)]
    )
    assert table["chk_flow"][0] == pytest.approx(2 * table["own_flow"][0])
    assert table["known_flow", "check_flow"].row(1) == pytest.approx((0.007, 0.013))


def test_each_gutter_is_a_road_of_its_own():
    table = laid_out(**BOTH, max_leaving=0.02)
    for side, width in (("left", 12), ("right", 6)):
        own, alone = table.filter(side=side), laid_out(drained_width=width, max_leaving=0.01)
        assert own["passes"].all()
        assert 0 < len(own) <= len(alone)
        assert set(own["id"].str.head(1)) == {side[0].upper()}
        gutter = 108 - 0.02 * own["station"].to_numpy() - 0.02 * width
        assert own["elevation"].to_numpy() == pytest.approx(gutter)
    assert table["leaves_end"][0] <= 0.02
    assert table["captured"].sum() + table["leaves_end"][0] == pytest.approx(400 * 1.5 * PER_METRE)


def test_a_zone_and_an_inflow_keep_to_their_side():
    inlets = {"id": ["a", "b"], "station": [55, 55], "side": ["Lt", "Rt"]}
    given = {"zones": {"start": [50], "end": [60], "side": ["right"]}}
    given["inflows"] = {"station": [10], "flow": [0.005], "side": ["left"]}
    table = laid_out(SHORT, **BOTH, **given, inlets=inlets, place=False)
    assert failing(table) == [None, "zone"]
    assert table["own_flow"].to_list() == pytest.approx([55 * PER_METRE + 0.005, 27.5 * PER_METRE])


def test_pavement_drains_to_the_side_that_it_slopes_to():
    table = laid_out(SHORT, **BOTH | {"left_slope": -0.02}, fixed=[100])
    assert table["side"].to_list() == ["right"]
    assert table["total_flow"][0] == pytest.approx(100 * 1.5 * PER_METRE)


REVERSAL = BOTH | {"station": [0, 60, 140, 200], "elevation": [106, np.nan, np.nan, 100]}
REVERSAL |= {"left_slope": [0.02, 0.02, -0.02, -0.02], "left_width": 4, "transitions": "linear"}


@pytest.mark.parametrize(("given", "most"), [({}, 0.1 * CFS), ({"max_crossing": 0.0015}, 0.0015)])
def test_what_passes_a_reversal_is_limited_and_crosses_the_road(given, most):
    table = laid_out(REVERSAL, **given)
    last = table.filter(side="left").row(-1, named=True)
    assert last["bypass"] + (100 - last["station"]) * PER_METRE / 3 <= most
    assert table["passes"].all()
    assert table["captured"].sum() + table["leaves_end"][0] == pytest.approx(
        200 * PER_METRE * 10 / 12
    )


@pytest.mark.parametrize(("share", "broken"), [(0.999, None), (1.001, "max_crossing")])
def test_both_sides_of_the_usual_crossing(share, broken):
    """The inlet takes all, so what crosses fell below it."""
    road = REVERSAL | {"left_slope": [0.02, -0.02, -0.02, -0.02], "transitions": "step"}
    at = 60 - share * 0.1 * CFS / (PER_METRE / 3)
    inlets = {"id": ["a"], "station": [at], "side": ["left"]}
    table = laid_out(road, inlets=inlets, place=False, inlet_length=6, max_spread=4)
    assert (table["bypass"][0], failing(table)) == (0, [broken])


def test_a_transition_makes_a_low_point_in_one_gutter():
    """The left gutter rises 12 m x 2% in 30 m, or 0.8%, on a road that falls 0.5%."""
    road = BOTH | {"station": [0, 50, 80, 120], "elevation": [100.6, np.nan, np.nan, 100]}
    table = laid_out(road, left_slope=[0.04, 0.04, 0.02, 0.02], transitions="linear")
    assert table.filter(role="sag")["side", "station"].rows() == [("left", 50)]


@pytest.mark.parametrize(("costs", "name"), [([1, 10], "Short"), ([1.1, 1.0], "Long")])
def test_the_catalogues_prices_choose_the_inlet(costs, name):
    table = laid_out(catalog=SIZES | {"cost": costs}, inlet_length=None)
    entry = SIZES["name"].index(name)
    assert set(table["name", "cost", "inlet_length"].rows()) == {
        (name, costs[entry], SIZES["inlet_length"][entry])
    }
    assert len(table) == len(laid_out(inlet_length=SIZES["inlet_length"][entry]))


def test_a_mixed_catalogue_costs_no_more_than_any_one_entry():
    catalog = pl.DataFrame(SIZES | {"cost": [1.0, 2.4]})
    mixed, *alone = (laid_out(VALLEY, catalog=it) for it in (catalog, catalog[:1], catalog[1:]))
    assert mixed["passes"].all()
    assert mixed["cost"].sum() <= min(it["cost"].sum() for it in alone)


def test_use_keeps_an_entry_to_its_place():
    catalog = {
        "name": ["Grate", "Curb"],
        "cost": [1, 50],
        "use": ["grade", "sag"],
        "inlet_length": [0.9, 3],
        "inlet_type": ["grate", "curb"],
        "grate_type": ["curved_vane", None],
        "grate_width": [0.6, None],
    }
    expected = {("grade", "Grate"), ("flanking", "Curb"), ("sag", "Curb")}
    for costs in ([1, 50], [50, 1]):
        assert (
            set(laid_out(VALLEY, catalog=catalog | {"cost": costs})["role", "name"].rows())
            == expected
        )


def test_a_given_inlet_is_the_entry_that_it_names():
    inlets = {"id": ["a", "b"], "station": [50, 100], "name": ["LONG", None]}
    table = laid_out(SHORT, catalog=SIZES | {"cost": [1, 10]}, inlets=inlets)
    assert table["id", "name"].rows() == [("a", "Long"), ("b", "Short")]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_route_gives_the_same_numbers_from_layouts_table(format, client):
    storms = {"idf": "a=900,b=6,c=0.8", "check_idf": "a=1300,b=6,c=0.8"}
    road = REVERSAL | {
        "station": [0, 60, 140, 250, 400],
        "elevation": [107, np.nan, np.nan, 100, 103],
    }
    road |= {"left_slope": [0.02, 0.02, -0.02, -0.02, -0.02], "curve_length": [0, 0, 0, 60, 0]}
    road |= storms | {"rainfall_intensity": None, "station_ahead": [np.nan, 1000, *[np.nan] * 3]}
    road |= {"check_factor": 1.25, "check_max_spread": 3.2, "catalog": SIZES | {"cost": [1, 2]}}
    road["inflows"] = {
        "station": [30, 180, 330],
        "side": ["left", "right", "right"],
        "area": [0.02, 0.2, None],
        "runoff_coefficient": [0.7, 0.3, None],
        "inlet_time": [8, 25, None],
        "flow": [None, None, 0.004],
        "check_flow": [None, None, 0.006],
    }
    designed = laid_out(road)
    project = {"format_version": 1, "calculation": "/curb-inlet/layout", "values": {}, "tables": {}}
    for name, it in (SECTION | road).items():
        if isinstance(it, dict):
            project["tables"][name] = {"rows": pl.DataFrame(it, strict=False).to_dicts()}
        elif it is not None and not isinstance(it, list):
            project["values"][name] = it
    profile = pl.DataFrame(
        {name: it for name, it in road.items() if isinstance(it, list)}, strict=False
    )
    project["tables"]["profile"] = {"text": profile.fill_nan(None).write_csv()}
    saved = client.post("/run", params={"format": format}, json=project)
    assert saved.is_success, saved.text
    again = client.post(
        "/curb-inlet/route", params=storms | {"format": "json"}, content=saved.content
    )
    assert again.is_success, again.text
    routed = pl.DataFrame(again.json())
    assert {"sag", "flanking", "grade"} == set(designed["role"])
    for name in (
        "total_flow",
        "captured",
        "spread",
        "pond_flow",
        "blocked_spread",
        "chk_flow",
        "chk_spread",
        "tc",
        "ca_captured",
    ):
        np.testing.assert_allclose(
            routed[name].to_numpy(), designed[name].to_numpy(), rtol=1e-7, err_msg=name
        )
    assert list(routed["passes"]) == [True] * len(designed)


# By symmetry the low point is at 250.
EVEN = {"station": [0, 250, 500], "elevation": [105, 100, 105], "curve_length": [0, 60, 0]}


@pytest.mark.parametrize(
    ("start", "end", "broken"),
    [(252.8, 260, "zone"), (252.9, 260, None), (240, 249.9, None), (240, 250, "zone")],
)
def test_a_sags_given_inlet_is_kept_from_zones_where_it_stands(start, end, broken):
    # It is 3 m long, so it reaches from 249.9 to 252.9.
    zones = {"start": [start], "end": [end]}
    assert failing(checked([251.4], EVEN, zones=zones, flanking=False, max_spread=6)) == [broken]


def test_a_sag_on_a_bridge_fails_on_the_zone():
    table = laid_out(EVEN, zones={"start": [200], "end": [300]})
    assert table.filter(passes=False)["station", "governed_by"].rows() == [(250, "zone")]


@pytest.mark.parametrize("place", [True, False])
def test_two_inlets_that_meet_over_a_low_point_are_both_kept(place):
    twins = {"id": ["a", "b"], "station": [248.5, 251.5]}
    table = laid_out(EVEN, inlets=twins, place=place)
    assert table.filter(pl.col("id").is_in(twins["id"]))["role"].to_list() == ["sag", "flanking"]
    assert table["captured"].sum() == pytest.approx(500 * PER_METRE)


def test_many_lengths_in_a_sag_take_little_memory():
    sizes = range(25)
    catalog = {
        "name": [f"No. {it}" for it in sizes],
        "cost": [3000 + 200 * it for it in sizes],
        "inlet_length": [1 + 0.16 * it for it in sizes],
    }
    tracemalloc.start()
    try:
        table, peak = laid_out(EVEN, catalog=catalog), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (table["passes"].all(), peak < 100e6) == (True, True)


def test_a_zone_may_say_that_it_is_on_both_sides():
    zones = b"start,end,side\n40,60,Both\n"
    inlets = {"id": ["a", "b"], "station": [50, 50], "side": ["L", "R"]}
    table = laid_out(SHORT, **BOTH, zones=zones, inlets=inlets, place=False)
    assert failing(table) == ["zone", "zone"]


def test_an_inlet_that_misses_the_low_point_says_where_that_is():
    table = checked([245], EVEN)
    assert failing(table) == ["no_inlet"]
    assert "the low point at station 250" in table["message"][0]


@pytest.mark.parametrize(("at", "broken"), [(251.504, None), (251.506, "no_inlet")])
def test_an_inlet_that_ends_within_5_mm_of_the_low_point_covers_it(at, broken):
    assert failing(checked([at], EVEN, flanking=False, max_spread=6)) == [broken]


def test_a_limit_that_cannot_hold_leaves_the_rest_of_the_road_drained():
    catalog = {"name": ["Short", "Long"], "cost": [3000, 5400], "inlet_length": [1, 3]}
    table = laid_out(station=[0, 1000], elevation=[11, 1], catalog=catalog, max_leaving=0)
    assert failing(table) == [None] * (len(table) - 1) + ["max_leaving"]
    assert table["spread"].max() <= SECTION["max_spread"]


def test_a_time_of_travel_is_tried_only_where_the_water_travels_so_long():
    """By hand: 756 m2 of C A on the road and 2,400 on the lawn, whole at 60 minutes and 35 mm/h.

    The gutter further down takes over 15 minutes, at which this inlet would get 17% more.
    """
    lawn = {"station": [30], "area": [0.8], "runoff_coefficient": [0.3], "inlet_time": [60]}
    rain = {"idf": "5:100,10:100,15:95,30:60,60:35", "rainfall_intensity": None}
    road = {"station": [0, 1500], "elevation": [109, 100]}
    first = checked([70], road, inflows=lawn, **rain).row(0, named=True)
    assert (first["tc"], first["own_flow"]) == pytest.approx((60, 35 * 3156 / 3.6e6))
