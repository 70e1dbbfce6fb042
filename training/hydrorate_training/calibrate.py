"""Correcting the default gate model to a few gaugings of one structure.

Four factors are fitted: one on Cd, one on the loss in submerged flow, the canal's effective width,
and an offset in the opening's zero. Within their bounds the default's guarantees still hold.
Where the gaugings have days, the factor on Cd may move with time.

The fit is least squares on log flow, with Huber's loss against a bad gauging. The width also stands
for piers and transitions. Cd is free of its prior given five free-flow gaugings, and the offset is
kept only if it lowers Akaike's criterion for small samples. The interval comes from each gauging's
error when left out, and a weir's is at least the default's.

The priors were chosen with the 46 earlier USGS gaugings in view. Looser ones fit those slightly
better, but put Cd 15 to 27% under the default's with no free-flow gauging to show it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import msgspec
import numpy as np
from scipy.optimize import OptimizeResult, least_squares
from scipy.stats import linregress
from scipy.stats import t as student

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.errors import Refused
from hydrorate.gates.doubts import calibration_doubts
from hydrorate.gates.site import DIMENSIONS
from hydrorate.hydraulics.gate_in_canal import Passage, canals
from hydrorate.models.formulas import (
    LOSS_FACTORS,
    SCALES,
    WIDTH_SHARES,
    ZERO_OFFSETS,
    GatePhysics,
    GateSite,
)
from hydrorate.models.manifest import Interval
from hydrorate.models.model import Model
from hydrorate.models.registry import load_registry
from hydrorate_training.artifact import PartDraft
from hydrorate_training.datasets import span
from hydrorate_training.ranges import CALIBRATED, gauged_range
from hydrorate_training.walk import drift_of

FEWEST_GAUGINGS = 5

_BOUNDS = np.array([np.log(SCALES), np.log(LOSS_FACTORS), WIDTH_SHARES, ZERO_OFFSETS]).T
# Against the scatter, these keep each factor near the default's unless the gaugings insist.
_GAUGING_SCATTER = 0.03
_SPREADS = np.array([0.1, 0.3, 0.5, 0.015])
_MOST_FOLDS = 50
_FOLDS_BY_DAY = 10
_STEPS_AHEAD = 5
# A trend with the opening is a doubt if it is this large, and this unlikely to be chance.
_LARGE_TREND, _CHANCE = 0.05, 0.01


class Gaugings(NamedTuple):
    """`w_y0` has a column per gate, with NaN for none. `cd` is on the sum of the openings.

    `of_widest` is a row's total width of gates over the greatest, since all share one canal.
    `day` counts from 1970, and is NaN in every row or in none.
    """

    w_y0: Column
    r_y0: Column
    h_y0: Column
    yt_y0: Column
    of_widest: Column
    day: Column
    cd: Column

    @classmethod
    def of(cls, ratios: Mapping[str, Column], cd: Column) -> Self:
        w_y0 = ratios.get("each_w_y0", ratios["w_y0"][:, None])
        yt_y0 = ratios.get("yt_y0", np.zeros_like(cd))
        widths = ratios.get("gates_width", np.ones_like(cd))
        day = ratios.get("day", np.full_like(cd, np.nan))
        return cls(w_y0, ratios["r_y0"], ratios["h_y0"], yt_y0, widths / widths.max(), day, cd)

    @property
    def dated(self) -> bool:
        return not np.isnan(self.day).any()

    def only(self, rows: Mask) -> "Gaugings":
        return Gaugings(*(column[rows] for column in self))

    def passages(self, physics: GatePhysics) -> Iterator[tuple[Column, Passage]]:
        """Each gate's opening and its flow, as the service finds it."""
        w_y0, present = list(np.fmax(self.w_y0.T, 0.0)), list(1.0 - np.isnan(self.w_y0.T))
        with np.errstate(all="ignore"):
            for own, canal in zip(w_y0, canals(w_y0, present, self.of_widest), strict=True):
                yield (
                    own,
                    physics.gate(own, self.r_y0, self.h_y0, self.yt_y0, self.day).passage(canal),
                )

    def predicted(self, physics: GatePhysics) -> Column:
        flows = [np.where(own > 0, own * it.cd, 0.0) for own, it in self.passages(physics)]
        cd: Column = np.sum(flows, axis=0) / np.nansum(self.w_y0, axis=1)
        return cd

    def drowned(self, physics: GatePhysics) -> Mask:
        each = [(own > 0) & (self.yt_y0 > it.drowning_y0) for own, it in self.passages(physics)]
        drowned: Mask = np.logical_or.reduce(each)
        return drowned


