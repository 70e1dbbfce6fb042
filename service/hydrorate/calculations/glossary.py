"""Every public name, with its meaning, its unit and the values that are physically possible."""

import math
from dataclasses import dataclass, field

from hydrorate.calculations.units import AREA, FLOW, INTENSITY, LENGTH, NUMBER, RATIO, Dimension


@dataclass(frozen=True)
class Limits:
    """Physical limits in SI, inclusive, with what to say to someone who has passed them."""

    low: float = 0.0
    high: float = math.inf
    positive: bool = False
    whole: bool = False
    zero_hint: str = ""
    high_hint: str = ""


@dataclass(frozen=True)
class Quantity:
    """A number. `symbols` are other headers that mean it in a table.

    A `nullable` result may be null, and a `nullable` required input may be blank in some rows.
    """

    name: str
    dimension: Dimension
    description: str
    limits: Limits = field(default_factory=Limits)
    symbols: tuple[str, ...] = ()
    nullable: bool = False


@dataclass(frozen=True)
class Category:
    """A result that is one of a few values. Its column holds indexes into `values`."""

    name: str
    description: str
    values: tuple[str, ...] | tuple[bool, ...]
    nullable: bool = False


@dataclass(frozen=True)
class Label:
    """An input that is text. Its column holds `str`, and None where a cell is blank."""

    name: str
    description: str
    symbols: tuple[str, ...] = ()


_POSITIVE = Limits(positive=True)
_ANY = Limits(low=-math.inf)
PERCENT_HINT = "it is a ratio, not a percent: write 2% as 0.02"
_INCHES = "if it is in inches or millimetres, convert it"
_SHARE = Limits(high=1.0, high_hint=PERCENT_HINT)
_DEPRESSION = Limits(high=0.2, high_hint=_INCHES)

DEEPEST_GUTTER = 0.5
LABORATORY_N = 0.01


def _bounds(name: str, of: Quantity) -> tuple[Quantity, Quantity]:
    """The ends of a result's prediction interval."""
    low, high = (
        Quantity(
            f"{name}_{suffix}",
            of.dimension,
            f"{end} end of the 90% prediction interval of `{of.name}`; null if the model has none",
            nullable=True,
        )
        for suffix, end in (("lo", "Lower"), ("hi", "Upper"))
    )
    return low, high


# Radial gates

B_Y0 = Quantity("b_y0", NUMBER, "Gate width over upstream depth, B/Y0", _POSITIVE)
W_Y0 = Quantity("w_y0", NUMBER, "Vertical opening over upstream depth, W/Y0")
R_Y0 = Quantity("r_y0", NUMBER, "Gate radius over upstream depth, R/Y0", _POSITIVE)
H_Y0 = Quantity("h_y0", NUMBER, "Trunnion height over upstream depth, h/Y0", _POSITIVE)
YT_Y0 = Quantity("yt_y0", NUMBER, "Tailwater depth over upstream depth, YT/Y0; 0 is a free outfall")
UPSTREAM_DEPTH = Quantity(
    "upstream_depth", LENGTH, "Upstream depth above the sill", symbols=("Y0",)
)
TAILWATER_DEPTH = Quantity(
    "tailwater_depth",
    LENGTH,
    "Tailwater depth above the sill; 0 is a free outfall",
    symbols=("YT",),
)
SILL_ELEVATION = Quantity("sill_elevation", LENGTH, "Elevation of the gate's sill", _ANY)
UPSTREAM_LEVEL = Quantity("upstream_level", LENGTH, "Upstream water elevation", _ANY)
TAILWATER_LEVEL = Quantity("tailwater_level", LENGTH, "Tailwater elevation", _ANY)
OPENING = Quantity("opening", LENGTH, "Vertical opening, from the sill to the lip", symbols=("W",))
WIDTH = Quantity("width", LENGTH, "Width of one gate", _POSITIVE, ("B",))
RADIUS = Quantity("radius", LENGTH, "Radius of the gate's skin plate", _POSITIVE, ("R",))
TRUNNION_HEIGHT = Quantity(
    "trunnion_height", LENGTH, "Height of the trunnion pin above the sill", _POSITIVE, ("h",)
)
GATES = Quantity(
    "gates", NUMBER, "Number of equal gates, all at the same opening", Limits(low=1, whole=True)
)
DISCHARGE = Quantity("discharge", FLOW, "Flow through all the gates", symbols=("Q",))
Q_LO, Q_HI = _bounds("q", DISCHARGE)
CD = Quantity("cd", NUMBER, "Discharge coefficient, Q / (W B sqrt(2 g Y0)); 0 for a closed gate")
CD_LO, CD_HI = _bounds("cd", CD)
GATE_REGIME = Category("regime", "Whether the tailwater drowns the jet", ("free", "submerged"))

# Curb inlets

