"""The lines that make up an inlet's runoff, where that is more than its row's C i A."""

from collections import defaultdict
from collections.abc import Iterator
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Mask
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import AREA, FLOW, INTENSITY, TIME
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows, links, runoff
from hydrorate.inlets.equations import RUNOFF
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.tables.printed.table import Field, Table


class _Line(NamedTuple):
    """In the caller's units. `paved` is C times the area."""

    source: str
    area: float = nan
    paved: float = nan
    minutes: float = nan
    share: float = nan
    known: float = nan
    rain: float = nan
    flow: float = nan


def parts(inlets: Inlets) -> tuple[Table, Mask]:
    """The table, and the inlets that are in it."""
    entering: dict[int, list[_Line]] = defaultdict(list)
    for row, line in (*_inflows(inlets), *_crossings(inlets)):
        entering[row].append(line)
    listed = (inlets.given(runoff.KNOWN_FLOW) > 0) | np.isin(range(len(inlets)), list(entering))
    listed |= np.abs(inlets.given(runoff.AREA_SHARE) - 1) > 1e-9
    found = [
        (inlets.ids[row], line)
        for row in np.flatnonzero(listed).tolist()
        for line in _summed(inlets, row, entering[row])
    ]
    found += [("no inlet", line) for line in entering[-1]]
    numbers = np.array([line[1:] for _, line in found]).reshape(-1, len(_Line._fields) - 1)
    area, paved, minutes, share, known, rain, flow = numbers.T
    fields = (
        Field("Inlet", [name for name, _ in found]),
        Field("Source", [line.source for _, line in found], prose=True),
        inlets.field("Area A", area, AREA),
        inlets.field("Runoff coeff. C", paved / area),
        inlets.field("CA", paved, AREA),
        inlets.field("Time", minutes, TIME),
        inlets.field("Share", share, decimals=4),
        inlets.field("Rainfall i", rain, INTENSITY),
        inlets.field("Known flow", known, FLOW),
        inlets.field("Runoff Q", flow, FLOW),
    )
    notes = (
        f"In all, {RUNOFF.us if inlets.units == 'us' else RUNOFF.si}, times the share, plus the "
        "known flow. That is column 7.",
        "The share is how much of CA counts at the time that gives the largest flow. An area whose "
        "own time is longer counts as the one time over the other."
        + (" Pavement counts as far up as its water arrives in that time." if inlets.road else ""),
        "Columns 3 and 4 hold the inflows' areas too."
        if inlets.road
        else "Columns 3 and 4 are of the inlet's own area alone, whose share is as given.",
    )
    return Table("Runoff", "Runoff by parts", fields, notes).without_empty_fields(), listed


def _inflows(inlets: Inlets) -> Iterator[tuple[int, _Line]]:
    if (table := inlets.design.options[runoff.INFLOWS]) is None:
        return
    columns, placed = table.columns, inlets.placed
    if placed is None:
        rows = links.rows_named(columns[g.INLET_ID.name], np.array(inlets.ids, object))
        places = [""] * len(rows)
    else:
        rows = placed.below(placed.street.runoff.inflows.astype(float))
        places = [f" at {inlets.place(it)}" for it in placed.street.road.inflows[g.STATION]]
    names = columns.get(inflows.NAME.name, [None] * len(rows))
    area, c, minutes, flow = (
        columns.get(it.name, np.full(len(rows), nan))
        for it in (g.DRAINED_AREA, g.RUNOFF_COEFFICIENT, inflows.OWN_TIME, inflows.FLOW)
    )
    for at, row in enumerate(rows.tolist()):
        source = f"{names[at] or 'Inflow'}{places[at]}"
        yield row, _Line(source, area[at], c[at] * area[at], minutes[at], known=flow[at])


def _crossings(inlets: Inlets) -> Iterator[tuple[int, _Line]]:
    if (placed := inlets.placed) is None:
        return
    for run, node in zip(*placed.street.crossings, strict=True):
        if node >= 0 and (flow := placed.feet[0, run] / inlets.cumec) > 0:
            source = f"Across the road at {inlets.place(placed.street.runs.feet[run])}"
            yield int(placed.below(np.array([node], float))[0]), _Line(source, known=flow)


def _summed(inlets: Inlets, row: int, entering: list[_Line]) -> list[_Line]:
    """The inlet's own lines, those that enter, and their sum."""

    def given(item: Quantity) -> float:
        return float(inlets.given(item)[row])

    def total(lines: list[_Line], name: str) -> float:
        return float(np.nansum([getattr(it, name) for it in lines]))

    area = given(g.DRAINED_AREA)
    paved, minutes = area * given(g.RUNOFF_COEFFICIENT), given(g.INLET_TIME)
    tc, rain, flow = (float(inlets.results[it][row]) for it in ("tc", "rain_rate", "own_flow"))
    if inlets.road:
        own = [_Line("Pavement", area - total(entering, "area"), paved - total(entering, "paved"))]
    elif isnan(paved * rain) and not isnan(given(g.GUTTER_FLOW)):
        own = [_Line("Own flow", known=given(g.GUTTER_FLOW))]
    else:
        source = "Own area" if isnan(given(g.GUTTER_FLOW)) else "Own area, with its flow as given"
        own = [_Line(source, area, paved, minutes, given(runoff.AREA_SHARE))]
    if not inlets.road and given(runoff.KNOWN_FLOW) > 0:
        own.append(_Line("Known flow", known=given(runoff.KNOWN_FLOW)))
    area, paved, known = (total(own + entering, it) for it in ("area", "paved", "known"))
    # `route` has no result for the share of its inflows, so it is read from the flow.
    whole = paved * inlets.size(AREA) * rain * inlets.size(INTENSITY) / inlets.cumec
    share = (flow - known) / whole if whole > 0 else nan
    return [*own, *entering, _Line("In all", area, paved, tc, share, known, rain, flow)]
