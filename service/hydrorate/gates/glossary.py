"""Every public name of a gate, with its meaning, its unit and its limits."""

import math
from dataclasses import replace

from hydrorate.engine.quantities import Category, Choice, Limits, Quantity, Series, interval_of
from hydrorate.engine.units import FLOW, LENGTH, NUMBER

_GATE_RATIO = Limits(plausible=(0.001, 1000.0), positive=True)
_WATER_RATIO = Limits(plausible=(0.0, 1000.0))
_GATE_SIZE = Limits(0.01, 500.0, (0.2, 40.0))
_WATER_DEPTH = Limits(
    high=300.0, plausible=(0.0, 40.0), high_hint="it may be a code for no data, or in other units"
)
_ELEVATION = Limits(low=-math.inf, plausible=(-450.0, 5500.0))

B_Y0 = Quantity("b_y0", NUMBER, "Gate width over upstream depth, B/Y0", _GATE_RATIO)
W_Y0 = Quantity("w_y0", NUMBER, "Vertical opening over upstream depth, W/Y0", _WATER_RATIO)
R_Y0 = Quantity("r_y0", NUMBER, "Gate radius over upstream depth, R/Y0", _GATE_RATIO)
H_Y0 = Quantity("h_y0", NUMBER, "Trunnion height over upstream depth, h/Y0", _GATE_RATIO)
YT_Y0 = Quantity(
    "yt_y0",
    NUMBER,
    "Tailwater depth over upstream depth, YT/Y0; 0 is a free outfall",
    _WATER_RATIO,
    suggested_by=r"tail|\b(yt|tw)|\by[23]\b|down ?stream|submerg",
)
UPSTREAM_DEPTH = Quantity(
    "upstream_depth",
    LENGTH,
    "Upstream depth above the sill",
    replace(_WATER_DEPTH, plausible=(0.05, 40.0)),
    ("Y0",),
)
TAILWATER_DEPTH = Quantity(
    "tailwater_depth",
    LENGTH,
    "Tailwater depth above the sill; 0 is a free outfall",
    _WATER_DEPTH,
    ("YT",),
)
SILL_ELEVATION = Quantity("sill_elevation", LENGTH, "Elevation of the gate's sill", _ELEVATION)
UPSTREAM_LEVEL = Quantity("upstream_level", LENGTH, "Upstream water elevation", _ELEVATION)
# Judged by its distance from the sill, and not at all where free flow is forced.
TAILWATER_LEVEL = Quantity("tailwater_level", LENGTH, "Tailwater elevation", Limits(low=-math.inf))
UPSTREAM_DATUM, TAILWATER_DATUM = (
    Quantity(
        f"{side}_datum",
        LENGTH,
        f"Elevation of the {side} gauge's zero, which is added to `{side}_level`",
        _ELEVATION,
    )
    for side in ("upstream", "tailwater")
)
FULL_OPENING = Quantity(
    "full_opening",
    LENGTH,
    "The widest vertical opening that the hoist gives",
    replace(_GATE_SIZE, plausible=(0.05, 40.0)),
)
OPENING = Quantity(
    "opening", LENGTH, "Vertical opening, from the sill to the lip", _WATER_DEPTH, ("W",)
)
OPENINGS = Series(
    "openings",
    LENGTH,
    "Each gate's own opening, with 0 for a closed one. On `opening`, those of the gates that are "
    "held while `gates` others move",
    _WATER_DEPTH,
    longest=100,
    numbered=OPENING.name,
)
CANAL_WIDTH = Quantity(
    "canal_width",
    LENGTH,
    "The canal's mean flow width at the structure; by default that of all the gates together",
    Limits(0.01, 1_000_000.0, (0.2, 50_000.0)),
    suggested_by=r"\b(canal|channel) ?(width|w|b)\b|\bwidth (of )?(canal|channel)",
)
WIDTH = Quantity("width", LENGTH, "Width of one gate", _GATE_SIZE, ("B",))
RADIUS = Quantity("radius", LENGTH, "Radius of the gate's skin plate", _GATE_SIZE, ("R",))
TRUNNION_HEIGHT = Quantity(
    "trunnion_height", LENGTH, "Height of the trunnion pin above the sill", _GATE_SIZE, ("h",)
)
GATES = Quantity(
    "gates",
    NUMBER,
    "Number of equal gates, all at the same opening",
    Limits(1, 1000, (1, 100), whole=True),
    default=1.0,
    suggested_by=r"\b(n|no|num|number|count) ?(of )?(gates|bays)|\bgates? ?count|\bbays\b",
)
DISCHARGE = Quantity(
    "discharge", FLOW, "Flow through all the gates", Limits(plausible=(0.0, 50_000.0)), ("Q",)
)
Q_LO, Q_HI = interval_of("q", DISCHARGE)
CD = Quantity("cd", NUMBER, "Discharge coefficient, Q / (W B sqrt(2 g Y0)); 0 for a closed gate")
CD_LO, CD_HI = interval_of("cd", CD)
# No caller gives this: `record` and `as_of` add it. Blank, it means the latest.
DAY = Quantity("day", NUMBER, "Days since 1970 began, by the site's own clock")
FORCED_REGIME = Choice(
    "regime",
    "`auto` finds the regime by the physical threshold; the other values force it",
    ("auto", "free", "submerged"),
    default="auto",
)
GATE_REGIME = Category(
    "regime",
    "Whether the tailwater drowns the jet, or the gate is clear of the water; of unequal gates, "
    "the last of these that any is in",
    ("free", "submerged", "weir"),
)
