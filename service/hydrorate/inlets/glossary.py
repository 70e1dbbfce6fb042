"""Every public name of an inlet, with its meaning, its unit and its limits."""

from dataclasses import replace

from hydrorate.engine.quantities import (
    PERCENT_HINT,
    Category,
    Choice,
    Label,
    Limits,
    Quantity,
    interval_of,
)
from hydrorate.engine.units import (
    AREA,
    DAY,
    FLOW,
    FOOT,
    HOUR,
    INTENSITY,
    LENGTH,
    MINUTE,
    NUMBER,
    RATIO,
    TIME,
    VELOCITY,
)

INCHES_HINT = "if it is in inches or millimetres, convert it"
_SHARE = Limits(high=1.0, plausible=(0.0, 1.0), usual=1.0, high_hint=PERCENT_HINT)
_DEPRESSION = Limits(high=0.2, plausible=(0.0, 0.155), usual=0.11, high_hint=INCHES_HINT)
_GUTTER_FLOW = Limits(plausible=(0.0, 1.5))
_NEEDED_LENGTH = Limits(plausible=(0.0, 50.0))
_WIDEST_SPREAD = 12.0
_SPREAD = Limits(plausible=(0.0, _WIDEST_SPREAD))
_SPACING = Limits(plausible=(2.0, 1000.0), positive=True)

DEEPEST_GUTTER = 0.5
STEEPEST_APPROACH = 0.03
LABORATORY_N = 0.01

