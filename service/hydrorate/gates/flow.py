"""What every gate calculation shares: its options, its equations, and a checked Cd."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Mask
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Equation
from hydrorate.engine.options import COMMON_OPTIONS
from hydrorate.engine.quantities import Quantity
from hydrorate.gates import checks
from hydrorate.gates import glossary as g
from hydrorate.gates.regime import (
    RATIOS,
    Ratios,
    by_regime,
    calibration_of,
    days_of,
    default_model,
    is_submerged,
    physical_gate,
    physics_of,
)
from hydrorate.hydraulics.gate_in_canal import FLUME, Canal, Gate, Passage
from hydrorate.models.drift import REACH
from hydrorate.models.model import Estimate

OPTIONS = (*COMMON_OPTIONS, g.FORCED_REGIME)
_PAPER = "Sustainability 14(22), 15145 (2022), Eq. 5"
_DISCHARGE = "Discharge, with Cd from the model"
EQUATIONS = (Equation(f"{_DISCHARGE}, of one gate", "Q = Cd W B sqrt(2g Y0)", _PAPER),)


def equations_of_structure(with_openings: str) -> tuple[Equation, ...]:
    """`with_openings` is the sum of all the gates' openings where `openings` is given."""
    depth, datum = ("upstream_depth",), ("upstream_datum",)
    return (
        Equation("Upstream depth", "Y0 = Z - Z_s", "Geometry", with_none=(*depth, *datum)),
        Equation(
            "Upstream depth", "Y0 = Z + Z_0 - Z_s", "Geometry", with_any=datum, with_none=depth
        ),
        Equation(_DISCHARGE, "Q = Cd N W B sqrt(2g Y0)", _PAPER, with_none=("openings",)),
        Equation(
            _DISCHARGE, f"Q = Cd {with_openings} B sqrt(2g Y0)", _PAPER, with_any=("openings",)
        ),
    )


_WEIR = g.GATE_REGIME.values.index("weir")


class GateFlow(NamedTuple):
    """`regime` indexes the glossary's values. `gate` and `passage` are by the physical law."""

    cd: Estimate
    regime: NDArray[np.intp]
    gate: Gate
    passage: Passage


def gate_flow(
    cases: Cases,
    ratios: Ratios,
    flowing: Mask,
    sources: Mapping[str, Quantity] | None = None,
    canal: Canal = FLUME,
) -> GateFlow:
    """Check the `flowing` rows and find their Cd; it is 0 in the others.

    `sources` names the input behind each ratio, where the caller gave dimensions.
    """
    fields, physical = sources or RATIOS, physics_of(cases.model) is not None
    checks.check_direction(cases, ratios, flowing, fields["yt_y0"])
    if not (physical and sources):
        checks.check_in_water(cases, ratios, flowing, sources)
    checks.check_reach(cases, ratios, flowing, fields)
    wider = flowing & canal.is_wider()
    if not physical:
        checks.check_flume(cases, wider)
    checks.check_canal_known(cases, wider)
    gate = physical_gate(cases, ratios)
    passage = gate.passage(canal)
    submerged, weir = is_submerged(cases, ratios, passage.drowning_y0), flowing & passage.weir
    why = "the gate is clear of the water, or nearly, and flow as over a weir is untested"
    cases.extrapolated(flowing & passage.lifting, "clear_of_water", why, fields["w_y0"].name)
    held = flowing & ~weir
    for regime, where in (("free", held & ~submerged), ("submerged", held & submerged)):
        if np.count_nonzero(where):
            checks.check_ranges(cases, ratios, regime, where, sources)
            checks.check_gauged(cases, regime, where)
    checks.check_tested(cases, ratios, held)
    checks.check_forced(cases, ratios["yt_y0"], passage.drowning_y0, submerged, flowing)

    cd = Estimate.zeros_like(passage.cd)
    # A weir has no interval of its own, and takes the wider of the two.
    for predictor, rows in by_regime(cases.model, submerged | weir, flowing & cases.answerable()):
        if physical:
            estimate = predictor.around(passage.cd[rows], {"w_y0": ratios["w_y0"][rows]})
        else:
            estimate = predictor.estimate({it: ratios[it][rows] for it in predictor.part.inputs})
        cd.put(rows, estimate)
    if calibration := calibration_of(cases):
        checks.check_calibration(cases, calibration, flowing)
        if calibration.drift:
            cd = cd.widened(REACH * calibration.drift.spread(days_of(cases)))
    if calibration and np.count_nonzero(weir):
        # No gauging is of a weir, so their scatter says nothing of one.
        band = default_model(cases).parts["submerged"].around(cd.value, ratios)
        np.minimum(cd.low, band.low, out=cd.low, where=weir)
        np.maximum(cd.high, band.high, out=cd.high, where=weir)
    if not all(predictor.part.interval for predictor in cases.model.parts.values()):
        cd.low[~flowing] = cd.high[~flowing] = np.nan
    checks.check_result(cases, ratios, cd.value)
    checks.check_behaviour(cases, ratios, cd.value, passage.cd, gate.jet.cd, submerged, flowing)
    # Where no water moves there is no doubt about it.
    cd = Estimate(cd.value, cd.low, np.minimum(cd.high, cd.value > 0))
    return GateFlow(cd, np.where(weir, _WEIR, submerged), gate, passage)
