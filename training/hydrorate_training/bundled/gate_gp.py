"""The gate paper's best models at the paper's size, fitted to computed points.

The paper prints neither its GPs' parameters nor the measurements behind them.
"""

from typing import Any

import numpy as np

from hydrorate_training.artifact import Artifact, PartDraft, assemble
from hydrorate_training.bundled import gate_paper, gate_printed
from hydrorate_training.datasets import GATE_RATIOS, Regime, computed_gate_grid
from hydrorate_training.learners.gp import GaussianProcess
from hydrorate_training.learners.gp_kernels import KernelName

_KERNELS: dict[Regime, KernelName] = {"free": "rbf", "submerged": "pearson7"}


def fitted(regime: Regime) -> GaussianProcess:
    grid = computed_gate_grid(regime)
    rows = np.random.default_rng(0).permutation(len(grid.cd))[: gate_paper.TRAINING_RUNS[regime]]
    inputs = [column[rows] for column in grid.ratios.values()]
    cd = (gate_printed.MARS[regime](inputs) + gate_printed.GMDH[regime](inputs)) / 2
    return GaussianProcess(_KERNELS[regime]).fit(np.column_stack(inputs), cd)


def stock_equivalent(regime: Regime = "submerged") -> Any:
    """The bundled part in scikit-learn's own classes, for serving the same model elsewhere.

    It is a pipeline of a `StandardScaler` and a `GaussianProcessRegressor`, on `GATE_RATIOS`.
    """
    return fitted(regime).stock_


def artifact() -> Artifact:
    parts: dict[str, PartDraft] = {}
    for regime, inputs in GATE_RATIOS.items():
        gp, grid = fitted(regime), computed_gate_grid(regime)
        misses = gp.predict(np.column_stack([grid.ratios[name] for name in inputs])) - grid.cd
        distance = float(np.sqrt(np.mean(misses**2)))
        parts[regime] = PartDraft(
            gp.export(),
            inputs,
            gate_paper.TABLE_1[regime],
            (gate_paper.agreement(distance),),
            gate_paper.borrowed_interval(regime, distance),
        )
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
        "computed as the mean of the printed MARS and GMDH",
        notice="gp is fitted to computed points, not to measurements",
        tested=gate_paper.TESTED_BY_REGRESSIONS,
    )
