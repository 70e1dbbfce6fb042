"""The gate paper's best models at the paper's size, fitted to computed points.

The paper prints neither its GPs' parameters nor the measurements behind them.

So the points, 263 free and 1,495 submerged, are spread over its Table 1 on the laboratory gate's
geometry. Each is the mean of the printed MARS and GMDH, held near MARS.
"""

from typing import Any

import numpy as np
from scipy.stats import qmc

from hydrorate.arrays import Column
from hydrorate.engine.cases import outside
from hydrorate.hydraulics.gate import lip_angle
from hydrorate_training.artifact import Artifact, PartDraft, assemble
from hydrorate_training.bundled import gate_paper, gate_physics, gate_printed
from hydrorate_training.datasets import GATE_RATIOS, ComputedGatePoints, Regime
from hydrorate_training.learners.gp import GaussianProcess
from hydrorate_training.learners.gp_kernels import KernelName

_KERNELS: dict[Regime, KernelName] = {"free": "rbf", "submerged": "pearson7"}
# About the error of MARS. GMDH runs away in the corners of Table 1, to a Cd of -15.
_FURTHEST_FROM_MARS = 0.02


def fitted(regime: Regime) -> GaussianProcess:
    points = computed_points(regime)
    inputs = np.column_stack(list(points.ratios.values()))
    return GaussianProcess(_KERNELS[regime]).fit(inputs, points.cd)


def computed_points(regime: Regime) -> ComputedGatePoints:
    """Points spread over Table 1 on the laboratory's gate, with the mean of MARS and GMDH."""
    table, count = gate_paper.TABLE_1[regime], gate_paper.TRAINING_RUNS[regime]
    depth, opening, trunnion, tailwater = qmc.Halton(4, scramble=False).random(2 * count).T
    r_y0 = np.exp(_between(depth, *np.log(table["r_y0"])))
    w_y0 = _between(opening, *table["w_y0"])
    h_y0 = r_y0 * _between(trunnion, *gate_paper.TRUNNION_HEIGHTS) / gate_paper.RADIUS
    b_y0 = r_y0 * gate_paper.WIDTH / gate_paper.RADIUS
    inputs = [b_y0, w_y0, r_y0, h_y0]
    if regime == "submerged":
        drowning = gate_physics.fitted_law().jet(w_y0, r_y0, h_y0).drowning_y0
        inputs.append(_between(tailwater, drowning, table["yt_y0"][1]))
    mars, gmdh = gate_printed.MARS[regime](inputs), gate_printed.GMDH[regime](inputs)
    tested = ~outside(lip_angle(w_y0, r_y0, h_y0), gate_paper.LIP_ANGLES)
    kept = np.flatnonzero(tested)[:count]
    ratios = {name: column[kept] for name, column in zip(GATE_RATIOS[regime], inputs, strict=True)}
    cd = mars + np.clip((gmdh - mars) / 2, -_FURTHEST_FROM_MARS, _FURTHEST_FROM_MARS)
    return ComputedGatePoints(ratios, cd[kept])


def _between(share: Column, low: Column | float, high: float) -> Column:
    return low + share * (high - low)


def stock_equivalent(regime: Regime = "submerged") -> Any:
    """The bundled part in scikit-learn's own classes, for serving the same model elsewhere.

    It is a pipeline of a `StandardScaler` and a `GaussianProcessRegressor`, on `GATE_RATIOS`.
    """
    return fitted(regime).stock_


def artifact() -> Artifact:
    parts: dict[str, PartDraft] = {
        regime: gate_paper.unmeasured_part(regime, fitted(regime).export(), inputs)
        for regime, inputs in GATE_RATIOS.items()
    }
    return assemble(
        parts,
        id="gp",
        structure="radial-gate",
        title="Gaussian process on computed points",
        description="The paper's best kernels at the paper's size: RBF for free flow and Pearson "
        "VII for submerged flow. It is not the paper's GP and does not have that GP's accuracy. "
        "Its interval comes from the paper's reported errors.",
        source=f"Fitted here, after {gate_paper.SOURCE}",
        trained_on="computed",
        training_data="263 free and 1,495 submerged points on the laboratory gate's geometry, "
        f"computed as the mean of the printed MARS and GMDH, within {_FURTHEST_FROM_MARS} of MARS",
        notice="gp is fitted to computed points, not to measurements",
        tested=gate_paper.TESTED_BY_REGRESSIONS,
    )
