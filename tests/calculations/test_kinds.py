"""Each kind's own inputs, rules and limits."""

import numpy as np
import pytest

from hydrorate import Refused, curb_inlet
from support import FOOT

ROOT_2G = (2 * 9.80665) ** 0.5
ROAD = {"longitudinal_slope": 0.02, "manning_n": 0.016}
STREET = {**ROAD, "cross_slope": 0.03}
BARS = {"grate_type": "p-50", "grate_width": 0.6, "inlet_length": 0.9}
GRATE = {"inlet_type": "grate", **BARS}
DITCH = {"inlet_type": "ditch", **BARS, "ditch_width": 0.6, "side_slope": 4}


@pytest.mark.parametrize(
    ("name", "value", "spellings"),
    [
        (
            "inlet_type",
            "curb",
            ["CURB INLET", "Curb-Opening", "CURB", "CURBINLET", "Kerb, no grate"],
        ),
        ("inlet_type", "combination", ["Curb w/ Grate", "COMBOINLET"]),
        ("inlet_type", "grate", ["GRATE INLET", "Grated inlet"]),
        ("inlet_type", "combination", ["COMBO INLET", "CURB-GRATE INLET", "Curb & Grate", "COMBO"]),
        ("inlet_type", "slotted", ["SLOTTED", "Slotted Drain", "slot"]),
        ("inlet_type", "ditch", ["DROP INLET", "DROP_GRATE", "Yard inlet", "AREA DRAIN"]),
        ("grate_type", "p-50", ["P-1-7/8", "P_BAR-50", "P50"]),
        ("grate_type", "p-50x100", ["P-1-7/8-4", "P_BAR-50x100", "P-50 x 100"]),
        ("grate_type", "p-30", ["P-1-1/8", "P_BAR-30"]),
        ("grate_type", "curved-vane", ["Curved Vane", "CURVED_VANE", "curved vane grate"]),
        ("grate_type", "tilt-45", ["TILT_BAR-45", "45\N{DEGREE SIGN} tilt bar"]),
        ("grate_type", "tilt-30", ["TILT_BAR-30", "30 tilt-bar"]),
        ("grate_type", "reticuline", ["RETICULINE"]),
    ],
)
def test_kinds_are_read_as_inventories_write_them(name, value, spellings):
    fast = {**STREET, **DITCH, "longitudinal_slope": 0.1, "flow": 0.3, "inlet_type": "grate"}
    fast |= (
        {"inlet_length": 1.2, "grate_length": 0.3}
        if value == "combination"
        else {"inlet_length": 0.3}
    )
    captured = curb_inlet.capture(**fast | {name: [value, *spellings]}).captured
    assert list(captured) == [captured[0]] * len(captured)
    assert captured[0] > 0


@pytest.mark.parametrize(
    "word",
    [
        "MANHOLE",
        "DROP_CURB",
        "catch basin",
        "Type C",
        "curb manhole",
        "Combo no grate",
        "Grate, no grate",
    ],
)
def test_anything_else_fails_its_row_with_the_choices(word):
    rows = curb_inlet.capture(**STREET, **BARS, flow=0.05, inlet_type=[word, "grate"])
    assert list(rows.status) == ["error", "ok"]
    assert "'curb', 'combination', 'ditch', 'grate' or 'slotted'" in rows.message[0]


def test_a_grates_inputs_without_a_kind_never_make_a_curb_opening():
    with pytest.raises(Refused, match="inlet_type is required"):
        curb_inlet.capture(**STREET, **BARS, flow=0.05)
    rows = curb_inlet.capture(**STREET, **BARS, flow=0.05, inlet_type=["curb", None, "sump"])
    assert list(rows.status) == ["ok", "error", "error"]
    assert curb_inlet.capture(**STREET, flow=0.05, inlet_length=2, grate_width=0).status == "ok"


