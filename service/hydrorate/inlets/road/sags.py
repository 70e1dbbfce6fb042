"""The low points: how deep each may pond, and what its inlets take at that depth."""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.hydraulics.profile import FLANKING_RISE
from hydrorate.inlets import dispatch, limits
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.catalog import Catalog
from hydrorate.inlets.road.road import MOST_INLETS, Road, too_many
from hydrorate.inlets.road.runs import Foot, Runs

# A sag's three inlets may stand this close.
CLEAR = 0.05
_HALVINGS = 24


@dataclass(frozen=True)
class Sags:
    """`runs` has each one's two, and `brims` the depth at which it would spill over a high point.

    `depths` are those allowed, by storm, and `capacities` what each entry then takes, by storm, sag
    and entry. By run, `of_run` is its sag or -1, `ponds` how far the allowed pond reaches up it,
    `flanks` where HEC-22 puts a flanking inlet, and `need_flanking` whether it has room for one.
    """

    runs: Rows
    stations: Column
    sections: Rows
    slopes: Column
    brims: Column
    depths: Column
    capacities: Column
    of_run: Rows
    ponds: Column
    flanks: Column
    need_flanking: Mask

    def __len__(self) -> int:
        return len(self.stations)


def sags_of(road: Road, runs: Runs, catalog: Catalog) -> Sags:
    pairs = np.flatnonzero(runs.endings == Foot.SAG).reshape(-1, 2)
    sides, stations, count = runs.sides[pairs[:, 0]], runs.feet[pairs[:, 0]], len(pairs)
    if count > MOST_INLETS:
        raise too_many()
    sections = road.rows_at(stations + 1e-6)
    slopes, low = road.slope_at(sides, stations, sections), runs.elevation_at(sides, stations)
    inside = runs.tops[pairs] + 1e-6 * runs.directions[pairs]
    rims = runs.elevation_at(sides[:, None], inside).min(axis=1)
    brims = np.maximum(rims - low, 1e-6)
    level = catalog.site(sections, slopes, np.zeros(count), None)
    depths = np.array([limits.deepest(level, it, brims)[0] for it in range(len(road.storms))])

    of_run = np.full(len(runs), -1)
    of_run[pairs] = np.arange(count)[:, None]
    ponds, flanks = np.zeros((2, len(runs)))
    needs = np.zeros(len(runs), bool)
    if road.sections.options[t.FLANKING]:
        for reach, share in ((ponds, 1.0), (flanks, FLANKING_RISE)):
            reach[pairs] = _reach(runs, pairs, (low + share * depths[0])[:, None])
        lengths = catalog.lengths(np.flatnonzero(catalog.in_sag), sections[:, None])
        shortest = lengths.min(axis=1, initial=np.inf)[:, None]
        signed = runs.feet[pairs] * runs.directions[pairs]
        nearest = signed - np.floor((signed - (shortest + CLEAR)) / road.step + 1e-9) * road.step
        room = np.abs(runs.tops - runs.feet)[pairs] - 1.5 * shortest
        needs[pairs] = (nearest < ponds[pairs]) & (nearest <= room)
    if road.sections.options[t.PLACE] and count + needs.sum() > MOST_INLETS:
        raise too_many()

    sag, entry = (it.ravel() for it in np.indices((count, len(catalog))))
    usable = catalog.in_sag[entry]
    catalog.check(sections[sag[usable]], entry[usable], in_sag=True)
    site = catalog.site(sections[sag], slopes[sag], np.zeros(len(sag)), entry)
    capacities = np.array(
        [np.where(np.isinf(it[sag]), np.inf, dispatch.sag_capacity(site, it[sag])) for it in depths]
    ).reshape(len(depths), count, len(catalog))
    return Sags(
        pairs, stations, sections, slopes, brims, depths, capacities, of_run, ponds, flanks, needs
    )


def _reach(runs: Runs, rows: Rows, levels: Column) -> Column:
    """How far above its foot each run comes up to a level."""
    near, far = np.zeros(rows.shape), np.abs(runs.tops - runs.feet)[rows]
    for _ in range(_HALVINGS):
        middle = (near + far) / 2
        stations = runs.feet[rows] - runs.directions[rows] * middle
        under = runs.elevation_at(runs.sides[rows], stations) < levels
        near, far = np.where(under, middle, near), np.where(under, far, middle)
    return near
