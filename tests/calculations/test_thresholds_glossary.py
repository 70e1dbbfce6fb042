"""Both sides of every limit, typed from the names of docs/reference.md in its SI units."""

from dataclasses import replace

import numpy as np
import pytest

from hydrorate.engine.column_scale import ColumnScale
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.models.registry import default_registry
from support import CALCULATIONS

# By calculation and names: the plausible range, then the possible one.
INPUTS = {
    ("cd", "b_y0 r_y0 h_y0"): ((0.001, 1000), None),
    ("cd", "w_y0 yt_y0"): ((0, 1000), None),
    ("discharge", "width radius trunnion_height"): ((0.2, 40), (0.01, 500)),
    ("discharge", "opening tailwater_depth"): ((0, 40), (0, 300)),
    ("discharge", "upstream_depth"): ((0.05, 40), (0, 300)),
    ("discharge", "canal_width"): ((0.2, 50_000), (0.01, 1_000_000)),
    ("discharge", "sill_elevation upstream_level"): ((-450, 5500), None),
    ("opening", "discharge"): ((0, 50_000), None),
    ("length", "depth"): ((0, 0.3), (0, 0.5)),
    ("capture", "longitudinal_slope"): ((0.001, 0.15), (0, 0.25)),
    ("capture", "cross_slope"): ((0.005, 0.125), (0, 0.25)),
    ("length", "manning_n"): ((0.009, 0.035), (0.008, 0.05)),
    ("capture", "manning_n"): ((0.009, 0.15), (0.008, 0.25)),
    ("capture", "flow"): ((0, 1.5), None),
    ("capture", "inlet_length"): ((0.3, 30.5), (0, 500)),
    ("capture", "gutter_depression local_depression"): ((0, 0.155), (0, 0.2)),
    ("capture", "gutter_width"): ((0.15, 3.7), (0, 5)),
    ("capture", "curb_height"): ((0.05, 1.2), (0, 1.5)),
    ("capture", "crown_width"): ((1, 30), (0, 100)),
    ("capture", "grate_width"): ((0.15, 2), (0, 5)),
    ("capture", "grate_length"): ((0.3, 6), (0, 30)),
    ("capture", "splash_velocity"): ((0.2, 5), (0, 30)),
    ("capture", "slot_width"): ((0.01, 0.15), (0, 0.3)),
    ("capture", "ditch_width"): ((0, 10), (0, 100)),
    ("capture", "side_slope"): ((1, 100), (0, 1000)),
    ("sag", "open_ratio"): ((0.1, 0.95), (0, 1)),
    ("sag", "opening_height"): ((0.05, 0.35), (0, 0.6)),
    ("spacing", "max_spread"): ((0.3, 12), (0, 100)),
    ("spacing", "drained_width"): ((1, 200), (0, 5000)),
    ("spacing", "runoff_coefficient"): ((0.05, 1), (0, 1)),
    ("spacing", "rainfall_intensity"): ((10, 500), (0, 2500)),
    ("route", "clogging approach_share"): ((0, 1), (0, 1)),
    ("route", "area"): ((0, 80), (0, 10_000)),
    ("route", "approach_grade"): ((0.001, 0.03), (0, 0.25)),
}
RESULTS = {
    ("length", "length"): (0, 50),
    ("capacity", "capacity"): (0, 1.5),
    ("spacing", "first_spacing spacing"): (2, 1000),
    ("gutter", "carried"): (0, 1.5),
    ("gutter", "velocity"): (0, 6),
    ("route", "total_flow"): (0, 1.5),
    ("route", "full_length"): (0, 50),
    ("route", "spread approach_spread"): (0, 12),
    ("route", "curb_depth"): (0, 1),
}
# Our own choice of the most that shows a column not to be in percent or inches, then the possible.
USUAL = {
    ("route", "longitudinal_slope cross_slope"): (0.09, 0.25),
    ("route", "approach_grade"): (0.03, 0.25),
    ("route", "gutter_depression local_depression"): (0.11, 0.2),
    ("route", "gutter_width"): (3.7, 5),
    ("route", "curb_height"): (0.5, 1.5),
    ("route", "opening_height"): (0.5, 0.6),
    ("route", "grate_width"): (1.5, 5),
    ("route", "slot_width"): (0.15, 0.3),
    ("route", "clogging approach_share runoff_coefficient open_ratio"): (1, 1),
    ("length", "depth"): (0.5, 0.5),
}
NAMED = {calculation.name: calculation for calculation in CALCULATIONS.values()}
HAIR = 1e-6


