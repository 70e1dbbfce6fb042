"""How far apart equal inlets on a steady grade may be."""

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Calculation
from hydrorate.hydraulics.rainfall import rational_runoff
from hydrorate.inlets import any_inlet, dispatch
from hydrorate.inlets import glossary as g
from hydrorate.inlets.capture import EXAMPLE_INLET
from hydrorate.inlets.equations import GUTTER, hec22, in_both
from hydrorate.inlets.kind import Kind

_RUNOFF = (g.RUNOFF_COEFFICIENT, g.RAINFALL_INTENSITY, g.DRAINED_WIDTH)
_SPACINGS = in_both(
    "Runoff from each unit of length, and the spacings that it allows",
    "q = C i D / {k}; X_1 = Q / q; X = E Q / q",
    hec22("3-1"),
    k=(3_600_000, 43_200),
)


def _compute(cases: Cases) -> dict[str, Column]:
    """The gutter fills to `max_spread` before each inlet, so each drains what it captures."""
    for factor in (g.RUNOFF_COEFFICIENT, g.RAINFALL_INTENSITY):
        message = f"{factor.name} is 0, so nothing runs off and no inlet is needed"
        cases.refuse(cases[factor] == 0, "no_solution", factor.name, message)
    fullest = dispatch.by_kind(_fullest, cases, cases[g.MAX_SPREAD])["flow"]
    captured = any_inlet.capture(cases, fullest, g.MAX_SPREAD)["captured"]
    runoff_per_metre = rational_runoff(*(cases[item] for item in _RUNOFF))
    return {"first_spacing": fullest / runoff_per_metre, "spacing": captured / runoff_per_metre}


def _fullest(kind: Kind, cases: Cases, spread: Column) -> dispatch.Results:
    kind.setting.check_fills_to_max_spread(cases)
    channel = kind.setting.channel(cases)
    return {"flow": channel.flow_at(channel.depth_at(spread))}


SPACING = any_inlet.declare(
    Calculation,
    any_inlet.ON_GRADE,
    name="spacing",
    summary="How far apart equal inlets may be without passing an allowed spread",
    required=(
        g.LONGITUDINAL_SLOPE,
        g.ANY_MANNING_N,
        g.INLET_LENGTH,
        g.MAX_SPREAD,
        g.DRAINED_WIDTH,
        g.RUNOFF_COEFFICIENT,
        g.RAINFALL_INTENSITY,
    ),
    results=(g.FIRST_SPACING, g.SPACING),
    equations=(_SPACINGS, *GUTTER),
    compute=_compute,
    example={
        **EXAMPLE_INLET,
        "max_spread": 2.5,
        "drained_width": 10.0,
        "runoff_coefficient": 0.9,
        "rainfall_intensity": 120.0,
    },
)
