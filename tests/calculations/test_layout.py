"""Where `layout` puts inlets on one gutter, and what it says of them."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hydrorate import curb_inlet
from hydrorate.hydraulics.rainfall import travel_times
from roads import (
    PER_METRE,
    SECTION,
    VALLEY,
    checked,
    failing,
    gutter_flow,
    laid_out,
    refusal,
    remarked,
    seeded_road,
    stations,
)

CHECK = {"check_intensity": 200}


def test_example_5_6_travel_time():
    """The spread grows from 3.28 to 9.84 ft over 330 ft. The manual prints 1.7 minutes."""
    street = {"longitudinal_slope": 0.03, "cross_slope": 0.02, "manning_n": 0.016, "units": "us"}
    first, last = curb_inlet.gutter(max_spread=[3.28, 9.84], **street).carried
    flows = first + (last - first) * (np.arange(100) + 0.5) / 100
    areas = flows / curb_inlet.gutter(flow=flows, **street).velocity
    assert travel_times(np.full(100, 3.3), flows, areas)[-1] / 60 == pytest.approx(1.69, abs=0.01)


EXAMPLE_7_9 = {
    "units": "us",
    "cross_slope": 0.04,
    "manning_n": 0.016,
    "runoff_coefficient": 0.73,
    "idf": "5:7.1,10:5.9,15:5.1",
    "inlet_type": "grate",
    "grate_type": "p_1_7_8_4",
    "grate_width": 2,
    "inlet_length": 3,
    "curb_height": 0.5,
}


def test_example_7_9_first_two_inlets():
    """0.64 acres drain to 20+00, and 0.35 to the next, at the most of 360 ft further on."""
    road = {
        "station": [1344, 2000, 2400],
        "elevation": [100, np.nan, 100 - 0.03 * 1056],
        "drained_width": np.array([0.64 / 656, 0.35 / 360, 0.35 / 360]) * 43560,
    }
    table = curb_inlet.layout(**road, **EXAMPLE_7_9, max_spread=6.6, fixed=[2000, 2360])
    assert table["station"].to_list() == pytest.approx([2000, 2360])
    assert table["inlet_time"].to_list() == [5, 5]
    # As printed. The manual takes an acre-inch an hour as 1 cfs, which is 0.8% low.
    printed = {"total_flow": [3.32, 2.74], "spread": [5.99, 5.6], "captured": [2.39, 2.05]}
    for name, values in printed.items():
        assert table[name].to_list() == pytest.approx(values, rel=0.015)


def test_example_7_10_flanking_inlets():
    """38.16 ft by the manual's equation, to the foot. It prints 38.5, from a rounded depth."""
    road = {
        "station": [0, 500, 1000],
        "elevation": [112.5, 100, 112.5],
        "curve_length": [0, 500, 0],
    }
    section = {"drained_width": 10, "rainfall_intensity": 4, "max_spread": 9.84}
    table = laid_out(road, **section, inlet_length=10, opening_height=0.5, units="us")
    assert (stations(table, "sag"), stations(table, "flanking")) == ([500], [462, 538])
    assert table["passes"].all()


GRATE = {"grate_type": "curved_vane", "grate_width": 0.6, "inlet_length": 0.9}
KINDS = [
    {},
    {"gutter_depression": 0.05, "gutter_width": 0.6, "inlet_length": 2.0},
    {"inlet_type": "grate", **GRATE},
    {"inlet_type": "combination", **GRATE, "inlet_length": 2.0, "grate_length": 0.9},
    {"inlet_type": "slotted", "slot_width": 0.045},
]


@pytest.mark.parametrize("kind", KINDS)
def test_a_steady_grade_needs_as_many_inlets_as_spacing_says(kind):
    section = {name: it for name, it in (SECTION | kind).items() if name != "opening_height"}
    apart = curb_inlet.spacing(longitudinal_slope=0.02, **section)
    down, up = (laid_out(elevation=it, **kind) for it in ([108, 100], [100, 108]))
    assert len(down) == len(up) == len(np.arange(apart.first_spacing, 400, apart.spacing))
    assert down["passes"].all()
    assert stations(up) == pytest.approx(400 - down["station"].to_numpy()[::-1])
    assert up["leaves_start"][0] == pytest.approx(down["leaves_end"][0])


@pytest.mark.parametrize(("share", "count"), [(0.999, 0), (1.001, 1)])
def test_the_first_inlet_comes_when_the_gutter_is_full(share, count):
    length = share * gutter_flow(2.5) / PER_METRE
    assert len(laid_out(station=[0, length], elevation=[100, 100 - 0.02 * length])) == count


