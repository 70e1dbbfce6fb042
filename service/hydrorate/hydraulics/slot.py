"""Slotted drains in a sag, by HEC-22. On grade they follow the equations of curb openings.

Lengths and depths are in m, and flows in m3/s.

HEC-22's example 7.7: a slot 1.75 in wide and 12 ft long takes 4.9 cfs as a weir, 0.3 ft deep.

>>> ft = 0.3048
>>> depth, is_orifice = sag_depth(4.9 * ft**3, 12 * ft, width=1.75 / 12 * ft, depression=0.0)
>>> print(f"{depth / ft:.2f} ft", is_orifice)
0.30 ft False
"""

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.hydraulics import ROOT_2G


def sag_depth(
    flow: Column, length: Column, width: Column, depression: Column
) -> tuple[Column, Mask]:
    """The depth at a slot in a gutter with this `depression`, and whether it is an orifice.

    The greater depth holds (section 7.3). The weir's head (Eq. 4-32) is above the normal cross
    slope, and the orifice's (Eq. 4-33) above the slot.
    """
    weir = (flow / (0.31 * ROOT_2G * length)) ** (2 / 3) + depression
    orifice = (flow / (0.8 * ROOT_2G * length * width)) ** 2
    return np.maximum(weir, orifice), orifice > weir
