"""The tables with a row for each inlet: HEC-22's 19 columns, and the checks against limits."""

from collections.abc import Iterator

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.units import AREA, FLOW, INTENSITY, LENGTH, TIME, UNIT_FLOW, VELOCITY
from hydrorate.hydraulics.gutter import Gutter
from hydrorate.inlets import check_storm
from hydrorate.inlets import glossary as g
from hydrorate.inlets.grates import GRATE_WIDTH
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.tables.printed.table import Field, Table

VERDICTS = {False: "OVER LIMIT", True: "within limit", None: "not checked"}


def computation(inlets: Inlets) -> Table:
    field, results = inlets.field, inlets.results
    grate = inlets.used(GRATE_WIDTH)
    width = np.where(np.isnan(grate), inlets.used(g.GUTTER_WIDTH), grate)
    arriving = np.maximum(results["total_flow"] - results["own_flow"], 0.0)
    slope = f"{inlets.symbol(LENGTH)}/{inlets.symbol(LENGTH)}"
    fields = (
        *inlets.names_and_stations(),
        field("Area A", inlets.given(g.DRAINED_AREA), AREA),
        field("Runoff coeff. C", inlets.given(g.RUNOFF_COEFFICIENT)),
        field("Time of conc. tc", inlets.answered_or_given(g.TIME_USED, g.INLET_TIME), TIME),
        field(
            "Rainfall i",
            inlets.answered_or_given(g.INTENSITY_USED, g.RAINFALL_INTENSITY),
            INTENSITY,
        ),
        field("Runoff Q", results["own_flow"], FLOW),
        field(f"Grade SL ({slope})", inlets.given(g.LONGITUDINAL_SLOPE), decimals=4),
        field(f"Cross slope Sx ({slope})", inlets.used(g.CROSS_SLOPE), decimals=4),
        field("Previous bypass", arriving, FLOW),
        field("Total flow", results["total_flow"], FLOW),
        field("Depth d", results["curb_depth"], LENGTH, 3),
        field("Grate or gutter width W", width, LENGTH),
        field("Spread T", results["spread"], LENGTH),
        field("W/T", width / results["spread"], decimals=2),
        Field("Inlet type", [kind or None for kind in inlets.kinds.tolist()]),
        field("Intercepted Qi", results["captured"], FLOW),
        field("Bypass Qb", results["bypass"], FLOW),
        Field("Remarks", list(_remarks(inlets)), prose=True),
    )
    notes = (
        "Column 11 is 7 plus 10, and 18 is 11 less 17. Figures are rounded only for display.",
        "A grade's sign tells which way the stations run. A grade of 0 is a sag, where d and T are "
        "those of the pond.",
    )
    refused = frozenset(np.flatnonzero(inlets.refused).tolist())
    stressed = inlets.failing("spread_ok") | inlets.failing("check_ok") | refused
    return Table("Computation", "Computation sheet", fields, notes, stressed, numbered=True)


def _remarks(inlets: Inlets) -> Iterator[str]:
    results, gives_flow = inlets.results, ~np.isnan(inlets.given(g.GUTTER_FLOW))
    grades = inlets.given(g.LONGITUDINAL_SLOPE)
    too_wide, fails_check = inlets.failing("spread_ok"), inlets.failing("check_ok")
    roles = inlets.road.roles if inlets.road else np.where(inlets.in_sag, "sag", "grade").tolist()
    for row, target in enumerate(inlets.targets.tolist()):
        status, message = results["status"][row], results["message"][row]
        parts = (
            row in too_wide and f"SPREAD {VERDICTS[False]}",
            row in fails_check and f"CHECK STORM {VERDICTS[False]}",
            not np.isnan(grades[row]) and roles[row],
            gives_flow[row] and not inlets.refused[row] and "Q as given",
            target >= 0 and f"bypass to {inlets.ids[target]}",
            target < 0 and not inlets.in_sag[row] and "end of run",
            f"status {status}: {message}" if message else f"status {status}",
        )
        yield "; ".join(part for part in parts if part)


