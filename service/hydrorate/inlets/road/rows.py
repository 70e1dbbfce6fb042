"""A layout's inlets as `route` takes them. Each row is whole, so that it needs nothing else."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column
from hydrorate.engine.quantities import Quantity
from hydrorate.inlets import flanking, inflows, limits, runoff
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road.gutters import cells_of
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.route import ROUTE


def route_inputs(placed: Placed) -> dict[str, NDArray[Any]]:
    """In the caller's units."""
    street = placed.street
    site = street.site(placed.places, placed.entries)
    own = {it.name: values for it, values in (_water(placed) | _slopes(placed)).items()}
    in_si = {**{it: site.columns[it] for it in site.columns if it != g.STATION.name}, **own}
    columns: dict[str, NDArray[Any]] = {
        g.INLET_ID.name: placed.ids,
        g.BYPASS_TO.name: np.append(placed.ids, np.array([None]))[placed.targets],
        g.ROLE.name: g.ROLE.column(placed.roles),
    }
    for name, item in ROUTE.inputs.items():
        if name in in_si:
            size = site.unit(item.dimension).in_si if isinstance(item, Quantity) else 1.0
            columns[name] = tidy(in_si[name] / size)
    return {name: columns[name] for name in ROUTE.inputs if name in columns}


def tidy(values: Column) -> Column:
    """Without the noise of sums and conversions, so that a steady value comes back as given."""
    return np.array([float(f"{value:.11g}") for value in values.tolist()])


def _water(placed: Placed) -> dict[Quantity, Column]:
    street, found, drained = placed.street, placed.catchments, placed.of_catchments >= 0
    rows = placed.of_catchments[drained]
    site = street.road.sections.subset(street.gutters.sections[cells_of(placed.places)])

    def summed(values: Column) -> Column:
        return np.bincount(rows, values[drained], len(placed)).astype(float)

    area, paved, seconds = summed(found.area), summed(found.paved), np.full(len(placed), np.inf)
    np.minimum.at(seconds, rows, found.seconds[drained])
    c = np.where(paved > 0, np.minimum(paved / area, 1.0), site[g.RUNOFF_COEFFICIENT])
    columns = {g.DRAINED_AREA: np.where(paved > 0, area, 0.0), g.RUNOFF_COEFFICIENT: c}
    if any(it.idf for it in street.road.storms):
        columns[g.INLET_TIME] = seconds
    for number, storm in enumerate(street.road.storms):
        share, known = runoff.SHARES[number], runoff.KNOWN_FLOWS[number]
        coefficient = storm.coefficient(c, site[inflows.CHECK_FACTOR])
        rain = summed(found.rained[number]) / (coefficient * area)
        columns[storm.intensity] = np.where(paved > 0, rain, site[storm.intensity])
        if storm.idf:
            columns[storm.intensity] = storm.idf(seconds)
            shares = np.where(paved > 0, rain / storm.idf(seconds), 1.0)
            if not np.allclose(shares, 1.0, rtol=1e-9, atol=0):
                columns[share] = shares
        if found.known.any():
            columns[known] = summed(found.known[number]).round(13)
    return columns


def _slopes(placed: Placed) -> dict[Quantity, Column]:
    street, layout, found = placed.street, placed.layout, placed.catchments
    sags, drained = street.sags, placed.of_sags >= 0
    grades = street.site(placed.places, None)[g.LONGITUDINAL_SLOPE]
    own = (found.rained[0] + found.known[0])[len(layout.places) :][sags.runs]
    passed = np.append(placed.bypass[0], 0.0)[layout.last_of_runs[sags.runs]]
    shares = np.take_along_axis(own, passed.argmax(axis=1)[:, None], 1)[:, 0] / own.sum(axis=1)

    def in_sags(values: Column) -> Column:
        column = np.full(len(placed), np.nan)
        column[placed.of_sags[drained]] = values[drained]
        return column

    signed = -street.runs.directions[placed.runs] * grades
    return {
        g.LONGITUDINAL_SLOPE: np.where(placed.in_sag, 0.0, signed),
        g.APPROACH_GRADE: np.where(placed.in_sag, grades, np.nan),
        g.APPROACH_SHARE: in_sags(np.nan_to_num(shares, nan=1.0)),
        limits.SPILL_DEPTH: in_sags(sags.brims),
        flanking.RISE: np.where(placed.flanks, street.rises(placed.places), np.nan),
    }
