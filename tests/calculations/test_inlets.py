import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused, curb_inlet
from hydrorate.models.registry import load_registry

LAB = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.01}
MODELS = [model.id for model in load_registry().of("curb-inlet")]

depressions = {
    "gutter_depression": st.sampled_from([0, 0.025, 0.05]),
    "local_depression": st.sampled_from([0, 0.05, 0.1, 0.2]),
    "gutter_width": st.floats(0.3, 1.2),
}
streets = st.fixed_dictionaries(
    {
        "longitudinal_slope": st.floats(0.002, 0.12),
        "cross_slope": st.floats(0.01, 0.1),
        "manning_n": st.floats(0.01, 0.02),
        "flow": st.floats(1e-5, 0.3),
        **depressions,
    }
)


@given(streets, st.floats(0.3, 8))
def test_more_clogging_never_captures_more(street, length):
    result = curb_inlet.capture(**street, inlet_length=length, clogging=np.linspace(0, 1, 21))
    assert (np.diff(result.captured) <= 0).all()
    assert result.captured[10] == pytest.approx(result.captured[0] / 2)
    assert result.captured[-1] == 0


@given(streets)
def test_a_longer_inlet_never_captures_less(street):
    for chosen in ("capped", "as_printed"):
        lengths = np.linspace(0, 200, 400)
        result = curb_inlet.capture(**street, inlet_length=lengths, long_openings=chosen)
        assert (np.diff(result.captured) >= 0).all()
        assert result.captured[0] == 0
    assert result.bypass[-1] == 0


@given(streets)
def test_composite_spread_satisfies_hec22s_own_form(street):
    """HEC-22 writes a composite gutter's flow as Qs / (1 - Eo)."""
    spread = curb_inlet.capture(**street, inlet_length=1).spread
    slope, width = street["cross_slope"], street["gutter_width"]
    steeper = slope + street["gutter_depression"] / width

    def triangle(across, slope):
        factor = 0.375 * street["longitudinal_slope"] ** 0.5 / street["manning_n"]
        return factor * slope ** (5 / 3) * across ** (8 / 3)

    if spread <= width:
        flow = triangle(spread, steeper)
    else:
        s = steeper / slope
        frontal = 1 / (1 + s / ((1 + s / (spread / width - 1)) ** (8 / 3) - 1))
        flow = triangle(spread - width, slope) / (1 - frontal)
    assert flow == pytest.approx(street["flow"], rel=1e-6)


@given(st.fixed_dictionaries(depressions), st.floats(0.2, 6), st.floats(0.05, 0.25))
def test_sag_depth_is_continuous_and_rises_with_flow(shape, length, height):
    def depths(flows):
        return curb_inlet.sag(
            cross_slope=0.02, flow=flows, inlet_length=length, opening_height=height, **shape
        )

    flows = np.geomspace(1e-5, 3, 2000)
    result = depths(flows)
    answered = result.status != "error"
    steps = np.diff(result.curb_depth[answered])
    assert (steps > 0).all()
    assert set(result.regime[answered]) == {"weir", "transition", "orifice"}
    steepest = steps.argmax()
    finer = depths(np.linspace(flows[steepest], flows[steepest + 1], 101)).curb_depth
    assert np.diff(finer).max() < steps.max() / 10


def test_clogging_in_a_sag_scales_the_flow_that_a_depth_passes():
    sag = {"cross_slope": 0.02, "inlet_length": 2, "opening_height": 0.15}
    clogged = curb_inlet.sag(**sag, flow=0.04, clogging=0.5)
    assert clogged.curb_depth == pytest.approx(curb_inlet.sag(**sag, flow=0.08).curb_depth)
    with pytest.raises(Refused, match="never drains"):
        curb_inlet.sag(**sag, flow=0.04, clogging=1)


@pytest.mark.parametrize("model", MODELS)
def test_capacity_is_the_flow_whose_length_is_the_inlets(model):
    lengths = np.array([2.4, 2.7, 3.0])
    found = curb_inlet.capacity(**LAB, inlet_length=lengths, model=model)
    assert list(found.status) == ["ok"] * 3, found.message
    back = curb_inlet.length(**LAB, flow=found.capacity, model=model)
    np.testing.assert_allclose(back.length, lengths, rtol=1e-8)
    taken = curb_inlet.capture(**LAB, flow=found.capacity * 1.05, inlet_length=lengths, model=model)
    assert (taken.bypass > 0).all()


def test_capacity_past_the_tests_is_refused_until_asked_for():
    with pytest.raises(Refused, match=r"flow for this inlet_length.*0\.045449 m3/s.*extrapolate"):
        curb_inlet.capacity(**LAB, inlet_length=12)
    beyond = curb_inlet.capacity(**LAB, inlet_length=12, extrapolate=True)
    assert beyond.status == "extrapolated"
    by_hec22 = curb_inlet.capacity(**LAB, inlet_length=12, model="hec22")
    assert beyond.capacity == pytest.approx(by_hec22.capacity)


