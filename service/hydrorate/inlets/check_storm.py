"""A second, larger storm on the same inlets, with limits of its own."""

from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.quantities import Category, Quantity, Result
from hydrorate.engine.units import FLOW, INTENSITY, LENGTH, UNIT_FLOW
from hydrorate.engine.verdicts import Verdicts
from hydrorate.hydraulics import network
from hydrorate.inlets import flows, inflows, limits
from hydrorate.inlets import glossary as g
from hydrorate.inlets.runoff import Sources
from hydrorate.inlets.storms import Storm

INPUTS = (g.CHECK_INTENSITY, inflows.CHECK_FACTOR, *limits.OF_THE_CHECK)
NUMBERS = tuple(
    Quantity(name, dimension, f"{words} in the check storm; null without one", nullable=True)
    for name, dimension, words in (
        ("chk_flow", FLOW, "`total_flow`"),
        ("chk_spread", LENGTH, "The wider of `spread` and `approach_spread`"),
        ("chk_depth", LENGTH, "The greatest depth at or beside the inlet"),
        ("chk_dv", UNIT_FLOW, "Depth times velocity of the approaching flow"),
        ("chk_rain", INTENSITY, "`rain_rate`"),
    )
)
RESULTS: tuple[Result, ...] = (
    *NUMBERS,
    Category(
        "check_ok",
        "Whether the check storm keeps within its limits; null without any",
        (False, True),
        nullable=True,
        failure="over a limit of the check storm",
    ),
)


def check(
    sources: Sources, storm: Storm, target: Rows, hops: Rows
) -> tuple[dict[str, Column], limits.Ratios, Mask]:
    """The numbers, the share of each limit, and the inlets that let nothing pass.

    What is in doubt in this storm alone makes a row extrapolated, and never refuses it.
    """
    cases, own = sources.cases, sources.peak(storm)
    trial = replace(cases, verdicts=Verdicts(len(cases)))
    found = flows.carry(trial, np.nan_to_num(own.flow), target, hops)
    cases.verdicts.adopt_doubts(trial.verdicts, "in the check storm, ")
    lost = network.with_those_below(trial.verdicts.refused, target, hops)
    cases.extrapolated(lost, "too_deep", "the check storm floods this inlet or one above it")

    measures = found.greatest("spread"), found.greatest("curb_depth"), found.depth_times_velocity()
    ratios = {
        limit.name: np.where(lost, np.inf, it) / cases[limit]
        for limit, it in zip(limits.OF_THE_CHECK, measures, strict=True)
    }
    filled = found.pond_depths / cases[limits.SPILL_DEPTH]
    ratios[limits.CHECK_SPILL] = np.where(limits.has_check_limit(cases), filled, np.nan)
    why = "in the check storm, the water here is above the high point beside it, and spills"
    cases.extrapolated(filled > 1, "overflow", why)
    numbers = [np.where(lost, np.nan, it) for it in (found.at_inlets["total_flow"], *measures)]
    results = dict(zip((it.name for it in NUMBERS), (*numbers, own.intensity), strict=True))
    return results, ratios, found.at_inlets["bypass"] == 0
