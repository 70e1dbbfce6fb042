"""The inlets that must stand where the caller says."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.units import LENGTH
from hydrorate.errors import Refused
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.catalog import Catalog
from hydrorate.inlets.road.points import station_text
from hydrorate.inlets.road.road import SAME_STATION, Road
from hydrorate.inlets.road.runs import Foot, Runs


@dataclass(frozen=True)
class Given:
    """`entries` are -1 where the search chooses. One that covers a low point is `in_sag`."""

    runs: Rows
    stations: Column
    entries: Rows
    ids: NDArray[np.object_]
    in_sag: Mask

    def __len__(self) -> int:
        return len(self.runs)


def given_of(road: Road, runs: Runs, catalog: Catalog) -> Given:
    table, size = road.inlets, road.sections.unit(LENGTH).in_si
    fixed = np.unique(road.parameters.get(t.FIXED.name, ())) * size
    unnamed = np.full(len(fixed) * road.sides, None)
    sides = np.append(road.sides_of(table), np.arange(road.sides).repeat(len(fixed)))
    stations = np.append(table[g.STATION], np.tile(fixed, road.sides))
    ids = np.append(table.labels(g.INLET_ID), unnamed)
    entries = catalog.named(np.append(table.labels(t.ENTRY), unnamed))
    on = runs.at(sides, stations)
    for row in np.flatnonzero((on < 0) & (np.not_equal(ids, np.array(None)) | (road.sides == 1))):
        words = "an inlet is given where the pavement falls away from the curb"
        raise road.refusal(stations[row], words, _field(ids[row]), "conflict")
    for row in np.flatnonzero((entries < 0) & (not road.sections.options[t.PLACE])):
        words = "an inlet has no name from the catalogue, which place=false needs"
        raise road.refusal(stations[row], words, _field(ids[row]), "missing")
    for name, count in Counter(table.labels(g.INLET_ID)).items():
        if count > 1:
            raise Refused(f"inlets has the id {name[:60]!r} twice", t.GIVEN.name, "broken_link")

    order = np.lexsort((stations, sides))
    order = order[on[order] >= 0]
    on, sides, entries = (it[order] for it in (on, sides, entries))
    stations, ids = stations[order], ids[order]
    lengths = catalog.lengths(entries, road.rows_at(stations))
    lengths = np.where(entries < 0, catalog.all_lengths[0], lengths)
    reach = (lengths[:-1] + lengths[1:]) / 2 - SAME_STATION
    for row in np.flatnonzero((np.diff(sides) == 0) & (np.diff(stations) < reach)):
        other = station_text(road.sections, stations[row + 1])
        words = f"the inlet would overlap the one at {other}"
        raise road.refusal(stations[row], words, _field(ids[row]), "conflict")
    away = np.abs(stations - runs.feet[on])
    covering = np.flatnonzero((runs.endings[on] == Foot.SAG) & (away < lengths / 2 + SAME_STATION))
    # Of two that meet over a low point, the nearer is the sag's own.
    covering = covering[np.argsort(away[covering], kind="stable")]
    first_runs = on[covering] - (runs.directions[on[covering]] < 0)
    in_sag = np.isin(np.arange(len(on)), covering[np.unique(first_runs, return_index=True)[1]])
    ends = np.sort([runs.tops[on], runs.feet[on]], axis=0)
    return Given(on, np.clip(stations, *ends).round(7), entries, ids, in_sag)


def _field(inlet_id: str | None) -> str:
    return t.FIXED.name if inlet_id is None else t.GIVEN.name