@pytest.mark.parametrize("model", MODELS)
def test_capture_puts_the_models_length_into_hec22s_efficiency(model):
    full = curb_inlet.length(**LAB, flow=0.01, model=model).length
    result = curb_inlet.capture(**LAB, flow=0.01, inlet_length=1, model=model)
    assert result.full_length == pytest.approx(full)
    assert result.efficiency == pytest.approx(1 - (1 - 1 / full) ** 1.8)


@pytest.mark.parametrize("depression", ["gutter_depression", "local_depression"])
def test_only_hec22_takes_a_depression_and_needs_its_width(depression):
    case = {**LAB, "flow": 0.01, "inlet_length": 1, depression: 0.05}
    with pytest.raises(Refused, match="gp was made for undepressed inlets"):
        curb_inlet.capture(**case, gutter_width=0.6, model="gp")
    with pytest.raises(Refused, match="gutter_width is required"):
        curb_inlet.capture(**case)


@pytest.mark.parametrize("model", MODELS)
def test_no_flow_is_no_error(model):
    street = {"longitudinal_slope": 0.08, "cross_slope": 0.01, "manning_n": 0.016, "model": model}
    dry = curb_inlet.capture(**street, flow=0, inlet_length=2)
    assert (dry.captured, dry.bypass, dry.spread, dry.status) == (0, 0, 0, "ok")
    needed = curb_inlet.length(**street, flow=0)
    assert (needed.length, needed.status) == (0, "ok")


def test_water_over_the_curb_is_extrapolated():
    case = {**LAB, "flow": 0.05, "inlet_length": 2}
    depth = curb_inlet.capture(**case).curb_depth
    result = curb_inlet.capture(**case, curb_height=[depth * 1.01, depth * 0.99])
    assert list(result.status) == ["ok", "extrapolated"]
    assert "curb_height" in result.message[1]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"flow": 0.04}, "over 3.5 m, longer than any inlet"),
        ({"flow": 0.0002}, "under 0.5 m, shorter than any inlet"),
        ({"longitudinal_slope": 0.03, "cross_slope": 0.02, "flow": 0.001}, "above the cross slope"),
        ({"longitudinal_slope": 0.002, "manning_n": 0.016}, "roughness-equivalent grade"),
    ],
)
def test_inside_the_ranges_but_away_from_the_tests(change, why):
    result = curb_inlet.length(**{**LAB, "flow": 0.005, **change})
    assert result.status == "extrapolated"
    assert why in result.message


def test_roughness_acts_through_the_equivalent_grade():
    rough = curb_inlet.length(
        longitudinal_slope=0.0256, cross_slope=0.04, manning_n=0.016, flow=0.01
    )
    assert rough.length == pytest.approx(curb_inlet.length(**LAB, flow=0.01).length)


def test_a_missing_roughness_is_the_laboratorys_and_said():
    assumed = curb_inlet.length(longitudinal_slope=0.01, cross_slope=0.04, flow=0.01)
    assert assumed.length == curb_inlet.length(**LAB, flow=0.01).length
    assert "manning_n" in assumed.message


def test_flow_and_depth_together():
    by_flow = curb_inlet.length(**LAB, flow=0.009)
    assert curb_inlet.length(**LAB, flow=0.009, depth=0.03).length == by_flow.length
    with pytest.raises(Refused, match="disagree over fivefold"):
        curb_inlet.length(**LAB, flow=0.0009, depth=0.03)
    unused_flow = curb_inlet.length(**LAB, flow=0.05, depth=0.05, model="anfis")
    assert unused_flow.length == curb_inlet.length(**LAB, depth=0.05, model="anfis").length


@pytest.mark.parametrize("model", ["gp", "anfis"])
def test_a_depth_in_range_that_implies_far_too_much_flow_is_refused(model):
    with pytest.raises(Refused, match="flow for this depth"):
        curb_inlet.length(longitudinal_slope=0.04, cross_slope=0.02, depth=0.0999, model=model)


def test_a_negative_length_is_refused_even_when_extrapolating():
    with pytest.raises(Refused, match="impossible length of -"):
        curb_inlet.length(**LAB, depth=0.005, model="hammonds-holley", extrapolate=True)


def test_a_gutter_width_in_inches_is_refused():
    sag = {"cross_slope": 0.02, "flow": 5, "inlet_length": 10, "opening_height": 0.5, "units": "us"}
    with pytest.raises(Refused, match=r"gutter_width is 24 ft.*inches"):
        curb_inlet.sag(**sag, local_depression=0.167, gutter_width=24)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("flow", "depth"), [(0.02, 0), (0, 0.05)])
def test_a_wet_gutter_never_passes_for_a_dry_one(model, flow, depth):
    with pytest.raises(Refused, match="disagree"):
        curb_inlet.length(**LAB, flow=flow, depth=depth, model=model)


def test_litres_typed_as_cubic_metres_are_refused():
    with pytest.raises(Refused, match=r"above the possible 0\.5 m"):
        curb_inlet.length(**LAB, flow=25, model="hec22")
