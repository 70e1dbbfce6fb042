"""The default curb model: its errors on runs left out of the fit, and its safety in design."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from hydrorate_training import curb_gp
from hydrorate_training.datasets import curb_runs
from hydrorate_training.metrics import scores

LENGTH = "/curb-inlet/length"
held_out = cache(curb_gp.held_out)


# The project's targets. The paper's ANFIS has 0.185 m and 10.45% on the 21 runs.
@pytest.mark.parametrize(
    ("evaluation", "driver", "count", "rmse", "mape"),
    [
        ("paper-test", "flow", 21, 0.13, 9.0),
        ("slope-pairs", "flow", 53, 0.115, 7.0),
        ("paper-test", "depth", 21, 0.175, 10.5),
    ],
)
def test_errors_on_runs_left_out(evaluation, driver, count, rmse, mape):
    runs, estimate = held_out(evaluation, driver)
    found = scores(runs.length, estimate.value)
    assert len(runs.length) == count
    assert found["RMSE"] <= rmse
    assert found["MAPE"] <= mape


@pytest.mark.parametrize("driver", curb_gp.DRIVERS)
def test_the_interval_covers_about_nine_in_ten_runs_left_out(driver):
    runs, (_, low, high) = held_out("slope-pairs", driver)
    assert 0.87 <= np.mean((low <= runs.length) & (runs.length <= high)) <= 0.96


def test_a_scored_length_reaches_neither_its_estimate_nor_its_interval(monkeypatch):
    _, honest = held_out("paper-test", "flow")
    runs = curb_runs()
    spoiled = replace(runs, length=np.where(runs.paper_test, 3 * runs.length, runs.length))
    monkeypatch.setattr(curb_gp, "curb_runs", lambda: spoiled)
    np.testing.assert_array_equal(curb_gp.held_out("paper-test", "flow").estimate, honest)


@pytest.mark.parametrize("driver", curb_gp.DRIVERS)
def test_the_service_answers_as_the_recipe_that_was_scored(ask, driver):
    runs = curb_gp.trusted(curb_runs())
    draft = curb_gp.fit_parts(runs.columns, runs.length)[driver]
    case = {name: runs.columns[name] for name in draft.inputs} | {"manning_n": np.full(52, 0.014)}
    answer = ask(LENGTH, case)
    served = [answer["length"], answer["length_lo"], answer["length_hi"]]
    np.testing.assert_allclose(served, curb_gp.estimate(draft, case), rtol=1e-4)


def test_the_recipe_learns_a_known_law_from_long_inlets_on_rough_roads():
    random = np.random.default_rng(0)
    spans = {
        "longitudinal_slope": (0.005, 0.04),
        "cross_slope": (0.02, 0.04),
        "manning_n": (0.012, 0.016),
        "flow": (0.01, 0.2),
    }
    columns = {name: random.uniform(*span, 60) for name, span in spans.items()}
    grade, slope, n, flow = columns.values()
    # Simulated: HEC-22's length, up to 18 m, times a mild power of the flow.
    length = 0.817 * flow**0.42 * grade**0.3 * (n * slope) ** -0.6 * 1.5 * flow**0.05
    parts = curb_gp.fit_parts({name: column[:40] for name, column in columns.items()}, length[:40])
    assert list(parts) == ["flow"]
    np.testing.assert_allclose(curb_gp.estimate(parts["flow"], columns).value, length, rtol=0.02)


@pytest.fixture(scope="module", params=curb_gp.DRIVERS)
def design_space(request, ask):
    """Answers on a grid whose axes are grade, cross slope, roughness, and flow or depth."""
    axes = {
        "longitudinal_slope": np.geomspace(0.0005, 0.12, 36),
        "cross_slope": np.geomspace(0.01, 0.1, 16),
        "manning_n": np.geomspace(0.01, 0.02, 4),
        request.param: np.geomspace({"flow": 1e-9, "depth": 1e-5}[request.param], 0.5, 160),
    }
    answer = ask(LENGTH, dict(zip(axes, np.ix_(*axes.values()), strict=True)), extrapolate=True)
    refused = answer["status"] == "error"
    assert all("above the possible 0.5 m" in message for message in answer["message"][refused])
    assert refused.mean() < 0.001
    return list(axes.values()), answer


@pytest.mark.parametrize(("axis", "sign"), [(0, 1), (1, -1), (2, -1), (3, 1)])
def test_length_moves_the_safe_way_and_without_jumps(design_space, axis, sign):
    axes, answer = design_space
    exponent = (
        sign * np.diff(np.log(answer["length"]), axis=axis) / np.log(axes[axis][1] / axes[axis][0])
    )
    assert np.nanmin(exponent) > 0
    # HEC-22's steepest exponent is depth's 1.12.
    assert np.nanmax(exponent) < 2.5


def test_long_inlets_are_no_shorter_than_hec22s(design_space):
    _, answer = design_space
    long = answer["hec22_len"] >= 10
    assert long.any()
    assert (answer["length"][long] >= answer["hec22_len"][long] * (1 - 1e-12)).all()


def test_the_interval_stays_usable_everywhere(design_space):
    _, answer = design_space
    for factor in (answer["length_hi"] / answer["length"], answer["length"] / answer["length_lo"]):
        assert np.nanmin(factor) > 1.05
        assert np.nanmax(factor) < 3
    for bound in (answer["length_lo"], answer["length_hi"]):
        assert np.nanmin(bound / np.maximum.accumulate(bound, axis=3)) > 0.98


def test_the_interval_widens_away_from_the_runs(ask):
    case = {"longitudinal_slope": [0.01, 0.06, 0.12], "cross_slope": 0.04, "flow": 0.01}
    answer = ask(LENGTH, case, extrapolate=True)
    assert (np.diff(answer["length_hi"] / answer["length"]) > 0.05).all()
    assert list(answer["status"]) == ["ok", "extrapolated", "extrapolated"]


@pytest.mark.parametrize("driver", curb_gp.DRIVERS)
def test_every_trusted_run_is_ok(ask, driver):
    columns = curb_gp.trusted(curb_runs()).columns
    case = {name: columns[name] for name in ("longitudinal_slope", "cross_slope", driver)}
    assert set(ask(LENGTH, case)["status"]) == {"ok"}