@pytest.mark.parametrize(
    ("limit", "spread", "given"),
    [
        ("max_spread", 2.5, {}),
        ("curb_height", 2.0, {"curb_height": 0.04}),
        ("crown_width", 2.2, {"crown_width": 2.2}),
    ],
)
def test_each_limit_on_the_water_is_named_and_kept(limit, spread, given):
    full = gutter_flow(spread) / PER_METRE
    for share, broken in ((0.999, None), (1.001, limit)):
        road = {"station": [0, full + 5], "elevation": [100, 100 - 0.02 * (full + 5)]}
        table = checked([share * full], road, **given)
        assert (failing(table), table["governed_by"][0]) == ([broken], limit)
    assert laid_out(**given)["spread"].max() <= spread


@pytest.mark.parametrize(("given", "step"), [({}, 0.5), ({"station_step": 5}, 5)])
def test_stations_are_round(given, step):
    table = laid_out(station=[0.13, 400.13], **given)
    assert set(table["station"] % step) == {0}
    assert table["passes"].all()


def test_stations_in_us_units_are_whole_feet():
    section = {"drained_width": 40, "rainfall_intensity": 5, "max_spread": 8, "inlet_length": 10}
    table = laid_out(
        station=[0.3, 1500], elevation=[130, 100], **section, opening_height=0.5, units="us"
    )
    assert set(table["station"] % 1) == {0}


def test_fixed_stations_and_the_greatest_spacing_are_kept():
    table = laid_out(fixed=[50, 333.3, 400], max_spacing=40)
    assert stations(table, "fixed") == [50, 333.3, 400]
    assert table["station"].diff().max() <= 40
    assert table["passes"].all()
    assert (table["leaves_start"][0], table["leaves_end"][0]) == pytest.approx(
        (0, table["bypass"][-1])
    )


SHORT = {"station": [0, 120], "elevation": [102.4, 100]}


@pytest.mark.parametrize(
    ("second", "given", "broken"),
    [
        (100, {"max_spacing": 50}, None),
        (100.1, {"max_spacing": 50}, "max_spacing"),
        (63, {"min_spacing": 10}, None),
        (62.9, {"min_spacing": 10}, "min_spacing"),
    ],
)
def test_both_sides_of_the_spacings(second, given, broken):
    """The least is the clear gap, between inlets of 3 m."""
    assert failing(checked([50, second], SHORT, **given)) == [broken, None]


@pytest.mark.parametrize(("given", "gap"), [({}, 3), ({"min_spacing": 8}, 8)])
def test_crowded_inlets_keep_their_gap(given, gap):
    table = laid_out(SHORT, inflows={"station": [100], "flow": [0.04]}, max_leaving=0.01, **given)
    assert 3 + gap <= table["station"].diff().min() < 20
    assert table["passes"].all()


def test_a_row_without_an_elevation_only_changes_the_section():
    road = {"station": [0, 100, 400], "elevation": [108, np.nan, 100]}
    table = checked([80, 200, 380], road, drained_width=[12, 6, np.nan])
    assert table["own_flow"].to_list() == pytest.approx(PER_METRE * np.array([80, 20 + 50, 90]))
    assert set(table["longitudinal_slope"]) == {-0.02}


@pytest.mark.parametrize(
    "curve",
    [
        {"curve_k": [0, 15, 0]},
        {"curve_radius": [0, 1500, 0]},
        {"curve_radius": [0, -1500, 0]},
        {"curve_in": [0, 30, 0], "curve_out": [0, 30, 0]},
        {"curve_length": [0, 60, 0], "curve_k": [0, 15.4, 0]},
    ],
)
def test_the_ways_to_give_a_curve_agree(curve):
    """60 m between grades that differ by 4% is a K of 15 and a radius of 1,500 m."""
    road = {"station": [0, 100, 200], "elevation": [102, 100, 102]}
    assert_frame_equal(laid_out(road, **curve), laid_out(road, curve_length=[0, 60, 0]))


def test_an_unequal_curve_moves_the_low_point():
    """Under its point the grade is (20 x -2% + 60 x 2%) / 80 = 1%, so it is 0 after 2/3 of 20 m."""
    road = {"station": [0, 100, 200], "elevation": [102, 100, 102]}
    table = laid_out(road, curve_in=[0, 20, 0], curve_out=[0, 60, 0])
    assert stations(table, "sag") == pytest.approx([80 + 40 / 3], abs=0.25)


