"""Curb-opening inlets by HEC-22. Lengths and depths are in m, flows in m3/s and slopes in m/m.

HEC-22's example 7.2: 1.77 cfs needs an opening of 23.9 ft, and one of 9.84 ft takes 61% of it.

>>> ft = 0.3048
>>> full = full_capture_length(1.77 * ft**3, grade=0.01, manning_n=0.016, slope=0.02)
>>> print(f"{full / ft:.1f} ft, {efficiency(9.84 * ft, full):.0%}")
23.9 ft, 61%
"""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import ByRow, Column, Rows
from hydrorate.hydraulics import ROOT_2G

# L_T = FACTOR Q^FLOW S_L^GRADE (n S_e)^SLOPE
LENGTH_FACTOR, FLOW_EXPONENT, GRADE_EXPONENT, SLOPE_EXPONENT = 0.817, 0.42, 0.3, -0.6

_WEIR, _DEPRESSED_WEIR, _ORIFICE = 0.37, 0.29, 0.67
_LONGEST_DEPRESSED_WEIR, _CHANGE_OF_WEIR = 3.66, 0.3
# Just under half an inch. A depression counts in full from here.
_LEAST_DEPRESSION = 0.012
# In opening heights: how far above the lip the orifice's head is counted from (Eq. 4-31). The
# manual leaves an inclined throat's angle open, and SWMM takes 45 degrees.
THROATS = {"horizontal": 0.5, "inclined": 0.5 * 0.5**0.5, "vertical": 0.0}
# In opening heights too.
_FIRST_ORIFICE_DEPTH = 1.4


def full_capture_length(flow: Column, grade: Column, manning_n: Column, slope: Column) -> Column:
    """L_T (Eq. 4-22), where `slope` is the cross slope, or S_e with a depression."""
    road = grade**GRADE_EXPONENT * (manning_n * slope) ** SLOPE_EXPONENT
    return LENGTH_FACTOR * flow**FLOW_EXPONENT * road


def full_capture_flow(length: Column, grade: Column, manning_n: Column, slope: Column) -> Column:
    """The flow whose L_T is `length` (Eq. 4-22, solved for Q)."""
    per_unit_flow = full_capture_length(np.ones_like(length), grade, manning_n, slope)
    return (length / per_unit_flow) ** (1 / FLOW_EXPONENT)


def equivalent_slope(
    cross_slope: Column, depression: Column, width: Column, frontal_ratio: Column
) -> Column:
    """S_e (Eq. 4-24), for the gutter's plus the local depression, and Eo of the gutter upstream."""
    return cross_slope + np.where(depression > 0, depression / width * frontal_ratio, 0.0)


def efficiency(inlet_length: Column, full_length: Column) -> Column:
    """The share of the flow that an opening shorter than `full_length` takes (Eq. 4-23)."""
    uncovered = np.where(inlet_length >= full_length, 0.0, 1 - inlet_length / full_length)
    return 1 - uncovered**1.8


@dataclass(frozen=True)
class Opening(ByRow):
    """An opening in a sag. `centre` is its throat's, in opening heights, from `THROATS`."""

    length: Column
    height: Column
    centre: Column

    @property
    def _just_full(self) -> Column:
        head = self.height * (1 - self.centre)
        return _ORIFICE * ROOT_2G * self.height * self.length * np.sqrt(head)

    def flow_at(self, lip_depth: Column) -> Column:
        """The flow at a depth over the lip, as an orifice (Eq. 4-31).

        Ours: until the water reaches the top, the flow there times the share filled to the 1.5.
        """
        filled = lip_depth / self.height
        head = np.where(filled < 1, filled**3, (filled - self.centre) / (1 - self.centre))
        return self._just_full * np.sqrt(head)

    def _lip_depth(self, flow: Column) -> Column:
        head = (flow / self._just_full) ** 2
        return self.height * np.where(
            head < 1, np.cbrt(head), self.centre + (1 - self.centre) * head
        )


def _crest(length: Column, depression: Column, width: Column) -> Column:
    """The weir's coefficient times its length.

    The manual changes at once from Eq. 4-28 to 4-30, both at 12 ft and at no depression. Here each
    change is gradual. That at 12 ft errs towards a deeper pond.
    """
    held = np.minimum(length, _LONGEST_DEPRESSED_WEIR)
    # Uncapped, a short depressed weir would pass more than a longer one.
    side_fed = np.minimum(_DEPRESSED_WEIR * (held + 1.8 * width), _WEIR * _LONGEST_DEPRESSED_WEIR)
    deep = np.minimum(depression / _LEAST_DEPRESSION, 1.0)
    short = np.maximum(1 - (length - held) / _CHANGE_OF_WEIR, 0.0)
    return _WEIR * length + np.where(depression > 0, deep * short * (side_fed - _WEIR * held), 0.0)


def sag_depth(
    flow: Column, opening: Opening, depression: Column, width: Column
) -> tuple[Column, Rows]:
    """The ponded depth above the normal cross slope, and the regime: weir, transition or orifice.

    The water must both spill over the weir (Eq. 4-28, 4-30) and pass the opening, so the greater
    depth holds, as section 7.3 rules for the transition. We hold to it throughout, which keeps
    depth continuous in flow.
    """
    height = opening.height
    weir = (flow / (ROOT_2G * _crest(opening.length, depression, width))) ** (2 / 3)
    depth = np.maximum(weir, opening._lip_depth(flow) - depression)

    # However deep the depression, shallow water still has to spill over its edge as a weir.
    drowning = (depth + np.minimum(depression, height / 2)) / height
    return depth, (drowning > 1).astype(np.intp) + (drowning >= _FIRST_ORIFICE_DEPTH)
