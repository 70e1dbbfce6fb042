import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused, curb_inlet

STREET = {"longitudinal_slope": 0.02, "cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 2.0}


def forest(rng, count, reach):
    """Shuffled inlets, each draining to one of the next `reach`, or to none."""
    below = np.arange(count) + rng.integers(1, reach + 1, count)
    below[(below >= count) | (rng.random(count) < 0.002)] = -1
    order = rng.permutation(count)
    return order, below[order]


@given(
    st.integers(0, 1000), st.sampled_from([(7, 1), (700, 1), (1500, 3), (3000, 900)]), st.booleans()
)
def test_water_is_conserved_and_each_inlet_is_a_capture(seed, shape, depressed):
    rng = np.random.default_rng(seed)
    ids, below = forest(rng, *shape)
    own = rng.uniform(0, 0.02, len(ids))
    street = {
        **STREET,
        "longitudinal_slope": rng.uniform(0.005, 0.05, len(ids)),
        "clogging": rng.uniform(0, 0.3, len(ids)),
        "gutter_depression": 0.04 * depressed,
        "gutter_width": 0.6,
    }
    result = curb_inlet.route(
        id=ids, bypass_to=np.where(below < 0, np.nan, below), flow=own, **street
    )
    arriving = np.bincount(below[below >= 0], result.bypass[below >= 0], len(ids))[ids]
    np.testing.assert_allclose(result.total_flow, own + arriving, rtol=1e-9)
    assert result.captured.sum() + result.bypass[below < 0].sum() == pytest.approx(own.sum(), 1e-10)
    alone = curb_inlet.capture(flow=result.total_flow, **street)
    for name in ("efficiency", "captured", "bypass", "spread", "curb_depth", "full_length"):
        np.testing.assert_allclose(result[name], alone[name], rtol=1e-12)


def test_one_chain_of_100_000_inlets_settles_where_capture_equals_runoff():
    ids = np.arange(100_000)
    result = curb_inlet.route(id=ids, bypass_to=[*ids[1:].tolist(), None], flow=0.02, **STREET)
    assert set(result.status) == {"ok"}
    assert result.captured[-1] == pytest.approx(0.02, rel=1e-8)
    assert result.captured.sum() + result.bypass[-1] == pytest.approx(2000, rel=1e-10)


def test_two_runs_meet_in_a_sag():
    result = curb_inlet.route(
        **{**STREET, "longitudinal_slope": [0, 0.02, 0.01], "manning_n": [None, 0.016, 0.016]},
        id=["low", "east", "west"],
        bypass_to=[None, "low", "low"],
        flow=0.03,
        opening_height=[0.15, None, None],
        max_spread=[1, 9, None],
    )
    assert result.total_flow[0] == pytest.approx(0.03 + result.bypass[1:].sum())
    assert (result.captured[0], result.bypass[0]) == (result.total_flow[0], 0)
    pond = curb_inlet.sag(
        cross_slope=0.02, flow=result.total_flow[0], inlet_length=2, opening_height=0.15
    )
    assert result.spread[0] == pond.spread
    assert list(result.spread_ok) == [False, True, None]


@pytest.mark.parametrize(("units", "flow"), [("si", 0.9 * 4 * 0.5 / 360), ("us", 1.8 * 121 / 120)])
def test_runoff_is_c_i_a(units, flow):
    """By hand: 1 mm/h on 1 ha is 1/360 m3/s, and 1 in/h on an acre is 121/120 cfs."""
    runoff = {"area": 0.5, "runoff_coefficient": 0.9, "rainfall_intensity": 4, "units": units}
    result = curb_inlet.route(id=["a"], bypass_to=[None], **runoff, **STREET)
    assert result.total_flow[0] == pytest.approx(flow)
    twice = curb_inlet.route(id=["a"], bypass_to=[None], flow=flow * 2, **runoff, **STREET)
    assert "one way" in twice.message[0]
    runoff["runoff_coefficient"] = None
    unknown = curb_inlet.route(id=["a"], bypass_to=[None], flow=0, **runoff, **STREET)
    assert "area drains here" in unknown.message[0]


@pytest.mark.parametrize(
    ("ids", "bypass_to", "named"),
    [
        ("abcd", ["b", "c", "d", "b"], "cycle through these inlets: b, c, d$"),
        ("ab", ["a", None], "cycle through these inlets: a$"),
        ("aba", [None] * 3, "repeated: a$"),
    ],
)
def test_a_broken_network_names_its_ids(ids, bypass_to, named):
    with pytest.raises(Refused, match=named):
        curb_inlet.route(id=list(ids), bypass_to=bypass_to, flow=0.01, **STREET)


@pytest.mark.parametrize(
    "fault",
    [
        {"flow": [0.01, -1, 0.01, 0.01, 0.01]},
        {"flow": [0.01, 900, 0.01, 0.01, 0.01]},
        {"longitudinal_slope": [0.02, 0, 0.02, 0.02, 0.02], "opening_height": 0.15},
        {"manning_n": [0.016, None, 0.016, 0.016, 0.016]},
    ],
)
def test_a_failed_row_fails_those_below_it_and_no_others(fault):
    table = {**STREET, "id": list("abcde"), "bypass_to": ["b", "c", "d", None, None], "flow": 0.01}
    result = curb_inlet.route(**table | fault)
    assert list(result.status) == ["ok", "error", "error", "error", "ok"]
    assert all(message.startswith("inlet b, upstream") for message in result.message[2:4])
    assert np.isnan(result.total_flow[1:4]).all()


def test_doubt_travels_downhill_too():
    result = curb_inlet.route(
        **STREET,
        id=list("abc"),
        bypass_to=["b", None, None],
        flow=0.05,
        curb_height=[0.01, 0.2, 0.2],
    )
    assert list(result.status) == ["extrapolated", "extrapolated", "ok"]


PAIR = {"id": ["A", "B"], "bypass_to": ["B", None], **STREET}
AREAS = {"area": [0.2, 0.1], "runoff_coefficient": [0.9, 0.5]}


def test_each_inlet_tells_its_time_and_its_rainfall():
    # Both times are points of the curve; the blank one is the default, 5 minutes.
    read = curb_inlet.route(**PAIR, **AREAS, inlet_time=[10, None], idf="5:100,10:80")
    assert (read.tc, read.rain_rate) == (pytest.approx([10, 5]), pytest.approx([80, 100]))
    given = curb_inlet.route(**PAIR, **AREAS, rainfall_intensity=[90, 70])
    assert np.isnan(given.tc).all()
    assert given.rain_rate == pytest.approx([90, 70])
    unused = curb_inlet.route(**PAIR, flow=0.02, idf="5:100,10:80")
    assert np.isnan([unused.tc, unused.rain_rate, unused.ca_captured]).all()


def test_bypass_carries_its_own_ca_whatever_the_rain_below():
    found = curb_inlet.route(**PAIR, **AREAS, rainfall_intensity=[120, 60])
    first, second = found.efficiency
    # By hand: C A is 0.18 ha and 0.05 ha.
    by_hand = [0.18 * first, (0.05 + 0.18 * (1 - first)) * second]
    assert found.ca_captured == pytest.approx(by_hand)


@given(st.integers(0, 1000), st.sampled_from([(7, 1), (700, 1), (1500, 3)]))
def test_under_even_rain_the_captured_ca_gives_the_captured_flow(seed, shape):
    rng = np.random.default_rng(seed)
    ids, below = forest(rng, *shape)
    found = curb_inlet.route(
        id=ids,
        bypass_to=np.where(below < 0, np.nan, below),
        area=rng.uniform(0, 0.05, len(ids)),
        runoff_coefficient=rng.uniform(0.3, 0.9, len(ids)),
        rainfall_intensity=100,
        **STREET,
    )
    # Q = C i A / 360, in m3/s from mm/h and ha.
    np.testing.assert_allclose(found.ca_captured * 100 / 360, found.captured, rtol=1e-8)


def test_ca_is_unknown_from_an_inlet_with_only_a_flow_down():
    found = curb_inlet.route(
        id=[*"ABCD"],
        bypass_to=["B", "C", None, None],
        flow=[None, 0.02, None, None],
        area=[0.1, None, 0.1, 0.1],
        runoff_coefficient=0.9,
        rainfall_intensity=100,
        **STREET,
    )
    assert np.isnan(found.ca_captured).tolist() == [False, True, True, False]
