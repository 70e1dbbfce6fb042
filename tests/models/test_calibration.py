"""Calibration on simulated gates. Its guarantees are tested beside the default's."""

import numpy as np
import pytest

from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate_training.artifact import assemble
from hydrorate_training.calibrate import calibrate

CD = "/radial-gate/cd"


def settings(count, random):
    """States of one gate of radius 3 m and trunnion height 2 m; about half of them are drowned."""
    depth = random.uniform(1.5, 3, count)
    return {
        "b_y0": 4 / depth,
        "w_y0": random.uniform(0.08, 0.6, count),
        "r_y0": 3 / depth,
        "h_y0": 2 / depth,
        "yt_y0": random.uniform(0.3, 0.95, count),
    }


@pytest.fixture
def served(ask, bundled, tmp_path):
    def answer(parts, ratios):
        card = dict.fromkeys(("id", "title", "description", "source", "training_data"), "site")
        artifact = assemble(parts, structure="radial-gate", trained_on="computed", **card)
        registry = Registry([*bundled, artifact.write(tmp_path, overwrite=True)])
        return ask(CD, ratios, registry, model="site", extrapolate=True)

    return answer


def rms_error(found, true):
    return np.sqrt(np.mean((found / true - 1) ** 2))


def test_15_noisy_gaugings_bring_a_gate_8_percent_off_within_1_or_2(ask, served):
    errors, covered = [], []
    for seed, bias in enumerate([0.92, 1.08] * 50):
        random = np.random.default_rng(seed)
        gauged, fresh = settings(15, random), settings(500, random)
        parts = calibrate(gauged, bias * ask(CD, gauged)["cd"] * random.normal(1, 0.02, 15)).parts
        true, answer = bias * ask(CD, fresh)["cd"], served(parts, fresh)
        errors.append(rms_error(answer["cd"], true))
        regauged = true * random.normal(1, 0.02, 500)
        covered.append((answer["cd_lo"] < regauged) & (regauged < answer["cd_hi"]))
    # Averaging alone would leave 2% / sqrt(15) = 0.5%. An unlucky draw can show a false offset.
    assert np.median(errors) < 0.01
    assert np.quantile(errors, 0.95) < 0.025
    assert 0.87 < np.mean(covered) < 0.96


def test_a_gate_that_differs_only_when_drowned_keeps_its_free_flow(ask, served):
    def simulated(ratios):
        cd, free = ask(CD, ratios)["cd"], ask(CD, ratios, regime="free")["cd"]
        return cd * (cd / free) ** 0.2

    random = np.random.default_rng(0)
    gauged, fresh = settings(30, random), settings(500, random)
    assert rms_error(ask(CD, fresh)["cd"], simulated(fresh)) > 0.06
    found = served(calibrate(gauged, simulated(gauged)).parts, fresh)["cd"]
    assert rms_error(found, simulated(fresh)) < 0.02


def test_one_bad_gauging_does_not_drag_the_rest(ask, served):
    gauged = settings(15, np.random.default_rng(0))
    true = 1.08 * ask(CD, gauged)["cd"]
    parts = calibrate(gauged, true * [2, *[1] * 14]).parts
    assert rms_error(served(parts, gauged)["cd"], true) < 0.01


def test_an_ungauged_regime_keeps_the_defaults_interval(ask, bundled):
    gauged = settings(12, np.random.default_rng(0))
    del gauged["yt_y0"]
    parts = calibrate(gauged, 1.05 * ask(CD, gauged)["cd"]).parts
    default = bundled.get("radial-gate", "physics").parts["submerged"].part
    assert parts["submerged"].interval == default.interval
    assert parts["free"].interval.half_width < 1e-6
    assert parts["free"].ranges["w_y0"] == (gauged["w_y0"].min(), gauged["w_y0"].max())


@pytest.mark.parametrize(
    ("count", "factor", "complaint"),
    [(4, 1, "at least 5"), (15, 2, "2 times the default"), (15, 0, "needs a flow")],
)
def test_gaugings_that_cannot_be_used_are_refused(ask, count, factor, complaint):
    gauged = settings(count, np.random.default_rng(0))
    with pytest.raises(Refused, match=complaint):
        calibrate(gauged, factor * ask(CD, gauged)["cd"])
