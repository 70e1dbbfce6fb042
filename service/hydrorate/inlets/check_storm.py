"""A second, larger storm on the same inlets, with limits of its own."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases, above
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import Category, Limits, Quantity, Result
from hydrorate.engine.units import FLOW, LENGTH, UNIT_FLOW
from hydrorate.engine.verdicts import Verdicts
from hydrorate.errors import Refused
from hydrorate.hydraulics import network
from hydrorate.hydraulics.rainfall import rational_runoff
from hydrorate.inlets import flows
from hydrorate.inlets import glossary as g
from hydrorate.inlets.storms import Storm

LIMITS = (
    g.CHECK_MAX_SPREAD,
    Quantity(
        "check_max_depth",
        LENGTH,
        "Greatest depth allowed in the check storm",
        Limits(high=3.0, plausible=(0.02, 1.0), usual=1.0, positive=True, high_hint=g.INCHES_HINT),
    ),
    Quantity(
        "check_max_dv",
        UNIT_FLOW,
        "Greatest depth times velocity allowed in the check storm",
        Limits(high=10.0, plausible=(0.02, 1.5), positive=True),
    ),
)
INPUTS = (g.CHECK_INTENSITY, *LIMITS)
RESULTS: tuple[Result, ...] = (
    *(
        Quantity(name, dimension, f"{words} in the check storm; null without one", nullable=True)
        for name, dimension, words in (
            ("chk_flow", FLOW, "`total_flow`"),
            ("chk_spread", LENGTH, "The wider of `spread` and `approach_spread`"),
            ("chk_depth", LENGTH, "The greatest depth at or beside the inlet"),
            ("chk_dv", UNIT_FLOW, "Depth times velocity of the approaching flow"),
        )
    ),
    Category(
        "check_ok",
        "Whether the check storm keeps within its limits; null without any",
        (False, True),
        nullable=True,
        failure="over a limit of the check storm",
    ),
)
_UNKNOWN = 2


def check(cases: Cases, storm: Storm, target: Rows, hops: Rows) -> dict[str, NDArray[Any]]:
    """What is in doubt in this storm alone makes a row extrapolated, and never refuses it."""
    if not storm.is_given(cases):
        for limit in filter(cases.has, LIMITS):
            message = f"{limit.name} needs check_intensity, check_idf or check_return_period"
            raise Refused(message, g.CHECK_INTENSITY.name, "missing")
        nothing = {result.name: np.full(len(cases), np.nan) for result in RESULTS}
        return nothing | {"check_ok": np.full(len(cases), _UNKNOWN)}

    own = rational_runoff(
        cases[g.RUNOFF_COEFFICIENT], storm.intensities(cases), cases[g.DRAINED_AREA]
    )
    message = "the check storm needs area, runoff_coefficient and an intensity in every row"
    cases.refuse(np.isnan(own), "missing", g.CHECK_INTENSITY.name, message)
    trial = replace(cases, verdicts=Verdicts(len(cases)))
    found = flows.carry(trial, np.nan_to_num(own), target, hops)
    cases.verdicts.adopt_doubts(trial.verdicts, "in the check storm, ")
    lost = trial.verdicts.refused
    lost |= network.first_marked_above(np.flatnonzero(lost), target, hops) >= 0
    cases.extrapolated(lost, "too_deep", "the check storm floods this inlet or one above it")

    measures = found.greatest("spread"), found.greatest("curb_depth"), found.depth_times_velocity()
    numbers = (np.where(lost, np.nan, it) for it in (found.at_inlets["total_flow"], *measures))
    unlimited = np.all([np.isnan(cases[limit]) for limit in LIMITS], axis=0)
    verdict = np.where(unlimited, _UNKNOWN, ~(lost | breaks_a_limit(cases, measures)))
    return dict(zip((result.name for result in RESULTS), (*numbers, verdict), strict=True))


def breaks_a_limit(site: Columns, measures: tuple[Column, Column, Column]) -> Mask:
    """`measures` are spread, depth, and depth times velocity."""
    broken: Mask = np.any(
        [above(it, site[limit]) for it, limit in zip(measures, LIMITS, strict=True)], axis=0
    )
    return broken
