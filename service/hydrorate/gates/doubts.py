"""Where a fitted model's Cd is not to be relied on, although every input is inside its ranges."""

from collections.abc import Iterator, Mapping

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import above, all_within, outside
from hydrorate.gates.regime import is_of_laboratory
from hydrorate.models.formulas import LOSS_FACTORS, SCALES, WIDTH_SHARES, ZERO_OFFSETS, GatePhysics
from hydrorate.models.model import Model, Predictor
from hydrorate.models.onnx_graph import OnnxGraph

# Shares of the default's Cd. A fit to the same laboratory runs should agree with it. A gate that
# a user has gauged may differ, by more than the 0.7 to 1.3 that calibration covers.
_SAME_RUNS = 0.15
_ANOTHER_GATE = 0.5
_NUDGE = 1.001
# Of the way between a factor's bounds.
_AT_BOUND = 1e-3


def calibration_doubts(physics: GatePhysics, default: GatePhysics) -> Iterator[str]:
    """Signs that the law could not follow the gaugings, found in the factors of any format."""
    moved, site = physics.drift.factors if physics.drift else (1.0,), physics.site
    loss = physics.law.submerged_loss / default.law.submerged_loss
    found = {
        "factor on Cd": ([physics.scale * it for it in (1.0, min(moved), max(moved))], SCALES),
        "factor on the submerged loss": ([loss], LOSS_FACTORS),
        # A canal as wide as its gates is the default, and no sign of trouble.
        "canal's width": ([min(site.width_share, 0.5)] if site else [], WIDTH_SHARES),
        "offset in the opening": ([site.zero_offset] if site else [], ZERO_OFFSETS),
    }
    for name, (values, (low, high)) in found.items():
        if any(min(it - low, high - it) < _AT_BOUND * (high - low) for it in values):
            yield f"the {name} stopped at its bound"
    if site and site.trend:
        way = "rises" if site.trend > 0 else "falls"
        yield f"the error {way} by {abs(site.trend):.0%} from the least opening to the greatest"


def regression_doubts(
    model: Model,
    regime: str,
    default: Model,
    ratios: Mapping[str, Column],
    cd: Column,
    expected: Column,
    if_free: Column,
) -> Iterator[tuple[Mask, str]]:
    """The rows in doubt, and why, at `ratios` all in `regime`.

    `expected` is the default's Cd, and `if_free` what that would be with no tailwater.
    """
    predictor, same_runs = model.parts[regime], is_of_laboratory(model, default)
    share = _SAME_RUNS if same_runs else _ANOTHER_GATE
    yield (
        above(np.abs(cd - expected), share * expected),
        f"{model.id}'s Cd is over {share:.0%} from that of model={default.id}",
    )
    if regime == "submerged" and "free" in model.parts:
        # Below this a free Cd would itself be in doubt, so it could tell nothing.
        near_free = cd > (1 - share) * if_free
        yield (
            _above_free_flow(model.parts["free"], ratios, cd, near_free),
            f"{model.id} passes more water submerged than free here",
        )
    # Slopes would cost the laboratory's large GP three more runs, and the share above holds it.
    if not (same_runs and isinstance(predictor.function, OnnxGraph)):
        for wrong, how in _wrong_slopes(predictor, ratios, cd):
            yield wrong, f"{model.id}'s discharge {how} here"


def _above_free_flow(
    free: Predictor, ratios: Mapping[str, Column], cd: Column, asked: Mask
) -> Mask:
    if not np.count_nonzero(asked):
        return asked
    known = asked.copy()
    for name, bounds in free.part.ranges.items():
        if not all_within(ratios[name], bounds):
            known &= ~outside(ratios[name], bounds)
    higher = np.zeros(len(cd), dtype=bool)
    if np.count_nonzero(known):
        ceiling = free.predict({name: ratios[name][known] for name in free.part.inputs})
        higher[known] = above(cd[known], ceiling)
    return higher


def _wrong_slopes(
    predictor: Predictor, ratios: Mapping[str, Column], cd: Column
) -> Iterator[tuple[Mask, str]]:
    """Discharge goes as Cd W sqrt(Y0), and every ratio as 1 / Y0."""
    wider = predictor.predict({**ratios, "w_y0": ratios["w_y0"] * _NUDGE})
    yield above(cd, wider * _NUDGE), "falls as the gate opens"
    deeper = predictor.predict({name: ratio / _NUDGE for name, ratio in ratios.items()})
    yield above(cd, deeper * _NUDGE**0.5), "falls as the upstream water rises"
    if "yt_y0" in predictor.part.inputs:
        drowned = predictor.predict({**ratios, "yt_y0": ratios["yt_y0"] * _NUDGE})
        yield above(drowned, cd), "rises with the tailwater"