@dataclass(frozen=True)
class Calibration:
    """`left_out` is each gauging's Cd from a fit without its fold."""

    physics: GatePhysics
    parts: dict[str, PartDraft]
    folds: Rows
    left_out: Column
    drowned: Mask
    notes: list[str]

    @property
    def gauged(self) -> set[str]:
        return {"submerged" if it else "free" for it in np.unique(self.drowned)}


def calibrate(ratios: Mapping[str, Column], cd: Column) -> Calibration:
    """From w_y0 or each_w_y0, r_y0, h_y0, yt_y0 (0 or absent for free flow).

    Any width_share is a start for the canal, and any gates_width tells rows with fewer gates.
    Any day lets the factor on Cd move.
    The parts take the gaugings' own ranges. A regime with too few gaugings to show its errors
    keeps the default's interval and range of tailwater.
    """
    gaugings = Gaugings.of(ratios, cd)
    _check(gaugings)
    share = _share(ratios, gaugings)
    calibrated = _described(fitted(gaugings, share), gaugings, ratios)
    folds, left_out = _folds(gaugings), np.empty_like(cd)
    for unseen in (folds == fold for fold in np.unique(folds)):
        left_out[unseen] = gaugings.only(unseen).predicted(fitted(gaugings.only(~unseen), share))

    drowned, parts = gaugings.drowned(calibrated), {}
    for regime, gauged in (("free", ~drowned), ("submerged", drowned)):
        part = _default().parts[regime].part
        seen = {
            "w_y0": gaugings.w_y0[gaugings.w_y0 > 0],
            "r_y0": gaugings.r_y0,
            "h_y0": gaugings.h_y0,
        }
        enough = np.count_nonzero(gauged) >= FEWEST_GAUGINGS
        if regime == "submerged" and enough:
            seen["yt_y0"] = gaugings.yt_y0[gauged]
        ranges = {name: gauged_range(name, column, CALIBRATED) for name, column in seen.items()}
        if regime == "submerged" and not enough:
            ranges["yt_y0"] = part.ranges["yt_y0"]
        interval = _interval(np.log(left_out / cd)[gauged]) if enough else part.interval
        parts[regime] = PartDraft(calibrated, part.inputs, ranges, interval=interval)
    notes = list(_notes(calibrated, ratios))
    return Calibration(calibrated, parts, folds, left_out, drowned, notes)