def checks(inlets: Inlets) -> Table:
    field, results = inlets.field, inlets.results

    def in_sags(values: Column) -> Column:
        return np.where(inlets.in_sag, values, np.nan)

    depression, width = inlets.used(g.GUTTER_DEPRESSION), inlets.used(g.GUTTER_WIDTH)
    section = Gutter(np.full(len(inlets), np.nan), inlets.used(g.CROSS_SLOPE), depression, width)
    gutter_slope = np.where(depression * width > 0, section.slope_at_curb, np.nan)
    names, stations = inlets.names_and_stations()
    fields = (
        stations,
        *([field("Gutter elevation", inlets.road.elevations, LENGTH)] if inlets.road else []),
        field("Inlet length L", inlets.given(g.INLET_LENGTH), LENGTH),
        field("Gutter slope Sw", gutter_slope, decimals=4),
        field("Velocity V", results["velocity"], VELOCITY, 2),
        field("Length for full capture LT", results["full_length"], LENGTH),
        field("Efficiency E", results["efficiency"]),
        field("Captured CA", results["ca_captured"], AREA),
        field("Spread T", results["spread"], LENGTH),
        field("Grade beside sag", in_sags(inlets.used(g.APPROACH_GRADE)), decimals=4),
        field("Share beside sag", in_sags(inlets.used(g.APPROACH_SHARE))),
        field("Spread beside sag", results["approach_spread"], LENGTH),
        field("Allowed spread", inlets.given(g.MAX_SPREAD), LENGTH),
        _verdicts(inlets, "spread_ok"),
    )
    notes = (
        f"Spread beside sag: {g.APPROACH_SPREAD.description.partition(';')[0].lower()}. "
        f"Share beside sag: {g.APPROACH_SHARE.description.lower()}.",
    )
    return Table(
        "Spread",
        "Design storm: capture and spread",
        (names, *(it for it in fields if not it.is_empty)),
        notes if inlets.in_sag.any() else (),
        inlets.failing("spread_ok"),
    )


def check_storm_table(inlets: Inlets) -> Table:
    field, results = inlets.field, inlets.results
    spread, depth, product = map(inlets.given, check_storm.LIMITS)
    names, stations = inlets.names_and_stations()
    fields = (
        stations,
        field("Rainfall i", _check_rainfall(inlets), INTENSITY),
        field("Total flow", results["chk_flow"], FLOW),
        field("Spread", results["chk_spread"], LENGTH),
        field("Allowed spread", spread, LENGTH),
        field("Depth", results["chk_depth"], LENGTH, 3),
        field("Allowed depth", depth, LENGTH, 3),
        field("Depth x velocity", results["chk_dv"], UNIT_FLOW),
        field("Allowed depth x velocity", product, UNIT_FLOW),
        _verdicts(inlets, "check_ok"),
    )
    notes = ["In a sag, spread and depth are the greater of the pond's and the gutter's beside it."]
    if inlets.road:
        notes.append("An inlet also fails if a limit is broken anywhere along its gutter.")
    shown = (names, *(it for it in fields if not it.is_empty))
    return Table("Check storm", "Check storm", shown, notes, inlets.failing("check_ok"))


def _check_rainfall(inlets: Inlets) -> Column:
    """No result holds it, so the storm's curve is read at the result `tc`."""
    given, idf = inlets.given(g.CHECK_INTENSITY), inlets.storms[1].idf
    if idf is None:
        return given
    read = idf(inlets.results["tc"] * inlets.size(TIME)) / inlets.size(INTENSITY)
    return np.where(np.isnan(read), given, read)


def _verdicts(inlets: Inlets, name: str) -> Field:
    return Field("Verdict", [VERDICTS[it] for it in inlets.results[name].tolist()])