@pytest.mark.parametrize("rise", [0, 0.001])
def test_curves_that_touch_make_one_sag(rise):
    """Two halves of a parabola of 80 m, with their common grade level or nearly so."""
    halves = {"station": [0, 80, 120, 200], "elevation": [102, 100.4, 100.4 + rise, 102]}
    table = laid_out(halves, curve_length=[0, 40, 40, 0])
    assert (stations(table, "sag"), len(stations(table, "flanking"))) == ([100], 2)


@pytest.mark.parametrize("at", [253.5, 255, 255.9])
def test_flanking_inlets_keep_clear_of_a_given_inlet_beside_the_low_point(at):
    table = laid_out(VALLEY, fixed=[at])
    assert stations(table, "sag") == [at]
    assert table["station"].diff().min() > 3
    assert table["passes"].all()


def test_a_sag_with_another_outlet_needs_no_flanking_inlets():
    road = {"station": [0, 30, 60], "elevation": [100.6, 100, 100.6], "curve_length": [0, 40, 0]}
    assert laid_out(road)["role"].to_list() == ["flanking", "sag", "flanking"]
    alone = laid_out(road, flanking=False)
    assert alone["role", "passes", "blocked_spread"].rows() == [("sag", True, None)]
    assert alone["total_flow"][0] == pytest.approx(60 * PER_METRE)
    assert failing(checked([30], road)) == ["flanking"]
    assert failing(checked([30], road, flanking=False)) == [None]
    assert failing(checked([10], road, flanking=False)) == ["no_inlet"]


def test_a_pond_gets_no_help_from_its_flanking_inlets():
    """By hand: all the rain, over a grate's weir of HEC-22's 1.66 (L + 2 W) d^1.5."""
    road = {"station": [0, 200, 400], "elevation": [106, 100, 106], "curve_length": [0, 100, 0]}
    grate = {
        "inlet_type": "grate",
        "grate_type": "p-50x100",
        "grate_width": 0.6,
        "inlet_length": 0.6,
    }
    given = grate | {"drained_width": 5, "rainfall_intensity": 125, "max_spread": 3}
    sag = checked([193.5, 200, 206.5], road, **given).row(1, named=True)
    flow = 0.9 * 125 * 5 * 400 / 3.6e6
    assert sag["pond_flow"] == pytest.approx(flow)
    assert sag["spread"] == pytest.approx((flow / 1.66 / 1.8) ** (2 / 3) / 0.02 + 0.3, rel=0.01)
    # Each flanking inlet takes half, 6.5 m up a parabola whose grade changes 6% in 100 m.
    blocked = (flow / 2 / 1.66 / 1.8) ** (2 / 3) + 0.0006 * 6.5**2 / 2
    assert sag["blocked_spread"] == pytest.approx(blocked / 0.02 + 0.3, rel=0.01)
    assert not sag["passes"]
    designed = laid_out(road, **given)
    assert designed["passes"].all()
    assert max(designed["spread"].max(), designed["blocked_spread"].max()) <= 3


SHALLOW = {"station": [0, 60, 80, 120], "elevation": [101.2, 100, 100.06, 99]}


@pytest.mark.parametrize(("rain", "broken"), [(200, None), (500, "check_spill")])
def test_a_pond_that_spills_in_the_check_storm_does_not_pass(rain, broken):
    """80 m drain to a weir of 1.6 x 3 m, which is 0.046 or 0.085 m deep under a brim of 0.06 m."""
    given = {"check_intensity": rain, "check_max_depth": 0.15, "max_spread": 3, "flanking": False}
    table = checked([60], SHALLOW, **given)
    assert (failing(table), table["check_ok"][0]) == ([broken], not broken)


def test_a_pond_is_kept_under_the_high_point_beside_it():
    road = {"station": [0, 200, 203, 300], "elevation": [104, 100, 100.015, 98]}
    assert laid_out(road, flanking=False).filter(role="sag")["curb_depth"][0] <= 0.015
    assert failing(checked([120, 200], road, max_spread=4, flanking=False)) == [None, "spill"]


def test_a_cross_slope_changes_as_transitions_says():
    """By hand from Eq. 5.2: halfway from 2% to 0.5%, the slope is 1.25%."""
    road = {"station": [0, 40, 80, 100], "elevation": [102, np.nan, np.nan, 100]}
    road["cross_slope"] = [0.02, 0.02, 0.005, np.nan]
    for how, slope in (("linear", 0.0125), ("step", 0.02)):
        spread = checked([60], road, transitions=how)["spread"][0]
        assert gutter_flow(spread, cross_slope=slope) == pytest.approx(60 * PER_METRE)


