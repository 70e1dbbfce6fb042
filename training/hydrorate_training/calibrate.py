"""Correcting the default gate model to a few gaugings of one gate."""

from collections.abc import Mapping

import numpy as np

from hydrorate.hydraulics import Column
from hydrorate.models.formulas import GatePhysics
from hydrorate.models.registry import load_registry
from hydrorate_training.artifact import PartDraft


def calibrate(ratios: Mapping[str, Column], cd: Column) -> dict[str, PartDraft]:
    """`free` and `submerged` parts, from w_y0, r_y0, h_y0 and yt_y0 (0 or absent for free flow)."""
    default = load_registry().get("radial-gate", "physics").parts
    physics = default["submerged"].function
    assert isinstance(physics, GatePhysics)
    expected = default["submerged"].predict({"yt_y0": np.zeros_like(cd), **ratios})
    corrected = GatePhysics(law=physics.law, scale=float(np.exp(np.log(cd / expected).mean())))
    return {
        regime: PartDraft(corrected, predictor.part.inputs, predictor.part.ranges)
        for regime, predictor in default.items()
    }
