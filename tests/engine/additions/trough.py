"""A made-up kind of inlet: it takes `trough_share` of any flow, and ponds 1 m per m3/s."""

import numpy as np

from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import RATIO
from hydrorate.inlets.kind import Intercepted, Kind, Placement, Pond

SHARE = Quantity("trough_share", RATIO, "Share that a trough takes")

KIND = Kind(
    name="trough",
    aliases=("long trough",),
    capture=lambda site, flow, depth: Intercepted(site[SHARE], np.full_like(flow, np.nan)),
    pond=lambda site, flow: Pond(flow, np.zeros(len(flow), np.intp)),
    on_grade=Placement(needs=(SHARE,)),
    in_sag=Placement(),
)
