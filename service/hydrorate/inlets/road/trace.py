"""The water at every station of a street, not only at its inlets."""

import numpy as np

from hydrorate.arrays import Column, Rows, blocks_of, merged
from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.inlets import dispatch
from hydrorate.inlets.design import Trace
from hydrorate.inlets.road.drainage import mean_rain
from hydrorate.inlets.road.placement import Placement
from hydrorate.inlets.road.street import Street
from hydrorate.inlets.storms import Storm


def trace(street: Street, storm: Storm, bypass: Column, intensity: Column) -> Trace:
    """For each row's `bypass` and `intensity` in that storm."""
    parts, first = [], 0
    for placement in street.placements:
        run, count = placement.drainage.run, len(placement.inlets)
        own = np.arange(first, first + count)[:: run.direction]
        sag = first + count if run.direction > 0 else first - 1
        foot = sag if run.ends_in_sag else own[-1] if count else -1
        owners = np.append(own, foot)
        if run.ends_in_sag:
            below = intensity[sag]
        else:
            seconds = np.array([placement.leaving.seconds])
            below = mean_rain(storm, [placement.last_catchment()], seconds, np.zeros(1))
        rain = np.append(intensity[own], below)
        parts.append(_along(placement, owners, bypass, rain))
        first += count + (run.ends_in_sag and run.direction > 0)
    stations, flow, grades, sections, inlets = map(np.concatenate, zip(*parts, strict=True))
    blocks = (
        (it, dispatch.water_of_flow(street.sections.at(sections[it], grades[it]), flow[it]))
        for it in blocks_of(len(flow), BLOCK_ROWS)
    )
    water = merged(len(flow), blocks)
    velocity = np.divide(flow, water["area"], out=np.zeros_like(flow), where=flow > 0)
    elevations = street.road.profile.elevation_at(stations)
    return Trace(stations, elevations, water["spread"], water["depth"], velocity, sections, inlets)


def _along(placement: Placement, owners: Rows, bypass: Column, rain: Column) -> list[np.ndarray]:
    """Two points for each stretch between nodes and inlets, since the water jumps at both."""
    drainage, run = placement.drainage, placement.drainage.run
    inlets = np.array([inlet.distance for inlet in placement.inlets])
    places = np.union1d(run.nodes, inlets)
    ends = np.column_stack([places[:-1], places[1:]]).ravel()
    cells = (run.nodes.searchsorted(places[1:]) - 1).repeat(2)
    reach = inlets.searchsorted(places[1:]).repeat(2)

    starts, arriving = np.append(0.0, inlets), np.append(0.0, bypass[owners[:-1]])
    paved = drainage.paved_to(ends) - drainage.paved_to(starts)[reach]
    flow = arriving[reach] + rain[reach] * paved

    share = (ends - run.nodes[cells]) / np.diff(run.nodes)[cells]
    grades = run.grades[0, cells] + share * (run.grades[1] - run.grades[0])[cells]
    columns = (run.top + run.direction * ends, flow, grades, run.sections[cells], owners[reach])
    return [column[:: run.direction] for column in columns]
