"""What the gate paper says of its data and its models' errors, and what ours borrow from them."""

import math
from collections.abc import Mapping

from scipy.stats import norm

from hydrorate.models.formulas import Formula
from hydrorate.models.manifest import Errors, Interval, Range
from hydrorate.models.onnx_graph import OnnxGraph
from hydrorate_training.artifact import PartDraft
from hydrorate_training.datasets import Regime, computed_gate_grid
from hydrorate_training.metrics import scores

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

# The laboratory's one gate, in metres, with its lowest and highest trunnion.
WIDTH, RADIUS, TRUNNION_HEIGHTS = 0.711, 0.702, (0.409, 0.511)
LIP_ANGLES = (45.0, 90.0)
TESTED_BY_REGRESSIONS = {"lip_angle": LIP_ANGLES, "h_r": (0.58, 0.73), "b_r": (0.9, 1.1)}

TRAINING_RUNS: Mapping[Regime, int] = {"free": 263, "submerged": 1495}

_METRICS = ("CC", "RMSE", "WI", "NS", "LMI", "NRMSE", "MAE", "RMSRE")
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


def unmeasured_part(regime: Regime, content: Formula | bytes, inputs: tuple[str, ...]) -> PartDraft:
    """A part of ours. With no measurements to hand, it is judged by its distance from MARS."""
    grid = computed_gate_grid(regime)
    function = OnnxGraph(content) if isinstance(content, bytes) else content
    distance = scores(grid.cd, function([grid.ratios[name] for name in inputs]))["RMSE"]
    agreement = Errors(
        basis="Agreement with the printed MARS on a grid of computed points; not accuracy",
        metrics={"RMS from MARS": round(distance, 4)},
    )
    reported = reported_errors("mars", regime).metrics["RMSE"]
    interval = Interval(
        scale="linear",
        half_width=round(float(norm.ppf(0.95)) * math.hypot(reported, distance), 4),
        basis=f"From the gate paper's reported errors: its MARS's test RMSE of {reported}, in "
        "quadrature with this model's distance from that MARS. Not checked against measurements",
    )
    return PartDraft(content, inputs, TABLE_1[regime], (agreement,), interval)
