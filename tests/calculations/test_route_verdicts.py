"""`route`'s further water, its ponds, and what it says passes."""

import numpy as np
import polars as pl
import pytest

from hydrorate import Refused, curb_inlet
from roads import gutter_flow

STREET = {"longitudinal_slope": 0.02, "cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 3.0}
PAIR = STREET | {"id": ["A", "B"], "bypass_to": [None, None]}
AREAS = PAIR | {"area": 0.1, "runoff_coefficient": 0.9}
IDF = "5:120,10:100,20:70"


def with_inflows(street, inflows, **given):
    return curb_inlet.route(**street | given, inflows=pl.DataFrame(inflows, strict=False))


@pytest.mark.parametrize(
    ("area", "minutes", "rain", "counted"),
    [(0.1, 5, 120, 0.09 + 0.03 * 5 / 20), (1.0, 20, 70, 0.09 + 0.3)],
)
def test_the_part_that_gives_most_sets_the_time(area, minutes, rain, counted):
    """HEC-22's Eq. 9.32 by hand: at 5 minutes, a quarter of a park of 20 minutes has arrived.

    For the small park, 120 x 0.0975 beats 70 x 0.12. For the large, 70 x 0.39 beats 120 x 0.165.
    """
    park = {"id": ["B"], "area": [area], "runoff_coefficient": [0.3], "inlet_time": [20]}
    found = with_inflows(AREAS, park, idf=IDF)
    assert found.own_flow == pytest.approx([120 * 0.09 / 360, rain * counted / 360])
    assert (found.tc[1], found.rain_rate[1]) == pytest.approx((minutes, rain))
    assert found.ca_captured[1] == pytest.approx((0.09 + 0.3 * area) * found.efficiency[1])


def test_the_peak_may_come_at_the_middle_of_three_times():
    """By hand: 120 x (0.09 + 0.15 + 0.015), 100 x (0.39 + 0.03) and 70 x 0.45."""
    lots = {"id": ["A", "A"], "area": [0.2, 0.5], "runoff_coefficient": [0.3, 0.6]}
    found = with_inflows(AREAS, lots | {"inlet_time": [20, 10]}, idf=IDF)
    assert (found.own_flow[0], found.tc[0]) == pytest.approx((100 * 0.42 / 360, 10))


def test_known_flows_add_to_the_runoff_in_each_storm():
    pumps = {"id": ["B", "B"], "flow": [0.004, 0.003], "check_flow": [0.005, 0.006]}
    own = {"known_flow": [0.001, None], "check_flow": [0.002, None]}
    found = with_inflows(AREAS, pumps, **own, rainfall_intensity=120, check_intensity=180)
    assert found.total_flow == pytest.approx([0.03 + 0.001, 0.03 + 0.007])
    assert found.chk_flow == pytest.approx([0.045 + 0.002, 0.045 + 0.011])


def test_a_known_flow_needs_its_check_flow():
    rain = {"rainfall_intensity": 120, "check_intensity": 180}
    assert list(curb_inlet.route(**AREAS, **rain, known_flow=[0.01, 0]).status) == ["error", "ok"]


def test_an_inflows_area_needs_rain_where_the_inlet_has_only_a_flow():
    lot = {"id": ["A"], "area": [0.1], "runoff_coefficient": [0.9]}
    assert list(with_inflows(PAIR, lot, flow=0.01).status) == ["error", "ok"]
    assert with_inflows(PAIR, lot, flow=0.01, idf=IDF).own_flow == pytest.approx([0.04, 0.01])


def test_an_inflow_to_no_inlet_is_refused():
    with pytest.raises(Refused, match=r"inflows, row \d: its id is that of no inlet"):
        with_inflows(PAIR, {"id": ["C"], "flow": [0.01]}, flow=0.01)


def test_an_unknown_bypass_to_fails_only_its_row():
    found = curb_inlet.route(**STREET, id=[*"abc"], bypass_to=["b", "z", None], flow=0.01)
    assert list(found.status) == ["ok", "error", "ok"]
    assert (found.codes[1], "z" in found.message[1]) == ("broken_link", True)


SAG = STREET | {"id": ["west", "low", "east"], "bypass_to": ["low", None, "low"]}
SAG |= {"longitudinal_slope": [0.01, 0, 0.01], "role": ["flanking", "sag", "flanking"]}
SAG |= {"flow": [0.02, 0.002, 0.02], "opening_height": 0.15}


def weir_depth(flow):
    """HEC-22's weir, 0.37 (2 g)^0.5 L d^1.5 by its 4th edition and 1.6 L d^1.5 by its 3rd."""
    return curb_inlet.sag(
        flow=flow, cross_slope=0.02, inlet_length=3, opening_height=0.15
    ).curb_depth


def test_a_pond_takes_what_its_flanking_inlets_would_catch():
    flanked, plain = (
        curb_inlet.route(**SAG | it) for it in ({}, {"role": ["grade", "sag", "grade"]})
    )
    assert flanked.pond_flow[1] == pytest.approx(0.042)
    assert flanked.curb_depth[1] == pytest.approx(weir_depth(0.042))
    assert plain.pond_flow[1] == plain.total_flow[1] == flanked.total_flow[1] < 0.042
    assert np.isnan([*flanked.pond_flow[::2], *flanked.blocked_spread]).all()


@pytest.mark.parametrize(
    ("rises", "share"), [([0.02, None, 0.02], 0.5), ([0.02, None, 0.5], 1), ([0.02, None, None], 1)]
)
def test_with_its_own_inlet_blocked_a_pond_rises_over_the_flanking_ones(rises, share):
    found = curb_inlet.route(**SAG, flank_rise=rises)
    assert found.blocked_spread[1] == pytest.approx(
        (0.02 + weir_depth(0.042 * share)) / 0.02, rel=1e-5
    )


@pytest.mark.parametrize(("share", "passes"), [(1.001, True), (0.999, False)])
def test_both_sides_of_a_ponds_limits(share, passes):
    widest = (0.03 + weir_depth(0.021)) / 0.02
    blocked = curb_inlet.route(**SAG, flank_rise=[0.03, None, 0.03], max_spread=share * widest)
    assert (blocked.passes[1], blocked.governed_by[1], blocked.spread_ok[1]) == (
        passes,
        "blocked",
        True,
    )
    spill = curb_inlet.route(**SAG, spill_depth=[None, share * weir_depth(0.042), None])
    assert (spill.passes[1], spill.governed_by[1]) == (passes, "spill")


@pytest.mark.parametrize(
    ("limit", "at"),
    [
        ("max_spread", 2),
        ("crown_width", 2),
        ("curb_height", 0.04),
        ("check_max_spread", 2 * 2 ** (3 / 8)),
        ("check_max_depth", 0.04 * 2 ** (3 / 8)),
    ],
)
def test_governed_by_names_the_limit_nearest_to_breaking(limit, at):
    """The design storm is 2 m wide, and spread goes with the flow to the power 3/8."""
    rain = {"area": gutter_flow(2) * 3.6, "runoff_coefficient": 1, "rainfall_intensity": 100}
    limits = {"max_spread": 3, "check_max_spread": 4, limit: [at * 1.001, at * 0.999]}
    found = curb_inlet.route(**PAIR, **rain, check_intensity=200, **limits)
    assert (list(found.passes), list(found.governed_by)) == ([True, False], [limit] * 2)


def test_without_a_limit_nothing_is_judged():
    found = curb_inlet.route(**PAIR, flow=0.02, max_spread=[None, 3])
    assert (list(found.passes), list(found.governed_by)) == ([None, True], [None, "max_spread"])
