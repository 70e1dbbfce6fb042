"""Flow under a radial gate. Lengths are in m, but those named `_y0` are over the upstream depth.

The gate paper has no equation for the lip angle, the contraction or drowning.

By hand: a vertical lip contracts the jet to 0.618 of the opening. Open by a quarter of the depth
and with no loss, Cd = 0.618 / sqrt(1 + 0.618 / 4) = 0.575. For W 0.5, B 2 and Y0 2 m, that is
0.575 * 6.263 = 3.60 m3/s.

>>> lossless = GateLaw(1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0)
>>> cd = lossless.jet(w_y0=0.25, r_y0=1.0, h_y0=0.25).cd
>>> print(f"Cd {cd:.3f}, {cd * ideal_discharge(0.5, 2.0, 2.0):.2f} m3/s")
Cd 0.575, 3.60 m3/s
"""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, clipped
from hydrorate.hydraulics import GRAVITY

# With the trunnion over 1.856 radii high, a lip near 20 degrees can contract the jet faster than
# the gate opens. That follows from `_contraction` alone, so no constant of `GateLaw` moves it.
HIGHEST_MONOTONE_TRUNNION = 1.85


def ideal_discharge(opening: Column, width: Column, upstream_depth: Column) -> Column:
    """W B sqrt(2 g Y0) in m3/s, which Cd scales in both regimes (the gate paper's Eq. 5)."""
    return opening * width * np.sqrt(2 * GRAVITY * upstream_depth)


def lip_angle(opening: Column, radius: Column, trunnion_height: Column) -> Column:
    """The angle between the gate's lip and the floor in degrees: acos((h - W) / R), by geometry."""
    return np.degrees(np.arccos(clipped((trunnion_height - opening) / radius, -1.0, 1.0)))


def _contraction(angle: Column) -> Column:
    """Bollrich's contraction coefficient for a lip angle in degrees, as OpenHPL restates it.

    The form misbehaves outside 20 to 160 degrees, so it is held there.
    """
    return 1.3 - 0.8 * np.sqrt(1 - ((clipped(angle, 20.0, 160.0) - 205) / 220) ** 2)


@dataclass(frozen=True)
class Jet:
    """The free jet: its Cd, its depth, and the tailwater above which it drowns."""

    cd: Column
    depth_y0: Column
    drowning_y0: Column


@dataclass(frozen=True)
class GateLaw:
    """Energy and momentum across the gate, with the dimensionless constants that theory omits."""

    contraction_scale: float
    approach_loss: float
    drowning_scale: float
    drowning_shift: float
    submerged_loss: float
    submerged_jet_loss: float
    submerged_power: float

    def jet(self, w_y0: Column, r_y0: Column, h_y0: Column) -> Jet:
        """Energy up to the jet (the gate paper's Eq. 4, with our loss), and momentum beyond it."""
        contracted = _contraction(lip_angle(w_y0, r_y0, h_y0))
        depth = contracted * w_y0
        scale = self.contraction_scale
        cd = scale * contracted / np.sqrt(1 + self.approach_loss * scale * depth)
        conjugate = (np.sqrt(depth**2 + 16 * (cd / contracted) ** 2 * depth) - depth) / 2
        return Jet(cd, depth, conjugate * (self.drowning_scale + self.drowning_shift * w_y0))

    def submerged_cd(self, jet: Jet, yt_y0: Column) -> Column:
        """Ours: the free Cd up to the drowning depth, falling continuously to 0 at equal levels."""
        # Found from the drop in level, so that it keeps its digits when the levels nearly meet.
        head = clipped((1 - yt_y0) / (1 - jet.drowning_y0), 0.0, 1.0)
        loss = self.submerged_loss + self.submerged_jet_loss * jet.depth_y0
        return jet.cd * np.sqrt(head / (head + loss * (1 - head) ** self.submerged_power))

    def in_canal(self, jet: Jet, yt_y0: Column, share: Column | float) -> tuple[Column, Column]:
        """Ours: Cd and the drowning tailwater, for a jet that has `share` of the canal's width.

        `submerged_cd` is this at a share of 1. At 0 it is an orifice into a pool, whose jet
        recovers no pressure. Between them momentum makes the square of the drowning depth, and
        the root of the loss (Borda and Carnot), linear in the share.
        """
        loss = self.submerged_loss + self.submerged_jet_loss * jet.depth_y0
        flume_loss = (1 - jet.drowning_y0) * loss
        pool_drop = 1 / (1 + self.approach_loss * self.contraction_scale * jet.depth_y0)
        # At the smallest openings the fitted flume loses more, but width never helps.
        pool_loss = np.maximum(pool_drop, flume_loss)
        pool_drowning = np.minimum(1 - pool_drop, jet.drowning_y0)
        rest = 1 - share
        drowning = np.sqrt(share * jet.drowning_y0**2 + rest * pool_drowning**2)
        loss = (share * np.sqrt(flume_loss) + rest * np.sqrt(pool_loss)) ** 2
        drop = np.maximum(1 - yt_y0, 0.0)
        drowned = np.maximum(1 - drop / (1 - drowning), 0.0)
        power = share * self.submerged_power + rest
        return jet.cd * np.sqrt(drop / (drop + loss * drowned**power)), drowning
