"""A gate's regime and its Cd, with no verdict on either, so that solvers can call them."""

from collections.abc import Iterator, Mapping

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases, above
from hydrorate.gates import glossary as g
from hydrorate.hydraulics import gate
from hydrorate.hydraulics.gate_in_canal import FLUME, Canal, Gate
from hydrorate.models.formulas import GatePhysics
from hydrorate.models.model import Model, Predictor

DEFAULT_MODEL = "physics"
RATIOS = {ratio.name: ratio for ratio in (g.B_Y0, g.W_Y0, g.R_Y0, g.H_Y0, g.YT_Y0)}

Ratios = Mapping[str, Column]


def physics_of(model: Model) -> GatePhysics | None:
    function = next(iter(model.parts.values())).function
    return function if isinstance(function, GatePhysics) else None


def default_model(cases: Cases) -> Model:
    return cases.registry.get("radial-gate", DEFAULT_MODEL)


def is_of_laboratory(model: Model, default: Model) -> bool:
    """Whether it describes the runs of Table 1, and not a gate that a user has gauged."""
    regime, predictor = next(iter(model.parts.items()))
    return model is default or predictor.part.ranges == default.parts[regime].part.ranges


def calibration_of(cases: Cases) -> GatePhysics | None:
    """The model's law, if a user's gaugings have corrected it."""
    return None if cases.model.id == DEFAULT_MODEL else physics_of(cases.model)


def days_of(cases: Cases) -> Column | None:
    return cases[g.DAY] if cases.has(g.DAY) else None


def may_fold_back(ratios: Ratios) -> Mask:
    """Gates whose discharge, by the physical law, can fall as they open."""
    return above(ratios["h_y0"] / ratios["r_y0"], gate.HIGHEST_MONOTONE_TRUNNION)


def physical_gate(cases: Cases, ratios: Ratios) -> Gate:
    """The gate by the model's law on each case's day. A regression borrows the law for regimes."""
    physics = physics_of(cases.model) or physics_of(default_model(cases))
    assert physics is not None
    free = cases.options[g.FORCED_REGIME] == "free"
    tailwater = np.zeros_like(ratios["w_y0"]) if free else np.fmax(ratios["yt_y0"], 0.0)
    return physics.gate(ratios["w_y0"], ratios["r_y0"], ratios["h_y0"], tailwater, days_of(cases))


def drowning_ratio(cases: Cases, ratios: Ratios) -> Column:
    return physical_gate(cases, ratios).passage().drowning_y0


def is_submerged(cases: Cases, ratios: Ratios, drowning_y0: Column | None = None) -> Mask:
    regime = cases.options[g.FORCED_REGIME]
    if regime != "auto":
        return np.full(len(ratios["w_y0"]), regime == "submerged")
    return ratios["yt_y0"] > (drowning_ratio(cases, ratios) if drowning_y0 is None else drowning_y0)


def unchecked_cd(cases: Cases, ratios: Ratios, canal: Canal = FLUME) -> Column:
    """The model's Cd with no verdict on it, for a solver's trials."""
    if physics_of(cases.model):
        return physical_gate(cases, ratios).passage(canal).cd
    cd = np.full_like(ratios["w_y0"], np.nan)
    for predictor, rows in by_regime(cases.model, is_submerged(cases, ratios), np.isnan(cd)):
        cd[rows] = predictor.predict({name: ratios[name][rows] for name in predictor.part.inputs})
    return cd


def by_regime(model: Model, submerged: Mask, wanted: Mask) -> Iterator[tuple[Predictor, Rows]]:
    for regime, predictor in model.parts.items():
        rows = np.flatnonzero((submerged if regime == "submerged" else ~submerged) & wanted)
        if rows.size:
            yield predictor, rows
