"""The range that a user's rows vouch for, which is never a single value."""

from hydrorate.arrays import Column
from hydrorate.models.manifest import Range
from hydrorate_training.datasets import span

# The least share to either side of its middle. A learner ignores what was constant in its rows,
# while a calibration has the law for it.
LEARNED, CALIBRATED = 0.02, 0.05


def gauged_range(name: str, column: Column, least: float = LEARNED) -> Range:
    low, high = span(column)
    middle = (low + high) / 2
    # The flow goes by the drop in level, of which a share of the tailwater could be all.
    reach = least * (min(middle, 1 - middle) if name == "yt_y0" else middle)
    return min(low, middle - reach), max(high, middle + reach)
