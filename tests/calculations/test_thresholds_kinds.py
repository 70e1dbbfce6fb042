"""The constants of grates, slots, ditches and throats, by hand from HEC-22's equations."""

import numpy as np
import pytest

from calculations.by_hand import ROOT_2G, STREET, UNDER_AND_OVER, carried, having
from hydrorate import curb_inlet
from support import FOOT

# Denver's p, q, r, s of Vo = p + q L - r L^2 + s L^3 in feet, and the open ratio, as in SWMM 5.2.4.
STANDARDS = {
    "p-50": (2.22, 4.03, 0.65, 0.06, 0.9),
    "p-50x100": (0.74, 2.44, 0.27, 0.02, 0.8),
    "p-30": (1.76, 3.12, 0.45, 0.03, 0.6),
    "curved-vane": (0.30, 4.85, 1.31, 0.15, 0.35),
    "tilt-45": (0.99, 2.64, 0.36, 0.03, 0.17),
    "tilt-30": (0.51, 2.34, 0.20, 0.01, 0.34),
    "reticuline": (0.28, 2.28, 0.18, 0.01, 0.8),
}
GRATE = {"inlet_type": "grate", "grate_type": "p-50", "inlet_length": 0.9, "grate_width": 0.6}
DITCH = GRATE | {"inlet_type": "ditch", "side_slope": 4}
DEPRESSED = {"gutter_depression": 0.05, "gutter_width": 0.6}
# The least depth, or the most flow, of any part of a 0.6 m grate is found by trying each.
PARTS = np.linspace(0.6, 0, 60_000, endpoint=False)


def side_share(velocity, slope, length):
    """Eq. 4-19."""
    return 1 / (1 + 0.0828 * velocity**1.8 / (slope * length**2.3))


def weir_depth(flow, perimeter, coefficient=0.37):
    return (flow / (coefficient * ROOT_2G * perimeter)) ** (2 / 3)


def orifice_depth(flow, area, coefficient=0.67):
    return (flow / (coefficient * ROOT_2G * area)) ** 2


def in_ditch(depth, bottom, grade, manning_n):
    """Manning's flow and velocity between sides of 4 to 1."""
    area = depth * (bottom + 4 * depth)
    velocity = (area / (bottom + 2 * depth * 17**0.5)) ** (2 / 3) * grade**0.5 / manning_n
    return area * velocity, velocity


@pytest.mark.parametrize("name", STANDARDS)
def test_a_standard_grates_splash_over_velocity_is_held_past_4_5_ft(name):
    """The grate spans water that is 1 m/s too fast, so Eq. 4-18 leaves 1 - 0.295 of it."""
    p, q, r, s, _ = STANDARDS[name]
    feet = np.array([1, 3, 4.5, 4.5])
    velocity = (p + q * feet - r * feet**2 + s * feet**3) * FOOT + 1
    road = {"longitudinal_slope": 0.15, "cross_slope": 0.1, "manning_n": 0.009}
    depth = (velocity * 0.009 / (0.75 * 0.15**0.5)) ** 1.5
    grate = {
        "grate_type": name,
        "grate_width": 1.5,
        "inlet_length": np.array([1, 3, 4.5, 6]) * FOOT,
    }
    found = curb_inlet.capture(**GRATE | grate, **road, flow=carried(depth, **road))
    assert found.velocity == pytest.approx(velocity)
    assert found.efficiency == pytest.approx([0.705] * 4)


@pytest.mark.parametrize("name", STANDARDS)
def test_a_standard_grates_open_ratio(name):
    """Eq. 4-27, under 0.9 m of water in a yard."""
    flow = 0.67 * 0.9 * 0.6 * STANDARDS[name][-1] * ROOT_2G * 0.9**0.5
    found = curb_inlet.sag(**GRATE | {"inlet_type": "ditch", "grate_type": name}, flow=flow)
    assert (found.curb_depth, found.regime) == (pytest.approx(0.9), "orifice")


@pytest.mark.parametrize(("feet", "doubted"), [(0.5, [True, False]), (4.5, [False, True])])
def test_the_charted_lengths(feet, doubted):
    lengths = {"inlet_length": feet * FOOT * UNDER_AND_OVER}
    found = curb_inlet.capture(**GRATE | lengths, **STREET, flow=0.05)
    assert having("uncharted_grate", found) == doubted


def test_a_slow_grate_takes_its_frontal_flow_and_some_from_the_side():
    """Eq. 4-16 and 4-20, with the water 0.05 m deep and 2.5 m wide."""
    flow = carried(0.05, **STREET)
    frontal, side = 1 - (1 - 0.6 / 2.5) ** (8 / 3), side_share(flow / 0.0625, 0.02, 0.9)
    found = curb_inlet.capture(**GRATE, **STREET, flow=flow)
    assert found.efficiency == pytest.approx(frontal + side * (1 - frontal))


