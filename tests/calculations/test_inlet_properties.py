"""Every inlet calculation moves the right way with every input."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hydrorate import curb_inlet
from support import CALCULATIONS

SPANS = {
    "longitudinal_slope": (0.003, 0.1),
    "cross_slope": (0.015, 0.06),
    "manning_n": (0.01, 0.02),
    "flow": (0.001, 0.15),
    "depth": (0.01, 0.1),
    "inlet_length": (0.6, 5),
    "opening_height": (0.08, 0.25),
    "clogging": (0, 0.6),
    "gutter_depression": (0.001, 0.06),
    "local_depression": (0.001, 0.1),
    "gutter_width": (0.3, 1.2),
    "max_spread": (1.5, 4),
    "drained_width": (4, 30),
    "runoff_coefficient": (0.3, 1),
    "rainfall_intensity": (40, 250),
    "approach_grade": (0.002, 0.02),
    "approach_share": (0.5, 1),
}
ROAD = "longitudinal_slope cross_slope manning_n"
SHAPE = "gutter_depression local_depression gutter_width"
HELPS = "cross_slope manning_n inlet_length gutter_depression local_depression"

# A calculation, its model and inputs, a result, and the inputs that raise and that lower it.
TRENDS = [
    (
        "gutter",
        "hec22",
        f"{ROAD} flow",
        "spread",
        "flow manning_n",
        "longitudinal_slope cross_slope",
    ),
    (
        "gutter",
        "hec22",
        f"{ROAD} flow",
        "velocity",
        "flow longitudinal_slope cross_slope",
        "manning_n",
    ),
    (
        "gutter",
        "hec22",
        f"{ROAD} max_spread",
        "carried",
        "max_spread longitudinal_slope cross_slope",
        "manning_n",
    ),
    ("length", "gp", f"{ROAD} flow", "length", "flow longitudinal_slope", "cross_slope manning_n"),
    (
        "length",
        "gp",
        f"{ROAD} depth",
        "length",
        "depth longitudinal_slope",
        "cross_slope manning_n",
    ),
    ("length", "hec22", f"{ROAD} flow {SHAPE}", "length", "flow longitudinal_slope", HELPS),
    ("capacity", "gp", f"{ROAD} inlet_length", "capacity", HELPS, "longitudinal_slope"),
    ("capacity", "hec22", f"{ROAD} inlet_length {SHAPE}", "capacity", HELPS, "longitudinal_slope"),
    (
        "capture",
        "gp",
        f"{ROAD} flow inlet_length clogging",
        "efficiency",
        HELPS,
        "flow longitudinal_slope clogging",
    ),
    (
        "capture",
        "hec22",
        f"{ROAD} flow inlet_length clogging {SHAPE}",
        "efficiency",
        HELPS,
        "flow longitudinal_slope clogging",
    ),
    (
        "capture",
        "hec22",
        f"{ROAD} flow inlet_length {SHAPE}",
        "captured",
        f"flow {HELPS}",
        "longitudinal_slope",
    ),
    (
        "capture",
        "hec22",
        f"{ROAD} flow inlet_length {SHAPE}",
        "spread",
        "flow manning_n",
        "longitudinal_slope cross_slope gutter_depression",
    ),
    (
        "sag",
        "hec22",
        f"cross_slope flow inlet_length opening_height clogging {SHAPE}",
        "spread",
        "flow clogging",
        f"{HELPS} opening_height",
    ),
    (
        "sag",
        "hec22",
        f"cross_slope flow inlet_length opening_height {SHAPE}",
        "curb_depth",
        "flow",
        "inlet_length opening_height local_depression gutter_width",
    ),
    (
        "spacing",
        "hec22",
        f"{ROAD} inlet_length clogging max_spread drained_width runoff_coefficient "
        f"rainfall_intensity {SHAPE}",
        "spacing",
        "inlet_length max_spread cross_slope gutter_depression local_depression",
        "clogging drained_width runoff_coefficient rainfall_intensity",
    ),
    (
        "spacing",
        "hec22",
        f"{ROAD} inlet_length max_spread drained_width runoff_coefficient rainfall_intensity",
        "first_spacing",
        "longitudinal_slope cross_slope max_spread",
        "manning_n drained_width runoff_coefficient rainfall_intensity",
    ),
]

cases = st.fixed_dictionaries({name: st.floats(*span) for name, span in SPANS.items()})


@pytest.mark.parametrize(("name", "model", "inputs", "result", "raising", "lowering"), TRENDS)
@settings(max_examples=25)
@given(cases)
def test_results_move_the_right_way(name, model, inputs, result, raising, lowering, case):
    case = {key: case[key] for key in inputs.split()}
    for sign, names in ((1, raising), (-1, lowering)):
        for varied in case.keys() & names.split():
            swept = case | {varied: np.linspace(*SPANS[varied], 40)}
            found = getattr(curb_inlet, name)(**swept, model=model, extrapolate=True)[result]
            found = found[~np.isnan(found)]
            if (name, varied) == ("sag", "gutter_depression"):
                # Any flow fills the depression, so a pond within it widens towards its edge.
                found = np.maximum(found, case["gutter_width"])
            assert (sign * np.diff(found) >= -1e-8 * found[1:]).all(), varied


def test_every_inlet_calculation_has_a_trend():
    names = {each.name for each in CALCULATIONS.values() if each.structure == "curb-inlet"}
    assert names == {"route", *(trend[0] for trend in TRENDS)}


@settings(max_examples=25)
@given(cases)
def test_what_reaches_a_sag_moves_the_right_way(case):
    names = f"{ROAD} flow inlet_length clogging opening_height approach_grade approach_share"
    case = {key: case[key] for key in names.split()}

    def approach(street):
        grade = street["longitudinal_slope"]
        table = {
            "id": list("abc"),
            "bypass_to": ["b", "c", None],
            "longitudinal_slope": [grade, grade, 0],
        }
        return curb_inlet.route(**street | table).approach_spread[2]

    before = approach(case)
    for sign, names in (
        (1, "flow clogging longitudinal_slope approach_share"),
        (-1, "inlet_length cross_slope approach_grade"),
    ):
        for varied in names.split():
            assert not sign * (approach(case | {varied: SPANS[varied][1]}) - before) < -1e-9, varied
