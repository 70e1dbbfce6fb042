"""Which of a sample's inputs it can teach a learner about, and what stops it teaching at all."""

import numpy as np

from hydrorate.arrays import Column
from hydrorate.gates.checks import SAME_SHAPE
from hydrorate_training.fitting.sample import Sample

# Of ratios that move as one the first is kept, and so width, which physics ignores, goes first.
_GEOMETRY = ("w_y0", "r_y0", "h_y0", "b_y0")


def is_constant(column: Column) -> bool:
    return bool(np.ptp(column) <= 1e-3 * np.abs(column).max())


def proportional(first: Column, second: Column) -> bool:
    quotient = first / second
    return bool(np.ptp(quotient) <= SAME_SHAPE * quotient.max())


def left_out(sample: Sample) -> dict[str, str]:
    """The inputs that add nothing to the others, each with the reason."""
    columns = sample.columns
    reasons = {name: "is constant" for name in sample.inputs if is_constant(columns[name])}
    varying = [name for name in _GEOMETRY if name in sample.inputs and name not in reasons]
    for index, name in enumerate(varying):
        for earlier in reversed(varying[:index]):
            if proportional(columns[name], columns[earlier]):
                reasons[name] = f"is proportional to {earlier}"
    return reasons


def informative(sample: Sample) -> tuple[str, ...]:
    idle = left_out(sample)
    return tuple(name for name in sample.inputs if name not in idle)
