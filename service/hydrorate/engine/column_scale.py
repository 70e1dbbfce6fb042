"""Whether a column as a whole is written in a smaller unit than the one it would be read in.

Among grades of 1.5, 0.8 and 0.2, the last is possible as a ratio, and only its neighbours show that
it is a percent. This is no part of `evaluate`, whose rows may come from unrelated callers.
"""

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import above
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import FOOT, RATIO, Units


class ColumnScale:
    """Counts alone decide, so the values may be added in any order and in blocks of any size."""

    def __init__(self, quantity: Quantity, units: Units) -> None:
        self._quantity = quantity
        self._in_si = quantity.dimension.unit(units).in_si
        self._usual = self._unusual = self._rare = self._too_large = 0

    def add(self, values: Column) -> None:
        """Values that came with no unit of their own."""
        limits = self._quantity.limits
        if limits.usual is None:
            return
        values = np.abs(values) if limits.low < 0 else values
        usual, high = limits.usual / self._in_si, limits.high / self._in_si
        large = values[above(values, usual)]
        self._usual += int(np.count_nonzero(values > 0)) - len(large)
        self._rare += int(np.count_nonzero(above(large, limits.rare / self._in_si)))
        impossible = large[above(large, high)]
        self._unusual += len(large) - len(impossible)
        # What the smaller unit would not make possible, such as 9999, is no sign of it.
        per_unit = 100 if self._quantity.dimension == RATIO else 1000
        self._too_large += int(np.count_nonzero(~above(impossible, per_unit * high)))

    @property
    def is_mostly_rare(self) -> bool:
        """In millimetres such values would be impossible, so only inches pass for feet."""
        return self._in_si == FOOT and self._rare > self._usual + self._unusual - self._rare

    def doubt(self) -> str | None:
        """Why the column's possible values are in doubt, if they are."""
        possible = self._usual + self._unusual
        tie_in_doubt = self._too_large == self._usual > 1 and self._unusual > 0
        unit = "percent" if self._quantity.dimension == RATIO else "inches or millimetres"
        if possible and (self._too_large > self._usual or tie_in_doubt):
            return (
                f"seems to be in {unit}: it is too large in {self._too_large} of "
                f"{self._too_large + possible} rows, and the rest would be misread"
            )
        return None