LONGITUDINAL_SLOPE = Quantity(
    "longitudinal_slope",
    RATIO,
    "Grade along the road, as a ratio",
    Limits(
        high=0.25,
        plausible=(0.001, 0.15),
        usual=0.09,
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
        plausible=(0.005, 0.125),
        usual=0.09,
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
    Limits(0.008, 0.05, (0.009, 0.035)),
    ("n", "Manning's n"),
    suggested_by=r"man+ing|rough|\bn ?(val|coef)|\b(gutter|road|street|pavement) n\b",
)
ANY_MANNING_N = replace(
    MANNING_N,
    description=f"{MANNING_N.description}. Only a ditch may have over {MANNING_N.limits.high}",
    limits=replace(MANNING_N.limits, high=0.25, plausible=(0.009, 0.15)),
)
GUTTER_FLOW = Quantity(
    "flow", FLOW, "Flow that the gutter brings to the inlet", _GUTTER_FLOW, ("Q",)
)
DEPTH = Quantity(
    "depth",
    LENGTH,
    "Depth of the approaching flow at the curb",
    Limits(high=DEEPEST_GUTTER, plausible=(0.0, 0.3), usual=DEEPEST_GUTTER, high_hint=INCHES_HINT),
)
INLET_LENGTH = Quantity(
    "inlet_length",
    LENGTH,
    "Length along the road of the opening, grate or slot; for a combination, of its curb opening",
    Limits(
        high=500.0, plausible=(0.3, 30.5), usual=20 * FOOT, rare=30 * FOOT, high_hint=INCHES_HINT
    ),
    ("L",),
)
CLOGGING = Quantity(
    "clogging",
    RATIO,
    "Share of the inlet that debris blocks",
    _SHARE,
    default=0.0,
    suggested_by="clog|plugg|obstruct|block(age|ed|ing)|debris|^c ?f(?![a-z]| (per )?s(ec)?$)",
)
GUTTER_DEPRESSION = Quantity(
    "gutter_depression",
    LENGTH,
    "Depression at the curb that runs the gutter's length",
    _DEPRESSION,
    default=0.0,
    suggested_by="depr",
)
LOCAL_DEPRESSION = Quantity(
    "local_depression",
    LENGTH,
    "Further depression at the inlet alone",
    _DEPRESSION,
    default=0.0,
    suggested_by="depr",
)
GUTTER_WIDTH = Quantity(
    "gutter_width",
    LENGTH,
    "Width of either depression; required with one",
    # A shoulder that falls more steeply than its lane is a gutter of up to 12 ft.
    Limits(high=5.0, plausible=(0.15, 3.7), usual=3.7, high_hint=INCHES_HINT),
)
CURB_HEIGHT = Quantity(
    "curb_height",
    LENGTH,
    "Height of the curb, or of a ditch's berm; deeper water makes the answer extrapolated",
    Limits(high=1.5, plausible=(0.05, 1.2), usual=0.5, positive=True, high_hint=INCHES_HINT),
    suggested_by=r"[ck][ue]rb ?(h|ht|hgt|height)\b",
)
CROWN_WIDTH = Quantity(
    "crown_width",
    LENGTH,
    "From the curb to the crown; wider water makes the answer extrapolated",
    Limits(high=100.0, plausible=(1.0, 30.0), positive=True),
    suggested_by="crown (width|dist|offset)|to crown",
)
OPENING_HEIGHT = Quantity(
    "opening_height",
    LENGTH,
    "Height of the curb opening",
    Limits(high=0.6, plausible=(0.05, 0.35), usual=0.5, high_hint=INCHES_HINT),
    suggested_by=r"(open\w*|throat) ?(h|ht|hgt|height)\b",
)
MAX_SPREAD = Quantity(
    "max_spread",
    LENGTH,
    "Widest spread of water allowed",
    Limits(high=100.0, plausible=(0.3, _WIDEST_SPREAD), positive=True),
    ("allowable spread",),
    suggested_by="(max|allow|permi).*spread|spread.*(max|allow|limit)",
)
CHECK_MAX_SPREAD = replace(
    MAX_SPREAD,
    name="check_max_spread",
    description="Widest spread allowed in the check storm",
    symbols=(),
    suggested_by="",
)
DRAINED_WIDTH = Quantity(
    "drained_width",
    LENGTH,
    "Width that drains to the gutter",
    Limits(high=5000.0, plausible=(1.0, 200.0), positive=True),
)
RUNOFF_COEFFICIENT = Quantity(
    "runoff_coefficient",
    RATIO,
    "C of the rational method",
    replace(_SHARE, plausible=(0.05, 1.0)),
    ("C",),
)
RAINFALL_INTENSITY = Quantity(
    "rainfall_intensity",
    INTENSITY,
    "Design rainfall",
    Limits(
        high=2500 * INTENSITY.si.in_si,
        plausible=(10 * INTENSITY.si.in_si, 500 * INTENSITY.si.in_si),
    ),
    ("i", "intensity"),
)
CHECK_INTENSITY = replace(
    RAINFALL_INTENSITY,
    name="check_intensity",
    description="Rainfall of a second, larger storm",
    symbols=(),
)
INLET_TIME = Quantity(
    "inlet_time",
    TIME,
    "Time of concentration, at which an IDF is read; in `layout`, the least",
    Limits(high=DAY, plausible=(MINUTE, 3 * HOUR), positive=True),
    ("time of concentration",),
    with_unit=("Tc", "ToC"),  # TC is as often the top of the curb.
    suggested_by=r"\bt ?o? ?c\d*\b(?! el)|\btime\b|concentration",
    default=5 * MINUTE,
)
DRAINED_AREA = Quantity(
    "area",
    AREA,
    "Area that drains straight to this inlet",
    Limits(high=10_000 * AREA.si.in_si, plausible=(0.0, 80 * AREA.si.in_si)),
    ("drainage area",),
)
APPROACH_GRADE = Quantity(
    "approach_grade",
    RATIO,
    "Grade of the gutter beside a sag, as a ratio",
    Limits(
        high=0.25,
        plausible=(0.001, STEEPEST_APPROACH),
        usual=STEEPEST_APPROACH,
        high_hint=PERCENT_HINT,
    ),
    default=0.003,
)
APPROACH_SHARE = Quantity(
    "approach_share",
    RATIO,
    "Share of a sag's own runoff that comes with the largest bypass",
    _SHARE,
    default=1.0,
)
STATION = Quantity(
    "station",
    LENGTH,
    "Distance along the road; 12+50.00 is 1250",
    Limits(-1e7, 1e7),
    ("sta", "chainage", "PVI station", "VPI station"),
    stationed=True,
)
ROLE = Choice(
    "role",
    "Why the inlet is there. A `sag` is one whatever its `longitudinal_slope`",
    ("grade", "sag", "flanking", "fixed"),
    {"grade": ("on grade",), "sag": ("in sag", "sump", "in sump", "low point")},
    nouns=("inlet",),
    suggested_by=r"\b(sag|sump|low ?(point|pt))",
)
INLET_ID = Label("id", "The inlet's name, unique in the table", symbols=("inlet id",))
BYPASS_TO = Label(
    "bypass_to",
    "`id` of the inlet that gets the bypass; empty at the end of a run",
    nullable=True,
    suggested_by=r"bypass ?(to|id|target|inlet)|downstream|\bnext\b",
)

INLET_LENGTH_NEEDED = Quantity(
    "length", LENGTH, "Length of opening that captures the whole flow", _NEEDED_LENGTH
)
LENGTH_LO, LENGTH_HI = interval_of("length", INLET_LENGTH_NEEDED)
HEC22_LENGTH = Quantity("hec22_len", LENGTH, "HEC-22's length for the same case, for comparison")
CAPACITY = Quantity("capacity", FLOW, "Largest flow that the inlet captures whole", _GUTTER_FLOW)
CAP_LO, CAP_HI = interval_of("cap", CAPACITY)
HEC22_CAPACITY = Quantity("hec22_cap", FLOW, "HEC-22's capacity for the same case, for comparison")
EFFICIENCY = Quantity("efficiency", RATIO, "Share of the flow captured, after clogging")
CAPTURED = Quantity("captured", FLOW, "Flow that enters the inlet")
BYPASS = Quantity("bypass", FLOW, "Flow that passes the inlet")
SPREAD = Quantity("spread", LENGTH, "Width of the water, from the curb or across a ditch", _SPREAD)
POND_SPREAD = replace(SPREAD, description=f"{SPREAD.description}; null in a yard", nullable=True)
CARRIED = Quantity("carried", FLOW, "Flow in the gutter", _GUTTER_FLOW)
MEAN_VELOCITY = Quantity(
    "velocity",
    VELOCITY,
    "Mean velocity of the approaching flow; null in a sag",
    Limits(plausible=(0.0, 6.0)),
    nullable=True,
)
CURB_DEPTH = Quantity(
    "curb_depth",
    LENGTH,
    "Depth at the curb, a continuous depression included; or in a ditch",
    Limits(plausible=(0.0, 1.0)),
)
FULL_LENGTH = Quantity(
    "full_length",
    LENGTH,
    "Length of clean opening that would capture the whole flow; null where there is none",
    _NEEDED_LENGTH,
    nullable=True,
)
SAG_REGIME = Category("regime", "How the opening takes water", ("weir", "transition", "orifice"))
ORIFICE = SAG_REGIME.values.index("orifice")
FIRST_SPACING = Quantity(
    "first_spacing", LENGTH, "Distance from the crest to the first inlet", _SPACING
)
SPACING = Quantity("spacing", LENGTH, "Distance between the inlets after the first", _SPACING)
TOTAL_FLOW = Quantity(
    "total_flow", FLOW, "The inlet's own runoff plus the bypass that reaches it", _GUTTER_FLOW
)
OWN_FLOW = Quantity("own_flow", FLOW, "The inlet's own runoff, without any bypass")
APPROACH_SPREAD = Quantity(
    "approach_spread",
    LENGTH,
    "Width of the water in the gutter on a sag's busier side; null on a grade",
    _SPREAD,
    nullable=True,
)
TIME_USED = Quantity(
    "tc",
    TIME,
    "Time of concentration at which an IDF is read; null without an IDF or an `area`",
    nullable=True,
)
INTENSITY_USED = Quantity(
    "rain_rate",  # In a table, the header `intensity` means the input.
    INTENSITY,
    "Design rainfall, as given or from the IDF at `tc`; null without either",
    nullable=True,
)
CA_CAPTURED = Quantity(
    "ca_captured",
    AREA,
    "C times area that enters the inlet: its own and the arriving bypass's, times `efficiency`; "
    "null where it or an inlet above has only a `flow`",
    nullable=True,
)
SPREAD_OK = Category(
    "spread_ok",
    "Whether `spread` and any `approach_spread` are within `max_spread`; null without one",
    (False, True),
    nullable=True,
    failure="over the allowed spread",
)