def test_a_paved_lot_is_not_thinned_by_the_slow_road_above_it():
    """By hand: the lot alone, 30 m by 90 m, at the intensity of 5 minutes."""
    road = {"station": [0, 400, 430, 440], "elevation": [101.76, np.nan, np.nan, 100]}
    given = {"rainfall_intensity": None, "idf": "5:120,10:70,15:50,30:30,60:20"}
    table = checked([431], road, drained_width=[2, 90, 2, 2], **given)
    assert table["total_flow"][0] >= 0.9 * 120 * 30 * 90 / 3.6e6
    assert failing(table) == ["max_spread"]


@pytest.mark.parametrize(("grade", "flat"), [(0.001, True), (0.00299, True), (0.003, False)])
def test_a_grade_under_hec_22s_least_is_in_doubt(grade, flat):
    table = laid_out(station=[0, 100], elevation=[100, 100 - 100 * grade], fixed=[50])
    assert set(table["status"]) == {"extrapolated" if flat else "ok"}
    assert set(remarked(table, "flat_grade")) == {flat}


def test_a_flat_stretch_marks_only_its_own_inlet():
    road = {"station": [0, 150, 161, 400], "elevation": [108, 105, 105, 100]}
    table = checked([100, 200, 300], road)
    assert table["status"].to_list() == ["ok", "extrapolated", "ok"]
    assert "ok" in laid_out(road)["status"]


@pytest.mark.parametrize(("curve", "flat"), [(203, False), (203.4, True)])
def test_a_long_sag_curve_is_in_doubt(curve, flat):
    """Between grades of 2%, K passes HEC-22's 50.8 m (167 ft) at a length of 203.2 m."""
    road = {"station": [0, 250, 500], "elevation": [105, 100, 105], "curve_length": [0, curve, 0]}
    assert remarked(laid_out(road).filter(role="sag"), "flat_sag") == [flat]


def test_a_doubtful_input_marks_only_the_inlets_that_its_water_reaches():
    road = {"station": [0, 200, 300, 350, 500], "elevation": [100, 104, np.nan, np.nan, 98]}
    rain = [120, 120, 4.7, 120, 120]
    table = checked([50, 280, 380, 480], road, rainfall_intensity=rain, extrapolate=True)
    assert table["status"].to_list() == ["ok", "ok", "extrapolated", "extrapolated"]
    assert remarked(table, "upstream") == [False, False, False, True]


def test_a_time_outside_the_idf_is_in_doubt_where_no_inlet_stands():
    slow = {"station": [0, 700], "elevation": [102.1, 100], "drained_width": 1}
    slow |= {"rainfall_intensity": None, "idf": "5:60,10:40"}
    assert refusal(slow).code == "outside_idf"
    assert laid_out(slow, fixed=[20])["status", "codes"].rows() == [("extrapolated", "outside_idf")]
    assert laid_out(slow, idf="5:60,10:40,120:10").is_empty()


def test_where_nothing_passes_the_best_layout_says_what_fails():
    """No inlet can stand above the 0.1 m3/s that enters at the top, which is too wide."""
    table = laid_out(inflows={"station": [0], "flow": [0.1]})
    assert failing(table)[0] == "max_spread"
    assert stations(table)[0] < 10
    assert failing(table)[-2:] == [None, None]


@pytest.mark.parametrize(
    ("limit", "result", "most"),
    [
        ("check_max_spread", "chk_spread", 2.5),
        ("check_max_depth", "chk_depth", 0.05),
        ("check_max_dv", "chk_dv", 0.045),
    ],
)
def test_the_check_storm_moves_inlets(limit, result, most):
    plain, held = laid_out(**CHECK), laid_out(**CHECK, **{limit: most})
    assert stations(plain) == stations(laid_out())
    assert plain[result].max() > most >= held[result].max()
    assert len(held) > len(plain)
    assert held["check_ok"].all()
    assert limit in failing(checked(stations(plain), **CHECK, **{limit: most}))


@pytest.mark.parametrize(("limit", "passes"), [(3.0, True), (2.95, False)])
def test_the_check_storm_is_judged_on_a_run_with_no_inlet(limit, passes):
    """0.09 m3/s leaves at station 0, 2.98 m wide by HEC-22's gutter equation."""
    road = {"station": [0, 150, 200], "elevation": [100, 103, 102]}
    assert checked([200], road, **CHECK, check_max_spread=limit)["check_ok"][0] == passes


