"""A gate in a canal that is wider than it, beside other gates, and up to clear of the water.

Every rule here is ours. Nothing has a unit: lengths are ratios to the upstream depth.

In a canal at least 2.5 times as wide as the gates, flow stays under a level pool's critical flow.
In free flow the lip then leaves the water at an opening of about 0.6 to 0.9.

By hand: two gates fill half a canal, and are open by 0.1 and 0.3 of the depth. Each jet's share is
that half times the mean opening over its own, so 1 and 1/3.

>>> both = canals(w_y0=[0.1, 0.3], gates=[1, 1], share=0.5)
>>> [round(float(canal.jets), 3) for canal in both]
[1.0, 0.333]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.hydraulics import weir
from hydrorate.hydraulics.gate import GateLaw, Jet

# No gate that is open by less of the depth passes a weir's flow, even as calibrated.
_NEVER_A_WEIR = 0.4
# Equal openings, and a canal as wide as its gates, stay so after rounding.
_WHOLE = 1 - 1e-12


class Canal(NamedTuple):
    """How much of the canal's width a gate has company in: 1 for the laboratory's flume.

    `jets` counts the other gates by their openings beside its own, for the momentum downstream.
    `approach` counts those that are well open, for the velocity upstream.
    """

    jets: Column | float
    approach: Column | float

    def times(self, share: float) -> "Canal":
        """The same gates, with `share` of their width."""
        return Canal(self.jets * share, self.approach * share)

    def is_wider(self) -> Mask:
        """Where either share is under the flume's."""
        return np.less(np.minimum(self.jets, self.approach), _WHOLE)


FLUME = Canal(1.0, 1.0)


def canals(w_y0: Sequence[Column], gates: Sequence[Column], share: Column | float) -> list[Canal]:
    """For each group of equal gates. `share` is the width of all of them over the canal's."""
    if len(w_y0) == 1:
        return [Canal(share, share)]
    wetted, weights = np.minimum(w_y0, 1.0), np.array(gates) * (share / np.sum(gates, axis=0))
    jets = (weights * wetted).sum(axis=0)
    well_open = np.minimum(wetted.max(axis=0), _NEVER_A_WEIR)
    approach = (weights * np.minimum(wetted / well_open, 1.0)).sum(axis=0)
    return [Canal(jets / own, approach) for own in wetted]


class Passage(NamedTuple):
    """`weir` is where the lip controls nothing, and `lifting` where it has begun to let go."""

    cd: Column
    drowning_y0: Column
    weir: Mask
    lifting: Mask


@dataclass(frozen=True)
class Gate:
    """A gate at its levels, before its canal is known.

    `wetted` is the opening up to the water's surface, and `to_cd` turns a Cd on it into one on
    the opening as read. `scale`, which `jet` includes, and `width_share` are a calibration's.
    """

    law: GateLaw
    scale: Column | float
    width_share: float
    jet: Jet
    wetted: Column
    yt_y0: Column
    to_cd: Column

    @cached_property
    def flume_cd(self) -> Column:
        """On the wetted opening, in a canal as wide as the gate."""
        return self.law.submerged_cd(self.jet, self.yt_y0)

    def passage(self, canal: Canal = FLUME) -> Passage:
        """The flume's Cd, or `GateLaw.in_canal`'s in a wider canal, and at most `weir.flow`'s."""
        if self.width_share < 1:
            canal = canal.times(self.width_share)
        clear, wider = self.wetted >= 1, canal.is_wider()
        count = np.count_nonzero(wider)
        if not count:
            return Passage(self.flume_cd * self.to_cd, self.jet.drowning_y0, clear, clear)
        cd, drowning = self.law.in_canal(self.jet, self.yt_y0, np.minimum(canal.jets, 1.0))
        if count < wider.size:
            cd = np.where(wider, cd, self.flume_cd)
            drowning = np.where(wider, drowning, self.jet.drowning_y0)
        if not np.count_nonzero(self.wetted > _NEVER_A_WEIR):
            return Passage(cd * self.to_cd, drowning, clear, clear)
        return self._up_to_a_weir(cd, drowning, np.minimum(canal.approach, 1.0))

    def _up_to_a_weir(self, cd: Column, drowning: Column, approach: Column) -> Passage:
        """The jet stops contracting while the lip rises from the weir's surface to the pool's."""
        surface = weir.control_depth(self.yt_y0, 0.0)
        lifted = np.fmax((self.wetted - surface) / (1 - surface), 0.0)
        # A gate that was gauged to pass less would otherwise gain faster than the pool rises.
        from_pool = np.minimum(self.scale, 1.0) * weir.flow(surface, 0.0)
        uncontracted = np.minimum(from_pool / self.wetted, self.flume_cd)
        gain = lifted * np.maximum(uncontracted - cd, 0.0)
        most = weir.flow(weir.control_depth(self.yt_y0, approach), approach) / self.wetted
        choked = (most < cd + gain) & (approach < _WHOLE)
        is_weir = choked | (self.wetted >= 1)
        cd = np.where(choked, most, cd + gain)
        return Passage(cd * self.to_cd, drowning, is_weir, is_weir | (gain > 1e-9 * cd))
