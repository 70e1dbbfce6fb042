"""How a calibrated gate's Cd has moved with time (format 3). Days count from 1970."""

from datetime import date, timedelta
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta

from hydrorate.arrays import Column
from hydrorate.models.records import Record

YEAR = 365.25
# Spreads in the half-width of a 90% interval.
REACH = 1.645

_Day = Annotated[float, Meta(gt=-100_000, lt=100_000)]


class Drift(Record, frozen=True):
    """A factor on Cd for each day that was gauged: straight between them, and level past the ends.

    `spreads` are the deviations of their logarithms, beyond what a part's interval allows for.
    Away from those days the logarithm is a random walk, which strays by `wander` in a year.

    By hand: four years after the last gauging, a walk of 1% has strayed by 2%.

    >>> drift = Drift(days=(0.0, 100.0), factors=(1.0, 1.04), spreads=(0.0, 0.0), wander=0.01)
    >>> days = np.array([50, 100 + 4 * YEAR])
    >>> drift.factor(days).round(3).tolist(), drift.spread(days).round(4).tolist()
    ([1.02, 1.04], [0.0026, 0.02])
    """

    days: Annotated[tuple[_Day, ...], Meta(min_length=1)]
    factors: tuple[Annotated[float, Meta(gt=0)], ...]
    spreads: tuple[Annotated[float, Meta(ge=0)], ...]
    wander: Annotated[float, Meta(ge=0)]

    def __post_init__(self) -> None:
        if not len(self.days) == len(self.factors) == len(self.spreads):
            raise ValueError("a drift has a factor and a spread for each day")
        if any(later <= earlier for earlier, later in pairwise(self.days)):
            raise ValueError("a drift's days must rise")

    @property
    def latest(self) -> date:
        return date(1970, 1, 1) + timedelta(self.days[-1])

    def factor(self, days: Column | None) -> Column | float:
        """With no days, or for a blank one, this and `spread` are the latest."""
        if days is None:
            return self.factors[-1]
        factor: Column = np.interp(self._filled(days), self.days, self.factors)
        return factor

    def spread(self, days: Column | None) -> Column | float:
        if days is None:
            return self.spreads[-1]
        days, edges = self._filled(days), np.array([-np.inf, *self.days, np.inf])
        after = np.searchsorted(edges, days)
        # A walk that is tied at both ends, of which one may be infinitely far.
        with np.errstate(divide="ignore"):
            free = 1 / (1 / (days - edges[after - 1]) + 1 / (edges[after] - days))
        known = np.interp(days, self.days, np.square(self.spreads))
        spread: Column = np.sqrt(known + self.wander**2 * free / YEAR)
        return spread

    def _filled(self, days: Column) -> Column:
        return np.where(np.isfinite(days), days, self.days[-1])
