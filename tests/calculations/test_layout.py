import numpy as np
import polars as pl
import pytest

from hydrorate import Refused, curb_inlet
from hydrorate.hydraulics.rainfall import travel_times
from roads import SECTION, VALLEY, march, seeded_road, turning_points

SLOPE = {"station": [0, 1000], "elevation": [120, 100]}
NO_RAIN = {name: value for name, value in SECTION.items() if name != "rainfall_intensity"}
SEEDS = range(12)


def stations(table, *roles):
    return table.filter(pl.col("role").is_in(roles))["station"].to_list()


def on_grade(table):
    return stations(table, "grade", "flanking", "fixed")


def refusal(**given):
    with pytest.raises(Refused) as refused:
        curb_inlet.layout(**{**VALLEY, **SECTION, **given})
    return refused.value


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
    """38.16 ft by the manual's equation. It prints 38.5, from a depth rounded to 0.2 ft."""
    road = {
        "station": [0, 500, 1000],
        "elevation": [112.5, 100, 112.5],
        "curve_length": [0, 500, 0],
    }
    section = {"drained_width": 20, "rainfall_intensity": 4, "max_spread": 9.84}
    inlet = {"inlet_length": 10, "opening_height": 0.5}
    table = curb_inlet.layout(**road, **SECTION | section | inlet, units="us")
    assert stations(table, "sag") == pytest.approx([500])
    assert stations(table, "flanking") == pytest.approx([500 - 38.16, 500 + 38.16], abs=0.05)


GRATE = {"grate_type": "curved_vane", "grate_width": 0.6, "inlet_length": 0.9}
KINDS = [
    {},
    {"gutter_depression": 0.05, "gutter_width": 0.6, "inlet_length": 2.0},
    {"inlet_type": "grate", **GRATE},
    {"inlet_type": "combination", **GRATE, "inlet_length": 2.0, "grate_length": 0.9},
    {"inlet_type": "slotted", "slot_width": 0.045},
]


