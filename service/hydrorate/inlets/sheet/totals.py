"""Where a street's water comes from, and where it goes."""

from collections.abc import Iterator

import numpy as np

from hydrorate.arrays import Mask
from hydrorate.engine.units import AREA, FLOW, LENGTH, Dimension
from hydrorate.inlets import glossary as g
from hydrorate.inlets.design import Alignment
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.tables.printed.table import Field, Table, station_style

_Line = tuple[str, float, Dimension]


def totals(inlets: Inlets) -> Table:
    lines = _of_road(inlets, inlets.road) if inlets.road else _of_rows(inlets)
    names, values, dimensions = zip(*lines, strict=True)
    fields = (
        Field("Total", names, prose=True),
        Field("Value", values, styles=[inlets.style(it) for it in dimensions]),
        Field("Unit", [inlets.symbol(it) for it in dimensions]),
    )
    notes = ["Flows are sums of the design storm's peaks, so they do not size a pipe."]
    if inlets.refused.any():
        notes.append("INCOMPLETE: the totals leave out the inlets that were refused.")
    return Table("Totals", "Totals", fields, notes)


def _sum(inlets: Inlets, name: str, where: Mask | bool = True) -> float:
    return float(inlets.results[name].sum(where=where & ~inlets.refused))


def _of_road(inlets: Inlets, road: Alignment) -> Iterator[_Line]:
    stations = road.given[g.STATION.name]
    surface = float(np.diff(stations) @ road.given[g.DRAINED_WIDTH.name][:-1])
    area = surface * inlets.size(LENGTH) ** 2 / inlets.size(AREA)
    to_inlets = float(inlets.given(g.DRAINED_AREA).sum())
    yield "Area that drains to inlets (column 3)", to_inlets, AREA
    yield "Area below the last inlets", max(area - to_inlets, 0.0), AREA
    yield "Area in all", area, AREA

    own, captured = _sum(inlets, "own_flow"), _sum(inlets, "captured")
    below = max(sum(road.leaving) - _sum(inlets, "bypass", inlets.targets < 0), 0.0)
    yield "Runoff to inlets (column 7)", own, FLOW
    yield "Runoff below the last inlets, which is in no row", below, FLOW
    yield "Runoff in all", own + below, FLOW
    yield "Intercepted (column 17)", captured, FLOW
    for end, station, flow in zip(("start", "end"), stations[[0, -1]], road.leaving, strict=True):
        place = station_style(inlets.units).text(float(station))
        yield f"Leaves the road at its {end}, station {place}", float(flow), FLOW
    yield "Intercepted and leaving", captured + float(sum(road.leaving)), FLOW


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
