"""The discharge coefficient, from the ratios of the gate paper's Table 1."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Calculation, PublishedRanges
from hydrorate.gates import GATES, sites
from hydrorate.gates import glossary as g
from hydrorate.gates.flow import EQUATIONS, OPTIONS, gate_flow
from hydrorate.gates.regime import DEFAULT_MODEL, RATIOS


def _coefficients(cases: Cases) -> dict[str, NDArray[Any]]:
    regime = cases.options[g.FORCED_REGIME]
    if regime == "submerged" or (regime == "auto" and cases.has(g.YT_Y0)):
        cases.refuse(
            np.isnan(cases[g.YT_Y0]),
            "missing",
            g.YT_Y0.name,
            "yt_y0 is blank or missing; give it (0 for a free outfall), or set regime=free",
            ways_on=[{"regime": "free"}],
        )
    ratios = {name: cases[ratio] for name, ratio in RATIOS.items()}
    cd, regime, *_ = gate_flow(cases, ratios, cases.answerable())
    return {"cd": cd.value, "cd_lo": cd.low, "cd_hi": cd.high, "regime": regime}


CD = Calculation(
    domain=GATES,
    name="cd",
    summary="The discharge coefficient of a radial gate, from ratios to the upstream depth",
    required=(g.B_Y0, g.W_Y0, g.R_Y0, g.H_Y0),
    optional=(g.YT_Y0, sites.SITE_OF_CASE),
    results=(g.CD, g.CD_LO, g.CD_HI, g.GATE_REGIME),
    options=(*OPTIONS, *sites.OPTIONS),
    equations=EQUATIONS,
    default_model=DEFAULT_MODEL,
    check_unused=sites.check_no_dates,
    compute=partial(sites.by_model, _coefficients),
    ranges=PublishedRanges(
        "Table 1 of the gate paper, Sustainability 14(22), 15145 (2022)",
        "Under `regime=auto` the lower bound of `yt_y0` does not apply.",
    ),
    example={"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14, "yt_y0": 0.8},
)
