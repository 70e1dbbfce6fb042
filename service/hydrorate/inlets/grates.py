"""What every inlet with a grate shares: its inputs, its properties and the checks on them."""

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases, Span, outside
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import PERCENT_HINT, Choice, Limits, Quantity
from hydrorate.engine.units import FOOT, LENGTH, RATIO, VELOCITY
from hydrorate.hydraulics import grate
from hydrorate.hydraulics.gutter import Gutter
from hydrorate.inlets import glossary as g
from hydrorate.inlets import street
from hydrorate.inlets.kind import Intercepted, Water

GRATE_TYPE = Choice(
    "grate_type",
    "One of HEC-22's grates, or another that `splash_velocity` and `open_ratio` describe",
    (*grate.STANDARDS, "generic"),
    {
        "p-50": ("P-1-7/8", "P_BAR-50"),
        "p-50x100": ("P-1-7/8-4", "P-1-7/8x4", "P_BAR-50x100", "P-50-100"),
        "p-30": ("P-1-1/8", "P_BAR-30"),
        "curved-vane": ("vane", "vaned"),
        "tilt-45": ("TILT_BAR-45", "45 tilt bar", "45-60 tilt bar", "45-85 tilt bar"),
        "tilt-30": ("TILT_BAR-30", "30 tilt bar", "30-85 tilt bar"),
        "generic": ("other", "custom"),
    },
    nouns=("grate",),
    suggested_by=r"^grate( (style|model|name))?$",
)
GRATE_WIDTH = Quantity(
    "grate_width",
    LENGTH,
    "Width of the grate, across the flow",
    Limits(high=5.0, plausible=(0.15, 2.0), usual=1.5, high_hint=g.INCHES_HINT),
    ("Wg",),
)
SPLASH_VELOCITY = Quantity(
    "splash_velocity",
    VELOCITY,
    "Velocity at which water starts to splash over the grate, in place of `grate_type`'s",
    Limits(high=30.0, plausible=(0.2, 5.0)),
    ("Vo",),
)
OPEN_RATIO = Quantity(
    "open_ratio",
    RATIO,
    "Share of the grate's area that is open, in place of `grate_type`'s",
    Limits(high=1.0, plausible=(0.1, 0.95), usual=1.0, high_hint=PERCENT_HINT),
)

_CLEARLY_MORE = 1.01
# A column for each choice. A blank takes the last, which like it has no figures of its own.
_FITS = np.array([*(it.splash for it in grate.STANDARDS.values()), [np.nan] * 4]).T
_OPEN_RATIOS = np.array([*(it.open_ratio for it in grate.STANDARDS.values()), np.nan])


def splash_velocity(site: Columns, length: Column) -> Column:
    charted = grate.splash_velocity_in_feet(_FITS[:, _standard(site)], length / FOOT) * FOOT
    return np.where(_gives(site, SPLASH_VELOCITY), site[SPLASH_VELOCITY], charted)


def open_ratio(site: Columns) -> Column:
    return np.where(_gives(site, OPEN_RATIO), site[OPEN_RATIO], _OPEN_RATIOS[_standard(site)])


def capture(site: Columns, flow: Column, depth: Column, length: Column) -> Intercepted:
    """Of a grate against the curb. A local depression is no part of the gutter that feeds it."""
    gutter, splash = street.gutter_of(site), splash_velocity(site, length)

    def in_gutter(gutter: Gutter, depth: Column) -> Column:
        frontal = grate.frontal_ratio(gutter, flow, depth, site[GRATE_WIDTH])
        velocity = street.velocity(gutter, flow, depth)
        return grate.efficiency(frontal, velocity, splash, length, gutter.cross_slope)

    found = in_gutter(gutter, depth)
    if gutter.is_uniform:
        return Intercepted(found)
    # The manual's rule for a narrow grate, and the faster water, can make a depression a loss.
    plain = gutter.undepressed()
    without = in_gutter(plain, plain.depth_of(flow))
    return Intercepted(np.maximum(found, without), beyond_manual=without > _CLEARLY_MORE * found)


def sump(site: Columns, length: Column) -> grate.Sump:
    clear = 1 - site[g.CLOGGING]
    return grate.Sump(length, site[GRATE_WIDTH], open_ratio(site), clear, street.gutter_of(site))


def check_on_grade(cases: Cases, length: Column, water: Water, found: Intercepted) -> None:
    wet = water.flow > 0
    if found.beyond_manual is not None:
        cases.extrapolated(
            wet & found.beyond_manual,
            "depression_loss",
            "this is the grate's capture in an undepressed gutter; in this one HEC-22 gives less",
            g.GUTTER_DEPRESSION.name,
        )
    _check_described(cases, SPLASH_VELOCITY)
    shortest, longest = (feet * FOOT for feet in grate.CHARTED_FEET)
    cases.extrapolated(
        wet & (length > 0) & ~_gives(cases, SPLASH_VELOCITY) & outside(length, (shortest, longest)),
        "uncharted_grate",
        "the grate's length is outside the 0.5 to 4.5 ft (0.15 to 1.37 m) for which its "
        "splash-over velocity is charted",
        span=Span(shortest, longest, LENGTH),
    )


def check_in_sag(cases: Cases) -> None:
    _check_described(cases, OPEN_RATIO)
    cases.refuse(
        open_ratio(cases) == 0,
        "impossible",
        OPEN_RATIO.name,
        "open_ratio is 0, but must be above 0",
    )


def _check_described(cases: Cases, figure: Quantity) -> None:
    cases.refuse(
        (_standard(cases) == len(grate.STANDARDS)) & np.isnan(cases[figure]),
        "missing",
        GRATE_TYPE.name,
        f"a grate needs one of HEC-22's grates as grate_type, or its own {figure.name}",
    )


def _gives(site: Columns, figure: Quantity) -> Mask:
    """Layers write 0 for a blank, so a 0 does not replace a standard grate's figure."""
    given: Mask = np.where(
        site[GRATE_TYPE] < len(grate.STANDARDS), site[figure] > 0, site[figure] >= 0
    )
    return given


def _standard(site: Columns) -> Rows:
    return np.fmin(site[GRATE_TYPE], len(grate.STANDARDS)).astype(np.intp)
