"""The tables that describe a road, and the parameters of its design."""

from dataclasses import replace

from hydrorate.engine.declaration import Declaration, Either, NamedTable
from hydrorate.engine.quantities import PERCENT_HINT, Choice, Limits, Quantity, Series, Switch
from hydrorate.engine.units import FLOW, FOOT, LENGTH, NUMBER
from hydrorate.inlets import INLETS, any_inlet, check_storm, inflows, storms
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import GUTTER, RUNOFF
from hydrorate.inlets.kinds import INLET_TYPE

ELEVATION = Quantity(
    "elevation",
    LENGTH,
    "Of the point of intersection; blank in a row that only changes the section",
    Limits(-500.0, 9000.0),
    ("elev", "level", "PVI elevation", "VPI elevation"),
    nullable=True,
)
CURVE_LENGTH = Quantity(
    "curve_length",
    LENGTH,
    "Of the parabolic vertical curve centred there",
    Limits(high=10_000.0),
    ("LVC", "VC", "VCL", "VC length", "Lc"),
    suggested_by=r"curve|\bl?vc|^l(en(gth)?)?$",
)
CURVE_K = Quantity(
    "curve_k", LENGTH, "The curve's length for each 1% of change in grade", symbols=("K", "K value")
)
CURVE_RADIUS = Quantity(
    "curve_radius",
    LENGTH,
    "The vertical curve's radius",
    Limits(-1e7, 1e7),
    ("Rv", "vertical radius"),
    suggested_by=r"radius|^r$",
)
CURVE_IN, CURVE_OUT = (
    replace(
        CURVE_LENGTH,
        name=f"curve_{way}",
        description=f"Of an unequal curve, the length {words} the point",
        symbols=(symbol,),
        suggested_by="",
    )
    for way, words, symbol in (("in", "before", "L1"), ("out", "after", "L2"))
)
STATION_AHEAD = replace(
    g.STATION,
    name="station_ahead",
    description="At a station equation, the station with which the plans go on",
    symbols=(),
)
NUMBERING = Choice(
    "numbering",
    "Which way the plans' stations go from `station_ahead`; by default they increase",
    ("increasing", "decreasing"),
)
CURVES = (CURVE_LENGTH, CURVE_K, CURVE_RADIUS, CURVE_IN, CURVE_OUT)
PROFILE = (g.STATION, ELEVATION, *CURVES, STATION_AHEAD, NUMBERING)

CROSS_SLOPE = replace(
    g.CROSS_SLOPE,
    description="Slope across the pavement, as a ratio; negative where it falls away from the curb",
    limits=Limits(-0.25, 0.25, (-0.125, 0.125), usual=0.09, high_hint=PERCENT_HINT),
)
SIDES = ("left", "right")
SLOPES = tuple(
    replace(
        CROSS_SLOPE,
        name=f"{side}_slope",
        description=f"Of the {side} pavement, as a ratio; positive towards its own curb",
        symbols=(),
    )
    for side in SIDES
)
WIDTHS = tuple(
    replace(
        g.DRAINED_WIDTH, name=f"{side}_width", description=f"From the profile to the {side} curb"
    )
    for side in SIDES
)
SIDE = Choice("side", "Which gutter", SIDES, {"left": ("L", "Lt"), "right": ("R", "Rt")})

