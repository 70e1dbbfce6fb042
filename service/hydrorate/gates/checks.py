"""Verdicts on a gate's shape, on a model's ranges, and on its Cd."""

from collections.abc import Mapping

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import Amount, Cases, Span, above, all_within, outside
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import LENGTH, NUMBER
from hydrorate.engine.wording import range_text
from hydrorate.gates import glossary as g
from hydrorate.gates.doubts import calibration_doubts, regression_doubts
from hydrorate.gates.regime import (
    DEFAULT_MODEL,
    RATIOS,
    Ratios,
    calibration_of,
    default_model,
    may_fold_back,
    physics_of,
)
from hydrorate.hydraulics import gate
from hydrorate.models.formulas import GatePhysics

# Table 1's least YT/Y0. A model tested that low has met the threshold, so the regime bounds it.
_BARELY_DROWNED = 0.42
_TESTED_NAMES = {"lip_angle": "the lip angle in degrees", "h_r": "h/R", "b_r": "B/R"}
# By this share one gate's dimensions may differ, through rounding.
SAME_SHAPE = 0.01
_USE_DEFAULT = [{"model": DEFAULT_MODEL}]


def check_direction(cases: Cases, ratios: Ratios, flowing: Mask, tailwater: Quantity) -> None:
    cases.refuse(
        flowing & above(ratios["yt_y0"], 1.0),
        "reverse_flow",
        tailwater.name,
        f"{tailwater.name} gives reverse flow: the tailwater is %s times the upstream depth",
        Amount(ratios["yt_y0"]),
    )


def check_dry_upstream(cases: Cases, ratios: Ratios, flowing: Mask) -> None:
    """Ahead of `check_direction`, which would blame the tailwater."""
    if np.count_nonzero(dry := flowing & np.isinf(ratios["yt_y0"])):
        by_level = np.isnan(cases[g.UPSTREAM_DEPTH])
        for rows, upstream in ((~by_level, g.UPSTREAM_DEPTH), (by_level, g.UPSTREAM_LEVEL)):
            message = (
                f"{upstream.name} leaves no water above the sill, but the tailwater is above it, "
                "so the flow would be reversed"
            )
            cases.refuse(dry & rows, "reverse_flow", upstream.name, message)


def check_in_water(
    cases: Cases, ratios: Ratios, flowing: Mask, sources: Mapping[str, Quantity] | None
) -> None:
    """For what has no weir: the regressions, and a Cd from ratios."""
    if not np.count_nonzero(clear := flowing & (ratios["w_y0"] >= 1)):
        return
    opening = (sources or RATIOS)["w_y0"].name
    cases.refuse(
        clear,
        "clear_of_water",
        opening,
        f"{opening} puts the gate clear of the water, where it controls nothing: the opening is "
        f"%s times the upstream depth; discharge with model={DEFAULT_MODEL} answers as for a weir",
        Amount(ratios["w_y0"]),
        ways_on=_USE_DEFAULT if sources else (),
    )


def check_flume(cases: Cases, wider: Mask) -> None:
    message = (
        f"{cases.model.id} knows only equal gates that fill their canal; use model={DEFAULT_MODEL}"
    )
    cases.refuse(wider, "unsupported", "model", message, ways_on=_USE_DEFAULT)


def check_canal_known(cases: Cases, wider: Mask) -> None:
    """A format-1 calibration has its canal hidden in its factors, so it may count twice."""
    if (physics := calibration_of(cases)) and not physics.site:
        why = (
            f"{cases.model.id} was calibrated as equal gates that fill their canal; calibrate it "
            "again for unequal gates or a wider canal"
        )
        cases.extrapolated(wider, "ungauged", why, "model")


def check_gauged(cases: Cases, regime: str, where: Mask) -> None:
    """`fit` scores a calibration only in the regimes that were gauged."""
    scored = {name for name, it in cases.model.parts.items() if it.part.errors}
    if scored and regime not in scored and calibration_of(cases):
        why = f"the flow is {regime}, which no gauging has checked"
        cases.extrapolated(where, "ungauged", why, "model")


def check_calibration(cases: Cases, physics: GatePhysics, flowing: Mask) -> None:
    model, default = cases.model.id, physics_of(default_model(cases))
    assert default is not None
    if doubts := " and ".join(calibration_doubts(physics, default)):
        why = f"{model} fits its gaugings poorly: {doubts}; check their dimensions and the sill"
        cases.extrapolated(flowing, "poor_fit", why, "model")
    if physics.drift:
        why = f"{model} rates the gate as it was at its last gauging, on {physics.drift.latest}"
        cases.note(flowing & np.isnan(cases[g.DAY]), "as_last_gauged", why, "model")


