"""The worked examples of FHWA HEC-22, 4th edition, in feet and cfs.

The manual rounds its steps, so it is held to 1.5% or half its last printed digit.
"""

import pytest

from hydrorate import curb_inlet

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "units": "us"}


def printed(text):
    return pytest.approx(float(text), rel=0.015, abs=0.5 * 10 ** -len(text.partition(".")[2]))


def test_example_5_1_uniform_gutter():
    assert curb_inlet.capture(**STREET, flow=1.8, inlet_length=5).spread == printed("9.0")


def test_example_5_2_composite_gutter():
    result = curb_inlet.capture(
        **STREET, flow=4.2, inlet_length=5, gutter_depression=2 / 12, gutter_width=2
    )
    assert result.spread == printed("11.1")
    assert result.curb_depth == pytest.approx(result.spread * 0.02 + 2 / 12)


@pytest.mark.parametrize(
    ("depression", "full_length", "efficiency", "captured"),
    [(0, "23.9", "0.61", "1.08"), (1 / 12, "14.3", "0.88", "1.55")],
)
def test_example_7_2_curb_opening_on_grade(depression, full_length, efficiency, captured):
    result = curb_inlet.capture(
        **STREET, flow=1.77, inlet_length=9.84, gutter_depression=depression, gutter_width=2
    )
    assert result.full_length == printed(full_length)
    assert result.efficiency == printed(efficiency)
    assert result.captured == printed(captured)
    assert result.captured + result.bypass == pytest.approx(1.77)


@pytest.mark.parametrize(("depression", "flow"), [(0, 1.6), (1 / 12, 1.7)])
def test_example_7_6_sag(depression, flow):
    """The manual goes from depth to flow, and we go back."""
    result = curb_inlet.sag(
        cross_slope=0.02,
        flow=flow,
        inlet_length=8.2,
        opening_height=0.43,
        local_depression=depression,
        gutter_width=2,
        units="us",
    )
    assert (result.curb_depth, result.regime) == (printed("0.16"), "weir")


@pytest.mark.parametrize(("depression", "crest"), [(0, 0.37 * 2), (0.05, 0.29 * (2 + 1.8 * 0.6))])
def test_sag_weir_by_hand(depression, crest):
    flow = crest * (2 * 9.80665) ** 0.5 * 0.09**1.5
    shape = {"local_depression": depression, "gutter_width": 0.6, "opening_height": 0.15}
    result = curb_inlet.sag(cross_slope=0.03, flow=flow, inlet_length=2, **shape)
    assert (result.curb_depth, result.spread) == pytest.approx((0.09, 3))


def test_local_depression_as_in_the_hydraulic_toolbox():
    """FHWA's Hydraulic Toolbox, as quoted in the SWMM project's issue 161."""
    result = curb_inlet.capture(
        **STREET, flow=1, inlet_length=3, local_depression=2 / 12, gutter_width=2
    )
    assert result.efficiency == printed("0.517")


def test_flow_inside_a_depressed_gutter_can_still_bypass():
    """By hand: Eo = 1, so S_e = 0.02 + 0.05 / 0.6, in the triangle's depth and in L_T."""
    slope = 0.02 + 0.05 / 0.6
    result = curb_inlet.capture(
        **{**STREET, "units": "si"},
        flow=0.003,
        inlet_length=0.3,
        gutter_depression=0.05,
        gutter_width=0.6,
    )
    full_length = 0.817 * 0.003**0.42 * 0.01**0.3 * (0.016 * slope) ** -0.6
    assert result.spread == pytest.approx((0.003 * 0.016 * slope / 0.0375) ** 0.375 / slope)
    assert result.spread < 0.6
    assert result.efficiency == pytest.approx(1 - (1 - 0.3 / full_length) ** 1.8)
    assert result.efficiency < 0.6


def test_sag_orifice_by_hand():
    """Q = 0.67 h L sqrt(2 g (d + a - h / 2)), at d = 0.3 m above the normal cross slope."""
    flow = 0.67 * 0.15 * 2 * (2 * 9.80665 * (0.3 + 0.03 + 0.02 - 0.075)) ** 0.5
    result = curb_inlet.sag(
        cross_slope=0.03,
        flow=flow,
        inlet_length=2,
        opening_height=0.15,
        gutter_depression=0.03,
        local_depression=0.02,
        gutter_width=0.6,
    )
    assert result.regime == "orifice"
    assert result.curb_depth == pytest.approx(0.33)
    assert result.spread == pytest.approx(10)


def test_spacing_by_hand():
    """Example 5.1's gutter carries 1.8 cfs at 9 ft; C i w is in cfs per foot of road."""
    street = {**STREET, "inlet_length": 9.84}
    result = curb_inlet.spacing(
        **street, max_spread=9, drained_width=40, runoff_coefficient=0.9, rainfall_intensity=6
    )
    runoff = 0.9 * (6 / 12 / 3600) * 40
    assert result.first_spacing * runoff == printed("1.8")
    at_inlet = curb_inlet.capture(**street, flow=result.first_spacing * runoff)
    assert at_inlet.spread == pytest.approx(9)
    assert result.spacing * runoff == pytest.approx(at_inlet.captured)