_START, _END = (
    replace(g.STATION, name=name, description=f"Where the zone {name}s", symbols=symbols)
    for name, symbols in (("start", ("from", "begin")), ("end", ("to",)))
)
ZONE_ENDS = (_START, _END)
_EITHER_SIDE = replace(SIDE, description="Which gutter; by default both", values=(*SIDES, "both"))
MAX_BYPASS = Quantity("max_bypass", FLOW, "The most that may flow into the zone")
ZONES = NamedTable(
    "zones",
    "Stretches in which no inlet may stand, such as driveways; with no `side`, on both",
    Declaration(
        domain=INLETS,
        name="zones",
        summary="Zones",
        required=ZONE_ENDS,
        optional=(inflows.NAME, _EITHER_SIDE, MAX_BYPASS),
        example={"name": ["Driveway"], "start": [100.0], "end": [110.0]},
        closed=True,
    ),
)
INFLOWS = inflows.table_of(g.STATION, {"station": [150.0]}, SIDE)
COST = Quantity(
    "cost", NUMBER, "Of one inlet, in any currency", Limits(high=1e12, positive=True), ("price",)
)
USE = Choice(
    "use",
    "`grade`; `sag`, which is at a low point or flanking it; or `any`",
    ("any", "grade", "sag"),
    default="any",
)
ENTRY = replace(inflows.NAME, description="The inlet's name in the catalogue")
# In a profile, L is the length of a curve.
_INLET_LENGTH = replace(g.INLET_LENGTH, symbols=())
_OF_THE_STREET = (g.CROSS_SLOPE, g.GUTTER_DEPRESSION, g.CURB_HEIGHT, g.CROWN_WIDTH)
_ANY_INLET = any_inlet.declare(
    Declaration, any_inlet.ON_GRADE, any_inlet.IN_SAG, name="", summary="", example={}
)
OF_AN_INLET: tuple[Quantity | Choice, ...] = (
    g.INLET_LENGTH,
    *(
        replace(it, default=None)
        for it in _ANY_INLET.optional
        if isinstance(it, Quantity | Choice)
        and it not in _OF_THE_STREET
        and it.name not in ("ditch_width", "side_slope")
    ),
)
CATALOG = NamedTable(
    "catalog",
    "The inlets to choose from, with their costs. A blank takes the road's own value",
    Declaration(
        domain=INLETS,
        name="catalog",
        summary="A catalogue of inlets",
        required=(ENTRY, COST, OF_AN_INLET[0]),
        optional=(USE, *OF_AN_INLET[1:]),
        used_when=_ANY_INLET.used_when,
        example={"name": ["Short", "Long"], "cost": [4000.0, 6000.0], "inlet_length": [1.5, 3.0]},
        closed=True,
    ),
)
GIVEN = NamedTable(
    "inlets",
    "Inlets that must stand where they are",
    Declaration(
        domain=INLETS,
        name="inlets",
        summary="Given inlets",
        required=(g.INLET_ID, g.STATION),
        optional=(SIDE, ENTRY),
        example={"id": ["CB-1"], "station": [60.0]},
        closed=True,
    ),
)

MAX_SPACING = Quantity(
    "max_spacing",
    LENGTH,
    "Greatest distance from an inlet to the next below it",
    Limits(positive=True),
)
MIN_SPACING = Quantity(
    "min_spacing",
    LENGTH,
    "Least clear gap between inlets, but for a sag's own three; by default the longer one's length",
    Limits(high=1000.0),
)
STATION_STEP = Quantity(
    "station_step",
    LENGTH,
    "Stations are multiples of this; by default 1 ft or 0.5 m",
    Limits(0.01, 1000.0),
)
MAX_LEAVING = Quantity("max_leaving", FLOW, "The most that may leave each end of the road")
MAX_CROSSING = Quantity(
    "max_crossing", FLOW, "The most that may cross where a cross slope reverses; by default 0.1 cfs"
)
USUAL_CROSSING = 0.1 * FOOT**3
FIXED = Series.of(
    g.STATION,
    name="fixed",
    description="Stations that must have an inlet in each gutter; `inlets` can say more of them",
    symbols=(),
    longest=5000,
)
PARAMETERS = (MAX_SPACING, FIXED, MIN_SPACING, STATION_STEP, MAX_LEAVING, MAX_CROSSING)

TRANSITIONS = Choice(
    "transitions", "How a cross slope changes from one row to the next", ("linear", "step")
)
FLANKING = Switch("flanking", "`false` for sags that have another outlet", default=True)
PLACE = Switch("place", "`false` checks the given `inlets`, and adds none", default=True)

_EXAMPLE_SECTION = {
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "drained_width": 12.0,
    "runoff_coefficient": 0.9,
    "rainfall_intensity": 120.0,
    "max_spread": 2.5,
    "inlet_length": 3.0,
    "opening_height": 0.15,
}
_ROAD = any_inlet.declare(
    Declaration,
    any_inlet.ON_GRADE,
    any_inlet.IN_SAG,
    name="layout",
    only_default_model=True,
    closed=True,
    equations=(RUNOFF, *GUTTER),
    summary="A road's profile and sections",
    required=(g.STATION, ELEVATION, g.ANY_MANNING_N, g.RUNOFF_COEFFICIENT, g.MAX_SPREAD),
    optional=(*CURVES, STATION_AHEAD, NUMBERING, g.INLET_TIME, *check_storm.INPUTS),
    options=(*storms.OPTIONS, ZONES, INFLOWS, CATALOG, GIVEN, TRANSITIONS, FLANKING, PLACE),
    example={
        "station": [0.0, 250.0, 600.0],
        "elevation": [105.0, 100.0, 105.25],
        "curve_length": [0.0, 100.0, 0.0],
        **{name: [value] * 3 for name, value in _EXAMPLE_SECTION.items()},
    },
)
ROAD = replace(
    _ROAD,
    either=(
        Either(((g.DRAINED_WIDTH,), WIDTHS)),
        Either(((CROSS_SLOPE,), SLOPES), unless=INLET_TYPE),
        Either(((_INLET_LENGTH,),), "or catalog", waived_by=(CATALOG, None)),
        Either(((g.RAINFALL_INTENSITY,),), "or idf", waived_by=(storms.IDF, None)),
    ),
)
