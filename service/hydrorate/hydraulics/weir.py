"""Flow between a gate's piers that its lip does not touch, over a flat sill.

Depths are ratios to the upstream one, and flows are Q / (B Y0 sqrt(2 g Y0)). `share` is the part
of the canal's width that carries water through, which sets the velocity of approach.

By hand: from a still pool the critical depth is 2/3, and the flow 0.95 * 2/3 * sqrt(1/3) = 0.366.

>>> depth = control_depth(yt_y0=0.0, share=0.0)
>>> print(f"{depth:.3f} {flow(depth, share=0.0):.3f}")
0.667 0.366
"""

import numpy as np

from hydrorate.arrays import Column

# An entrance loss of about a tenth of the velocity head.
_COEFFICIENT = 0.95
_NARROWEST = 1e-9


def control_depth(yt_y0: Column, share: Column | float) -> Column:
    """Ours: the depth between the piers is critical, or the tailwater's once that is deeper."""
    share = np.maximum(share, _NARROWEST)
    # The root of y + (y / 2) (1 - (share y)^2) = 1, which is 2/3 from a still pool.
    critical = 2 / share * np.sin(np.arcsin(share) / 3)
    return np.minimum(np.maximum(yt_y0, critical), 1.0)


def flow(depth_y0: Column, share: Column | float) -> Column:
    """Energy from the canal to that depth (as in the gate paper's Eq. 4). The loss is ours."""
    return _COEFFICIENT * depth_y0 * np.sqrt((1 - depth_y0) / (1 - (share * depth_y0) ** 2))