@pytest.mark.parametrize(
    ("function", "case", "lacking"),
    [
        (curb_inlet.capture, {**STREET, **GRATE}, "grate_width"),
        (curb_inlet.capture, {**STREET, **GRATE}, "grate_type"),
        (curb_inlet.capture, {**STREET, **GRATE}, "cross_slope"),
        (curb_inlet.capture, {**ROAD, **DITCH}, "side_slope"),
        (curb_inlet.capture, {**ROAD, **DITCH}, "ditch_width"),
        (curb_inlet.sag, {"cross_slope": 0.03, **GRATE}, "grate_type"),
        (
            curb_inlet.sag,
            {"cross_slope": 0.03, **GRATE, "inlet_type": "combo", "opening_height": 0.1},
            "opening_height",
        ),
        (
            curb_inlet.sag,
            {"cross_slope": 0.03, "inlet_type": "slot", "inlet_length": 6, "slot_width": 0.05},
            "slot_width",
        ),
    ],
)
def test_each_kind_asks_for_what_it_needs(function, case, lacking):
    assert function(**case, flow=0.05).status == "ok"
    with pytest.raises(Refused) as refusal:
        function(**{name: value for name, value in case.items() if name != lacking}, flow=0.05)
    assert (refusal.value.code, refusal.value.field) == ("missing", lacking)


@pytest.mark.parametrize(
    ("function", "given"), [(curb_inlet.length, "flow"), (curb_inlet.capacity, "inlet_length")]
)
def test_length_and_capacity_are_for_curb_openings(function, given):
    with pytest.raises(Refused, match="are for curb openings"):
        function(**STREET, **{given: 0.5}, inlet_type="grate")


@pytest.mark.parametrize(
    ("grate", "splash", "open_ratio"),
    [
        ("p-50", 8.16, 0.9),
        ("p-50x100", 4.70, 0.8),
        ("p-30", 6.44, 0.6),
        ("curved-vane", 5.96, 0.35),
        ("tilt-45", 5.07, 0.17),
        ("tilt-30", 4.47, 0.34),
        ("reticuline", 4.20, 0.8),
    ],
)
def test_any_grate_by_its_own_figures(grate, splash, open_ratio):
    """Denver's cubics at 2 ft, by hand, and HEC-22's open ratios."""
    inlet = {"inlet_type": "grate", "grate_width": 1, "inlet_length": 2, "units": "us"}
    fast = {**STREET, **inlet, "longitudinal_slope": 0.1, "flow": 15}
    standard = curb_inlet.capture(**fast, grate_type=grate)
    assert standard.velocity > splash
    assert curb_inlet.capture(**fast, splash_velocity=splash).captured == pytest.approx(
        standard.captured
    )
    deep = {**inlet, "cross_slope": 0.04, "flow": 12 * open_ratio}
    head = (12 * FOOT**3 / (0.67 * ROOT_2G * 2 * FOOT**2)) ** 2 / FOOT
    for described in ({"grate_type": grate}, {"grate_type": "GENERIC", "open_ratio": open_ratio}):
        pond = curb_inlet.sag(**deep, **described)
        assert (pond.curb_depth, pond.regime) == (
            pytest.approx(head + 0.02),
            "orifice",
        )


def test_a_grate_past_the_chart_is_extrapolated_and_its_splash_velocity_held():
    lengths = np.array([0.499, 0.5, 4.5, 4.501, 8])
    fast = {
        **STREET,
        **GRATE,
        "longitudinal_slope": 0.12,
        "flow": 40,
        "grate_type": "tilt-30",
        "units": "us",
    }
    fast |= {"grate_width": 2, "inlet_length": lengths}
    found = curb_inlet.capture(**fast)
    assert ["uncharted_grate" in codes for codes in found.codes] == [True, False, False, True, True]
    held = curb_inlet.capture(
        **fast, splash_velocity=0.51 + 2.34 * 4.5 - 0.2 * 4.5**2 + 0.01 * 4.5**3
    )
    assert held.captured[2:] == pytest.approx(found.captured[2:])
    assert not any("uncharted_grate" in codes for codes in held.codes)


