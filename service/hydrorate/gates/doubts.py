"""Where a regression's Cd is not to be relied on, although every input is inside its ranges."""

from collections.abc import Iterator, Mapping

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import above, all_within, outside
from hydrorate.gates.regime import is_of_laboratory
from hydrorate.models.model import Model, Predictor
from hydrorate.models.onnx_graph import OnnxGraph

# Shares of the default's Cd. A fit to the same laboratory runs should agree with it. A gate that
# a user has gauged may differ, by more than the 0.7 to 1.3 that calibration covers.
_SAME_RUNS = 0.15
_ANOTHER_GATE = 0.5
_NUDGE = 1.001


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
