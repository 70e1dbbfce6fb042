# Written by `make generate` from the declarations.

from collections.abc import Sequence
from typing import Literal, overload, type_check_only

import numpy as np
import polars
from numpy.typing import ArrayLike, NDArray

from hydrorate.python.result import Result

@type_check_only
class _Cd(Result):
    cd: float
    cd_lo: float | None
    cd_hi: float | None
    regime: str
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _CdArrays(Result):
    cd: NDArray[np.float64]
    cd_lo: NDArray[np.float64]
    cd_hi: NDArray[np.float64]
    regime: NDArray[np.object_]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def cd(
    *,
    b_y0: float,
    w_y0: float,
    r_y0: float,
    h_y0: float,
    yt_y0: float = ...,
    site: str = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> _Cd:
    """The discharge coefficient of a radial gate, from ratios to the upstream depth.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`.

    Args:
        b_y0: Gate width over upstream depth, B/Y0
        w_y0: Vertical opening over upstream depth, W/Y0
        r_y0: Gate radius over upstream depth, R/Y0
        h_y0: Trunnion height over upstream depth, h/Y0
        yt_y0: Tailwater depth over upstream depth, YT/Y0; 0 is a free outfall
        site: The structure's name. With `sites` it stands for all that is stated there
        model: The model that answers; `/models` describes each. Default: physics
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        regime: `auto` finds the regime by the physical threshold; the other values force it.
            Default: auto
        sites: A table of each `site`'s dimensions, gauge datums and model, with a dated row
            for each change
        as_of: The day of the cases, such as 2026-06-14, for dated `sites` and a calibration
            that drifts; by default their latest
        sites_columns: As `columns`, for `sites`
        sites_ignore: As `ignore`, for `sites`
        sites_header_row: As `header_row`, for `sites`
        sites_sheet: As `sheet`, for `sites`
        sites_encoding: As `encoding`, for `sites`

    Returns:
        cd: Discharge coefficient, Q / (W B sqrt(2 g Y0)); 0 for a closed gate
        cd_lo: Lower end of the 90% prediction interval of `cd`; null if the model has none
        cd_hi: Upper end of the 90% prediction interval of `cd`; null if the model has none
        regime: Whether the tailwater drowns the jet, or the gate is clear of the water; of
            unequal gates, the last of these that any is in
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def cd(
    *,
    b_y0: ArrayLike,
    w_y0: ArrayLike,
    r_y0: ArrayLike,
    h_y0: ArrayLike,
    yt_y0: ArrayLike = ...,
    site: object = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> _CdArrays: ...

@type_check_only
class _Discharge(Result):
    discharge: float
    q_lo: float | None
    q_hi: float | None
    cd: float
    regime: str
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _DischargeArrays(Result):
    discharge: NDArray[np.float64]
    q_lo: NDArray[np.float64]
    q_hi: NDArray[np.float64]
    cd: NDArray[np.float64]
    regime: NDArray[np.object_]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def discharge(
    *,
    width: float = ...,
    radius: float = ...,
    trunnion_height: float = ...,
    opening: float = ...,
    openings: float | str | Sequence[float] | NDArray[np.float64] = ...,
    upstream_depth: float = ...,
    upstream_level: float = ...,
    sill_elevation: float = ...,
    tailwater_depth: float = ...,
    tailwater_level: float = ...,
    gates: float = ...,
    canal_width: float = ...,
    upstream_datum: float = ...,
    tailwater_datum: float = ...,
    full_opening: float = ...,
    site: str = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> _Discharge:
    """The flow through one radial gate or several, at given openings.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give opening or openings. Give upstream_depth, or
    upstream_level and sill_elevation. Give tailwater_depth, or tailwater_level and
    sill_elevation (0 depth for a free outfall, or set regime=free).

    Args:
        width: Width of one gate (m or ft)
        radius: Radius of the gate's skin plate (m or ft)
        trunnion_height: Height of the trunnion pin above the sill (m or ft)
        opening: Vertical opening, from the sill to the lip (m or ft)
        openings: Each gate's own opening, with 0 for a closed one. On `opening`, those of the
            gates that are held while `gates` others move (m or ft): one value, a list
            such as 1,1.5,2, or START:STOP:STEP
        upstream_depth: Upstream depth above the sill (m or ft)
        upstream_level: Upstream water elevation (m or ft)
        sill_elevation: Elevation of the gate's sill (m or ft)
        tailwater_depth: Tailwater depth above the sill; 0 is a free outfall (m or ft)
        tailwater_level: Tailwater elevation (m or ft)
        gates: Number of equal gates, all at the same opening. Default: 1
        canal_width: The canal's mean flow width at the structure; by default that of all the
            gates together (m or ft)
        upstream_datum: Elevation of the upstream gauge's zero, which is added to
            `upstream_level` (m or ft)
        tailwater_datum: Elevation of the tailwater gauge's zero, which is added to
            `tailwater_level` (m or ft)
        full_opening: The widest vertical opening that the hoist gives (m or ft)
        site: The structure's name. With `sites` it stands for all that is stated there
        model: The model that answers; `/models` describes each. Default: physics
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        regime: `auto` finds the regime by the physical threshold; the other values force it.
            Default: auto
        sites: A table of each `site`'s dimensions, gauge datums and model, with a dated row
            for each change
        as_of: The day of the cases, such as 2026-06-14, for dated `sites` and a calibration
            that drifts; by default their latest
        sites_columns: As `columns`, for `sites`
        sites_ignore: As `ignore`, for `sites`
        sites_header_row: As `header_row`, for `sites`
        sites_sheet: As `sheet`, for `sites`
        sites_encoding: As `encoding`, for `sites`

    Returns:
        discharge: Flow through all the gates (m3/s or cfs)
        q_lo: Lower end of the 90% prediction interval of `discharge`; null if the model has
            none (m3/s or cfs)
        q_hi: Upper end of the 90% prediction interval of `discharge`; null if the model has
            none (m3/s or cfs)
        cd: Discharge coefficient, Q / (W B sqrt(2 g Y0)); 0 for a closed gate
        regime: Whether the tailwater drowns the jet, or the gate is clear of the water; of
            unequal gates, the last of these that any is in
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def discharge(
    *,
    width: ArrayLike = ...,
    radius: ArrayLike = ...,
    trunnion_height: ArrayLike = ...,
    opening: ArrayLike = ...,
    openings: object = ...,
    upstream_depth: ArrayLike = ...,
    upstream_level: ArrayLike = ...,
    sill_elevation: ArrayLike = ...,
    tailwater_depth: ArrayLike = ...,
    tailwater_level: ArrayLike = ...,
    gates: ArrayLike = ...,
    canal_width: ArrayLike = ...,
    upstream_datum: ArrayLike = ...,
    tailwater_datum: ArrayLike = ...,
    full_opening: ArrayLike = ...,
    site: object = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> _DischargeArrays: ...

@type_check_only
class _Opening(Result):
    opening: float
    cd: float
    regime: str
    model: str
    units: str
    status: str
    message: str
    codes: str

@type_check_only
class _OpeningArrays(Result):
    opening: NDArray[np.float64]
    cd: NDArray[np.float64]
    regime: NDArray[np.object_]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def opening(
    *,
    discharge: float,
    width: float = ...,
    radius: float = ...,
    trunnion_height: float = ...,
    upstream_depth: float = ...,
    upstream_level: float = ...,
    sill_elevation: float = ...,
    tailwater_depth: float = ...,
    tailwater_level: float = ...,
    gates: float = ...,
    openings: float | str | Sequence[float] | NDArray[np.float64] = ...,
    canal_width: float = ...,
    upstream_datum: float = ...,
    tailwater_datum: float = ...,
    full_opening: float = ...,
    site: str = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> _Opening:
    """The opening at which equal radial gates pass a wanted discharge, beside any held ones.

    Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each
    row in `status` and `message`. Give upstream_depth, or upstream_level and
    sill_elevation. Give tailwater_depth, or tailwater_level and sill_elevation (0 depth
    for a free outfall, or set regime=free).

    Args:
        discharge: Flow through all the gates (m3/s or cfs)
        width: Width of one gate (m or ft)
        radius: Radius of the gate's skin plate (m or ft)
        trunnion_height: Height of the trunnion pin above the sill (m or ft)
        upstream_depth: Upstream depth above the sill (m or ft)
        upstream_level: Upstream water elevation (m or ft)
        sill_elevation: Elevation of the gate's sill (m or ft)
        tailwater_depth: Tailwater depth above the sill; 0 is a free outfall (m or ft)
        tailwater_level: Tailwater elevation (m or ft)
        gates: Number of equal gates, all at the same opening. Default: 1
        openings: Each gate's own opening, with 0 for a closed one. On `opening`, those of the
            gates that are held while `gates` others move (m or ft): one value, a list
            such as 1,1.5,2, or START:STOP:STEP
        canal_width: The canal's mean flow width at the structure; by default that of all the
            gates together (m or ft)
        upstream_datum: Elevation of the upstream gauge's zero, which is added to
            `upstream_level` (m or ft)
        tailwater_datum: Elevation of the tailwater gauge's zero, which is added to
            `tailwater_level` (m or ft)
        full_opening: The widest vertical opening that the hoist gives (m or ft)
        site: The structure's name. With `sites` it stands for all that is stated there
        model: The model that answers; `/models` describes each. Default: physics
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        regime: `auto` finds the regime by the physical threshold; the other values force it.
            Default: auto
        sites: A table of each `site`'s dimensions, gauge datums and model, with a dated row
            for each change
        as_of: The day of the cases, such as 2026-06-14, for dated `sites` and a calibration
            that drifts; by default their latest
        sites_columns: As `columns`, for `sites`
        sites_ignore: As `ignore`, for `sites`
        sites_header_row: As `header_row`, for `sites`
        sites_sheet: As `sheet`, for `sites`
        sites_encoding: As `encoding`, for `sites`

    Returns:
        opening: Vertical opening, from the sill to the lip (m or ft)
        cd: Discharge coefficient, Q / (W B sqrt(2 g Y0)); 0 for a closed gate
        regime: Whether the tailwater drowns the jet, or the gate is clear of the water; of
            unequal gates, the last of these that any is in
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def opening(
    *,
    discharge: ArrayLike,
    width: ArrayLike = ...,
    radius: ArrayLike = ...,
    trunnion_height: ArrayLike = ...,
    upstream_depth: ArrayLike = ...,
    upstream_level: ArrayLike = ...,
    sill_elevation: ArrayLike = ...,
    tailwater_depth: ArrayLike = ...,
    tailwater_level: ArrayLike = ...,
    gates: ArrayLike = ...,
    openings: object = ...,
    canal_width: ArrayLike = ...,
    upstream_datum: ArrayLike = ...,
    tailwater_datum: ArrayLike = ...,
    full_opening: ArrayLike = ...,
    site: object = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> _OpeningArrays: ...

@type_check_only
class _RecordArrays(Result):
    discharge: NDArray[np.float64]
    q_lo: NDArray[np.float64]
    q_hi: NDArray[np.float64]
    cd: NDArray[np.float64]
    regime: NDArray[np.object_]
    model: NDArray[np.object_]
    units: NDArray[np.object_]
    status: NDArray[np.object_]
    message: NDArray[np.object_]
    codes: NDArray[np.object_]

@overload
def record(
    table: object = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    columns: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    *,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    timezone: str | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    clock_zone: str | None = None,
    time_format: Literal["12h", "24h"] | None = None,
    openings_logged: Literal["sampled", "on_change"] = "sampled",
    ignore: str | None = None,
    terms: str | None = None,
    header_row: float | None = None,
    result_table: Literal["record", "hydrograph"] = "record",
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
    width: ArrayLike = ...,
    radius: ArrayLike = ...,
    trunnion_height: ArrayLike = ...,
    time: object = ...,
    date: object = ...,
    opening: ArrayLike = ...,
    openings: object = ...,
    open_share: ArrayLike = ...,
    open_shares: object = ...,
    upstream_depth: ArrayLike = ...,
    upstream_level: ArrayLike = ...,
    sill_elevation: ArrayLike = ...,
    tailwater_depth: ArrayLike = ...,
    tailwater_level: ArrayLike = ...,
    gates: ArrayLike = ...,
    canal_width: ArrayLike = ...,
    upstream_datum: ArrayLike = ...,
    tailwater_datum: ArrayLike = ...,
    full_opening: ArrayLike = ...,
    site: object = ...,
    tz_cd: object = ...,
    am_pm: object = ...,
) -> _RecordArrays:
    """The flow in each row of a record, or each site's volume by day, month or year.

    With `period` the answer has a row per site and period, dated `start`. `volume`: Water
    passed in the covered time; null if there is none (m3 or acre-ft). `vol_lo`: Lower end
    of the 90% prediction interval of `volume`; null if the model has none (m3 or acre-
    ft). `vol_hi`: Upper end of the 90% prediction interval of `volume`; null if the model
    has none (m3 or acre-ft). `coverage`: Share of the period that the volume is of. Give
    time or date. Give opening or openings or open_share or open_shares. Give
    upstream_depth, or upstream_level and sill_elevation. Give tailwater_depth, or
    tailwater_level and sill_elevation (0 depth for a free outfall, or set regime=free).

    Args:
        table: Rows with a time, and a column for each sensor or else a `tag` and a `value`,
            in place of columns as keywords, as its path or its bytes
        width: Width of one gate (m or ft)
        radius: Radius of the gate's skin plate (m or ft)
        trunnion_height: Height of the trunnion pin above the sill (m or ft)
        time: When the row was read: a date and time, or beside `date` the time of day
        date: The day, where it has a column of its own
        opening: Vertical opening, from the sill to the lip (m or ft)
        openings: Each gate's own opening, with 0 for a closed one. On `opening`, those of the
            gates that are held while `gates` others move (m or ft): one value, a list
            such as 1,1.5,2, or START:STOP:STEP
        open_share: `opening` as a share of `full_opening`. An `opening` in percent is read as
            this
        open_shares: Each gate's own `open_share`: one value, a list such as 1,1.5,2, or
            START:STOP:STEP
        upstream_depth: Upstream depth above the sill (m or ft)
        upstream_level: Upstream water elevation (m or ft)
        sill_elevation: Elevation of the gate's sill (m or ft)
        tailwater_depth: Tailwater depth above the sill; 0 is a free outfall (m or ft)
        tailwater_level: Tailwater elevation (m or ft)
        gates: Number of equal gates, all at the same opening. Default: 1
        canal_width: The canal's mean flow width at the structure; by default that of all the
            gates together (m or ft)
        upstream_datum: Elevation of the upstream gauge's zero, which is added to
            `upstream_level` (m or ft)
        tailwater_datum: Elevation of the tailwater gauge's zero, which is added to
            `tailwater_level` (m or ft)
        full_opening: The widest vertical opening that the hoist gives (m or ft)
        site: The structure's name. With `sites` it stands for all that is stated there
        tz_cd: The row's zone, such as MST or -07:00
        am_pm: AM or PM, where that has a column of its own
        model: The model that answers; `/models` describes each. Default: physics
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        regime: `auto` finds the regime by the physical threshold; the other values force it.
            Default: auto
        sites: A table of each `site`'s dimensions, gauge datums and model, with a dated row
            for each change
        timezone: Of the times that state none, and of the periods: a name such as
            America/Denver, or an offset such as -07:00 for a logger that keeps standard
            time
        date_order: Of day, month and year in a date such as 01/02/2024, if the dates do not
            show it
        clock_zone: The zone that the logger's clock kept, whatever the table says; `timezone`
            is then only of the periods
        time_format: Of times with no AM or PM, if none is 13:00 or later: `12h` takes the
            afternoons from the order of the rows
        openings_logged: `sampled`, where a blank position is no data, or `on_change`, where
            it is the last one. Default: sampled
        period: Answer with the volume in each of these, in place of each row's flow
        max_gap: With `period`, the longest time between two good readings that is bridged
            (min). Default: 120
        year_start: With `period=year`, the month that a year begins in: 10 for a water year
            from October. Default: 1
        columns: Which columns hold which inputs, such as flow:Q10,cross_slope(%):XS
        ignore: Columns to set aside, such as Point,Northing
        terms: The table's own words for choices, such as CI:curb,GI:grate
        header_row: The header's row, from 1
        sheet: The worksheet or layer to read
        encoding: Of a text file or a shapefile, such as cp1251, if it is found wrongly
        result_table: The table to give. `record`: A row for each reading, or with `period`
            for each site and period; `hydrograph`: With `period`, each site's readings in
            time, thinned for drawing but for peaks and gaps. Default: record
        sites_columns: As `columns`, for `sites`
        sites_ignore: As `ignore`, for `sites`
        sites_header_row: As `header_row`, for `sites`
        sites_sheet: As `sheet`, for `sites`
        sites_encoding: As `encoding`, for `sites`

    Returns:
        discharge: Flow through all the gates (m3/s or cfs)
        q_lo: Lower end of the 90% prediction interval of `discharge`; null if the model has
            none (m3/s or cfs)
        q_hi: Upper end of the 90% prediction interval of `discharge`; null if the model has
            none (m3/s or cfs)
        cd: Discharge coefficient, Q / (W B sqrt(2 g Y0)); 0 for a closed gate
        regime: Whether the tailwater drowns the jet, or the gate is clear of the water; of
            unequal gates, the last of these that any is in
        model: The model that answered
        units: The unit system of the results
        status: `ok` near tested conditions, `extrapolated` away from them, `error` if refused
        message: Why the status is not `ok`, and anything assumed; otherwise empty
        codes: For programs, the code of each thing that `message` says, with spaces between
    """

@overload
def record(*file: object, max_gap: str, **given: object) -> polars.DataFrame: ...
@overload
def record(*file: object, period: str, **given: object) -> polars.DataFrame: ...
@overload
def record(*file: object, year_start: str, **given: object) -> polars.DataFrame: ...
def compare(
    *,
    b_y0: float = ...,
    w_y0: float = ...,
    r_y0: float = ...,
    h_y0: float = ...,
    yt_y0: float = ...,
    site: str = ...,
    width: float = ...,
    radius: float = ...,
    trunnion_height: float = ...,
    opening: float = ...,
    openings: float | str | Sequence[float] | NDArray[np.float64] = ...,
    upstream_depth: float = ...,
    upstream_level: float = ...,
    sill_elevation: float = ...,
    tailwater_depth: float = ...,
    tailwater_level: float = ...,
    gates: float = ...,
    canal_width: float = ...,
    upstream_datum: float = ...,
    tailwater_datum: float = ...,
    full_opening: float = ...,
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> list[Result]:
    """One case through every model, side by side.

    Takes the inputs of `cd` or of `discharge`. A model that refuses gets an `error` row.

    Args:
        b_y0: Gate width over upstream depth, B/Y0
        w_y0: Vertical opening over upstream depth, W/Y0
        r_y0: Gate radius over upstream depth, R/Y0
        h_y0: Trunnion height over upstream depth, h/Y0
        yt_y0: Tailwater depth over upstream depth, YT/Y0; 0 is a free outfall
        site: The structure's name. With `sites` it stands for all that is stated there
        width: Width of one gate (m or ft)
        radius: Radius of the gate's skin plate (m or ft)
        trunnion_height: Height of the trunnion pin above the sill (m or ft)
        opening: Vertical opening, from the sill to the lip (m or ft)
        openings: Each gate's own opening, with 0 for a closed one. On `opening`, those of the
            gates that are held while `gates` others move (m or ft): one value, a list
            such as 1,1.5,2, or START:STOP:STEP
        upstream_depth: Upstream depth above the sill (m or ft)
        upstream_level: Upstream water elevation (m or ft)
        sill_elevation: Elevation of the gate's sill (m or ft)
        tailwater_depth: Tailwater depth above the sill; 0 is a free outfall (m or ft)
        tailwater_level: Tailwater elevation (m or ft)
        gates: Number of equal gates, all at the same opening. Default: 1
        canal_width: The canal's mean flow width at the structure; by default that of all the
            gates together (m or ft)
        upstream_datum: Elevation of the upstream gauge's zero, which is added to
            `upstream_level` (m or ft)
        tailwater_datum: Elevation of the tailwater gauge's zero, which is added to
            `tailwater_level` (m or ft)
        full_opening: The widest vertical opening that the hoist gives (m or ft)
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        regime: `auto` finds the regime by the physical threshold; the other values force it.
            Default: auto
        sites: A table of each `site`'s dimensions, gauge datums and model, with a dated row
            for each change
        as_of: The day of the cases, such as 2026-06-14, for dated `sites` and a calibration
            that drifts; by default their latest
        sites_columns: As `columns`, for `sites`
        sites_ignore: As `ignore`, for `sites`
        sites_header_row: As `header_row`, for `sites`
        sites_sheet: As `sheet`, for `sites`
        sites_encoding: As `encoding`, for `sites`
    """

@overload
def rating(
    *,
    width: float = ...,
    radius: float = ...,
    trunnion_height: float = ...,
    upstream_depth: float | str | Sequence[float] | NDArray[np.float64] = ...,
    upstream_level: float | str | Sequence[float] | NDArray[np.float64] = ...,
    sill_elevation: float = ...,
    tailwater_depth: float | str | Sequence[float] | NDArray[np.float64] = ...,
    tailwater_level: float | str | Sequence[float] | NDArray[np.float64] = ...,
    opening: float | str | Sequence[float] | NDArray[np.float64] = ...,
    discharge: float | str | Sequence[float] | NDArray[np.float64] = ...,
    openings: float | str | Sequence[float] | NDArray[np.float64] = ...,
    gates: float = ...,
    canal_width: float = ...,
    upstream_datum: float = ...,
    tailwater_datum: float = ...,
    full_opening: float = ...,
    site: str = ...,
    model: str = "physics",
    units: Literal["si", "us"] = "si",
    extrapolate: bool = False,
    regime: Literal["auto", "free", "submerged"] = "auto",
    sites: object = None,
    as_of: str | None = None,
    layout: Literal["rows", "grid", "hec-ras"] | None = None,
    gate_name: str | None = None,
    sites_columns: str | None = None,
    sites_ignore: str | None = None,
    sites_header_row: float | None = None,
    sites_sheet: str | None = None,
    sites_encoding: str | None = None,
) -> polars.DataFrame:
    """A gate's table of discharge by opening and water level, or of opening by wanted flow.

    Takes the inputs of `discharge`, with lists for the opening, depths and levels. With a
    list of `discharge` in place of `opening`, each cell is the opening that passes it. A
    workbook also has a card to print. Give upstream_depth, or upstream_level and
    sill_elevation. Give tailwater_depth, or tailwater_level and sill_elevation (0 depth
    for a free outfall, or set regime=free).

    Args:
        width: Width of one gate (m or ft)
        radius: Radius of the gate's skin plate (m or ft)
        trunnion_height: Height of the trunnion pin above the sill (m or ft)
        upstream_depth: Upstream depth above the sill (m or ft): one value, a list such as
            1,1.5,2, or START:STOP:STEP
        upstream_level: Upstream water elevation (m or ft): one value, a list such as 1,1.5,2,
            or START:STOP:STEP
        sill_elevation: Elevation of the gate's sill (m or ft)
        tailwater_depth: Tailwater depth above the sill; 0 is a free outfall (m or ft): one
            value, a list such as 1,1.5,2, or START:STOP:STEP
        tailwater_level: Tailwater elevation (m or ft): one value, a list such as 1,1.5,2, or
            START:STOP:STEP
        opening: Vertical opening, from the sill to the lip, by default in even steps (m or
            ft): one value, a list such as 1,1.5,2, or START:STOP:STEP
        discharge: Wanted flows through all the gates, in place of `opening` (m3/s or cfs):
            one value, a list such as 1,1.5,2, or START:STOP:STEP
        openings: Each gate's own opening, with 0 for a closed one. On `opening`, those of the
            gates that are held while `gates` others move (m or ft): one value, a list
            such as 1,1.5,2, or START:STOP:STEP
        gates: Number of equal gates, all at the same opening. Default: 1
        canal_width: The canal's mean flow width at the structure; by default that of all the
            gates together (m or ft)
        upstream_datum: Elevation of the upstream gauge's zero, which is added to
            `upstream_level` (m or ft)
        tailwater_datum: Elevation of the tailwater gauge's zero, which is added to
            `tailwater_level` (m or ft)
        full_opening: The widest vertical opening that the hoist gives (m or ft)
        site: The structure's name. With `sites` it stands for all that is stated there
        model: The model that answers; `/models` describes each. Default: physics
        units: `si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and
            results. Default: si
        extrapolate: Answer outside the model's tested ranges, with status `extrapolated`
        regime: `auto` finds the regime by the physical threshold; the other values force it.
            Default: auto
        sites: A table of each `site`'s dimensions, gauge datums and model, with a dated row
            for each change
        as_of: The day of the cases, such as 2026-06-14, for dated `sites` and a calibration
            that drifts; by default their latest
        layout: `rows`: a row per case, the default for JSON. `grid`: a row per water level
            and a column per opening or wanted flow, the default otherwise. `hec-ras`: a
            row per opening and a column per upstream elevation, for one gate
        gate_name: Heads the workbook's card, at which the workbook then opens
        format: Give this document, as bytes
        sites_columns: As `columns`, for `sites`
        sites_ignore: As `ignore`, for `sites`
        sites_header_row: As `header_row`, for `sites`
        sites_sheet: As `sheet`, for `sites`
        sites_encoding: As `encoding`, for `sites`
    """

@overload
def rating(*file: object, format: str, **given: object) -> bytes: ...