def foretold(ratios: Mapping[str, Column], cd: Column) -> Iterator[tuple[Mask, Mask, Column]]:
    """The later half of the days, in a few steps: the rows before each, its own, and their Cd."""
    gaugings = Gaugings.of(ratios, cd)
    days = np.unique(gaugings.day)
    if not gaugings.dated or len(days) < _FOLDS_BY_DAY:
        return
    share = _share(ratios, gaugings)
    for step in np.array_split(days[len(days) // 2 :], _STEPS_AHEAD):
        earlier, later = gaugings.day < step[0], np.isin(gaugings.day, step)
        yield earlier, later, gaugings.only(later).predicted(fitted(gaugings.only(earlier), share))


def fitted(gaugings: Gaugings, share: float) -> GatePhysics:
    """`share` is the gates' width over the canal's, as far as that is known."""
    physics = _with(_fit(gaugings, share))
    if not gaugings.dated:
        return physics
    drift = drift_of(gaugings.day, np.log(gaugings.cd / gaugings.predicted(physics)))
    if np.ptp(drift.factors):
        # The first fit may have bent its shape to follow what was a change with time.
        moved = drift.factor(gaugings.day)
        physics = _with(_fit(gaugings._replace(cd=gaugings.cd / moved * np.mean(moved)), share))
        drift = drift_of(gaugings.day, np.log(gaugings.cd / gaugings.predicted(physics)))
    factors = np.clip(drift.factors, *np.divide(SCALES, physics.scale))
    drift = msgspec.structs.replace(drift, factors=tuple(factors.tolist()))
    return msgspec.structs.replace(physics, drift=drift)


def corrected(
    physics: GatePhysics, scale: float, loss_factor: float, site: GateSite | None = None
) -> GatePhysics:
    law = replace(
        physics.law,
        submerged_loss=loss_factor * physics.law.submerged_loss,
        submerged_jet_loss=loss_factor * physics.law.submerged_jet_loss,
    )
    return GatePhysics(law=law, scale=scale, site=site)


@cache
def _default() -> Model:
    return load_registry().get("radial-gate", "physics")


def _default_law() -> GatePhysics:
    physics = _default().parts["submerged"].function
    assert isinstance(physics, GatePhysics)
    return physics


def _with(factors: Column) -> GatePhysics:
    """`factors` are as in `_BOUNDS`; the last may be left off."""
    log_scale, log_loss, share, *offset = factors.tolist()
    site = GateSite(width_share=share, zero_offset=sum(offset))
    return corrected(_default_law(), float(np.exp(log_scale)), float(np.exp(log_loss)), site)


def _share(ratios: Mapping[str, Column], gaugings: Gaugings) -> float:
    return float(np.median(ratios.get("width_share", 1.0) / gaugings.of_widest))


def _folds(gaugings: Gaugings) -> Rows:
    """One day's gaugings stay together or, with few days, the repeats of a case."""
    days, visit = np.unique(gaugings.day, return_inverse=True)
    if len(days) >= _FOLDS_BY_DAY:
        return visit % _FOLDS_BY_DAY
    cases = np.nan_to_num(np.column_stack(gaugings[:-2]))
    return np.unique(cases, axis=0, return_inverse=True)[1] % _MOST_FOLDS


def _described(
    physics: GatePhysics, gaugings: Gaugings, ratios: Mapping[str, Column]
) -> GatePhysics:
    """With what else the gaugings tell of their site."""
    assert physics.site
    site = msgspec.structs.replace(
        physics.site,
        gates_width=float(ratios["gates_width"].max()) if "gates_width" in ratios else None,
        dimensions={it.name: span(ratios[it.name]) for it in DIMENSIONS if it.name in ratios}
        or None,
        trend=trend_of(physics, gaugings),
    )
    return msgspec.structs.replace(physics, site=site)


def trend_of(physics: GatePhysics, gaugings: Gaugings) -> float | None:
    """The error's rise from the least mean opening to the greatest, if it is a doubt."""
    is_open = gaugings.w_y0 > 0
    openings = np.log(np.mean(gaugings.w_y0, axis=1, where=is_open) / gaugings.r_y0)
    if np.ptp(openings) < CALIBRATED:
        return None
    line = linregress(openings, np.log(gaugings.predicted(physics) / gaugings.cd))
    rise = float(line.slope * np.ptp(openings))
    return rise if abs(rise) > _LARGE_TREND and line.pvalue < _CHANCE else None


def _check(gaugings: Gaugings) -> None:
    cd = gaugings.cd
    if len(cd) < FEWEST_GAUGINGS:
        raise Refused(f"calibration needs at least {FEWEST_GAUGINGS} gaugings, not {len(cd)}")
    in_pool, in_flume = (gaugings.predicted(_with(np.array([0, 0, it]))) for it in WIDTH_SHARES)
    if not np.all((cd > 0) & (in_flume > 0)):
        raise Refused("every gauging needs a flow, and a tailwater below the upstream level")
    typical = float(np.median(cd / in_flume))
    if typical > SCALES[1] or np.median(cd / in_pool) < SCALES[0]:
        raise Refused(
            f"the gaugings run at {typical:.3g} times the default model's flow, and calibration "
            f"covers {SCALES[0]} to {SCALES[1]}, or less in a wide canal; check their units, "
            "width and number of gates"
        )


def _fit(gaugings: Gaugings, share: float) -> Column:
    expected = np.array([0.0, 0.0, np.clip(share, *WIDTH_SHARES), 0.0])
    # Drowned gaugings alone cannot tell Cd from the loss, and free flow must not pay for that.
    free = np.count_nonzero(~gaugings.drowned(_with(expected)))
    spreads = np.array([np.inf if free >= FEWEST_GAUGINGS else _SPREADS[0], *_SPREADS[1:]])

    def misses(factors: Column) -> Column:
        errors = np.log(gaugings.predicted(_with(factors)) / gaugings.cd) / _GAUGING_SCATTER
        return np.append(errors, (factors - expected[: len(factors)]) / spreads[: len(factors)])

    def solved(start: Column) -> OptimizeResult:
        # Huber's loss keeps one bad gauging from dragging the rest.
        bounds, sizes = _BOUNDS[:, : len(start)], _SPREADS[: len(start)]
        return least_squares(
            misses, start, bounds=bounds, x_scale=sizes, loss="huber", method="dogbox", ftol=1e-5
        )

    plain = solved(expected[:3])
    shifted = solved(np.append(plain.x, 0.0))
    best = min(plain, shifted, key=lambda found: _information(found, len(gaugings.cd)))
    factors: Column = best.x
    return factors


def _information(found: OptimizeResult, count: int) -> float:
    """Akaike's criterion for small samples, by which a factor must earn its place."""
    factors = len(found.x)
    if count <= factors + 1:
        return np.inf
    # A perfect fit leaves only rounding, which is no evidence.
    scatter = max(found.cost / count, 1e-6)
    return float(count * np.log(scatter) + 2 * factors * count / (count - factors - 1))


def _notes(physics: GatePhysics, ratios: Mapping[str, Column]) -> Iterator[str]:
    site, drift, default = physics.site, physics.drift, _default_law()
    assert site
    zero = "The gaugings show no offset in the opening's zero."
    if offset := site.zero_offset:
        size = f"{abs(offset):.2%} of the radius"
        if "radius" in ratios:
            size += f" ({abs(offset) * np.median(ratios['radius']):.3f} m)"
        zero = f"The gates are {size} {'more' if offset > 0 else 'less'} open than they read."
    yield (
        f"Cd is {physics.scale:.3f} times the default's, and the submerged loss "
        f"{physics.law.submerged_loss / default.law.submerged_loss:.3f} times. The canal's "
        f"effective width is {1 / site.width_share:.2f} times that of the gates. {zero}"
    )
    if not drift:
        yield "The gaugings have no dates, so the rating cannot follow a change in the gate."
    elif np.ptp(drift.factors):
        yield (
            f"The gate has changed with time: a further factor on Cd runs from "
            f"{min(drift.factors):.3f} to {max(drift.factors):.3f}, and is "
            f"{drift.factors[-1]:.3f} on {drift.latest}."
        )
    else:
        yield f"The gaugings up to {drift.latest} show no change with time."
    if doubts := " and ".join(calibration_doubts(physics, default)):
        yield f"Every flow will be extrapolated, since {doubts}; check the dimensions and the sill."


def _interval(misses: Column) -> Interval:
    return Interval(
        scale="log",
        half_width=float(student.ppf(0.95, len(misses)) * np.sqrt(np.mean(misses**2))),
        basis=f"From the errors on this regime's {len(misses)} gaugings, each left out of the fit",
    )