@pytest.mark.parametrize("kind", KINDS)
def test_a_steady_grade_gives_the_stations_of_spacing(kind):
    section = {name: it for name, it in (SECTION | kind).items() if name != "opening_height"}
    apart = curb_inlet.spacing(longitudinal_slope=0.02, **section)
    expected = np.arange(apart.first_spacing, 1000, apart.spacing)
    assert curb_inlet.layout(**SLOPE, **section)["station"].to_numpy() == pytest.approx(expected)
    uphill = curb_inlet.layout(station=[0, 1000], elevation=[100, 120], **section)
    assert uphill["station"].to_numpy() == pytest.approx(1000 - expected[::-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_march_finds_no_spread_over_the_limit_and_no_water_lost(seed):
    road = seeded_road(seed)
    table = curb_inlet.layout(**road)
    worst, flows, feet = march(road, on_grade(table))
    assert worst <= 1 + 1e-6
    assert table["spread_ok"].all()
    ours = table.filter(pl.col("role") != "sag")["total_flow"]
    assert [flows[it] for it in on_grade(table)] == pytest.approx(ours.to_list(), rel=1e-5)

    rain = road["runoff_coefficient"] * road["drained_width"] * road["rainfall_intensity"] / 3.6e6
    leaving = table["leaves_start"][0] + table["leaves_end"][0]
    assert table["captured"].sum() + leaving == pytest.approx(rain[:-1] @ np.diff(road["station"]))
    ponded = table.filter(role="sag")["captured"].sum()
    assert ponded + leaving == pytest.approx(sum(feet), rel=1e-5)
    assert len(stations(table, "flanking")) == 2 * len(stations(table, "sag"))
    assert set(np.round(stations(table, "sag"), 6)) <= set(np.round(turning_points(road), 6))


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_no_freely_placed_inlet_can_be_spared(seed):
    road = seeded_road(seed, points=4)
    table = curb_inlet.layout(**road)
    assert stations(table, "grade")
    for spared in stations(table, "grade"):
        assert march(road, [it for it in on_grade(table) if it != spared])[0] > 1


@pytest.mark.parametrize("seed", SEEDS)
def test_each_inlet_takes_the_rain_of_its_own_travel_time(seed):
    road = seeded_road(seed)
    del road["rainfall_intensity"]
    table = curb_inlet.layout(**road, idf="a=900,b=6,c=0.8", inlet_time=2)
    assert table["inlet_time"].max() > 2
    worst, flows, _ = march(road, on_grade(table), lambda time: 900 / (max(time, 2) + 6) ** 0.8)
    ours = table.filter(pl.col("role") != "sag")["total_flow"]
    assert [flows[it] for it in on_grade(table)] == pytest.approx(ours.to_list(), rel=0.003)
    assert worst <= 1.001
    assert table["spread_ok"].all()


def test_an_inlet_timed_by_travel_stands_where_the_spread_meets_its_limit():
    table = curb_inlet.layout(**VALLEY, **NO_RAIN, idf="5:63,10:45,15:36").filter(role="grade")
    assert (table["inlet_time"] > 5).all()
    assert table["spread"].to_list() == pytest.approx([2.5, 2.5], rel=1e-4)


def test_the_curb_limits_the_water_too():
    table = curb_inlet.layout(
        **SLOPE, **SECTION | {"max_spread": 6, "cross_slope": 0.04}, curb_height=0.1
    )
    assert table["curb_depth"].to_numpy() == pytest.approx(0.1)


def test_fixed_stations_and_the_greatest_spacing_are_kept():
    table = curb_inlet.layout(**SLOPE, **SECTION, fixed=[50, 333.3, 1000], max_spacing=40)
    assert stations(table, "fixed") == pytest.approx([50, 333.3, 1000])
    assert table["station"].diff().max() == pytest.approx(40)
    assert table["leaves_end"][0] == pytest.approx(table["bypass"][-1])
    assert table["leaves_start"][0] == 0


def test_a_row_without_an_elevation_only_changes_the_section():
    road = {"station": [0, 400, 1000], "elevation": [120, np.nan, 100]}
    table = curb_inlet.layout(**road, **SECTION | {"drained_width": [12, 6, np.nan]})
    gaps = table["station"].diff().to_numpy()
    assert gaps[-1] == pytest.approx(2 * gaps[1])
    assert table["longitudinal_slope"].to_numpy() == pytest.approx(-0.02)


@pytest.mark.parametrize(
    ("name", "larger", "more_inlets"),
    [
        ("drained_width", 20, True),
        ("rainfall_intensity", 200, True),
        ("manning_n", 0.025, True),
        ("clogging", 0.5, True),
        ("max_spread", 3.5, False),
        ("cross_slope", 0.04, False),
        ("inlet_length", 6, False),
    ],
)
def test_the_count_moves_the_right_way(name, larger, more_inlets):
    before, after = (len(curb_inlet.layout(**SLOPE, **SECTION | it)) for it in ({}, {name: larger}))
    assert after > before if more_inlets else after < before


@pytest.mark.parametrize(
    ("change", "code", "place"),
    [
        ({"station": [0, 650, 600]}, "bad_profile", "600 follows station 650"),
        ({"curve_length": [0, 500.1, 0]}, "bad_profile", "0 and 250"),
        ({"curve_length": [10, 60, 0]}, "bad_profile", "station 0"),
        ({"elevation": [105, 100, 100]}, "bad_profile", "250 to 600"),
        ({"elevation": [105, 100, np.nan]}, "bad_profile", "station 600"),
        ({"elevation": [1050, 100, 105]}, "bad_profile", "0 to 250"),
        ({"fixed": [601]}, "conflict", "station 601"),
        ({"max_spacing": 2}, "conflict", "at station"),
        ({"max_spread": 0.2}, "no_solution", "at station"),
        ({"idf": "5:100,10:80"}, "conflict", "not both"),
    ],
)
def test_a_road_that_cannot_work_is_refused_with_its_place(change, code, place):
    refused = refusal(**change)
    assert refused.code == code
    assert place in str(refused)


def test_curves_may_touch():
    assert len(curb_inlet.layout(**VALLEY | {"curve_length": [0, 500, 0]}, **SECTION))


@pytest.mark.parametrize("rise", [0, 0.001])
def test_curves_that_touch_make_one_sag(rise):
    """Two halves of a parabola of 80 m, with their common grade level or nearly so."""
    whole = {"station": [0, 250, 500], "elevation": [105, 100, 105], "curve_length": [0, 80, 0]}
    halves = {
        "station": [0, 230, 270, 500],
        "elevation": [105, 100.4, 100.4 + rise, 105],
        "curve_length": [0, 40, 40, 0],
    }
    one, other = (curb_inlet.layout(**it, **SECTION) for it in (whole, halves))
    assert other["station"].to_list() == pytest.approx(one["station"].to_list(), abs=0.1)
    assert other["approach_grade"].max() == 0.003


def test_the_longest_road():
    dry = SECTION | {"drained_width": 1, "rainfall_intensity": 20}
    assert len(curb_inlet.layout(station=[0, 200_000], elevation=[4000, 0], **dry))
    assert refusal(station=[0, 250, 200_001]).code == "too_large"


@pytest.mark.parametrize(("curve", "flat"), [(200, False), (205, True)])
def test_a_long_sag_curve_is_in_doubt(curve, flat):
    """Between grades of 2%, K passes HEC-22's 50.8 m (167 ft) at a length of 203 m."""
    road = {"station": [0, 250, 500], "elevation": [105, 100, 105], "curve_length": [0, curve, 0]}
    codes = curb_inlet.layout(**road, **SECTION).filter(role="sag")["codes"][0]
    assert ("flat_sag" in (codes or "")) == flat


def test_inlets_never_overlap():
    assert refusal(fixed=[100, 102.9]).code == "conflict"
    assert stations(curb_inlet.layout(**VALLEY, **SECTION, fixed=[100, 103]), "fixed") == [100, 103]
    plain = curb_inlet.layout(**VALLEY, **SECTION)
    (low,), (flank, _) = stations(plain, "sag"), stations(plain, "flanking")
    near = curb_inlet.layout(**VALLEY, **SECTION, fixed=[flank + 1, low + 1])
    assert stations(near, "flanking")[0] == pytest.approx(flank + 1)
    assert near["station"].diff().min() > 3 - 1e-6
    assert refusal(fixed=[low + 2]).code == "conflict"


def test_a_pond_stays_under_the_high_point_beside_it():
    road = {"station": [0, 200, 203, 300], "elevation": [104, 100, 100.015, 98]}
    table = curb_inlet.layout(**road, **SECTION | {"max_spread": 3.5}, check_intensity=300)
    sag = table.filter(role="sag").row(0, named=True)
    assert sag["curb_depth"] <= 0.015
    assert (sag["status"], sag["codes"]) == ("extrapolated", "overflow")
    assert table["station"].diff().min() > 3 - 1e-6


def test_the_last_place_for_a_longer_inlet_is_used():
    road = {"station": [0, 150, 300], "elevation": [110, np.nan, 104]}
    section = SECTION | {"inlet_length": [6, 1, 1]}
    free, told = (curb_inlet.layout(**road, **section, **it) for it in ({}, {"fixed": [150]}))
    assert free["station"].to_list() == pytest.approx(told["station"].to_list())


def test_doubts_hold_where_no_inlet_stands():
    drizzle = SECTION | {"rainfall_intensity": 4.7}
    assert refusal(**SLOPE, curve_length=0, **drizzle).code == "implausible"
    assert curb_inlet.layout(**SLOPE, **drizzle, extrapolate=True).is_empty()

    slow = {"station": [0, 700], "elevation": [102.1, 100], **NO_RAIN, "drained_width": 3}
    slow |= {"idf": "5:60,10:40", "fixed": [20]}
    with pytest.raises(Refused) as refused:
        curb_inlet.layout(**slow)
    assert refused.value.code == "outside_idf"
    assert curb_inlet.layout(**slow, extrapolate=True)["codes"].to_list() == ["outside_idf"]


@pytest.mark.parametrize(("limit", "passes"), [(3.0, True), (2.95, False)])
def test_the_check_storm_is_judged_on_a_run_with_no_inlet(limit, passes):
    """0.09 m3/s leaves at station 0, 2.98 m wide by HEC-22's gutter equation."""
    storm = {"check_intensity": 200, "check_max_spread": limit}
    road = {"station": [0, 150, 200], "elevation": [100, 103, 102]}
    assert curb_inlet.layout(**road, **SECTION, **storm, fixed=[200])["check_ok"].all() == passes
    if not passes:
        assert refusal(**road, curve_length=0, **storm).code == "between_inlets"


def test_the_check_storm_is_judged_on_the_same_inlets():
    plain = curb_inlet.layout(**VALLEY, **SECTION)
    checked = curb_inlet.layout(**VALLEY, **SECTION, check_intensity=200, check_max_spread=9)
    assert checked["station"].equals(plain["station"])
    worst = march(
        {
            name: np.broadcast_to(np.array(it, float), 3)
            for name, it in (VALLEY | SECTION | {"rainfall_intensity": 200}).items()
        },
        on_grade(plain),
    )[0]
    for share, passes in ((1.01, True), (0.99, False)):
        limit = {"check_intensity": 200, "check_max_spread": worst * 2.5 * share}
        assert curb_inlet.layout(**VALLEY, **SECTION, **limit)["check_ok"].all() == passes


def test_the_check_storm_is_judged_between_inlets_too():
    """The gutter is widest at the end of a flat stretch, where the design storm needs no inlet."""
    road = {"station": [0, 50, 200], "elevation": [110, 109.75, 101]}
    table = curb_inlet.layout(
        **road, **SECTION, fixed=[60], check_intensity=200, check_max_spread=2.5
    )
    first = table.row(0, named=True)
    assert (first["station"], first["check_ok"]) == (60, False)
    assert first["chk_spread"] < 2.5
    assert "between_inlets" in first["codes"]


def saw(sags, step):
    points = np.arange(2 * sags + 1)
    return SECTION | {"station": points * step, "elevation": 100 - points % 2 * step * 0.05}


@pytest.mark.parametrize(("sags", "step"), [(20_001, 2.0), (6667, 14.0)])
def test_sags_and_their_flanking_inlets_count_towards_the_limit(sags, step):
    with pytest.raises(Refused, match="over 20,000 inlets"):
        curb_inlet.layout(**saw(sags, step))


@pytest.mark.parametrize("step", [2.0, 14.0, 300.0])
def test_both_sides_of_the_most_inlets(step, monkeypatch):
    count = len(curb_inlet.layout(**saw(3, step)))
    limit = "hydrorate.inlets.road.street.MOST_INLETS"
    monkeypatch.setattr(limit, count)
    assert len(curb_inlet.layout(**saw(3, step))) == count
    monkeypatch.setattr(limit, count - 1)
    with pytest.raises(Refused, match="inlets; split it"):
        curb_inlet.layout(**saw(3, step))
