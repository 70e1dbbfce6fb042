"""The request models of `cd` and `length` check the papers' ranges with no server around them."""

from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from hydrorate.api.forms import case_forms
from hydrorate.api.problems import failure_of
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.gates.cd import CD
from hydrorate.inlets.length import LENGTH
from hydrorate.models.registry import load_registry
from support import CFS

REGISTRY = load_registry()
FORMS = {each: case_forms(each, REGISTRY) for each in (CD, LENGTH)}
GATE = {"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14}
GUTTER = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.005}
DEPRESSED = {**GUTTER, "flow": 0.1, "local_depression": 0.05, "gutter_width": 0.6}


def refusal(model, case):
    try:
        model(**case)
    except ValidationError as error:
        return error.errors()[0]["ctx"]["error"]
    return None


def facts(refused):
    return str(refused), refused.code, refused.field, refused.bounds, refused.ways_on


# The bounds are those of the gate paper's Table 1 and the curb paper's Table 4.
@pytest.mark.parametrize(
    ("calculation", "case", "field", "bounds"),
    [
        (CD, {**GATE, "b_y0": 8}, "b_y0", (0.97, 5.6)),
        (CD, {**GATE, "b_y0": 8, "yt_y0": 0.45}, "b_y0", (0.97, 5.6)),
        (CD, {**GATE, "b_y0": 8, "yt_y0": 0.9, "regime": "free"}, "b_y0", (0.97, 5.6)),
        (CD, {**GATE, "b_y0": 13, "yt_y0": 0.9, "model": "mars"}, "b_y0", (0.96, 12.27)),
        (CD, {**GATE, "yt_y0": 0.995}, "yt_y0", (0.42, 0.99)),
        (CD, {**GATE, "yt_y0": 0.3, "regime": "submerged"}, "yt_y0", (0.42, 0.99)),
        (LENGTH, {**GUTTER, "cross_slope": 0.07}, "cross_slope", (0.02, 0.06)),
        (LENGTH, {**GUTTER, "flow": 0.1, "local_depression": 0}, "flow", (0.000057, 0.045449)),
        (LENGTH, {**GUTTER, "flow": 0.001, "units": "us"}, "flow", (5.7e-5 / CFS, 0.045449 / CFS)),
    ],
)
def test_the_model_alone_refuses_a_case_out_of_range(calculation, case, field, bounds):
    for model in (FORMS[calculation].body, FORMS[calculation].query):
        refused = refusal(model, case)
        assert (refused.code, refused.field) == ("out_of_range", field)
        assert refused.bounds == pytest.approx(bounds)
        assert model(**case, extrapolate=True).extrapolate


@pytest.mark.parametrize(
    ("calculation", "case"),
    [
        (CD, GATE),
        (CD, {**GATE, "yt_y0": 0}),
        (CD, {**GATE, "b_y0": 12.27, "yt_y0": 0.9}),
        (LENGTH, {**GUTTER, "flow": 1.6, "units": "us"}),
        (LENGTH, {**GUTTER, "flow": 0.1, "model": "hec22"}),
        (LENGTH, DEPRESSED),
    ],
)
def test_a_case_in_range_passes_as_it_was_given(calculation, case):
    assert FORMS[calculation].body(**case).given() == case


def random_gate(rng):
    ratios = {"b_y0": (0.8, 13), "w_y0": (0.02, 0.99), "r_y0": (3, 7), "h_y0": (0.4, 4)}
    case = {name: rng.uniform(*span) for name, span in (ratios | {"yt_y0": (0.2, 1)}).items()}
    return case, {"regime": str(rng.choice(["auto", "auto", "free", "submerged"]))}


def random_gutter(rng):
    road = {"longitudinal_slope": (0.0005, 0.05), "cross_slope": (0.015, 0.065), "flow": (0, 0.06)}
    case = {name: rng.uniform(*span) for name, span in road.items()}
    return case, {"units": str(rng.choice(["si", "us"])), "model": str(rng.choice(["gp", "li"]))}


@pytest.mark.parametrize(("calculation", "draw"), [(CD, random_gate), (LENGTH, random_gutter)])
def test_the_model_refuses_what_a_batch_finds_out_of_range_and_in_its_words(calculation, draw):
    rng, seen = np.random.default_rng(2027), set()
    for _ in range(300):
        case, options = draw(rng)
        columns = calculation.columns_of([case])
        verdicts = evaluate(calculation, columns, Options.of(**options), REGISTRY).verdicts
        of_row = verdicts.refusal(0) if verdicts.refused[0] else None
        of_model = refusal(FORMS[calculation].body, case | options)
        if of_model or (of_row and of_row.code == "out_of_range"):
            assert facts(of_model) == facts(of_row)
        seen.add(of_model and of_model.code)
    assert seen >= {None, "out_of_range"}


def test_a_fault_of_ours_while_checking_ranges_is_not_blamed_on_the_caller():
    def broken(cases):
        raise ValueError("shapes do not match")

    body = case_forms(replace(CD, compute=broken), REGISTRY).body
    with pytest.raises(ValidationError) as caught:
        body(**GATE, yt_y0=0)
    with pytest.raises(ValueError, match=r"^shapes do not match$"):
        failure_of(caught.value, "body", body.model_fields)