def test_the_water_is_judged_between_inlets_too():
    """The gutter is widest at the end of a slack stretch, above the inlet."""
    road = {"station": [0, 100, 150], "elevation": [110, 109.5, 106]}
    table = checked([110], road)
    assert table["spread"][0] < 2.5
    assert failing(table) == ["max_spread"]


@pytest.mark.parametrize(("factor", "c"), [(1.1, 0.99), (1.25, 1.0)])
def test_check_factor_raises_c_up_to_one(factor, c):
    lawn = {"station": [50], "area": [0.1], "runoff_coefficient": [0.4]}
    table = checked([100], SHORT, **CHECK, check_factor=factor, inflows=lawn)
    assert table["chk_flow"][0] == pytest.approx((c * 1200 + 0.4 * factor * 1000) * 200 / 3.6e6)
    assert table["total_flow"][0] == pytest.approx((0.9 * 1200 + 400) * 120 / 3.6e6)


def test_given_inlets_keep_their_ids_which_no_other_takes():
    inlets = {"id": ["CB-9", "I1"], "station": [300, 100]}
    table = laid_out(inlets=inlets, place=False)
    assert table["id", "bypass_to", "station"].rows() == [("I1", "CB-9", 100), ("CB-9", None, 300)]
    assert failing(table) == [None, "max_spread"]
    completed = laid_out(inlets=inlets)
    assert completed.filter(role="fixed")["id"].to_list() == ["I1", "CB-9"]
    assert completed["id"].is_unique().all()
    assert completed["passes"].all()


@pytest.mark.parametrize("seed", range(4))
def test_fixing_inlets_where_they_stand_changes_nothing(seed):
    road = seeded_road(seed, points=3)
    free = laid_out(road)
    for place in (True, False):
        again = laid_out(road, inlets=free["id", "station"], place=place)
        assert_frame_equal(again.drop("role"), free.drop("role"))
    for station in stations(free):
        assert_frame_equal(laid_out(road, fixed=[station]).drop("role"), free.drop("role"))


@pytest.mark.parametrize("seed", range(4))
def test_a_tighter_limit_never_costs_less(seed):
    road = seeded_road(seed, points=3)
    loose = laid_out(road)
    tighter = [
        {"max_spread": road["max_spread"] * 0.95},
        {"max_spacing": 60},
        {"max_leaving": 0.01},
        CHECK | {"check_max_spread": 2.8},
    ]
    for table in (laid_out(road, **it) for it in tighter[seed % 2 :: 2]):
        assert table["passes"].all()
        assert len(table) >= len(loose)


@pytest.mark.parametrize("seed", range(8))
def test_more_area_never_gives_less_flow(seed):
    rng = np.random.default_rng(seed)
    lots = pl.DataFrame(
        {
            "station": rng.uniform(0, 400, 5),
            "area": rng.uniform(0.01, 0.2, 5),
            "runoff_coefficient": rng.uniform(0.2, 0.9, 5),
            "inlet_time": rng.uniform(5, 50, 5),
        }
    )
    rain = {"rainfall_intensity": None, "idf": "a=900,b=6,c=0.8"}
    flows = [
        checked([130, 260, 400], inflows=lots[:count], **rain)["total_flow"] for count in (1, 3, 5)
    ]
    assert (np.diff(flows, axis=0) >= -1e-12).all()
    assert flows[2].sum() > flows[0].sum()


def test_the_gutters_table_follows_the_water():
    inlet = checked([100], SHORT).row(0, named=True)
    gutter = checked([100], SHORT, result_table="gutters")
    assert gutter["station"].is_sorted()
    assert gutter.filter(station=100)["flow"].to_list() == pytest.approx(
        [inlet["total_flow"], inlet["bypass"]]
    )
    above = gutter.filter(pl.col("station") < 100)
    assert above["flow"].to_numpy() == pytest.approx(
        above["station"].to_numpy() * PER_METRE, abs=1e-6
    )
    assert gutter_flow(above["spread"].to_numpy()) == pytest.approx(above["flow"].to_numpy())
    assert gutter["elevation"].to_numpy() == pytest.approx(
        102.4 - 0.02 * gutter["station"].to_numpy()
    )
    assert gutter["flow"][-1] == pytest.approx(inlet["leaves_end"])
    assert set(gutter["max_spread"]) == {2.5}
