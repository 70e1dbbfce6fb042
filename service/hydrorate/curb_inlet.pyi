# Written by `make generate` from the declarations.

from os import PathLike
from typing import Literal, overload, type_check_only

import numpy as np
import polars
from numpy.typing import ArrayLike, NDArray

import hydrorate.inlets.swmm.patch
from hydrorate.python.result import Result

@type_check_only
class _Length(Result):
    length: float
    length_lo: float | None
    length_hi: float | None
    hec22_len: float
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _LengthArrays(Result):
    length: NDArray[np.float64]
    length_lo: NDArray[np.float64]
    length_hi: NDArray[np.float64]
    hec22_len: NDArray[np.float64]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def length(
    *,
    longitudinal_slope: float,
    cross_slope: float,
    flow: float = ...,
    depth: float = ...,
    manning_n: float = ...,
    gutter_depression: float = ...,
    local_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    inlet_type: str = ...,
    model: str | None = None,
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _Length:
    """The length of curb opening that captures a gutter's whole flow.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give flow or depth.

    Args:
        longitudinal_slope: Grade along the road, as a ratio
        cross_slope: Slope across the pavement, as a ratio
        flow: Flow that the gutter brings to the inlet (m3/s or cfs)
        depth: Depth of the approaching flow at the curb (m or ft)
        manning_n: Manning's roughness; pavement has 0.012 to 0.016
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        inlet_type: The kind of inlet. Default: curb
        model: The model that answers; `/models` describes each. Default: gp, or hec22 for a
            depressed inlet
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped

    Returns:
        length: Length of opening that captures the whole flow (m or ft)
        length_lo: Lower end of the 90% prediction interval of `length`; null if the model has
            none (m or ft)
        length_hi: Upper end of the 90% prediction interval of `length`; null if the model has
            none (m or ft)
        hec22_len: HEC-22's length for the same case, for comparison (m or ft)
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def length(
    *,
    longitudinal_slope: ArrayLike,
    cross_slope: ArrayLike,
    flow: ArrayLike = ...,
    depth: ArrayLike = ...,
    manning_n: ArrayLike = ...,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    inlet_type: object = ...,
    model: str | None = None,
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _LengthArrays: ...

@type_check_only
class _Capacity(Result):
    capacity: float
    cap_lo: float | None
    cap_hi: float | None
    hec22_cap: float
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _CapacityArrays(Result):
    capacity: NDArray[np.float64]
    cap_lo: NDArray[np.float64]
    cap_hi: NDArray[np.float64]
    hec22_cap: NDArray[np.float64]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def capacity(
    *,
    longitudinal_slope: float,
    cross_slope: float,
    manning_n: float,
    inlet_length: float,
    gutter_depression: float = ...,
    local_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    inlet_type: str = ...,
    model: str | None = None,
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _Capacity:
    """The largest flow that a curb opening captures whole.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`.

    Args:
        longitudinal_slope: Grade along the road, as a ratio
        cross_slope: Slope across the pavement, as a ratio
        manning_n: Manning's roughness; pavement has 0.012 to 0.016
        inlet_length: Length along the road of the opening, grate or slot; for a combination,
            of its curb opening (m or ft)
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        inlet_type: The kind of inlet. Default: curb
        model: The model that answers; `/models` describes each. Default: gp, or hec22 for a
            depressed inlet
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped

    Returns:
        capacity: Largest flow that the inlet captures whole (m3/s or cfs)
        cap_lo: Lower end of the 90% prediction interval of `capacity`; null if the model has
            none (m3/s or cfs)
        cap_hi: Upper end of the 90% prediction interval of `capacity`; null if the model has
            none (m3/s or cfs)
        hec22_cap: HEC-22's capacity for the same case, for comparison (m3/s or cfs)
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def capacity(
    *,
    longitudinal_slope: ArrayLike,
    cross_slope: ArrayLike,
    manning_n: ArrayLike,
    inlet_length: ArrayLike,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    inlet_type: object = ...,
    model: str | None = None,
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _CapacityArrays: ...

@type_check_only
class _Gutter(Result):
    carried: float
    spread: float
    curb_depth: float
    velocity: float | None
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _GutterArrays(Result):
    carried: NDArray[np.float64]
    spread: NDArray[np.float64]
    curb_depth: NDArray[np.float64]
    velocity: NDArray[np.float64]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def gutter(
    *,
    longitudinal_slope: float,
    cross_slope: float,
    manning_n: float,
    flow: float = ...,
    max_spread: float = ...,
    gutter_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
) -> _Gutter:
    """The spread, depth and velocity of a gutter's flow, or the flow for a spread.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give flow or max_spread.

    Args:
        longitudinal_slope: Grade along the road, as a ratio
        cross_slope: Slope across the pavement, as a ratio
        manning_n: Manning's roughness; pavement has 0.012 to 0.016
        flow: Flow that the gutter brings to the inlet (m3/s or cfs)
        max_spread: Widest spread of water allowed (m or ft)
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        model: The model that answers; `/models` describes each. Default: hec22
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`

    Returns:
        carried: Flow in the gutter (m3/s or cfs)
        spread: Width of the water, from the curb or across a ditch (m or ft)
        curb_depth: Depth at the curb, a continuous depression included; or in a ditch (m or
            ft)
        velocity: Mean velocity of the approaching flow; null in a sag (m/s or ft/s)
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def gutter(
    *,
    longitudinal_slope: ArrayLike,
    cross_slope: ArrayLike,
    manning_n: ArrayLike,
    flow: ArrayLike = ...,
    max_spread: ArrayLike = ...,
    gutter_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
) -> _GutterArrays: ...

@type_check_only
class _Capture(Result):
    efficiency: float
    captured: float
    bypass: float
    spread: float
    curb_depth: float
    full_length: float | None
    velocity: float | None
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _CaptureArrays(Result):
    efficiency: NDArray[np.float64]
    captured: NDArray[np.float64]
    bypass: NDArray[np.float64]
    spread: NDArray[np.float64]
    curb_depth: NDArray[np.float64]
    full_length: NDArray[np.float64]
    velocity: NDArray[np.float64]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def capture(
    *,
    longitudinal_slope: float,
    manning_n: float,
    flow: float,
    inlet_length: float,
    cross_slope: float = ...,
    clogging: float = ...,
    inlet_type: str = ...,
    gutter_depression: float = ...,
    local_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    grate_width: float = ...,
    grate_type: str = ...,
    splash_velocity: float = ...,
    grate_length: float = ...,
    ditch_width: float = ...,
    side_slope: float = ...,
    slot_width: float = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _Capture:
    """How much of a gutter's flow an inlet on grade captures.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give cross_slope.

    Args:
        longitudinal_slope: Grade along the road, as a ratio
        manning_n: Manning's roughness; pavement has 0.012 to 0.016. Only a ditch may have
            over 0.05
        flow: Flow that the gutter brings to the inlet (m3/s or cfs)
        inlet_length: Length along the road of the opening, grate or slot; for a combination,
            of its curb opening (m or ft)
        cross_slope: Slope across the pavement, as a ratio
        clogging: Share of the inlet that debris blocks. Default: 0
        inlet_type: The kind of inlet. Default: curb
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        grate_width: Width of the grate, across the flow (m or ft)
        grate_type: One of HEC-22's grates, or another that `splash_velocity` and `open_ratio`
            describe
        splash_velocity: Velocity at which water starts to splash over the grate, in place of
            `grate_type`'s (m/s or ft/s)
        grate_length: Length of a combination's grate, if not `inlet_length` (m or ft)
        ditch_width: Width of the ditch's bottom; 0 for a V (m or ft)
        side_slope: The ditch's sides, as horizontal over vertical: 4 for 4H:1V
        slot_width: Width of a slotted drain's slot (m or ft)
        model: The model that answers; `/models` describes each. Default: hec22
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped

    Returns:
        efficiency: Share of the flow captured, after clogging
        captured: Flow that enters the inlet (m3/s or cfs)
        bypass: Flow that passes the inlet (m3/s or cfs)
        spread: Width of the water, from the curb or across a ditch (m or ft)
        curb_depth: Depth at the curb, a continuous depression included; or in a ditch (m or
            ft)
        full_length: Length of clean opening that would capture the whole flow; null where
            there is none (m or ft)
        velocity: Mean velocity of the approaching flow; null in a sag (m/s or ft/s)
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def capture(
    *,
    longitudinal_slope: ArrayLike,
    manning_n: ArrayLike,
    flow: ArrayLike,
    inlet_length: ArrayLike,
    cross_slope: ArrayLike = ...,
    clogging: ArrayLike = ...,
    inlet_type: object = ...,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    grate_width: ArrayLike = ...,
    grate_type: object = ...,
    splash_velocity: ArrayLike = ...,
    grate_length: ArrayLike = ...,
    ditch_width: ArrayLike = ...,
    side_slope: ArrayLike = ...,
    slot_width: ArrayLike = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _CaptureArrays: ...

@type_check_only
class _Sag(Result):
    curb_depth: float
    spread: float | None
    regime: str
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _SagArrays(Result):
    curb_depth: NDArray[np.float64]
    spread: NDArray[np.float64]
    regime: NDArray[np.object_]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def sag(
    *,
    flow: float,
    inlet_length: float,
    cross_slope: float = ...,
    opening_height: float = ...,
    clogging: float = ...,
    inlet_type: str = ...,
    gutter_depression: float = ...,
    local_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    throat: str = ...,
    grate_width: float = ...,
    grate_type: str = ...,
    open_ratio: float = ...,
    grate_length: float = ...,
    ditch_width: float = ...,
    side_slope: float = ...,
    slot_width: float = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
) -> _Sag:
    """The depth and spread of the pond at an inlet in a sag.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give cross_slope. Give opening_height.

    Args:
        flow: Flow that the gutter brings to the inlet (m3/s or cfs)
        inlet_length: Length along the road of the opening, grate or slot; for a combination,
            of its curb opening (m or ft)
        cross_slope: Slope across the pavement, as a ratio
        opening_height: Height of the curb opening (m or ft)
        clogging: Share of the inlet that debris blocks. Default: 0
        inlet_type: The kind of inlet. Default: curb
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        throat: Which way water enters a curb opening. Default: horizontal
        grate_width: Width of the grate, across the flow (m or ft)
        grate_type: One of HEC-22's grates, or another that `splash_velocity` and `open_ratio`
            describe
        open_ratio: Share of the grate's area that is open, in place of `grate_type`'s
        grate_length: Length of a combination's grate, if not `inlet_length` (m or ft)
        ditch_width: Width of the ditch's bottom; 0 for a V (m or ft)
        side_slope: The ditch's sides, as horizontal over vertical: 4 for 4H:1V
        slot_width: Width of a slotted drain's slot (m or ft)
        model: The model that answers; `/models` describes each. Default: hec22
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`

    Returns:
        curb_depth: Depth at the curb, a continuous depression included; or in a ditch (m or
            ft)
        spread: Width of the water, from the curb or across a ditch; null in a yard (m or ft)
        regime: How the opening takes water
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def sag(
    *,
    flow: ArrayLike,
    inlet_length: ArrayLike,
    cross_slope: ArrayLike = ...,
    opening_height: ArrayLike = ...,
    clogging: ArrayLike = ...,
    inlet_type: object = ...,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    throat: object = ...,
    grate_width: ArrayLike = ...,
    grate_type: object = ...,
    open_ratio: ArrayLike = ...,
    grate_length: ArrayLike = ...,
    ditch_width: ArrayLike = ...,
    side_slope: ArrayLike = ...,
    slot_width: ArrayLike = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
) -> _SagArrays: ...

@type_check_only
class _Spacing(Result):
    first_spacing: float
    spacing: float
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _SpacingArrays(Result):
    first_spacing: NDArray[np.float64]
    spacing: NDArray[np.float64]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def spacing(
    *,
    longitudinal_slope: float,
    manning_n: float,
    inlet_length: float,
    max_spread: float,
    drained_width: float,
    runoff_coefficient: float,
    rainfall_intensity: float,
    cross_slope: float = ...,
    clogging: float = ...,
    inlet_type: str = ...,
    gutter_depression: float = ...,
    local_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    grate_width: float = ...,
    grate_type: str = ...,
    splash_velocity: float = ...,
    grate_length: float = ...,
    ditch_width: float = ...,
    side_slope: float = ...,
    slot_width: float = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _Spacing:
    """How far apart equal inlets may be without passing an allowed spread.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give cross_slope.

    Args:
        longitudinal_slope: Grade along the road, as a ratio
        manning_n: Manning's roughness; pavement has 0.012 to 0.016. Only a ditch may have
            over 0.05
        inlet_length: Length along the road of the opening, grate or slot; for a combination,
            of its curb opening (m or ft)
        max_spread: Widest spread of water allowed (m or ft)
        drained_width: Width that drains to the gutter (m or ft)
        runoff_coefficient: C of the rational method
        rainfall_intensity: Design rainfall (mm/h or in/h)
        cross_slope: Slope across the pavement, as a ratio
        clogging: Share of the inlet that debris blocks. Default: 0
        inlet_type: The kind of inlet. Default: curb
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        grate_width: Width of the grate, across the flow (m or ft)
        grate_type: One of HEC-22's grates, or another that `splash_velocity` and `open_ratio`
            describe
        splash_velocity: Velocity at which water starts to splash over the grate, in place of
            `grate_type`'s (m/s or ft/s)
        grate_length: Length of a combination's grate, if not `inlet_length` (m or ft)
        ditch_width: Width of the ditch's bottom; 0 for a V (m or ft)
        side_slope: The ditch's sides, as horizontal over vertical: 4 for 4H:1V
        slot_width: Width of a slotted drain's slot (m or ft)
        model: The model that answers; `/models` describes each. Default: hec22
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped

    Returns:
        first_spacing: Distance from the crest to the first inlet (m or ft)
        spacing: Distance between the inlets after the first (m or ft)
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def spacing(
    *,
    longitudinal_slope: ArrayLike,
    manning_n: ArrayLike,
    inlet_length: ArrayLike,
    max_spread: ArrayLike,
    drained_width: ArrayLike,
    runoff_coefficient: ArrayLike,
    rainfall_intensity: ArrayLike,
    cross_slope: ArrayLike = ...,
    clogging: ArrayLike = ...,
    inlet_type: object = ...,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    grate_width: ArrayLike = ...,
    grate_type: object = ...,
    splash_velocity: ArrayLike = ...,
    grate_length: ArrayLike = ...,
    ditch_width: ArrayLike = ...,
    side_slope: ArrayLike = ...,
    slot_width: ArrayLike = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> _SpacingArrays: ...

@type_check_only
class _RouteArrays(Result):
    total_flow: NDArray[np.float64]
    efficiency: NDArray[np.float64]
    captured: NDArray[np.float64]
    bypass: NDArray[np.float64]
    spread: NDArray[np.float64]
    curb_depth: NDArray[np.float64]
    full_length: NDArray[np.float64]
    spread_ok: NDArray[np.object_]
    approach_spread: NDArray[np.float64]
    velocity: NDArray[np.float64]
    own_flow: NDArray[np.float64]
    chk_flow: NDArray[np.float64]
    chk_spread: NDArray[np.float64]
    chk_depth: NDArray[np.float64]
    chk_dv: NDArray[np.float64]
    chk_rain: NDArray[np.float64]
    check_ok: NDArray[np.object_]
    tc: NDArray[np.float64]
    rain_rate: NDArray[np.float64]
    ca_captured: NDArray[np.float64]
    pond_flow: NDArray[np.float64]
    blocked_spread: NDArray[np.float64]
    passes: NDArray[np.object_]
    governed_by: NDArray[np.object_]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def route(
    table: object = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    idf: object = None,
    return_period: float | None = None,
    check_idf: object = None,
    check_return_period: float | None = None,
    columns: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    *,
    inflows: object = None,
    long_openings: Literal["capped", "as_printed"] = "capped",
    ignore: str | None = None,
    terms: str | None = None,
    header_row: float | None = None,
    idf_columns: str | None = None,
    idf_ignore: str | None = None,
    idf_header_row: float | None = None,
    idf_sheet: str | None = None,
    idf_encoding: str | None = None,
    check_idf_columns: str | None = None,
    check_idf_ignore: str | None = None,
    check_idf_header_row: float | None = None,
    check_idf_sheet: str | None = None,
    check_idf_encoding: str | None = None,
    inflows_columns: str | None = None,
    inflows_ignore: str | None = None,
    inflows_header_row: float | None = None,
    inflows_sheet: str | None = None,
    inflows_encoding: str | None = None,
    id: object = ...,
    bypass_to: object = ...,
    longitudinal_slope: ArrayLike = ...,
    manning_n: ArrayLike = ...,
    inlet_length: ArrayLike = ...,
    cross_slope: ArrayLike = ...,
    flow: ArrayLike = ...,
    area: ArrayLike = ...,
    runoff_coefficient: ArrayLike = ...,
    rainfall_intensity: ArrayLike = ...,
    clogging: ArrayLike = ...,
    inlet_type: object = ...,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    opening_height: ArrayLike = ...,
    throat: object = ...,
    grate_width: ArrayLike = ...,
    grate_type: object = ...,
    splash_velocity: ArrayLike = ...,
    grate_length: ArrayLike = ...,
    open_ratio: ArrayLike = ...,
    ditch_width: ArrayLike = ...,
    side_slope: ArrayLike = ...,
    slot_width: ArrayLike = ...,
    max_spread: ArrayLike = ...,
    role: object = ...,
    approach_grade: ArrayLike = ...,
    approach_share: ArrayLike = ...,
    inlet_time: ArrayLike = ...,
    check_intensity: ArrayLike = ...,
    check_factor: ArrayLike = ...,
    check_max_spread: ArrayLike = ...,
    check_max_depth: ArrayLike = ...,
    check_max_dv: ArrayLike = ...,
    known_flow: ArrayLike = ...,
    check_flow: ArrayLike = ...,
    area_share: ArrayLike = ...,
    check_share: ArrayLike = ...,
    flank_rise: ArrayLike = ...,
    spill_depth: ArrayLike = ...,
    laid_out_at: object = ...,
    station: object = ...,
) -> _RouteArrays:
    """Capture and spread along whole streets, with each inlet's bypass carried downhill.

    The formats `sheet` and `html` are HEC-22's computation sheet, as a workbook and as a
    page, and `inp` is a SWMM model. Give cross_slope. Give flow, or area and
    runoff_coefficient. Give flow or rainfall_intensity (or idf).

    Args:
        table: An inlet in each row, in place of columns as keywords, as its path or its bytes
        id: The inlet's name, unique in the table
        bypass_to: `id` of the inlet that gets the bypass; empty at the end of a run
        longitudinal_slope: Grade along the road, as a ratio of either sign; 0 for a sag
        manning_n: Manning's roughness; pavement has 0.012 to 0.016. Only a ditch may have
            over 0.05
        inlet_length: Length along the road of the opening, grate or slot; for a combination,
            of its curb opening (m or ft)
        cross_slope: Slope across the pavement, as a ratio
        flow: The inlet's own runoff, without any bypass (m3/s or cfs)
        area: Area that drains straight to this inlet (ha or acres)
        runoff_coefficient: C of the rational method
        rainfall_intensity: Design rainfall (mm/h or in/h)
        clogging: Share of the inlet that debris blocks. Default: 0
        inlet_type: The kind of inlet. Default: curb
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        opening_height: Height of the curb opening (m or ft)
        throat: Which way water enters a curb opening. Default: horizontal
        grate_width: Width of the grate, across the flow (m or ft)
        grate_type: One of HEC-22's grates, or another that `splash_velocity` and `open_ratio`
            describe
        splash_velocity: Velocity at which water starts to splash over the grate, in place of
            `grate_type`'s (m/s or ft/s)
        grate_length: Length of a combination's grate, if not `inlet_length` (m or ft)
        open_ratio: Share of the grate's area that is open, in place of `grate_type`'s
        ditch_width: Width of the ditch's bottom; 0 for a V (m or ft)
        side_slope: The ditch's sides, as horizontal over vertical: 4 for 4H:1V
        slot_width: Width of a slotted drain's slot (m or ft)
        max_spread: Widest spread of water allowed (m or ft)
        role: Why the inlet is there. A `sag` is one whatever its `longitudinal_slope`
        approach_grade: Grade of the gutter beside a sag, as a ratio. Default: 0.003
        approach_share: Share of a sag's own runoff that comes with the largest bypass.
            Default: 1
        inlet_time: Time of concentration, at which an IDF is read; in `layout`, the least
            (min). Default: 5
        check_intensity: Rainfall of a second, larger storm (mm/h or in/h)
        check_factor: On C in the check storm, with the product at most 1. Default: 1
        check_max_spread: Widest spread allowed in the check storm (m or ft)
        check_max_depth: Greatest depth allowed in the check storm (m or ft)
        check_max_dv: Greatest depth times velocity allowed in the check storm (m2/s or ft2/s)
        known_flow: A flow that enters besides the area's runoff (m3/s or cfs)
        check_flow: `known_flow` in the check storm (m3/s or cfs)
        area_share: On C times area, where part of the area gives the peak at `inlet_time`.
            Default: 1
        check_share: The same in the check storm. Default: 1
        flank_rise: Of a `flanking` inlet's gutter above its sag's (m or ft)
        spill_depth: In a sag, the depth at which the pond spills over a high point (m or ft)
        laid_out_at: The station for which `layout` gave this row's `area` and
            `longitudinal_slope`
        station: Where the inlet is, for the sheet; it changes no flow
        model: The model that answers; `/models` describes each. Default: hec22
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        idf: Intensity by duration, in place of `rainfall_intensity`: MINUTES:INTENSITY pairs
            such as 5:7.1,10:5.9,30:3.8; a,b,c of a / (t + b)^c or B=,D=,E= of B / (t +
            D)^E, with t in minutes; or a table such as NOAA's Atlas 14
        return_period: Years; picks a column of the `idf` file
        check_idf: As `idf`, for the check storm
        check_return_period: Years of the check storm, in `check_idf` or else in `idf`
        inflows: Off-site areas and known flows, each at its `id`
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped
        columns: Which columns hold which inputs, such as flow:Q10,cross_slope(%):XS
        ignore: Columns to set aside, such as Point,Northing
        terms: The table's own words for choices, such as CI:curb,GI:grate
        header_row: The header's row, from 1
        sheet: The worksheet or layer to read
        encoding: Of a text file or a shapefile, such as cp1251, if it is found wrongly
        format: Give this document, as bytes
        idf_columns: As `columns`, for `idf`
        idf_ignore: As `ignore`, for `idf`
        idf_header_row: As `header_row`, for `idf`
        idf_sheet: As `sheet`, for `idf`
        idf_encoding: As `encoding`, for `idf`
        check_idf_columns: As `columns`, for `check_idf`
        check_idf_ignore: As `ignore`, for `check_idf`
        check_idf_header_row: As `header_row`, for `check_idf`
        check_idf_sheet: As `sheet`, for `check_idf`
        check_idf_encoding: As `encoding`, for `check_idf`
        inflows_columns: As `columns`, for `inflows`
        inflows_ignore: As `ignore`, for `inflows`
        inflows_header_row: As `header_row`, for `inflows`
        inflows_sheet: As `sheet`, for `inflows`
        inflows_encoding: As `encoding`, for `inflows`

    Returns:
        total_flow: The inlet's own runoff plus the bypass that reaches it (m3/s or cfs)
        efficiency: Share of the flow captured, after clogging
        captured: Flow that enters the inlet (m3/s or cfs)
        bypass: Flow that passes the inlet (m3/s or cfs)
        spread: Width of the water, from the curb or across a ditch; null in a yard (m or ft)
        curb_depth: Depth at the curb, a continuous depression included; or in a ditch (m or
            ft)
        full_length: Length of clean opening that would capture the whole flow; null where
            there is none (m or ft)
        spread_ok: Whether `spread` and any `approach_spread` are within `max_spread`; null
            without one
        approach_spread: Width of the water in the gutter on a sag's busier side; null on a
            grade (m or ft)
        velocity: Mean velocity of the approaching flow; null in a sag (m/s or ft/s)
        own_flow: The inlet's own runoff, without any bypass (m3/s or cfs)
        chk_flow: `total_flow` in the check storm; null without one (m3/s or cfs)
        chk_spread: The wider of `spread` and `approach_spread` in the check storm; null
            without one (m or ft)
        chk_depth: The greatest depth at or beside the inlet in the check storm; null without
            one (m or ft)
        chk_dv: Depth times velocity of the approaching flow in the check storm; null without
            one (m2/s or ft2/s)
        chk_rain: `rain_rate` in the check storm; null without one (mm/h or in/h)
        check_ok: Whether the check storm keeps within its limits; null without any
        tc: Time of concentration at which an IDF is read; null without an IDF or an `area`
            (min)
        rain_rate: Design rainfall, as given or from the IDF at `tc`; null without either
            (mm/h or in/h)
        ca_captured: C times area that enters the inlet: its own and the arriving bypass's,
            times `efficiency`; null where it or an inlet above has only a `flow` (ha or
            acres)
        pond_flow: In a sag, `total_flow` and what its `flanking` inlets catch, for which the
            pond is computed (m3/s or cfs)
        blocked_spread: In a sag, the spread with its own inlet blocked; null without a
            `flank_rise` beside it (m or ft)
        passes: Whether the design meets all its limits here; null without any
        governed_by: The limit that is nearest to breaking, or most broken. `spill` is a pond
            over the high point beside it, `blocked` the pond with its own inlet blocked,
            and `flanking` a lack of those
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def route(*file: object, format: str, **given: object) -> bytes: ...
def compare(
    *,
    longitudinal_slope: float,
    cross_slope: float,
    flow: float = ...,
    depth: float = ...,
    manning_n: float = ...,
    gutter_depression: float = ...,
    local_depression: float = ...,
    gutter_width: float = ...,
    curb_height: float = ...,
    crown_width: float = ...,
    inlet_type: str = ...,
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> list[Result]:
    """One case through every model, side by side.

    Takes the inputs of `length`. A model that refuses gets an `error` row.

    Args:
        longitudinal_slope: Grade along the road, as a ratio
        cross_slope: Slope across the pavement, as a ratio
        flow: Flow that the gutter brings to the inlet (m3/s or cfs)
        depth: Depth of the approaching flow at the curb (m or ft)
        manning_n: Manning's roughness; pavement has 0.012 to 0.016
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        inlet_type: The kind of inlet. Default: curb
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped
    """

def swmm(
    inp: bytes | str | PathLike[str],
    model: str = "gp",
    *,
    long_openings: Literal["capped", "as_printed"] = "capped",
) -> hydrorate.inlets.swmm.patch.Patched:
    """Give the on-grade inlets of an EPA SWMM model our capture curves.

    `hec22` covers every kind, and a fitted model undepressed curb openings. The curves
    extrapolate to flows that fill the street. The answer has the new file as `inp`, and
    as `inlets` a report with how far SWMM's own capture lies from ours; the format `inp`
    is the file alone, byte for byte.

    Args:
        inp: A SWMM `.inp` file, as its path or its bytes
        model: The model that answers; `/models` describes each. Default: gp
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped
    """

@overload
def layout(
    table: object = ...,
    model: str = "hec22",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    idf: object = None,
    return_period: float | None = None,
    check_idf: object = None,
    check_return_period: float | None = None,
    columns: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    *,
    zones: object = None,
    inflows: object = None,
    catalog: object = None,
    inlets: object = None,
    transitions: Literal["linear", "step"] | None = None,
    flanking: bool = True,
    place: bool = True,
    long_openings: Literal["capped", "as_printed"] = "capped",
    ignore: str | None = None,
    terms: str | None = None,
    header_row: float | None = None,
    result_table: Literal["inlets", "gutters"] = "inlets",
    idf_columns: str | None = None,
    idf_ignore: str | None = None,
    idf_header_row: float | None = None,
    idf_sheet: str | None = None,
    idf_encoding: str | None = None,
    check_idf_columns: str | None = None,
    check_idf_ignore: str | None = None,
    check_idf_header_row: float | None = None,
    check_idf_sheet: str | None = None,
    check_idf_encoding: str | None = None,
    zones_columns: str | None = None,
    zones_ignore: str | None = None,
    zones_terms: str | None = None,
    zones_header_row: float | None = None,
    zones_sheet: str | None = None,
    zones_encoding: str | None = None,
    inflows_columns: str | None = None,
    inflows_ignore: str | None = None,
    inflows_terms: str | None = None,
    inflows_header_row: float | None = None,
    inflows_sheet: str | None = None,
    inflows_encoding: str | None = None,
    catalog_columns: str | None = None,
    catalog_ignore: str | None = None,
    catalog_terms: str | None = None,
    catalog_header_row: float | None = None,
    catalog_sheet: str | None = None,
    catalog_encoding: str | None = None,
    inlets_columns: str | None = None,
    inlets_ignore: str | None = None,
    inlets_terms: str | None = None,
    inlets_header_row: float | None = None,
    inlets_sheet: str | None = None,
    inlets_encoding: str | None = None,
    station: ArrayLike = ...,
    elevation: ArrayLike = ...,
    manning_n: ArrayLike = ...,
    runoff_coefficient: ArrayLike = ...,
    max_spread: ArrayLike = ...,
    drained_width: ArrayLike = ...,
    left_width: ArrayLike = ...,
    right_width: ArrayLike = ...,
    cross_slope: ArrayLike = ...,
    left_slope: ArrayLike = ...,
    right_slope: ArrayLike = ...,
    inlet_length: ArrayLike = ...,
    rainfall_intensity: ArrayLike = ...,
    clogging: ArrayLike = ...,
    inlet_type: object = ...,
    gutter_depression: ArrayLike = ...,
    local_depression: ArrayLike = ...,
    gutter_width: ArrayLike = ...,
    curb_height: ArrayLike = ...,
    crown_width: ArrayLike = ...,
    opening_height: ArrayLike = ...,
    throat: object = ...,
    grate_width: ArrayLike = ...,
    grate_type: object = ...,
    splash_velocity: ArrayLike = ...,
    grate_length: ArrayLike = ...,
    open_ratio: ArrayLike = ...,
    ditch_width: ArrayLike = ...,
    side_slope: ArrayLike = ...,
    slot_width: ArrayLike = ...,
    curve_length: ArrayLike = ...,
    curve_k: ArrayLike = ...,
    curve_radius: ArrayLike = ...,
    curve_in: ArrayLike = ...,
    curve_out: ArrayLike = ...,
    station_ahead: ArrayLike = ...,
    numbering: object = ...,
    inlet_time: ArrayLike = ...,
    check_intensity: ArrayLike = ...,
    check_factor: ArrayLike = ...,
    check_max_spread: ArrayLike = ...,
    check_max_depth: ArrayLike = ...,
    check_max_dv: ArrayLike = ...,
    max_spacing: ArrayLike = ...,
    fixed: object = ...,
    min_spacing: ArrayLike = ...,
    station_step: ArrayLike = ...,
    max_leaving: ArrayLike = ...,
    max_crossing: ArrayLike = ...,
) -> polars.DataFrame:
    """Place the cheapest inlets that keep a road within its limits, or check given ones.

    Takes a table of the profile's points of intersection, or LandXML. A row's section holds
    up to the next row, and a blank cell keeps the value above it. The answer has a row
    per inlet, which `route` takes as it is. The formats `sheet` and `html` are HEC-22's
    computation sheet, as a workbook and as a page, and `inp` is a SWMM model. Give
    drained_width, or left_width and right_width. Give cross_slope, or left_slope and
    right_slope. Give inlet_length (or catalog). Give rainfall_intensity (or idf).

    Args:
        table: The road's points of intersection and sections, as a table or as LandXML, in
            place of columns as keywords, as its path or its bytes
        station: Distance along the road; 12+50.00 is 1250 (m or ft)
        elevation: Of the point of intersection; blank in a row that only changes the section
            (m or ft)
        manning_n: Manning's roughness; pavement has 0.012 to 0.016. Only a ditch may have
            over 0.05
        runoff_coefficient: C of the rational method
        max_spread: Widest spread of water allowed (m or ft)
        drained_width: Width that drains to the gutter (m or ft)
        left_width: From the profile to the left curb (m or ft)
        right_width: From the profile to the right curb (m or ft)
        cross_slope: Slope across the pavement, as a ratio; negative where it falls away from
            the curb
        left_slope: Of the left pavement, as a ratio; positive towards its own curb
        right_slope: Of the right pavement, as a ratio; positive towards its own curb
        inlet_length: Length along the road of the opening, grate or slot; for a combination,
            of its curb opening (m or ft)
        rainfall_intensity: Design rainfall (mm/h or in/h)
        clogging: Share of the inlet that debris blocks. Default: 0
        inlet_type: The kind of inlet. Default: curb
        gutter_depression: Depression at the curb that runs the gutter's length (m or ft).
            Default: 0
        local_depression: Further depression at the inlet alone (m or ft). Default: 0
        gutter_width: Width of either depression; required with one (m or ft)
        curb_height: Height of the curb, or of a ditch's berm; deeper water makes the answer
            extrapolated (m or ft)
        crown_width: From the curb to the crown; wider water makes the answer extrapolated (m
            or ft)
        opening_height: Height of the curb opening (m or ft)
        throat: Which way water enters a curb opening. Default: horizontal
        grate_width: Width of the grate, across the flow (m or ft)
        grate_type: One of HEC-22's grates, or another that `splash_velocity` and `open_ratio`
            describe
        splash_velocity: Velocity at which water starts to splash over the grate, in place of
            `grate_type`'s (m/s or ft/s)
        grate_length: Length of a combination's grate, if not `inlet_length` (m or ft)
        open_ratio: Share of the grate's area that is open, in place of `grate_type`'s
        ditch_width: Width of the ditch's bottom; 0 for a V (m or ft)
        side_slope: The ditch's sides, as horizontal over vertical: 4 for 4H:1V
        slot_width: Width of a slotted drain's slot (m or ft)
        curve_length: Of the parabolic vertical curve centred there (m or ft)
        curve_k: The curve's length for each 1% of change in grade (m or ft)
        curve_radius: The vertical curve's radius (m or ft)
        curve_in: Of an unequal curve, the length before the point (m or ft)
        curve_out: Of an unequal curve, the length after the point (m or ft)
        station_ahead: At a station equation, the station with which the plans go on (m or ft)
        numbering: Which way the plans' stations go from `station_ahead`; by default they
            increase
        inlet_time: Time of concentration, at which an IDF is read; in `layout`, the least
            (min). Default: 5
        check_intensity: Rainfall of a second, larger storm (mm/h or in/h)
        check_factor: On C in the check storm, with the product at most 1. Default: 1
        check_max_spread: Widest spread allowed in the check storm (m or ft)
        check_max_depth: Greatest depth allowed in the check storm (m or ft)
        check_max_dv: Greatest depth times velocity allowed in the check storm (m2/s or ft2/s)
        max_spacing: Greatest distance from an inlet to the next below it (m or ft)
        fixed: Stations that must have an inlet in each gutter; `inlets` can say more of them
            (m or ft): one value, a list such as 1,1.5,2, or START:STOP:STEP
        min_spacing: Least clear gap between inlets, but for a sag's own three; by default the
            longer one's length (m or ft)
        station_step: Stations are multiples of this; by default 1 ft or 0.5 m (m or ft)
        max_leaving: The most that may leave each end of the road (m3/s or cfs)
        max_crossing: The most that may cross where a cross slope reverses; by default 0.1 cfs
            (m3/s or cfs)
        model: The model that answers; `/models` describes each. Default: hec22
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        idf: Intensity by duration, in place of `rainfall_intensity`: MINUTES:INTENSITY pairs
            such as 5:7.1,10:5.9,30:3.8; a,b,c of a / (t + b)^c or B=,D=,E= of B / (t +
            D)^E, with t in minutes; or a table such as NOAA's Atlas 14
        return_period: Years; picks a column of the `idf` file
        check_idf: As `idf`, for the check storm
        check_return_period: Years of the check storm, in `check_idf` or else in `idf`
        zones: Stretches in which no inlet may stand, such as driveways; with no `side`, on
            both
        inflows: Off-site areas and known flows, each at its `station`
        catalog: The inlets to choose from, with their costs. A blank takes the road's own
            value
        inlets: Inlets that must stand where they are
        transitions: How a cross slope changes from one row to the next
        flanking: `false` for sags that have another outlet. Default: true
        place: `false` checks the given `inlets`, and adds none. Default: true
        long_openings: On grade, `capped` credits a depressed opening with at most 10 ft (3.05
            m), and `as_printed` with its whole length, as HEC-22 does. Default: capped
        columns: Which columns hold which inputs, such as flow:Q10,cross_slope(%):XS
        ignore: Columns to set aside, such as Point,Northing
        terms: The table's own words for choices, such as CI:curb,GI:grate
        header_row: The header's row, from 1
        sheet: The worksheet or layer to read
        encoding: Of a text file or a shapefile, such as cp1251, if it is found wrongly
        result_table: The table to give. `inlets`: A row for each inlet; `gutters`: The water
            along each gutter, without the ponds; an inlet's station comes twice. Default:
            inlets
        format: Give this document, as bytes
        idf_columns: As `columns`, for `idf`
        idf_ignore: As `ignore`, for `idf`
        idf_header_row: As `header_row`, for `idf`
        idf_sheet: As `sheet`, for `idf`
        idf_encoding: As `encoding`, for `idf`
        check_idf_columns: As `columns`, for `check_idf`
        check_idf_ignore: As `ignore`, for `check_idf`
        check_idf_header_row: As `header_row`, for `check_idf`
        check_idf_sheet: As `sheet`, for `check_idf`
        check_idf_encoding: As `encoding`, for `check_idf`
        zones_columns: As `columns`, for `zones`
        zones_ignore: As `ignore`, for `zones`
        zones_terms: As `terms`, for `zones`
        zones_header_row: As `header_row`, for `zones`
        zones_sheet: As `sheet`, for `zones`
        zones_encoding: As `encoding`, for `zones`
        inflows_columns: As `columns`, for `inflows`
        inflows_ignore: As `ignore`, for `inflows`
        inflows_terms: As `terms`, for `inflows`
        inflows_header_row: As `header_row`, for `inflows`
        inflows_sheet: As `sheet`, for `inflows`
        inflows_encoding: As `encoding`, for `inflows`
        catalog_columns: As `columns`, for `catalog`
        catalog_ignore: As `ignore`, for `catalog`
        catalog_terms: As `terms`, for `catalog`
        catalog_header_row: As `header_row`, for `catalog`
        catalog_sheet: As `sheet`, for `catalog`
        catalog_encoding: As `encoding`, for `catalog`
        inlets_columns: As `columns`, for `inlets`
        inlets_ignore: As `ignore`, for `inlets`
        inlets_terms: As `terms`, for `inlets`
        inlets_header_row: As `header_row`, for `inlets`
        inlets_sheet: As `sheet`, for `inlets`
        inlets_encoding: As `encoding`, for `inlets`
    """

@overload
def layout(*file: object, format: str, **given: object) -> bytes: ...