def each_of(table):
    return [
        pytest.param(NAMED[calculation], name, *limits, id=name)
        for (calculation, names), limits in table.items()
        for name in names.split()
    ]


def alone(calculation, name, values, results=(), compute=lambda cases: {}):
    """The answer of a calculation cut down to one input, so that no hydraulics refuses first."""
    only = {"required": (calculation.inputs[name],), "either": (), "optional": (), "stand_in": None}
    probe = replace(calculation, **only, results=results, compute=compute)
    return evaluate(probe, {name: np.array(values, float)}, Options(), default_registry())


def code(calculation, name, value):
    """A blank beside the value takes its column through the full checks, which must agree."""
    answers = (alone(calculation, name, values) for values in ([value], [value, np.nan]))
    (codes,) = {answer.records()[0]["codes"] for answer in answers}
    return codes


def just_outside(low, high):
    return low - HAIR * (abs(low) or 1), high + HAIR * high


@pytest.mark.parametrize(("calculation", "name", "plausible", "possible"), each_of(INPUTS))
def test_an_inputs_limits(calculation, name, plausible, possible):
    assert [code(calculation, name, bound) for bound in plausible] == ["", ""]
    for value in just_outside(*plausible):
        low, high = possible or (0 if plausible[0] >= 0 else -np.inf, np.inf)
        expected = "implausible" if low <= value <= high else "impossible"
        assert code(calculation, name, value) == expected
    if possible:
        assert "impossible" not in [code(calculation, name, bound or HAIR) for bound in possible]
        assert {code(calculation, name, it) for it in just_outside(*possible)} == {"impossible"}


def test_the_number_of_gates():
    codes = [code(NAMED["discharge"], "gates", it) for it in (0, 1, 1.5, 100, 101, 1000, 1001)]
    assert codes == ["impossible", "", "impossible", "", "implausible", "implausible", "impossible"]
    (remark,) = alone(NAMED["discharge"], "gates", [101]).verdicts.remarks(slice(0, 1))
    assert remark.bounds == (1, 100)


@pytest.mark.parametrize(("calculation", "name", "low", "high"), each_of(RESULTS))
def test_a_results_limits(calculation, name, low, high):
    results = tuple(result for result in calculation.results if result.name == name)
    values = np.array([low, high, *just_outside(low, high)])
    answer = alone(calculation, "cross_slope", [0.02] * 4, results, lambda _: {name: values})
    codes = [record["codes"] for record in answer.records()]
    assert codes == ["", "", "implausible", "implausible"]


def seems_smaller_unit(quantity, *values):
    scale = ColumnScale(quantity, "si")
    scale.add(np.array(values))
    return scale.doubt() is not None


@pytest.mark.parametrize(("calculation", "name", "usual", "most"), each_of(USUAL))
def test_a_usual_value_vouches_for_its_columns_unit(calculation, name, usual, most):
    quantity, over = calculation.inputs[name], usual * (1 + HAIR)
    assert not seems_smaller_unit(quantity, usual, 2 * most)
    assert seems_smaller_unit(quantity, usual, 2 * most, 2 * most)
    if usual < most:
        assert seems_smaller_unit(quantity, over, 2 * most)
    else:
        assert seems_smaller_unit(quantity, usual, over, over)


@pytest.mark.parametrize(("name", "most"), [("cross_slope", 25), ("gutter_width", 5000)])
def test_what_percent_or_millimetres_cannot_explain_is_no_sign_of_them(name, most):
    """The possible 0.25 in percent, and 3 m in millimetres."""
    quantity, over = NAMED["capture"].inputs[name], most * (1 + HAIR)
    assert seems_smaller_unit(quantity, 0.05, most, most)
    assert not seems_smaller_unit(quantity, 0.05, over, over)