LONGITUDINAL_SLOPE = Quantity(
    "longitudinal_slope",
    RATIO,
    "Grade along the road, as a ratio",
    Limits(
        high=0.25,
        positive=True,
        zero_hint="for an inlet at a low point, use the sag calculation",
        high_hint=PERCENT_HINT,
    ),
    ("SL", "grade", "long slope"),
)
CROSS_SLOPE = Quantity(
    "cross_slope",
    RATIO,
    "Slope across the pavement, as a ratio",
    Limits(
        high=0.25,
        positive=True,
        zero_hint="a level section holds no water against the curb, on grade or in a sag",
        high_hint=PERCENT_HINT,
    ),
    ("Sx",),
)
MANNING_N = Quantity(
    "manning_n",
    NUMBER,
    "Manning's roughness; pavement has 0.012 to 0.016",
    Limits(low=0.008, high=0.05),
    ("n", "Manning's n"),
)
GUTTER_FLOW = Quantity("flow", FLOW, "Flow that the gutter brings to the inlet", symbols=("Q",))
DEPTH = Quantity(
    "depth",
    LENGTH,
    "Depth of the approaching flow at the curb",
    Limits(high=DEEPEST_GUTTER, high_hint=_INCHES),
)
INLET_LENGTH = Quantity("inlet_length", LENGTH, "Length of the curb opening", symbols=("L",))
CLOGGING = Quantity("clogging", RATIO, "Share of the inlet's capture that debris takes", _SHARE)
GUTTER_DEPRESSION = Quantity(
    "gutter_depression", LENGTH, "Depression at the curb that runs the gutter's length", _DEPRESSION
)
LOCAL_DEPRESSION = Quantity(
    "local_depression", LENGTH, "Further depression at the inlet alone", _DEPRESSION
)
GUTTER_WIDTH = Quantity(
    "gutter_width",
    LENGTH,
    "Width of either depression; required with one",
    Limits(high=3.0, high_hint=_INCHES),
)
CURB_HEIGHT = Quantity(
    "curb_height",
    LENGTH,
    "Height of the curb above the gutter; deeper water makes the answer extrapolated",
    Limits(high=1.5, positive=True, high_hint=_INCHES),
)
OPENING_HEIGHT = Quantity(
    "opening_height",
    LENGTH,
    "Height of the curb opening",
    Limits(high=0.6, positive=True, high_hint=_INCHES),
)
MAX_SPREAD = Quantity(
    "max_spread", LENGTH, "Widest spread of water allowed", _POSITIVE, ("allowable spread",)
)
DRAINED_WIDTH = Quantity("drained_width", LENGTH, "Width that drains to the gutter", _POSITIVE)
RUNOFF_COEFFICIENT = Quantity(
    "runoff_coefficient", RATIO, "C of the rational method", _SHARE, ("C",)
)
RAINFALL_INTENSITY = Quantity(
    "rainfall_intensity", INTENSITY, "Design rainfall", symbols=("i", "intensity")
)
DRAINED_AREA = Quantity(
    "area", AREA, "Area that drains straight to this inlet", symbols=("drainage area",)
)
INLET_ID = Label("id", "The inlet's name, unique in the table", ("inlet id",))
BYPASS_TO = Label("bypass_to", "`id` of the inlet that gets the bypass; empty at the end of a run")

INLET_LENGTH_NEEDED = Quantity("length", LENGTH, "Length of opening that captures the whole flow")
LENGTH_LO, LENGTH_HI = _bounds("length", INLET_LENGTH_NEEDED)
HEC22_LENGTH = Quantity("hec22_len", LENGTH, "HEC-22's length for the same case, for comparison")
CAPACITY = Quantity("capacity", FLOW, "Largest flow that the inlet captures whole")
EFFICIENCY = Quantity("efficiency", RATIO, "Share of the flow captured, after clogging")
CAPTURED = Quantity("captured", FLOW, "Flow that enters the inlet")
BYPASS = Quantity("bypass", FLOW, "Flow that passes the inlet")
SPREAD = Quantity("spread", LENGTH, "Width of the water, from the curb")
CURB_DEPTH = Quantity(
    "curb_depth", LENGTH, "Depth in the gutter at the curb, a continuous depression included"
)
FULL_LENGTH = Quantity(
    "full_length", LENGTH, "Length of clean opening that would capture the whole flow"
)
SAG_REGIME = Category("regime", "How the opening takes water", ("weir", "transition", "orifice"))
FIRST_SPACING = Quantity("first_spacing", LENGTH, "Distance from the crest to the first inlet")
SPACING = Quantity("spacing", LENGTH, "Distance between the inlets after the first")
TOTAL_FLOW = Quantity("total_flow", FLOW, "The inlet's own runoff plus the bypass that reaches it")
SPREAD_OK = Category(
    "spread_ok",
    "Whether `spread` is within `max_spread`; null where that is not given",
    (False, True),
    nullable=True,
)
