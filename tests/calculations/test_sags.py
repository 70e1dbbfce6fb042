import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused, curb_inlet

ROOT_2G = (2 * 9.80665) ** 0.5

sags = st.fixed_dictionaries(
    {
        "cross_slope": st.floats(0.01, 0.08),
        "flow": st.floats(1e-4, 0.4),
        "inlet_length": st.floats(0.5, 8),
        "opening_height": st.floats(0.06, 0.3),
        "gutter_depression": st.sampled_from([0, 0.0127, 0.025, 0.05]),
        "local_depression": st.sampled_from([0, 0.05, 0.1]),
        "gutter_width": st.floats(0.3, 1.5),
    }
)


def flow_by_the_manual(sag, depth):
    """HEC-22, section 7.3: the weir, the orifice, and between them the smaller flow."""
    length, height = sag["inlet_length"], sag["opening_height"]
    depression = sag["gutter_depression"] + sag["local_depression"]
    crest = 0.37 * length
    if depression and length <= 3.66:
        crest = 0.29 * (length + 1.8 * sag["gutter_width"])
    weir, lip = crest * ROOT_2G * depth**1.5, depth + depression
    if lip <= height:
        return weir
    orifice = 0.67 * height * length * ROOT_2G * (lip - height / 2) ** 0.5
    return orifice if lip >= 1.4 * height else min(weir, orifice)


@given(sags)
def test_the_pond_is_never_shallower_than_the_manuals(sag):
    result = curb_inlet.sag(**sag | {"flow": np.geomspace(1e-4, 1, 40)})
    for flow, depth in zip(np.geomspace(1e-4, 1, 40), result.curb_depth, strict=True):
        if not np.isnan(depth):
            assert flow_by_the_manual(sag, depth - sag["gutter_depression"]) >= flow * (1 - 1e-9)


@given(sags)
def test_a_longer_or_higher_opening_never_ponds_deeper(sag):
    for name, values in (
        ("inlet_length", np.linspace(0.5, 8, 751)),
        ("opening_height", np.linspace(0.05, 0.35, 301)),
    ):
        depths = curb_inlet.sag(**sag | {name: values}).curb_depth
        assert not (np.diff(depths) > 1e-12).any()


def depressed(width, **inputs):
    return curb_inlet.sag(cross_slope=0.02, local_depression=0.05, gutter_width=width, **inputs)


def test_a_low_opening_ponds_as_deep_as_its_weir_needs():
    """By hand: (0.2 / (0.37 * 4 * sqrt(2g)))^(2/3) / 0.02."""
    result = depressed(0.6, flow=0.2, inlet_length=4, opening_height=[0.10, 0.15])
    assert result.spread == pytest.approx([4.882, 4.882], rel=1e-3)


def test_a_short_depressed_weir_passes_no_more_than_a_plain_12_ft_one():
    """By hand: (0.05 / (0.37 L sqrt(2g)))^(2/3) / 0.02, for L of 3.66 and 3.7."""
    result = depressed(1.2, flow=0.05, inlet_length=[3.6, 3.7], opening_height=0.15)
    assert result.spread == pytest.approx([2.056, 2.041], rel=1e-3)


def test_the_transition_takes_the_greater_depth():
    """By hand, the weir: (0.33 / (0.29 * 4.08 * sqrt(2g)))^(2/3)."""
    result = depressed(0.6, flow=0.33, inlet_length=3, opening_height=0.15)
    assert (result.curb_depth, result.regime) == (pytest.approx(0.1583, rel=1e-3), "transition")


def test_the_regimes_end_at_one_and_at_1_4_opening_heights():
    """A plain opening's weir needs the greater depth throughout."""
    flows = 0.37 * 2 * ROOT_2G * (0.1 * np.array([0.999, 1.001, 1.399, 1.401])) ** 1.5
    result = curb_inlet.sag(cross_slope=0.04, inlet_length=2, opening_height=0.1, flow=flows)
    assert list(result.regime) == ["weir", "transition", "transition", "orifice"]


def test_water_over_a_usual_curb_is_extrapolated_unless_the_curb_is_higher():
    flows = 0.37 * 2 * ROOT_2G * (0.1524 * np.array([0.999, 1.001, 1.001])) ** 1.5
    result = curb_inlet.sag(
        cross_slope=0.04,
        inlet_length=2,
        opening_height=0.2,
        flow=flows,
        curb_height=[None, None, 0.25],
    )
    assert list(result.status) == ["ok", "extrapolated", "ok"]


LOW = {"cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 15, "opening_height": 0.5}


def spread_on_grade(flow, grade=0.003, manning_n=0.016):
    """HEC-22's Eq. 5.2 in feet, on a cross slope of 2%."""
    return (flow * manning_n / (0.375 * 1.4859 * 0.02 ** (5 / 3) * grade**0.5)) ** 0.375


def test_a_sag_whose_approach_floods_fails_its_spread():
    result = curb_inlet.route(
        id=["a", "b"],
        bypass_to=None,
        longitudinal_slope=0,
        flow=3,
        max_spread=[10, 14],
        units="us",
        **LOW,
    )
    assert result.spread == pytest.approx([8.3, 8.3], abs=0.05)
    assert result.approach_spread == pytest.approx([13.7, 13.7], abs=0.05)
    assert list(result.spread_ok) == [False, True]


def test_approach_grade_counts_in_a_sag_alone_and_is_judged_as_a_column():
    table = {"id": list("abc"), "bypass_to": None, "flow": 1, "units": "us", **LOW}
    result = curb_inlet.route(**table, longitudinal_slope=[0.01, 0, 0], approach_grade=[0, 0, 0.01])
    assert list(result.status) == ["ok", "error", "ok"]
    with pytest.raises(Refused, match="approach_grade seems to be in percent"):
        curb_inlet.route(**table, longitudinal_slope=0, approach_grade=[0.3, 0.5, 0.15])


@pytest.mark.parametrize(("share", "side"), [(1, 0), (0.6, 0), (0, 1)])
def test_the_approach_carries_the_busier_side(share, side):
    result = curb_inlet.route(
        id=["east", "west", "low"],
        bypass_to=["low", "low", None],
        longitudinal_slope=[0.03, 0.03, 0],
        flow=[3, 2.5, 2],
        approach_grade=0.005,
        approach_share=share,
        units="us",
        **LOW,
    )
    flow = result.bypass[side] + 2 * (share, 1 - share)[side]
    assert result.approach_spread[2] == pytest.approx(spread_on_grade(flow, 0.005), rel=1e-4)
    assert np.isnan(result.approach_spread[:2]).all()


@pytest.mark.parametrize(("above", "taken"), [(0.013, 0.016), (0.02, 0.02)])
def test_a_sag_without_a_roughness_takes_a_rough_one_and_says_so(above, taken):
    result = curb_inlet.route(
        id=["east", "low"],
        bypass_to=["low", None],
        longitudinal_slope=[0.03, 0],
        flow=2,
        units="us",
        **LOW | {"manning_n": [above, None]},
    )
    expected = spread_on_grade(result.total_flow[1], manning_n=taken)
    assert result.approach_spread[1] == pytest.approx(expected, rel=1e-4)
    assert "manning_n is blank" in result.message[1]
