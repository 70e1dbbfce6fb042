"""What the gate paper says of its data and of its models' errors."""

from collections.abc import Mapping

from scipy.stats import norm

from hydrorate.models.manifest import Errors, Interval, Range
from hydrorate_training.datasets import Regime

SOURCE = (
    "Approximation of the Discharge Coefficient of Radial Gates Using Metaheuristic Regression "
    "Approaches, Sustainability 14(22), 15145 (2022), doi:10.3390/su142215145"
)

TABLE_1: Mapping[Regime, Mapping[str, Range]] = {
    "free": {
        "b_y0": (0.97, 5.60),
        "w_y0": (0.05, 0.79),
        "r_y0": (0.96, 5.53),
        "h_y0": (0.56, 3.63),
    },
    "submerged": {
        "b_y0": (0.96, 12.27),
        "w_y0": (0.05, 0.96),
        "r_y0": (0.95, 12.11),
        "h_y0": (0.55, 7.96),
        "yt_y0": (0.42, 0.99),
    },
}

# The laboratory's one gate, in metres.
WIDTH, RADIUS, TRUNNION_HEIGHTS = 0.711, 0.702, (0.409, 0.461, 0.511)
LIP_ANGLES = (45.0, 90.0)
TESTED_BY_REGRESSIONS = {"lip_angle": LIP_ANGLES, "h_r": (0.58, 0.73), "b_r": (0.9, 1.1)}

TRAINING_RUNS: Mapping[Regime, int] = {"free": 263, "submerged": 1495}

_METRICS = ("cc", "rmse", "wi", "ns", "lmi", "nrmse", "mae", "rmsre")
_TEST_RUNS = {"free": "137 test runs (Table 5)", "submerged": "641 test runs (Table 9)"}
_TEST_ERRORS = {
    "free": {
        "lr": (0.9146, 0.0227, 0.9530, 0.8302, 0.5981, 0.0364, 0.0183, 0.0366),
        "nlr": (0.9330, 0.0201, 0.9630, 0.8674, 0.6461, 0.0322, 0.0162, 0.0310),
        "gmdh": (0.9355, 0.0201, 0.9663, 0.8670, 0.6409, 0.0322, 0.0164, 0.0307),
        "mars": (0.9383, 0.0195, 0.9691, 0.8743, 0.6531, 0.0313, 0.0158, 0.0302),
    },
    "submerged": {
        "lr": (0.9489, 0.0475, 0.9732, 0.8989, 0.6994, 0.1539, 0.0373, 0.4319),
        "nlr": (0.8588, 0.0775, 0.9110, 0.7306, 0.4898, 0.2513, 0.0633, 0.8268),
        "gmdh": (0.9836, 0.0275, 0.9888, 0.9660, 0.8339, 0.0893, 0.0206, 0.2099),
        "mars": (0.9898, 0.0216, 0.9949, 0.9791, 0.8648, 0.0699, 0.0168, 0.1574),
    },
}


def reported_errors(model_id: str, regime: Regime) -> Errors:
    return Errors(
        basis=f"As the gate paper reports them on its {_TEST_RUNS[regime]}; not checked here",
        metrics=dict(zip(_METRICS, _TEST_ERRORS[regime][model_id], strict=True)),
    )


def agreement(distance: float) -> Errors:
    return Errors(
        basis="Agreement with the printed MARS on a grid of computed points; not accuracy",
        metrics={"rms_from_mars": round(distance, 4)},
    )


def borrowed_interval(regime: Regime, distance: float) -> Interval:
    """The interval of a model that lies `distance` RMS from the printed MARS."""
    reported = reported_errors("mars", regime).metrics["rmse"]
    return Interval(
        scale="linear",
        half_width=round(float(norm.ppf(0.95) * (reported**2 + distance**2) ** 0.5), 4),
        basis=f"From the gate paper's reported errors: its MARS's test RMSE of {reported}, in "
        "quadrature with this model's distance from that MARS. Not checked against measurements",
    )
