import numpy as np
import pytest

import hydrorate
from hydrorate import Refused, curb_inlet, radial_gate
from hydrorate.engine.quantities import Quantity
from support import CALCULATIONS

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016}
GATE = CALCULATIONS["/radial-gate/discharge"].example
INPUTS = [
    (path, name)
    for path, calculation in CALCULATIONS.items()
    for name, item in calculation.inputs.items()
    if isinstance(item, Quantity) and item.limits.plausible
]


def test_only_inputs_judged_another_way_have_no_plausible_range():
    """A tailwater by its distance from the sill, and a signed grade by its size.

    A record's readings are judged as `discharge`'s are, once they have been cleaned. What
    `layout` works out for `route` may truly be as small or as large as is possible.
    """
    numbers = {
        (path, name)
        for path, calculation in CALCULATIONS.items()
        for name, item in calculation.inputs.items()
        if isinstance(item, Quantity)
    }
    others = {name for path, name in numbers - set(INPUTS) if path != "/radial-gate/record"}
    from_layout = {"area_share", "check_share", "flank_rise", "spill_depth"}
    assert others == {"tailwater_level", "longitudinal_slope"} | from_layout


@pytest.mark.parametrize(("path", "name"), INPUTS)
def test_every_input_is_doubted_just_past_its_plausible_range(path, name):
    calculation = CALCULATIONS[path]
    item = calculation.inputs[name]
    function = getattr(
        getattr(hydrorate, calculation.structure.replace("-", "_")), calculation.name
    )

    def message(value):
        given = {**calculation.example, name: [value / item.dimension.si.in_si]}
        if name == "openings":
            given[name] = [given[name]]
            given.pop("opening", None)
        if name.startswith("check_max"):
            given["check_intensity"] = 200
        result = function(**given, extrapolate=True)
        return result.status[0], result.message[0]

    for bound, side in zip(item.limits.plausible, (-1, 1), strict=True):
        assert f"{name} is outside the plausible" not in message(bound)[1]
        assert f"{name} is over the plausible" not in message(bound)[1]
        status, said = message(bound + side * 1e-3 * (abs(bound) or 1))
        assert status == "error" or (f"{name} is" in said and "plausible" in said)


@pytest.mark.parametrize(
    ("width", "status"),
    [
        (0.004, "error"),
        (0.1, "extrapolated"),
        (0.7, "ok"),
        (30, "ok"),
        (100, "extrapolated"),
        (4000, "error"),
    ],
)
def test_a_gates_width(width, status):
    assert radial_gate.discharge(**GATE | {"width": [width]}).status[0] == status


@pytest.mark.parametrize(
    ("length", "status"),
    [(0, "ok"), (0.1, "extrapolated"), (9, "ok"), (31, "extrapolated"), (9999, "error")],
)
def test_an_inlets_length(length, status):
    assert curb_inlet.capture(**STREET, flow=0.05, inlet_length=[length]).status[0] == status


def test_a_pond_wider_than_any_roadway():
    """By hand, the weir: 0.37 L sqrt(2g) (0.01 T)^1.5."""
    flows = 0.37 * 3 * (2 * 9.80665) ** 0.5 * (0.01 * np.array([11.99, 12.01, 22])) ** 1.5
    result = curb_inlet.sag(
        cross_slope=0.01, flow=flows, inlet_length=3, opening_height=0.3, curb_height=0.3
    )
    assert list(result.status) == ["ok", "extrapolated", "extrapolated"]
    assert result.message[2] == "spread is over the plausible 12 m"


def test_inlets_kilometres_apart_or_touching():
    site = {**STREET, "max_spread": 2.5, "drained_width": 3, "runoff_coefficient": 0.5}
    result = curb_inlet.spacing(**site, inlet_length=[3, 3, 0], rainfall_intensity=[120, 15, 120])
    assert list(result.status) == ["ok", "extrapolated", "extrapolated"]
    assert result.message[1].startswith("first_spacing is outside the plausible 2 to 1000 m")


def test_an_implausible_spread_is_doubted_downhill():
    result = curb_inlet.route(
        **STREET | {"cross_slope": [0.005, 0.06]},
        id=["a", "b"],
        bypass_to=["b", None],
        flow=[0.3, 0],
        inlet_length=9,
    )
    assert "spread is over" in result.message[0]
    assert result.message[1] == "the bypass from upstream is extrapolated"


def test_a_depression_steeper_than_one_in_two():
    result = curb_inlet.capture(
        **STREET, flow=0.02, inlet_length=2, local_depression=[0.15, 0.151], gutter_width=0.3
    )
    assert list(result.status) == ["ok", "extrapolated"]


@pytest.mark.parametrize("depression", [0, 1 / 6])
def test_ordinary_streets_stay_ok(depression):
    grade, flow = np.meshgrid(np.linspace(0.005, 0.08, 16), np.linspace(1, 6, 11))
    street = {**STREET, "longitudinal_slope": grade, "flow": flow, "units": "us"}
    shape = {"gutter_depression": depression, "gutter_width": 2}
    assert set(curb_inlet.capture(**street, **shape, inlet_length=8).status.ravel()) == {"ok"}


def test_anfis_is_doubted_where_more_water_needs_less_length():
    depths = np.linspace(0.005, 0.0999, 200)
    result = curb_inlet.length(
        longitudinal_slope=0.005, cross_slope=0.03, depth=depths, model="anfis"
    )
    falling = np.flatnonzero(np.diff(result.length) < 0) + 1
    assert falling.size
    assert all("longer inlet for less water" in message for message in result.message[falling])
    assert not any("less water" in message for message in result.message[: falling[0] - 1])


def test_length_and_capacity_mind_the_curb():
    case = {**STREET, "model": "hec22", "curb_height": [None, 0.25]}
    assert list(curb_inlet.length(**case, depth=0.2).status) == ["extrapolated", "ok"]
    steep = case | {"longitudinal_slope": 0.003, "cross_slope": 0.04}
    assert list(curb_inlet.capacity(**steep, inlet_length=9).status) == ["extrapolated", "ok"]


def test_an_impossible_rainfall_is_refused():
    site = CALCULATIONS["/curb-inlet/spacing"].example
    with pytest.raises(Refused, match=r"above the possible 98\.4251 in/h"):
        curb_inlet.spacing(**site | {"units": "us"})
