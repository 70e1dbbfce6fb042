import HydroErr
import numpy as np
import pytest

from hydrorate_training.metrics import scores


def test_hand_calculation():
    # Misses are 1, 0, -1, 2; observed deviations -3, -1, 1, 3; predicted ones -2.5, -1.5, -.5, 4.5.
    found = scores(np.array([2.0, 4, 6, 8]), np.array([3.0, 4, 5, 10]))
    assert found == pytest.approx(
        {
            "CC": 22 / (20 * 29) ** 0.5,
            "RMSE": 1.5**0.5,
            "WI": 1 - 6 / (25 + 4 + 1 + 64),
            "NS": 1 - 6 / 20,
            "LMI": 1 - 4 / 8,
            "NRMSE": 1.5**0.5 / 5,
            "MAE": 1,
            "RMSRE": ((1 / 4 + 1 / 36 + 1 / 16) / 4) ** 0.5,
            "MAPE": 100 * (1 / 2 + 1 / 6 + 1 / 4) / 4,
        }
    )


@pytest.mark.parametrize(
    ("name", "theirs"),
    {
        "CC": HydroErr.pearson_r,
        "RMSE": HydroErr.rmse,
        "WI": HydroErr.d,
        "NS": HydroErr.nse,
        "LMI": HydroErr.lm_index,
        "NRMSE": HydroErr.nrmse_mean,
        "MAE": HydroErr.mae,
        "MAPE": HydroErr.mape,
    }.items(),
)
def test_agrees_with_hydroerr(name, theirs):
    observed, noise = np.random.default_rng(0).uniform(1, 3, (2, 50))
    predicted = 0.7 * observed + 0.4 * noise
    assert scores(observed, predicted)[name] == pytest.approx(theirs(predicted, observed))


def test_a_constant_has_no_correlation():
    assert np.isnan(scores(np.array([1.0, 2, 4]), np.full(3, 0.1))["CC"])
