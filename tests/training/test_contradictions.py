"""Dimensions that are not those of the gate that was gauged."""

from pathlib import Path

import numpy as np
import pytest

from hydrorate.engine.evaluation import checked_cases
from hydrorate.engine.options import Options
from hydrorate.gates.checks import contradictions
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.models.registry import load_registry

# The gate of `simulated_gate`, and of the saved calibrations.
GAUGED = {"width": 3.0, "radius": 4.0, "trunnion_height": 2.7}


def refusal(folder, model, **changed):
    case = GAUGED | {"opening": 0.7, "upstream_depth": 2.8, "tailwater_depth": 0.0} | changed
    columns = {name: np.array([value]) for name, value in case.items()}
    cases = checked_cases(DISCHARGE, columns, Options.of(model), load_registry(folder))
    contradictions(cases)
    if cases.verdicts.refused[0]:
        return cases.verdicts.refusal(0).code, cases.verdicts.refusal(0).field
    return None


@pytest.mark.parametrize("name", ["width", "trunnion_height"])
def test_an_earlier_format_knows_the_gates_shape_to_a_hundredth(name):
    folder = Path(__file__).parent / "fixtures/format-1"
    assert refusal(folder, "old-calibrate", **{name: GAUGED[name] * 1.009}) is None
    assert refusal(folder, "old-calibrate", **{name: GAUGED[name] * 1.011}) == ("conflict", name)
    assert refusal(folder, "physics", **{name: GAUGED[name] * 2}) is None


@pytest.mark.parametrize("name", GAUGED)
def test_format_3_knows_each_dimension_to_a_hundredth(name):
    folder = Path(__file__).parent / "fixtures/format-3"
    found = [
        refusal(folder, "stepped", **{name: GAUGED[name] * it})
        for it in (0.989, 0.991, 1.009, 1.011)
    ]
    assert found == [("conflict", name), None, None, ("conflict", name)]


def test_format_3_refuses_a_larger_gate_of_the_same_shape():
    twice = {name: 2 * size for name, size in GAUGED.items()}
    assert refusal(Path(__file__).parent / "fixtures/format-3", "stepped", **twice)
