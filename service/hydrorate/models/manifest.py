"""What an artifact says about itself. `format_version` covers it and the files that it names.

Format 2 only adds to format 1: a gate's `relative` interval, and the `site` of a calibration.
Format 3 adds a calibration's `drift`, and its site's `dimensions` and `trend`.
"""

from typing import Annotated, Literal

from msgspec import Meta, field

from hydrorate.models.records import Record

MANIFEST_FILE = "manifest.json"
MODEL_ID_PATTERN = r"^[a-z0-9][a-z0-9_-]{0,39}$"
# Part of every format: a `notice` that ends one of its clauses so makes each answer extrapolated.
NOT_FOR_DESIGN = "so do not design with it"

Structure = Literal["radial-gate", "curb-inlet"]
Range = tuple[float, float]

# Per structure, the names that a manifest may give its parts, their inputs, and what was tested.
_NAMES = {
    "radial-gate": ("free submerged", "b_y0 w_y0 r_y0 h_y0 yt_y0", "lip_angle h_r b_r"),
    "curb-inlet": (
        "flow depth",
        "longitudinal_slope cross_slope manning_n flow depth",
        "length grade_ratio equivalent_grade manning_n",
    ),
}


class Errors(Record, frozen=True):
    """One set of error figures, and what they were found on."""

    basis: Annotated[str, Meta(description="Whose figures these are, and on which points")]
    metrics: dict[str, float]


class Interval(Record, frozen=True, kw_only=True):
    """A 90% prediction interval: the estimate plus or minus `half_width`.

    Under `log` the half-width applies to the estimate's logarithm. Where the part's file gives a
    standard deviation too, the half-width is in those deviations.

    A `relative` one reaches `below` and `above` by a share of the estimate: the first number plus
    the second times W/Y0, and at most `half_width`.
    """

    scale: Literal["linear", "log", "relative"]
    half_width: Annotated[float, Meta(ge=0)]
    below: tuple[float, float] | None = None
    above: tuple[float, float] | None = None
    basis: str

    def __post_init__(self) -> None:
        if {self.below is not None, self.above is not None} != {self.scale == "relative"}:
            raise ValueError("a relative interval has below and above, and no other has")


class Part(Record, frozen=True):
    """One fitted or printed function, in SI units."""

    file: Annotated[str, Meta(pattern=r"^[\w-]+\.(json|onnx)$")]
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]
    inputs: Annotated[tuple[str, ...], Meta(description="The file's inputs, in its order")]
    ranges: Annotated[
        dict[str, Range], Meta(description="Inclusive; outside them a case is refused")
    ]
    errors: tuple[Errors, ...] = ()
    interval: Interval | None = None
    handover: Annotated[
        Range | None,
        Meta(
            description="If set, the file gives log(length / HEC-22's length), which fades out "
            "while HEC-22's length runs through this range, in metres"
        ),
    ] = None


class Manifest(Record, frozen=True, kw_only=True):
    """A gate model has a part per regime. A curb model has a part per input that drives it."""

    format_version: Literal[1, 2, 3]
    id: Annotated[str, Meta(pattern=MODEL_ID_PATTERN)]
    structure: Structure
    title: str
    description: str
    source: str
    trained_on: Literal["measured", "computed", "theory"]
    training_data: str
    notice: Annotated[str | None, Meta(description="Said in every answer's message")] = None
    monotonic: Annotated[
        bool, Meta(description="Discharge rises with opening, or length with flow, everywhere")
    ] = False
    reference_n: Annotated[
        float | None,
        Meta(description="Other roughnesses are evaluated at the grade S_L (reference_n / n)^2"),
    ] = None
    tested: Annotated[
        dict[str, Range],
        Meta(description="Derived quantities; outside these ranges an answer is extrapolated"),
    ] = field(default_factory=dict)
    parts: Annotated[dict[str, Part], Meta(min_length=1)]

    @property
    def is_for_design(self) -> bool:
        return NOT_FOR_DESIGN not in (self.notice or "")

    def __post_init__(self) -> None:
        used = {name for part in self.parts.values() for name in (*part.inputs, *part.ranges)}
        parts, inputs, tested = map(str.split, _NAMES[self.structure])
        unknown = (
            (self.parts.keys() - parts) | used.difference(inputs) | (self.tested.keys() - tested)
        )
        if unknown:
            raise ValueError(f"unknown for a {self.structure} model: {', '.join(sorted(unknown))}")
