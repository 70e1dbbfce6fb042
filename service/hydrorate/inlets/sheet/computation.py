"""The tables with a row for each inlet: HEC-22's 19 columns, and the checks against limits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import above
from hydrorate.engine.units import AREA, FLOW, INTENSITY, LENGTH, TIME, UNIT_FLOW, VELOCITY
from hydrorate.hydraulics.gutter import Gutter
from hydrorate.inlets import flanking, limits, runoff
from hydrorate.inlets import glossary as g
from hydrorate.inlets.grates import GRATE_WIDTH
from hydrorate.inlets.road.table import STATION_AHEAD
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.inlets.sheet.labels import LABELS
from hydrorate.tables.printed.table import Field, Style, Table

_ALONG_THE_GUTTER = "An inlet also answers for the limits along its gutter."


def computation(inlets: Inlets, by_parts: Mask) -> Iterator[Table]:
    """One for each side. `by_parts` are the rows whose runoff has lines in another table."""
    field, results = inlets.field, inlets.results
    grate = inlets.used(GRATE_WIDTH)
    width = np.where(np.isnan(grate), inlets.used(g.GUTTER_WIDTH), grate)
    arriving = np.maximum(results["total_flow"] - results["own_flow"], 0.0)
    said = [it for it in results["message"].tolist() if it]
    footnotes = {message: number for number, message in enumerate(dict.fromkeys(said), 1)}
    rain = inlets.answered_or_given(g.INTENSITY_USED, g.RAINFALL_INTENSITY)
    kinds = [it or None for it in inlets.kinds.tolist()]
    slope = f"{inlets.symbol(LENGTH)}/{inlets.symbol(LENGTH)}"
    fields = (
        *inlets.names_and_stations(),
        field("Area A", inlets.given(g.DRAINED_AREA), AREA),
        field("Runoff coeff. C", inlets.given(g.RUNOFF_COEFFICIENT)),
        field("Time of conc. tc", inlets.answered_or_given(g.TIME_USED, g.INLET_TIME), TIME),
        field("Rainfall i", rain, INTENSITY),
        field("Runoff Q", results["own_flow"], FLOW),
        field(f"Grade SL ({slope})", inlets.given(g.LONGITUDINAL_SLOPE), decimals=4),
        field(f"Cross slope Sx ({slope})", inlets.used(g.CROSS_SLOPE), decimals=4),
        field("Previous bypass", arriving, FLOW),
        field("Total flow", results["total_flow"], FLOW),
        field("Depth d", results["curb_depth"], LENGTH, 3),
        field("Grate or gutter width W", width, LENGTH),
        field("Spread T", results["spread"], LENGTH),
        field("W/T", width / results["spread"], decimals=2),
        Field("Inlet type", [it or kind for it, kind in zip(inlets.names, kinds, strict=True)]),
        field("Intercepted Qi", results["captured"], FLOW),
        field("Bypass Qb", results["bypass"], FLOW),
        Field("Remarks", list(_remarks(inlets, by_parts, footnotes)), prose=True),
    )
    notes = (
        "The columns are those of the inlet spacing computation sheet in HEC-22's 3rd edition. "
        "Column 11 is 7 plus 10, 17 is 11 times the efficiency E, and 18 is 11 less 17. Figures "
        "are rounded only for display.",
        "A grade's sign tells which way the stations run. A grade of 0 is a sag, where d and T are "
        "those of the pond without the help of its flanking inlets.",
        *[_ALONG_THE_GUTTER] * bool(inlets.road),
    )
    whole = Table("Computation", "Computation sheet", fields, (), inlets.not_passing, numbered=True)
    for side, word in enumerate(inlets.sides):
        rows = np.flatnonzero(inlets.side_of == side)
        own = set(results["message"][rows].tolist())
        cited = (f"[{number}] {LABELS.within(it)}" for it, number in footnotes.items() if it in own)
        yield replace(
            whole.only(rows.tolist()),
            name=f"{whole.name} {word}".strip(),
            title=whole.title + (word and f", {word} gutter"),
            notes=[*cited, *notes],
        )


def _remarks(inlets: Inlets, by_parts: Mask, footnotes: dict[str, int]) -> Iterator[str]:
    results, gives_flow = inlets.results, ~np.isnan(inlets.given(g.GUTTER_FLOW))
    grades = inlets.given(g.LONGITUDINAL_SLOPE)
    for row, target in enumerate(inlets.targets.tolist()):
        status, message = results["status"][row], results["message"][row]
        in_sag, refused = inlets.in_sag[row], inlets.refused[row]
        parts = (
            inlets.verdicts[row] == "FAILS" and f"FAILS on {inlets.governing[row]}",
            "sag" if in_sag else not np.isnan(grades[row]) and inlets.roles[row],
            not refused and ("Q by parts" if by_parts[row] else gives_flow[row] and "Q as given"),
            f"to {inlets.ids[target]}" if target >= 0 else not in_sag and "end of run",
            "REFUSED" if refused else status != "ok" and status,
        )
        yield "; ".join(it for it in parts if it) + (f" [{footnotes[message]}]" if message else "")


def schedule(inlets: Inlets) -> Table:
    field, placed, on_plans = inlets.field, inlets.placed, []
    elevations = np.full(len(inlets), np.nan)
    if placed is not None:
        road = placed.street.road
        elevations = placed.street.runs.elevation_at(placed.sides, placed.stations)
        if road.sections.has(STATION_AHEAD):
            on_plans = [inlets.stations("On the plans", road.on_plans(placed.stations))]
    fields = (
        *on_plans,
        field("Gutter elevation", elevations / inlets.metre, LENGTH),
        Field("Name", inlets.names),
        Field("Inlet type", [kind or None for kind in inlets.kinds.tolist()]),
        field("Inlet length L", inlets.given(g.INLET_LENGTH), LENGTH),
        field("Grate width", inlets.used(GRATE_WIDTH), LENGTH),
        field("Opening height", inlets.used(g.OPENING_HEIGHT), LENGTH),
        Field("Cost", inlets.costs.tolist()),
        *inlets.verdict_fields(),
    )
    notes = ["Governed by: the limit that is nearest to breaking, or most broken."]
    notes += [_ALONG_THE_GUTTER] * bool(inlets.road)
    return inlets.table("Schedule", "Inlets and verdicts", fields, notes, inlets.not_passing)


def checks(inlets: Inlets) -> Table:
    field, results = inlets.field, inlets.results
    depression, width = inlets.used(g.GUTTER_DEPRESSION), inlets.used(g.GUTTER_WIDTH)
    section = Gutter(np.full(len(inlets), np.nan), inlets.used(g.CROSS_SLOPE), depression, width)
    gutter_slope = np.where(depression * width > 0, section.slope_at_curb, np.nan)
    fields = (
        field("Gutter slope Sw", gutter_slope, decimals=4),
        field("Velocity V", results["velocity"], VELOCITY, 2),
        field("Length for full capture LT", results["full_length"], LENGTH),
        field("Efficiency E", results["efficiency"]),
        field("Captured CA", results["ca_captured"], AREA),
        field("Spread T", results["spread"], LENGTH),
        field("Spread beside sag", results["approach_spread"], LENGTH),
        field("Allowed spread", inlets.given(g.MAX_SPREAD), LENGTH),
        _verdicts(inlets, "spread_ok", [(inlets.widest, inlets.given(g.MAX_SPREAD))]),
    )
    title = "Design storm: capture and spread"
    return inlets.table("Spread", title, fields, (), inlets.failing("spread_ok"))


def sags(inlets: Inlets) -> Table:
    field, results = inlets.field, inlets.results
    flankers: list[list[str]] = [[] for _ in inlets.ids]
    rises, style = inlets.given(flanking.RISE).tolist(), Style(3)
    for row in np.flatnonzero((inlets.roles == "flanking") & (inlets.targets >= 0)).tolist():
        rise = style.text(rises[row])
        words = rise and f", {rise} {inlets.symbol(LENGTH)} up"
        flankers[inlets.targets[row]].append(f"{inlets.ids[row]}{words}")
    fields = (
        Field("Flanking inlets", ["; ".join(it) or "none" for it in flankers], prose=True),
        field("Total flow", results["total_flow"], FLOW),
        field("Flow without flanking", results["pond_flow"], FLOW),
        field("Pond depth", results["curb_depth"], LENGTH, 3),
        field("Spills at depth", inlets.given(limits.SPILL_DEPTH), LENGTH, 3),
        field("Pond spread", results["spread"], LENGTH),
        field("Spread when blocked", results["blocked_spread"], LENGTH),
        field("Grade beside sag", inlets.used(g.APPROACH_GRADE), decimals=4),
        field("Share beside sag", inlets.used(g.APPROACH_SHARE)),
        field("Spread beside sag", results["approach_spread"], LENGTH),
        field("Allowed spread", inlets.given(g.MAX_SPREAD), LENGTH),
        *inlets.verdict_fields(),
    )
    notes = (
        "The pond is that of the sag's own inlet alone, so its Q is the flow without flanking, "
        "less any that spills. When that inlet is blocked, the two lowest flanking inlets share "
        "that flow as inlets in one pond; it is not computed without their heights above the sag.",
        "The gutter beside a sag carries the largest bypass that arrives plus that share of the "
        "sag's own runoff (column 7), or the next largest plus the rest if that is more.",
    )
    table = inlets.table("Sags", "Design storm: sags", fields, notes, inlets.not_passing)
    return table.only(np.flatnonzero(inlets.in_sag).tolist())


def check_storm_table(inlets: Inlets) -> Table:
    field, results = inlets.field, inlets.results
    spread, depth, product = map(inlets.given, limits.OF_THE_CHECK)
    spills = inlets.given(limits.SPILL_DEPTH)
    judged = [
        (results["chk_spread"], spread),
        (results["chk_depth"], np.fmin(depth, spills)),
        (results["chk_dv"], product),
    ]
    fields = (
        field("Rainfall i", results["chk_rain"], INTENSITY),
        field("Share", inlets.given(runoff.CHECK_SHARE)),
        field("Known flow", inlets.given(runoff.CHECK_FLOW), FLOW),
        field("Total flow", results["chk_flow"], FLOW),
        field("Spread", results["chk_spread"], LENGTH),
        field("Allowed spread", spread, LENGTH),
        field("Depth", results["chk_depth"], LENGTH, 3),
        field("Allowed depth", depth, LENGTH, 3),
        field("Spills at depth", spills, LENGTH, 3),
        field("Depth x velocity", results["chk_dv"], UNIT_FLOW),
        field("Allowed depth x velocity", product, UNIT_FLOW),
        _verdicts(inlets, "check_ok", judged),
    )
    notes = [
        "In a sag, spread and depth are the greater of the pond's and the gutter's beside it. The "
        "pond's Q is the total flow plus what its flanking inlets catch in this storm."
    ]
    return inlets.table("Check storm", "Check storm", fields, notes, inlets.failing("check_ok"))


def _verdicts(inlets: Inlets, name: str, shown: Sequence[tuple[Column, Column]]) -> Field:
    """`shown` are the row's figures with their limits. A road's inlet also answers for others."""
    here = np.any([above(*pair) for pair in shown], axis=0)
    over = np.where(here, "OVER LIMIT", "OVER LIMIT elsewhere along its gutter").tolist()
    cells = [
        "not checked" if ok is None else "within limit" if ok else over[row]
        for row, ok in enumerate(inlets.results[name].tolist())
    ]
    return Field("Verdict", cells)