def test_a_fast_grate_can_catch_less_of_more_flow_and_never_under_nothing():
    fast = {"longitudinal_slope": 0.08, "cross_slope": 0.04, "manning_n": 0.013, **GRATE}
    fast |= {"grate_type": "reticuline", "inlet_length": 0.6}
    flows = np.linspace(0.05, 4, 200)
    captured = curb_inlet.capture(**fast, flow=flows).captured
    assert flows[captured.argmax()] == pytest.approx(0.425, abs=0.03)
    assert captured.min() == captured[-1] == 0
    chain = curb_inlet.route(**fast, id=range(40), bypass_to=[*range(1, 40), None], flow=0.11)
    assert chain.total_flow[1:] == pytest.approx(0.11 + chain.bypass[:-1], rel=1e-9)
    assert chain.captured[-1] < chain.captured.max()


def test_a_local_depression_does_nothing_for_a_grate_on_grade():
    found = curb_inlet.capture(
        **STREET, **GRATE, flow=0.05, local_depression=[0, 0.05], gutter_width=0.6
    )
    assert found.captured[0] == found.captured[1]


def test_a_grate_wider_than_its_depressed_gutter_takes_the_flow_over_it():
    """By summing Manning's flow over thin strips; slow enough that nothing splashes."""
    street = {
        **STREET,
        "longitudinal_slope": 0.005,
        "gutter_depression": 0.04,
        "gutter_width": 0.45,
    }
    found = curb_inlet.capture(**street, **GRATE | {"grate_width": 0.9}, flow=0.06)
    across = (np.arange(20_000) + 0.5) / 20_000 * found.spread
    strips = (found.curb_depth - 0.03 * across - 0.04 * np.minimum(across / 0.45, 1)) ** (5 / 3)
    frontal = strips[across < 0.9].sum() / strips.sum()
    side = 1 / (1 + 0.0828 * found.velocity**1.8 / (0.03 * 0.9**2.3))
    assert found.efficiency == pytest.approx(frontal + side * (1 - frontal), rel=1e-3)


def test_where_the_manual_makes_a_depression_a_loss_the_answer_is_doubted():
    narrow = {**STREET, **GRATE, "grate_width": 0.4, "gutter_width": 0.9, "flow": 0.03}
    found = curb_inlet.capture(**narrow, gutter_depression=[0, 0.001, 0.06])
    assert found.captured[0] == pytest.approx(found.captured[1])
    assert list(found.codes) == ["", "depression_loss", ""]


def test_an_equal_length_combination_is_its_grate():
    found = curb_inlet.capture(**STREET, **BARS, flow=0.05, inlet_type=["grate", "combination"])
    assert found.captured[0] == found.captured[1]


def test_a_drowned_combination_sums_both_orifices():
    """By hand at 0.45 m deep: the grate at its mean depth, and the opening at its centre."""
    flow = 0.67 * ROOT_2G * (0.9 * 0.6 * 0.35 * (0.45 - 0.012) ** 0.5 + 0.9 * 0.1 * 0.4**0.5)
    inlet = {
        **BARS,
        "grate_type": "curved-vane",
        "opening_height": 0.1,
        "inlet_type": "combination",
    }
    pond = curb_inlet.sag(**inlet, cross_slope=0.04, flow=flow)
    assert (pond.curb_depth, pond.regime) == (pytest.approx(0.45), "orifice")


@pytest.mark.parametrize(
    ("throat", "head"),
    [("horizontal", 0.35), ("INCLINED", 0.4 - 0.05 * 0.5**0.5), ("vertical", 0.4)],
)
def test_the_throats(throat, head):
    flow = 0.67 * 0.1 * 2 * ROOT_2G * head**0.5
    pond = curb_inlet.sag(
        cross_slope=0.04, flow=flow, inlet_length=2, opening_height=0.1, throat=throat
    )
    assert pond.curb_depth == pytest.approx(0.4)


