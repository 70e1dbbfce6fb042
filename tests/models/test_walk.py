"""The correction that moves with time, on simulated gates."""

import doctest

import numpy as np
import pytest

from hydrorate.models import drift
from hydrorate_training import walk
from hydrorate_training.calibrate import Gaugings, fitted
from simulated_gates import LAWS, by_calibration, by_constant, gaugings, undated


def test_the_worked_example_of_a_drift():
    assert tuple(doctest.testmod(drift, verbose=False)) == (0, 3)


def test_the_filter_is_the_gaussian_process():
    """Against the textbook's matrices, for Brownian motion from a level that is all but unknown."""
    years = np.array([0, 0.1, 0.5, 0.6, 2, 2.2])
    seen = np.random.default_rng(0).normal(0, 0.03, 6)
    means, variances, _ = walk._smoothed(np.diff(years), seen)
    prior = 100 + walk._RATES[7] * np.minimum.outer(years, years)
    gains = np.linalg.solve(prior + walk._SCATTERS[20] ** 2 * np.eye(6), prior)
    assert means[:, 7, 20] == pytest.approx(seen @ gains, abs=1e-6)
    assert variances[:, 7, 20] == pytest.approx(np.diag(prior - prior @ gains), rel=1e-4)


def test_neither_a_bad_last_gauging_nor_one_visits_repeats_move_the_gate():
    days, scatter = 60.0 * np.arange(30), np.random.default_rng(0).normal(0, 0.015, 30)
    assert set(walk.drift_of(days, scatter + 0.5 * (days == days[-1])).factors) == {1}
    assert set(walk.drift_of(days.repeat(6), scatter.repeat(6)).factors) == {1}


@pytest.mark.parametrize(("history", "share"), [("stays", 1.01), ("steps", 0.9), ("drifts", 0.9)])
def test_later_gaugings_are_foretold_better_than_without_dates_or_by_a_constant(history, share):
    misses = []
    for seed, law in enumerate([*LAWS] * 3):
        earlier, later = gaugings(law, history, 45, seed)
        rated = [
            Gaugings.of(*later).predicted(fitted(Gaugings.of(ratios, earlier[1]), 1.0))
            for ratios in (earlier[0], undated(earlier[0]))
        ]
        misses.append(np.array([*rated, by_constant(earlier, later)]) / later[1] - 1)
    dated, *rivals = np.sqrt(np.mean(np.square(misses), axis=(0, 2)))
    assert dated < share * min(rivals)


def test_the_interval_holds_most_later_gaugings_of_gates_that_drift():
    inside = [by_calibration(*gaugings(law, "drifts", 45, it))[1] for it, law in enumerate(LAWS)]
    assert 0.85 < np.mean(inside) < 0.99
