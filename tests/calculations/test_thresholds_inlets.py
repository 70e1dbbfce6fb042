"""Both sides of the inlets' thresholds, from docs/reference.md unless a test says more."""

import numpy as np
import pytest

from calculations.by_hand import ROOT_2G, STREET, UNDER_AND_OVER, carried, having
from hydrorate import Refused, curb_inlet

LAB = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.01}


def test_the_gutter_and_the_opening_by_hand():
    """HEC-22's Eq. 4-22 and 4-23."""
    flow = carried(0.05, **STREET)
    needed = 0.817 * flow**0.42 * 0.01**0.3 * (0.016 * 0.02) ** -0.6
    found = curb_inlet.capture(**STREET, flow=flow, inlet_length=needed / 2)
    assert (found.curb_depth, found.efficiency) == pytest.approx((0.05, 1 - 0.5**1.8))
    assert curb_inlet.length(**STREET, flow=flow, model="hec22").hec22_len == pytest.approx(needed)


def test_the_sides_feed_a_depressed_weir_up_to_3_66_m():
    """HEC-22's Eq. 4-28 up to 12 ft, its Eq. 4-30 from 3.96 m, and half the gap half-way."""
    lengths = np.array([3.65, 3.66, 3.81, 3.96, 3.97])
    inlet = {"local_depression": 0.05, "gutter_width": 0.3, "opening_height": 0.15}
    found = curb_inlet.sag(cross_slope=0.02, flow=0.05, inlet_length=lengths, **inlet)
    fed, plain = 0.29 * (lengths + 1.8 * 0.3), 0.37 * lengths
    crests = np.array([*fed[:2], plain[2] - (plain[1] - fed[1]) / 2, *plain[3:]])
    assert found.curb_depth == pytest.approx((0.05 / (crests * ROOT_2G)) ** (2 / 3))


def test_a_depression_counts_in_full_from_12_mm():
    """HEC-22's Eq. 4-30 with none, its Eq. 4-28 with a real one, and their mean half-way."""
    inlet = {"inlet_length": 1.5, "gutter_width": 0.6, "opening_height": 0.15}
    depressions = [0, 0.006, 0.012, 0.013]
    found = curb_inlet.sag(cross_slope=0.02, flow=0.02, local_depression=depressions, **inlet)
    fed, plain = 0.29 * (1.5 + 1.8 * 0.6), 0.37 * 1.5
    crests = np.array([plain, (plain + fed) / 2, fed, fed])
    assert found.curb_depth == pytest.approx((0.02 / (crests * ROOT_2G)) ** (2 / 3))


def test_an_orifice_by_hand():
    """HEC-22's Eq. 4-31, with the lip 0.3 m under water."""
    flow = 0.67 * 0.1 * 2 * ROOT_2G * (0.3 - 0.1 / 2) ** 0.5
    found = curb_inlet.sag(cross_slope=0.04, flow=flow, inlet_length=2, opening_height=0.1)
    assert found.curb_depth == pytest.approx(0.3)


def test_a_short_opening_that_is_part_full_holds_back_a_wide_weir():
    """Eq. 4-31 for an opening as high as its 0.1 m of water, of which 0.01 m is the depression."""
    flow = 0.67 * 0.1 * 1 * ROOT_2G * (0.1 / 2) ** 0.5
    inlet = {"inlet_length": 1, "opening_height": 0.2, "local_depression": 0.01}
    found = curb_inlet.sag(cross_slope=0.04, flow=flow, gutter_width=1.5, **inlet)
    assert found.curb_depth == pytest.approx(0.09)


@pytest.mark.parametrize(("depression", "counted"), [(0.02, 0.02), (0.08, 0.05)])
@pytest.mark.parametrize(
    ("heights", "regimes"), [(1, ["weir", "transition"]), (1.4, ["transition", "orifice"])]
)
def test_the_regimes_count_a_depression_up_to_half_the_opening(
    depression, counted, heights, regimes
):
    """HEC-22's limits of 1 and 1.4 heights. A long weir or the orifice passes the smaller flow."""
    depth = (0.1 * heights - counted) * UNDER_AND_OVER
    weir, orifice = 0.37 * depth**1.5, 0.67 * 0.1 * (depth + depression - 0.1 / 2) ** 0.5
    found = curb_inlet.sag(
        cross_slope=0.04,
        flow=4 * ROOT_2G * np.minimum(weir, orifice),
        inlet_length=4,
        opening_height=0.1,
        local_depression=depression,
        gutter_width=0.6,
    )
    assert found.curb_depth == pytest.approx(depth)
    assert list(found.regime) == regimes