def contradictions(cases: Cases) -> None:
    """Refuse the rows whose dimensions are not those that a calibration was fitted with.

    One from ratios, or of a format before 3, knows only the gate's shape.
    """
    if not (physics := calibration_of(cases)):
        return
    manifest = cases.model.manifest
    advice = "correct the dimensions, or calibrate this gate"
    gauged = (physics.site and physics.site.dimensions) or {}
    for length in (g.WIDTH, g.RADIUS, g.TRUNNION_HEIGHT):
        if ends := gauged.get(length.name):
            allowed = ends[0] * (1 - SAME_SHAPE), ends[1] * (1 + SAME_SHAPE)
            cases.refuse(
                outside(cases[length], allowed),
                "conflict",
                length.name,
                f"{length.name} is %s, but {manifest.id} was calibrated with "
                f"{range_text(ends, cases.unit(LENGTH))}; {advice}",
                cases.as_given(length),
            )
    if gauged:
        return
    for name, length in (("b_r", g.WIDTH), ("h_r", g.TRUNNION_HEIGHT)):
        if bounds := manifest.tested.get(name):
            ratio = cases[length] / cases[g.RADIUS]
            cases.refuse(
                outside(ratio, bounds),
                "conflict",
                length.name,
                f"{length.name} is %s times radius, but {manifest.id} was calibrated on a gate "
                f"with {range_text(bounds, NUMBER.si)}; {advice}",
                Amount(ratio, digits=4),
            )


def check_reach(
    cases: Cases, ratios: Ratios, flowing: Mask, fields: Mapping[str, Quantity]
) -> None:
    opening, w_y0 = fields["w_y0"].name, ratios["w_y0"]
    reach = np.abs(ratios["h_y0"] - w_y0) / ratios["r_y0"]
    cases.refuse(
        flowing & above(reach, 1.0),
        "out_of_reach",
        opening,
        f"{opening} is out of the radius's reach: the lip would lie %s radii above or below "
        f"the trunnion; check {fields['r_y0'].name} and {fields['h_y0'].name}",
        Amount(reach),
    )


def check_ranges(
    cases: Cases, ratios: Ratios, regime: str, where: Mask, sources: Mapping[str, Quantity] | None
) -> None:
    if regime not in cases.model.parts:
        message = f"the flow is {regime}, and {cases.model.id} was fitted to no {regime} flow"
        cases.refuse(where, "unsupported", "model", message, ways_on=_USE_DEFAULT)
        return
    lenient = sources is not None and physics_of(cases.model) is not None
    for name, (low, high) in cases.model.parts[regime].part.ranges.items():
        if lenient and name == "b_y0":
            continue
        waived = (
            name == "yt_y0" and cases.options[g.FORCED_REGIME] == "auto" and low <= _BARELY_DROWNED
        )
        cases.check_range(
            RATIOS[name],
            ratios[name],
            (low, high),
            where=where & (ratios[name] > low) if waived else where,
            scope=f" for {regime} flow",
            called=f"{name} (from {sources[name].name})" if sources else None,
            field=sources[name] if sources else None,
            lenient=lenient,
        )


def check_tested(cases: Cases, ratios: Ratios, flowing: Mask) -> None:
    for name, bounds in cases.model.manifest.tested.items():
        if name == "lip_angle":
            values = gate.lip_angle(ratios["w_y0"], ratios["r_y0"], ratios["h_y0"])
        else:
            values = ratios["h_y0" if name == "h_r" else "b_y0"] / ratios["r_y0"]
        if all_within(values, bounds):
            continue
        why = f"{_TESTED_NAMES[name]} is outside the tested {bounds[0]:.3g} to {bounds[1]:.3g}"
        cases.extrapolated(
            flowing & outside(values, bounds), f"untested_{name}", why, span=Span(*bounds)
        )


def check_result(cases: Cases, ratios: Ratios, cd: Column) -> None:
    model = cases.model.id
    cases.refuse(
        ~((cd >= 0) & (cd <= 1)),
        "model_fails",
        "model",
        f"{model} gives an impossible Cd of %s here, outside 0 to 1; use model={DEFAULT_MODEL}",
        Amount(cd, digits=4),
        ways_on=_USE_DEFAULT,
    )
    if cases.options[g.FORCED_REGIME] == "auto":
        cases.refuse(
            (ratios["yt_y0"] >= 1) & (cd > 0),
            "model_fails",
            "model",
            f"{model} passes water between equal levels; use model={DEFAULT_MODEL}",
            ways_on=_USE_DEFAULT,
        )


def check_behaviour(
    cases: Cases,
    ratios: Ratios,
    cd: Column,
    by_law: Column,
    if_free: Column,
    submerged: Mask,
    flowing: Mask,
) -> None:
    if physics_of(cases.model):
        cases.extrapolated(
            flowing & may_fold_back(ratios),
            "model_misbehaves",
            f"h/R is over {gate.HIGHEST_MONOTONE_TRUNNION}, where discharge can fall as the gate "
            "opens",
        )
        return
    wanted, default = flowing & cases.answerable(), default_model(cases)
    for regime, where in (("free", wanted & ~submerged), ("submerged", wanted & submerged)):
        if np.count_nonzero(where):
            some = cases.subset(np.flatnonzero(where))
            theirs = {name: ratio[where] for name, ratio in ratios.items()}
            cds = cd[where], by_law[where], if_free[where]
            for doubted, why in regression_doubts(cases.model, regime, default, theirs, *cds):
                some.extrapolated(doubted, "model_misbehaves", why, "model")


def check_forced(
    cases: Cases, yt_y0: Column, drowning_y0: Column, submerged: Mask, flowing: Mask
) -> None:
    forced = cases.options[g.FORCED_REGIME]
    if forced != "auto":
        drowned = yt_y0 > drowning_y0
        natural = "submerged" if forced == "free" else "free"
        why = f"the regime is forced; at this tailwater the flow would be {natural}"
        cases.extrapolated(flowing & (drowned != submerged), "forced_regime", why, "regime")
