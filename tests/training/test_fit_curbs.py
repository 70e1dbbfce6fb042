import numpy as np
import polars as pl
import pytest

CASE = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.01}


@pytest.fixture
def hec22_points():
    """Points computed from HEC-22's L = 0.817 Q^0.42 S_L^0.3 (n S_x)^-0.6, on two pavements."""
    random = np.random.default_rng(0)
    grade, cross_slope, flow = random.uniform([0.005, 0.02, 0.002], [0.03, 0.06, 0.03], (24, 3)).T
    n = np.resize([0.013, 0.016], 24)
    length = 0.817 * flow**0.42 * grade**0.3 * (n * cross_slope) ** -0.6
    return pl.DataFrame(
        {"SL": grade, "cross_slope": cross_slope, "flow": flow, "n": n, "length": length}
    )


@pytest.mark.parametrize("learner", ["nlr", "mars", "anfis", "gp", "gp --kernel pearson7"])
def test_the_papers_runs_fit_as_they_are_and_beat_hec22(fit, curb_runs, learner):
    fitted = fit(curb_runs, *learner.split())
    for driver, header in (("flow", "flow_m3s"), ("depth", "depth_m")):
        ours, default = fitted.card.parts[driver].errors
        assert ours.metrics["RMSE"] < 0.53  # HEC-22's, in the curb paper's Table 6
        assert "was itself fitted to some or all of them" in default.basis
        given = curb_runs.select("longitudinal_slope", "cross_slope", **{driver: header})
        found = fitted.ask("length", given.to_dict())
        assert set(found["status"]) <= {"ok", "extrapolated"}
        assert np.sqrt(((found["length"] - curb_runs["length_m"]) ** 2).mean()) < 0.53
        assert (found["length_lo"] < found["length"]).all()
    assert "manning_n is taken as the laboratory's 0.01" in fitted.out


def test_roughness_is_carried_to_other_pavements(fit, hec22_points):
    fitted = fit(hec22_points, "nlr", "--computed")
    found = fitted.ask("length", CASE | {"manning_n": [0.012, 0.015]})
    np.testing.assert_allclose(found["length"], found["hec22_len"], rtol=1e-6)
    assert "was itself fitted" not in fitted.out
    grades = hec22_points["SL"]
    assert fitted.card.parts["flow"].ranges["longitudinal_slope"] == (grades.min(), grades.max())


def test_a_rising_power_law_is_monotonic_and_gives_capacities(fit, hec22_points):
    fitted = fit(hec22_points, "nlr", "--computed")
    road = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.015}
    length = fitted.ask("length", road | {"flow": 0.01})["length"]
    assert fitted.card.monotonic
    assert fitted.ask("capacity", road | {"inlet_length": length})["capacity"][0] == pytest.approx(
        0.01
    )


def test_a_length_that_falls_with_flow_is_flagged_in_every_answer(fit, hec22_points):
    fitted = fit(hec22_points.with_columns(length=pl.col("flow") ** -0.2), "nlr", "--computed")
    assert not fitted.card.monotonic
    assert "shorter inlet for more water" in fitted.ask("length", CASE)["message"][0]


def test_cases_away_from_the_runs_are_not_ok(fit, curb_runs):
    fitted = fit(curb_runs.filter(pl.col("length_m") > 1).drop("depth_m"), "nlr")
    slopes = {"longitudinal_slope": 0.01, "cross_slope": 0.04}
    for case, status in [
        (CASE, "ok"),
        (CASE | {"flow": 0.0003}, "error"),
        (slopes | {"depth": 0.003}, "error"),
        (CASE | {"flow": 0.04}, "extrapolated"),
        (CASE | {"manning_n": 0.012}, "extrapolated"),
        (CASE | {"longitudinal_slope": 0.001, "manning_n": 0.016}, "extrapolated"),
    ]:
        assert fitted.ask("length", case)["status"][0] == status, case


def test_each_part_takes_the_rows_that_have_its_input(fit, curb_runs):
    rows = curb_runs.with_columns(pl.when(pl.col("run") > 20).then("flow_m3s"))
    assert "34 (flow), 54 (depth)" in fit(rows, "lr").card.training_data


def test_lengths_in_feet_taken_for_metres_are_questioned(fit, curb_runs):
    rows = curb_runs.with_columns(pl.col("length_m") / 0.3048)
    assert "check their units" in fit(rows, "nlr").out


def test_gp_borrows_a_constant_slopes_effect_and_stays_on_that_slope(fit, curb_runs):
    fitted = fit(curb_runs.filter(cross_slope=0.04).drop("depth_m"), "gp")
    found = fitted.ask("length", CASE | {"cross_slope": [0.04, 0.03]})
    # So few runs give a model that shortens with more water, which is its only doubt.
    assert found["codes"].to_list() == ["assumed model_notice", "out_of_range"]
    assert found["status"].to_list() == ["extrapolated", "error"]


@pytest.mark.parametrize(
    ("change", "learner", "words"),
    [
        (lambda runs: runs[::8], "nlr", "at least 10 distinct cases, and there are 7"),
        (lambda runs: runs.filter(cross_slope=0.04), "lr", "cross_slope is constant"),
        (lambda runs: runs.filter(length_m=3.048), "gp", "length is constant"),
        (lambda runs: runs.drop("length_m"), "lr", "no column gives length"),
        (lambda runs: runs.drop("flow_m3s", "depth_m"), "lr", "no column gives flow or depth"),
        (lambda runs: runs.with_columns(local_depression=0.05), "lr", "undepressed inlets"),
        (lambda runs: runs.with_columns(roughness=0.016), "lr", "looks like manning_n"),
        (lambda runs: runs.with_columns(pl.col("cross_slope") * 100), "lr", "not a percent"),
        (lambda runs: runs.with_columns(flow_m3s=0.0, depth_m=0.0), "lr", "row 2: flow is 0"),
        (lambda runs: runs, "calibrate", "only for gates"),
    ],
)
def test_unusable_runs_get_one_line_and_no_model(fit, curb_runs, change, learner, words):
    fitted = fit(change(curb_runs), learner)
    assert (fitted.code, fitted.err.count("\n")) == (2, 1)
    assert words in fitted.err
    assert not fitted.folder.exists()
