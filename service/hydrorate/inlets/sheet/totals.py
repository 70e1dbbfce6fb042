"""Where a street's water comes from, and where it goes."""

from collections.abc import Iterator

import numpy as np

from hydrorate.arrays import Mask
from hydrorate.engine.units import AREA, FLOW, Dimension
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.runs import Foot
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.tables.printed.table import Field, Table

_Line = tuple[str, float, Dimension]


def totals(inlets: Inlets) -> Table:
    lines = _of_rows(inlets) if inlets.placed is None else _of_road(inlets, inlets.placed)
    names, values, dimensions = zip(*lines, strict=True)
    fields = (
        Field("Total", names, prose=True),
        Field("Value", values, styles=[inlets.style(it) for it in dimensions]),
        Field("Unit", [inlets.symbol(it) for it in dimensions]),
    )
    notes = ["Flows are sums of the design storm's peaks, so they do not size a pipe."]
    if inlets.refused.any():
        notes.append("INCOMPLETE: the columns' sums leave out the inlets that were refused.")
    return Table("Totals", "Totals", fields, notes)


def _sum(inlets: Inlets, name: str, where: Mask | bool = True) -> float:
    return float(inlets.results[name].sum(where=where & ~inlets.refused))


def undrained(inlets: Inlets) -> dict[str, float]:
    """The low points that have no inlet, each with the flow that gathers there."""
    if (placed := inlets.placed) is None:
        return {}
    runs, pairs = placed.street.runs, placed.street.sags.runs[placed.of_sags < 0]
    flows = placed.feet[0, pairs].sum(axis=1) / inlets.cumec
    places = map(inlets.place, runs.feet[pairs[:, 0]], runs.sides[pairs[:, 0]])
    return dict(zip(places, flows.tolist(), strict=True))


def _of_road(inlets: Inlets, placed: Placed) -> Iterator[_Line]:
    street, found, rows = placed.street, placed.catchments, placed.of_catchments
    to_inlets = float(inlets.given(g.DRAINED_AREA).sum())
    below = float(found.area[rows < 0].sum()) / inlets.size(AREA)
    yield "Area that drains to inlets (column 3)", to_inlets, AREA
    yield "Area below the last inlets", below, AREA
    yield "Area in all", to_inlets + below, AREA

    size, (senders, nodes) = inlets.cumec, street.crossings
    flows, feet = (found.rained[0] + found.known[0]) / size, placed.feet[0] / size
    to_refused = flows[np.append(inlets.refused, False)[rows]].sum()
    sources = {
        "Runoff to inlets (column 7)": _sum(inlets, "own_flow"),
        "Runoff below the last inlets, which is in no row": flows[rows < 0].sum(),
    }
    if (crossing := feet[senders[nodes >= 0]].sum()) > 0:
        sources["Less what crosses the road, and is counted again there"] = -crossing
    ends = {"Intercepted (column 17)": _sum(inlets, "captured")}
    if inlets.refused.any():
        sources["Runoff to refused inlets"] = to_refused
        arriving = _sum(inlets, "bypass", np.append(inlets.refused, False)[inlets.targets])
        last = (inlets.refused & (inlets.targets < 0))[placed.of_layout]
        ends["Stays at refused inlets"] = (
            to_refused + arriving - placed.bypass[0, last].sum() / size
        )
    limits = street.road.sections[g.STATION][[0, -1]]
    for foot, station in zip((Foot.START, Foot.END), limits, strict=True):
        words = f"Leaves the road at its {foot.name.lower()}, {inlets.place(station)}"
        ends[words] = placed.ending_at(foot) / size
    for run in senders[nodes < 0]:
        place = inlets.place(street.runs.feet[run], street.runs.sides[run])
        ends[f"Leaves the gutter where the cross slope reverses, {place}"] = feet[run]
    for place, flow in undrained(inlets).items():
        ends[f"Ponds at a low point with NO INLET, {place}"] = flow
    for lines, total in ((sources, "Runoff in all"), (ends, "Intercepted and leaving")):
        yield from ((name, float(flow), FLOW) for name, flow in lines.items())
        yield total, float(sum(lines.values())), FLOW


def _of_rows(inlets: Inlets) -> Iterator[_Line]:
    answered, areas = ~inlets.refused, inlets.given(g.DRAINED_AREA)
    known = answered & ~np.isnan(areas)
    if known.any():
        which = "in all" if known[answered].all() else "of the inlets that give one"
        yield f"Area {which} (column 3)", float(areas[known].sum()), AREA
    yield "Runoff in all (column 7)", _sum(inlets, "own_flow"), FLOW
    captured, ends = _sum(inlets, "captured"), inlets.targets < 0
    yield "Intercepted (column 17)", captured, FLOW
    for row in np.flatnonzero(ends & answered & ~inlets.in_sag).tolist():
        yield f"Leaves past inlet {inlets.ids[row]}", float(inlets.results["bypass"][row]), FLOW
    lost = ~ends & inlets.refused[inlets.targets]
    if (lost & answered).any():
        yield "Goes on to refused inlets", _sum(inlets, "bypass", lost), FLOW
    yield "Intercepted and leaving", captured + _sum(inlets, "bypass", ends | lost), FLOW