def test_a_slot_on_grade_is_a_curb_opening_from_1_75_inches():
    slots = curb_inlet.capture(
        **STREET,
        flow=0.05,
        inlet_length=3,
        inlet_type="slotted",
        slot_width=[0.04445, 0.0444, None],
    )
    assert list(slots.codes) == ["", "narrow_slot", ""]
    assert slots.captured[0] == pytest.approx(
        curb_inlet.capture(**STREET, flow=0.05, inlet_length=3).captured
    )


def test_only_a_ditch_may_be_as_rough_as_grass():
    rows = curb_inlet.capture(
        **STREET | DITCH | {"manning_n": 0.08, "inlet_type": ["ditch", "grate"]}, flow=0.05
    )
    assert list(rows.codes) == ["", "impossible"]


def test_a_fitted_model_says_that_a_grate_is_hec22s():
    rows = curb_inlet.capture(
        **STREET, **BARS, flow=0.005, inlet_type=["curb", "grate"], model="gp"
    )
    assert list(rows.codes) == ["", "same_as_hec22"]


def test_spacing_fills_each_kinds_own_channel():
    site = {
        "drained_width": 10,
        "runoff_coefficient": 0.9,
        "rainfall_intensity": 100,
        "max_spread": 2,
    }
    inlets = {**STREET, **DITCH, "inlet_type": ["grate", "ditch"], "manning_n": [0.016, 0.05]}
    found, per_metre = curb_inlet.spacing(**inlets, **site), 0.9 * 10 * 0.1 / 3600
    at_inlet = curb_inlet.capture(**inlets, flow=found.first_spacing * per_metre)
    assert at_inlet.spread == pytest.approx([2, 2])
    assert at_inlet.captured == pytest.approx(found.spacing * per_metre)


@pytest.mark.parametrize(
    ("function", "case"),
    [
        (curb_inlet.gutter, STREET),
        (curb_inlet.capture, {**STREET, **GRATE}),
        (curb_inlet.sag, {"cross_slope": 0.03, **GRATE}),
    ],
)
def test_water_past_the_crown_is_extrapolated(function, case):
    spread = function(**case, flow=0.05).spread
    found = function(**case, flow=0.05, crown_width=[spread * 1.001, spread * 0.999])
    assert list(found.codes) == ["", "past_crown"]


def overflowing(flow, **changes):
    table = {"id": ["low", "next"], "bypass_to": ["next", None], "longitudinal_slope": [0, -0.02]}
    inlet = {"inlet_length": 2, "opening_height": 0.15, "curb_height": 0.12, "approach_grade": 0.03}
    return curb_inlet.route(**STREET | table | inlet | changes, flow=[flow, 0.01])


def test_a_sag_passes_on_what_it_cannot_take_at_the_curbs_height():
    most = 0.37 * 2 * ROOT_2G * 0.12**1.5
    held, spilt = overflowing(most * 0.999), overflowing(most + 0.02)
    assert (held.bypass[0], held.codes[0]) == (0, "")
    assert (spilt.captured[0], spilt.bypass[0], spilt.total_flow[1]) == pytest.approx(
        (most, 0.02, 0.03)
    )
    assert (spilt.curb_depth[0], spilt.spread[0]) == pytest.approx((0.12, 4))
    assert (spilt.status[0], spilt.codes[0]) == ("ok", "overflow")
    blocked = overflowing(0.05, clogging=[1, 0])
    assert (blocked.bypass[0], blocked.curb_depth[0], blocked.status[0]) == (0.05, 0.12, "ok")
    assert overflowing(0.05, curb_height=[None, 0.12]).codes[0] == "missing"


def test_route_takes_a_grade_of_either_sign():
    table = {**STREET, "id": list("abcd"), "bypass_to": None, "flow": 0.03, "inlet_length": 2}
    found = curb_inlet.route(**table | {"longitudinal_slope": [0.02, -0.02, -0.2, -0.26]})
    assert found.captured[0] == found.captured[1]
    assert list(found.codes) == ["", "", "implausible", "impossible"]
    with pytest.raises(Refused, match="seems to be in percent"):
        curb_inlet.route(**table | {"longitudinal_slope": [-1.5, -0.8, -2, -0.2]})
