"""The default curb model: `curb_gp`'s recipe on the curb paper's runs."""

from dataclasses import replace

import numpy as np

from hydrorate.models.manifest import Errors
from hydrorate_training import curb_gp
from hydrorate_training.artifact import Artifact, assemble
from hydrorate_training.bundled import curb_paper
from hydrorate_training.datasets import curb_runs
from hydrorate_training.metrics import scores

_EVALUATIONS: dict[curb_gp.Evaluation, str] = {
    "paper-test": "On the curb paper's 21 test runs, refitted without them",
    "slope-pairs": "On runs 1 to 53, refitted without each pair of grade and cross slope in turn",
}


def artifact() -> Artifact:
    runs = curb_gp.trusted(curb_runs())
    parts = curb_gp.fit_parts(runs.columns, runs.length)
    for driver in curb_gp.DRIVERS:
        bounded = dict.fromkeys((*parts[driver].inputs, "flow"))
        parts[driver] = replace(
            parts[driver],
            ranges={name: curb_paper.TABLE_4[name] for name in bounded},
            errors=tuple(_errors(evaluation, driver) for evaluation in _EVALUATIONS),
        )
    return assemble(
        parts,
        id="gp",
        structure="curb-inlet",
        title="Gaussian process correction to HEC-22",
        description="HEC-22's length times a correction learned from full-scale runs, which fades "
        "out past the tested lengths. Length never falls as flow, depth or grade rises, and never "
        "rises with cross slope or roughness. No measurement checks a roughness other than 0.01.",
        source=f"Fitted here to the measurements of {curb_paper.SOURCE}",
        trained_on="measured",
        training_data="52 of the paper's 54 runs. Run 13 repeats run 12 with a sixth of its flow, "
        "and run 54 has the depth of a flow several times its own, so both are left out",
        monotonic=True,
        reference_n=curb_gp.REFERENCE_N,
        tested=curb_paper.TESTED,
    )


def _errors(evaluation: curb_gp.Evaluation, driver: curb_gp.Driver) -> Errors:
    runs, (value, low, high) = curb_gp.held_out(evaluation, driver)
    measures = scores(runs.length, value)
    return Errors(
        basis=f"{_EVALUATIONS[evaluation]}. The recipe was chosen with such scores in view",
        metrics={
            "RMSE": round(measures["RMSE"], 3),
            "MAPE": round(measures["MAPE"], 2),
            "coverage": round(float(np.mean((low <= runs.length) & (runs.length <= high))), 3),
        },
    )
