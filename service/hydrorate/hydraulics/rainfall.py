"""Rain, its runoff, and the time that runoff takes.

Intensities are in m/s, times in s, lengths in m, areas in m2 and flows in m3/s.

HEC-22's example 7.9: 7.1 in/h on 0.64 acres at a C of 0.73. It prints 3.32 cfs, because it takes
1 in/h on an acre as 1 cfs, which is 1.008.

>>> ft = 0.3048
>>> runoff = rational_runoff(0.73, intensity=7.1 / 12 * ft / 3600, area=0.64 * 43_560 * ft**2)
>>> print(f"{runoff / ft**3 / (43_560 / 12 / 3600):.2f}")
3.32
"""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Rows


def rational_runoff(coefficient: Column, intensity: Column, area: Column) -> Column:
    """Q = C i A (HEC-22 Eq. 3-1)."""
    return coefficient * intensity * area


def travel_times(lengths: Column, mean_flows: Column, areas: Column) -> Column:
    """From the head of a gutter to the end of each short stretch of it: the sum of L A / Q.

    The sum is ours. Under even inflow it gives the mean velocity of HEC-22's example 5.6.
    """
    return np.cumsum(np.where(mean_flows > 0, lengths * areas / mean_flows, 0.0))


@dataclass(frozen=True)
class IdfTable:
    """Ours: straight between its points, and past its ends, on logarithmic axes."""

    durations: Column
    intensities: Column

    @property
    def span(self) -> tuple[float, float]:
        """The shortest and the longest duration in the table."""
        return float(self.durations[0]), float(self.durations[-1])

    def __call__(self, durations: Column) -> Column:
        x, y = np.log(self.durations), np.log(self.intensities)
        wanted = np.log(durations)
        left = np.clip(np.searchsorted(x, wanted) - 1, 0, len(x) - 2)
        intensity: Column = np.exp(y[left] + (wanted - x[left]) * (np.diff(y) / np.diff(x))[left])
        return intensity


@dataclass(frozen=True)
class IdfFormula:
    """i = a / (t + b)^c, with t and b in units of `time_unit` seconds and i in m/s.

    It is the form that agencies such as TxDOT publish; HEC-22 gives none.
    """

    a: float
    b: float
    c: float
    time_unit: float

    @property
    def span(self) -> tuple[float, float]:
        """Every duration."""
        return 0.0, np.inf

    def __call__(self, durations: Column) -> Column:
        intensity: Column = self.a / (durations / self.time_unit + self.b) ** self.c
        return intensity


Idf = IdfTable | IdfFormula


def peak_of_parts(idf: Idf, places: Rows, seconds: Column, paved: Column) -> tuple[Column, Column]:
    """The largest flow at each place, and its duration. `paved` is each part's C times area.

    Every part's own time is tried, with slower parts counted in proportion (HEC-22, Eq. 9.32).
    Each place from 0 up must have a part.
    """
    order = np.lexsort((seconds, places))
    places, seconds, paved = places[order], seconds[order], paved[order]
    first = np.flatnonzero(np.diff(places, prepend=-1))
    last = np.append(first[1:], len(places)) - 1
    whole, rates = np.cumsum(paved), np.cumsum(paved / seconds)
    arrived = whole - np.append(0.0, whole)[first][places]
    flows = idf(seconds) * (arrived + seconds * (rates[last][places] - rates))
    best = np.lexsort((-flows, places))[first]
    return flows[best], seconds[best]