def test_a_narrow_grate_takes_its_share_of_a_depressed_gutters_area():
    """Eq. 4-20a. The water is 0.1 m deep at the curb, 0.069 at 0.3 m, and 0.038 at 0.6 m."""
    steep = STREET | {"cross_slope": 0.02 + 0.05 / 0.6}
    within = carried(0.1, **steep) - carried(0.038, **steep)
    flow = within + carried(0.038, **STREET)
    frontal = within / flow * (0.3 * (0.1 + 0.069)) / (0.6 * (0.1 + 0.038))
    velocity = flow / ((0.02 * 2.5**2 + 0.05 * 0.6) / 2)
    found = curb_inlet.capture(**GRATE | {"grate_width": 0.3}, **STREET, **DEPRESSED, flow=flow)
    assert found.velocity == pytest.approx(velocity)
    side = side_share(velocity, 0.02, 0.9)
    assert found.efficiency == pytest.approx(frontal + side * (1 - frontal))


def test_a_depression_is_doubted_once_it_costs_a_grate_1_percent():
    """The grate spans the water, so E is Eq. 4-18's 1 - 0.295 (V - Vo) in either gutter."""
    road = {"longitudinal_slope": 0.15, "cross_slope": 0.04, "manning_n": 0.009}
    slopes = np.array([0.04, 0.04 + 0.003 / 1.5])
    depths = (0.02 / carried(1, **road | {"cross_slope": slopes})) ** (3 / 8)
    slow, fast = 0.02 / (depths**2 / (2 * slopes))
    # Vo is set so that the difference is just under and just over 1% of the manual's capture.
    by_the_manual = 0.295 * (fast - slow) / (0.01 * np.array([0.999, 1.001]))
    splash = fast - (1 - by_the_manual) / 0.295
    case = GRATE | road | {"grate_width": 1.5, "gutter_width": 1.5, "gutter_depression": 0.003}
    found = curb_inlet.capture(**case, flow=0.02, splash_velocity=splash)
    assert found.efficiency == pytest.approx(1 - 0.295 * (slow - splash))
    assert having("depression_loss", found) == [False, True]


@pytest.mark.parametrize(
    ("bottom", "flat"), [(0.59, 0), (0.6, 0), (0.63, 0.5), (0.66, 1), (0.67, 1)]
)
def test_a_ditchs_side_flow_crosses_a_spare_bottom_at_1_percent(bottom, flat):
    """As in example 7.11, with the water 0.2 m deep."""
    flow, velocity = in_ditch(0.2, bottom, 0.01, 0.03)
    frontal = 0.6 / (bottom + 4 * 0.2)
    ditch = DITCH | {"ditch_width": bottom, "longitudinal_slope": 0.01, "manning_n": 0.03}
    found = curb_inlet.capture(**ditch, flow=flow)
    assert (found.curb_depth, found.spread) == pytest.approx((0.2, bottom + 1.6))
    side = (1 - flat) * side_share(velocity, 1 / 4, 0.9) + flat * side_share(velocity, 0.01, 0.9)
    assert found.efficiency == pytest.approx(frontal + side * (1 - frontal))


def test_a_grate_that_spans_its_ditch_takes_what_fills_the_allowed_spread():
    """Water 1 m wide on a 0.2 m bottom is 0.1 m deep, and 360 mm/h on 10 m is 1 L/s a metre."""
    runoff = {"runoff_coefficient": 1, "rainfall_intensity": 360, "drained_width": 10}
    ditch = DITCH | {"ditch_width": 0.2, "grate_width": 1, "longitudinal_slope": 0.01}
    found = curb_inlet.spacing(**ditch, **runoff, manning_n=0.03, max_spread=1)
    metres = in_ditch(0.1, 0.2, 0.01, 0.03)[0] / 0.001
    assert (found.first_spacing, found.spacing) == pytest.approx((metres, metres))


def test_a_ditch_beside_a_sag_has_an_n_of_0_05_unless_told():
    flow, _ = in_ditch(0.2, 0.6, 0.003, 0.05)
    sag = {"longitudinal_slope": 0, "manning_n": [None, 0.05], "ditch_width": 0.6, "flow": flow}
    found = curb_inlet.route(id=["a", "b"], bypass_to=None, **DITCH, **sag)
    assert found.approach_spread == pytest.approx([2.2, 2.2])


def test_a_yards_grate_is_a_weir_on_four_sides():
    """Eq. 4-26, with a quarter of the width blocked."""
    found = curb_inlet.sag(**DITCH, flow=0.05, clogging=0.25)
    assert found.curb_depth == pytest.approx(weir_depth(0.05, 2 * (0.9 + 0.45)))


