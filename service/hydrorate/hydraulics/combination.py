"""A grate beside a curb opening in a sag, by HEC-22. Depths are in m and flows in m3/s.

HEC-22's example 7.8: at a 2 by 4 ft grate and a 4 ft opening, 5.3 cfs spreads 13 ft.

>>> from hydrorate.hydraulics.curb_opening import Opening
>>> from hydrorate.hydraulics.gutter import Gutter
>>> ft, one = 0.3048, np.ones(1)
>>> road = Gutter(factor=one, cross_slope=0.03 * one, depression=0 * one, width=0 * one)
>>> sump = grate.Sump(4 * ft * one, 2 * ft * one, open_ratio=0.9 * one, clear=one, gutter=road)
>>> curb = Opening(4 * ft * one, height=3.9 / 12 * ft * one, centre=0.5 * one)
>>> depth, drowned = sag_depth(5.3 * ft**3 * one, sump, lambda d, rows: curb[rows].flow_at(d))
>>> print(np.round(road.spread_at(depth) / ft), drowned)
[13.] [False]
"""

from collections.abc import Callable

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.hydraulics import grate
from hydrorate.hydraulics.roots import solve_rising


def sag_depth(
    flow: Column, sump: grate.Sump, through_opening: Callable[[Column, Rows], Column]
) -> tuple[Column, Mask]:
    """The depth at the curb, and whether the inlet is drowned.

    The grate alone is the weir, and drowned, both orifices pass water (Eq. 4-36). The manual has no
    transition; ours is the greater depth. `through_opening` is the curb opening's flow at a depth.
    """

    def passed(depth: Column, rows: Rows) -> Column:
        return sump[rows].as_orifice(depth) + through_opening(depth, rows)

    weir = sump.weir_alone(flow)
    drowned = passed(weir, np.arange(len(flow))) < flow
    deeper = solve_rising(passed, np.where(drowned, flow, 0.0), weir, weir * 1e6, weir * 1.5, 0.7)
    return np.where(drowned, deeper, weir), drowned