@pytest.mark.parametrize(
    ("code", "depth", "curb"),
    [("over_curb", 0.1524, None), ("over_curb", 0.2, 0.2), ("too_deep", 0.5, None)],
)
def test_the_depth_at_the_curb(code, depth, curb):
    """A usual curb is 6 in."""
    flows = carried(depth * UNDER_AND_OVER, **STREET)
    found = curb_inlet.capture(**STREET, flow=flows, inlet_length=3, curb_height=[curb] * 2)
    assert having(code, found) == [False, True]


def test_a_steep_depression_is_one_in_two():
    case = {**STREET, "flow": 0.02, "gutter_width": 0.3}
    steep = curb_inlet.capture(**case, local_depression=0.15 * UNDER_AND_OVER, inlet_length=2)
    assert having("steep_depression", steep) == [False, True]


@pytest.mark.parametrize(("times", "refused"), [(5, [False, True]), (1 / 5, [True, False])])
def test_flow_and_depth_may_disagree_fivefold(times, refused):
    flows = carried(0.03, **LAB) * times * UNDER_AND_OVER
    assert having("conflict", curb_inlet.length(**LAB, flow=flows, depth=0.03)) == refused


def test_a_depth_may_imply_a_quarter_more_than_the_largest_tested_flow():
    """The curb paper's Table 4 ends at 0.045449 m3/s."""
    depths = (1.25 * 0.045449 * UNDER_AND_OVER / carried(1, **LAB)) ** (3 / 8)
    assert having("out_of_range", curb_inlet.length(**LAB, depth=depths)) == [False, True]


def test_a_blank_roughness_is_the_laboratorys():
    """The curb paper's flume had an n of 0.01."""
    blank = curb_inlet.length(longitudinal_slope=0.01, cross_slope=0.04, flow=0.01)
    assert blank.hec22_len == pytest.approx(curb_inlet.length(**LAB, flow=0.01).hec22_len)


@pytest.mark.parametrize(("length", "doubted"), [(0.5, [True, False]), (3.5, [False, True])])
def test_the_tested_lengths(length, doubted):
    found = curb_inlet.capacity(**LAB, inlet_length=length * UNDER_AND_OVER)
    assert having("untested_length", found) == doubted


def test_the_tested_grades():
    """At an n of 0.02, a grade of 0.004 carries what 0.001 does at the laboratory's 0.01."""
    case = {"cross_slope": 0.03, "flow": 0.005}
    steep = curb_inlet.length(**case, manning_n=0.01, longitudinal_slope=0.03 * UNDER_AND_OVER)
    flat = curb_inlet.length(**case, manning_n=0.02, longitudinal_slope=0.004 * UNDER_AND_OVER)
    assert having("untested_grade_ratio", steep) == [False, True]
    assert having("untested_equivalent_grade", flat) == [True, False]


def unlinked(**inputs):
    return curb_inlet.route(id=["a", "b"], bypass_to=None, inlet_length=3, **STREET | inputs)


@pytest.mark.parametrize(("share", "refused"), [(1.05, [False, True]), (0.95, [True, False])])
@pytest.mark.parametrize(("units", "per_c_i_a"), [("si", 1 / 360), ("us", 43_560 / 12 / 3600)])
def test_a_flow_may_be_5_percent_from_its_areas_runoff(share, refused, units, per_c_i_a):
    """By hand: 1 mm/h on 1 ha is 1/360 m3/s, and an acre is 43,560 square feet."""
    runoff = {"runoff_coefficient": 0.9, "rainfall_intensity": 12, "area": 0.2, "units": units}
    flows = 0.9 * 12 * 0.2 * per_c_i_a * share * UNDER_AND_OVER
    assert having("conflict", unlinked(**runoff, flow=flows)) == refused


def test_a_spread_is_ok_up_to_the_allowed_one():
    found = unlinked(flow=carried(0.05 * UNDER_AND_OVER, **STREET), max_spread=0.05 / 0.02)
    assert list(found.spread_ok) == [True, False]


def test_a_sags_approach_takes_all_its_runoff_on_a_rough_grade_of_0_3_percent():
    flow = carried(0.05, longitudinal_slope=0.003, cross_slope=0.02, manning_n=0.016)
    found = unlinked(longitudinal_slope=0, manning_n=[None, 0.016], flow=flow, opening_height=0.15)
    assert found.approach_spread == pytest.approx([0.05 / 0.02] * 2)


@pytest.mark.parametrize(("count", "ending"), [(20, r"inlet19$"), (21, r"inlet19 and 1 more$")])
def test_a_refusal_names_20_inlets(count, ending):
    """Our own choice of a length for the message."""
    ids = [f"inlet{number}" for number in range(count)] * 2
    with pytest.raises(Refused, match=ending):
        curb_inlet.route(id=ids, bypass_to=None, **STREET, inlet_length=3, flow=0.01)
