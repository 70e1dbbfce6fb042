"""The design storm's water all along the gutters."""

from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.inlets import dispatch
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road.gutters import at
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.runs import is_level


class Trace(NamedTuple):
    """In SI, by run and then by rising station. An inlet's station comes twice.

    `spreads` and `depths` are NaN where the pavement is too nearly level across to have them.
    """

    sides: Rows
    runs: Rows
    stations: Column
    elevations: Column
    flows: Column
    spreads: Column
    depths: Column
    allowed: Column


def trace(placed: Placed) -> Trace:
    street, layout = placed.street, placed.layout
    gutters = street.gutters
    reached = np.union1d(np.arange(len(gutters)), layout.places)
    flows = np.append(layout.flows_at(reached, placed.bypass)[0], placed.bypass[0])
    places = np.append(reached, layout.places)
    runs = gutters.runs_at(places)
    order = np.lexsort(np.array([np.arange(len(runs)), places]) * street.runs.directions[runs])
    order = order[np.argsort(runs[order], kind="stable")]
    places, flows, runs = places[order], flows[order], runs[order]
    site, sides = street.site(places, None), street.runs.sides[runs]
    stations = at(gutters.stations, places)
    with np.errstate(all="ignore"):
        water = dispatch.water_of_flow(site, flows)
    level = is_level(site[g.CROSS_SLOPE])
    spreads, depths = (np.where(level, np.nan, water[it]) for it in ("spread", "depth"))
    elevations = street.runs.elevation_at(sides, stations)
    return Trace(sides, runs, stations, elevations, flows, spreads, depths, site[g.MAX_SPREAD])