@pytest.mark.parametrize("gutter", [{}, DEPRESSED])
@pytest.mark.parametrize("open_ratio", [0.9, 0.1])
def test_a_grate_in_a_sag_counts_the_part_of_its_width_that_does_best(gutter, open_ratio):
    """Eq. 4-26 and 4-27 at the mean depth, from a trickle to a drowned grate."""
    flows, slope = np.geomspace(0.0005, 0.08, 25), 0.1 + bool(gutter) * 0.05 / 0.6
    weir = weir_depth(flows[:, None], 0.9 + 2 * 0.75 * PARTS)
    orifice = orifice_depth(flows[:, None], 0.9 * 0.75 * PARTS * open_ratio)
    grate = GRATE | {"open_ratio": open_ratio, "clogging": 0.25, "cross_slope": 0.1}
    found = curb_inlet.sag(**grate, **gutter, flow=flows)
    least = (np.maximum(weir, orifice) + slope * PARTS / 2).min(axis=1)
    assert found.curb_depth == pytest.approx(least, rel=2e-4)
    assert list(found.regime == "orifice") == list(orifice[:, 0] > weir[:, 0])


@pytest.mark.parametrize(("flow", "open_ratio"), [(0.02, 0.9), (0.0005, 0.02)])
def test_the_best_part_of_a_weir_or_an_orifice_is_found_closely(flow, open_ratio):
    """Depth hardly changes near there, so this needs more figures than the test above."""
    weir, orifice = weir_depth(flow, 0.3 + 2 * PARTS), orifice_depth(flow, 0.3 * PARTS * open_ratio)
    depths = np.maximum(weir, orifice) + 0.1 * PARTS / 2
    grate = GRATE | {"inlet_length": 0.3, "open_ratio": open_ratio}
    assert 0 < depths.argmin() < len(PARTS) - 1
    found = curb_inlet.sag(**grate, cross_slope=0.1, flow=flow)
    assert found.curb_depth == pytest.approx(depths.min(), rel=1e-9)


@pytest.mark.parametrize(("depth", "height"), [(0.4, 0.1), (0.08, 0.05), (0.04, 0.05)])
def test_a_drowned_combination_adds_its_opening_to_its_grate(depth, height):
    """Eq. 4-36. A part-full opening passes its flow when full times the share filled to the 1.5."""
    head = np.maximum(depth - 0.125 * PARTS / 2, 0)
    grate = (0.67 * 0.9 * PARTS * 0.1 * 0.5 * ROOT_2G * head**0.5).max()
    opening = 0.67 * height * 0.3 * ROOT_2G * (max(depth, height) - height / 2) ** 0.5
    inlet = {"inlet_type": "combination", "inlet_length": 0.3, "grate_length": 0.9}
    found = curb_inlet.sag(
        **GRATE | inlet,
        open_ratio=0.1,
        clogging=0.5,
        opening_height=height,
        cross_slope=0.125,
        flow=grate + opening * min(depth / height, 1) ** 1.5,
    )
    assert (found.curb_depth, found.regime) == (pytest.approx(depth), "orifice")


@pytest.mark.parametrize(
    ("throat", "centre"), [("horizontal", 0.05), ("inclined", 0.05 * 0.5**0.5), ("vertical", 0)]
)
def test_where_a_throats_head_is_counted_from(throat, centre):
    """Eq. 4-31 for a 0.1 m throat under 0.4 m of water. An inclined one is at 45 degrees."""
    flow = 0.67 * 0.1 * 2 * ROOT_2G * (0.4 - centre) ** 0.5
    inlet = {"inlet_length": 2, "opening_height": 0.1, "throat": throat}
    assert curb_inlet.sag(cross_slope=0.04, flow=flow, **inlet).curb_depth == pytest.approx(0.4)


def test_a_slot_in_a_sag_drowns_at_2_58_widths():
    """Eq. 4-32 and 4-33 cross at a depth of 0.8 / 0.31 widths."""
    flows = 0.31 * ROOT_2G * 3 * (0.045 * 0.8 / 0.31) ** 1.5 * np.array([0.999, 1.001])
    slot = {"inlet_type": "slotted", "inlet_length": 3, "slot_width": 0.045, "clogging": 0.2}
    found = curb_inlet.sag(**slot, cross_slope=0.04, flow=0.8 * flows)
    depths = [weir_depth(flows[0], 3, 0.31), orifice_depth(flows[1], 3 * 0.045, 0.8)]
    assert found.curb_depth == pytest.approx(depths)
    assert list(found.regime) == ["weir", "orifice"]


def test_the_narrowest_tested_slot_is_1_75_inches():
    slot = {"inlet_type": "slotted", "inlet_length": 3, "slot_width": 0.04445 * UNDER_AND_OVER}
    assert having("narrow_slot", curb_inlet.capture(**slot, **STREET, flow=0.05)) == [True, False]


def test_water_may_reach_the_crown():
    flows = carried(0.05 * UNDER_AND_OVER, **STREET)
    found = curb_inlet.gutter(**STREET, flow=flows, crown_width=2.5)
    assert having("past_crown", found) == [False, True]
