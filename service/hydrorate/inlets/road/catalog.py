"""The inlets that a road may have. Without a catalogue there is one, that of its sections."""

from collections import ChainMap
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.further import check_none_refused, rows_of
from hydrorate.engine.verdicts import Verdicts
from hydrorate.errors import Refused
from hydrorate.inlets import any_inlet
from hydrorate.inlets import glossary as g
from hydrorate.inlets.kinds import INLET_TYPE
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.road import Road

MOST_ENTRIES = 50
NO_ENTRY = -1
# A level section would hold no water at all.
_FLATTEST = 1e-4
_SHORTEST_INLET = 0.3
_NO_CATALOG = (
    "there is no catalog to say what that is; give one, or leave the names out if every inlet is "
    "the section's own"
)


@dataclass(frozen=True)
class Catalog:
    """`rows` are the catalogue's own, of which there may be none."""

    road: Road
    rows: Cases

    def __len__(self) -> int:
        return max(len(self.rows), 1)

    @cached_property
    def costs(self) -> Column:
        return self.rows[t.COST] if len(self.rows) else np.ones(1)

    @cached_property
    def on_grade(self) -> Mask:
        return ~self.rows.chose(t.USE, "sag") if len(self.rows) else np.ones(1, bool)

    @cached_property
    def in_sag(self) -> Mask:
        return ~self.rows.chose(t.USE, "grade") if len(self.rows) else np.ones(1, bool)

    def lengths(self, entries: Rows, sections: Rows) -> Column:
        """How much of the curb they take up."""
        own = self.rows if len(self.rows) else self.road.sections
        lengths = own[g.INLET_LENGTH][entries if len(self.rows) else sections]
        shape = np.broadcast_shapes(entries.shape, sections.shape)
        return np.broadcast_to(np.maximum(lengths, _SHORTEST_INLET), shape)

    @cached_property
    def all_lengths(self) -> Column:
        return np.unique(self.lengths(*np.ix_(range(len(self)), range(len(self.road.sections)))))

    def site(self, sections: Rows, slopes: Column, grades: Column, entries: Rows | None) -> Cases:
        """The road at some places, with an inlet at each if there are `entries`."""
        road = self.road.sections.subset(sections)
        own = {g.CROSS_SLOPE.name: np.maximum(slopes, _FLATTEST), g.LONGITUDINAL_SLOPE.name: grades}
        for item in filter(self.rows.has, t.OF_AN_INLET):
            if entries is not None and len(self.rows):
                stated, usual = self.rows[item][entries], road[cast(Any, t.ROAD.inputs[item.name])]
                own[item.name] = np.where(np.isnan(stated), usual, stated)
        return replace(road, columns=ChainMap(own, cast(Any, road.columns)))

    def check(self, sections: Rows, entries: Rows, *, in_sag: bool) -> None:
        """Refuse an inlet that lacks what it needs there."""
        count = len(sections)
        slopes = np.where(np.isnan(self.road.slopes[0, sections]), np.nan, 0.02)
        site = self.site(sections, slopes, np.full(count, 0.0 if in_sag else 0.01), entries)
        site = replace(site, rows=np.arange(count), verdicts=Verdicts(count))
        (any_inlet.pond if in_sag else any_inlet.capture)(site, np.zeros(count), g.GUTTER_FLOW)
        for row in np.flatnonzero(site.verdicts.refused).tolist():
            refusal = site.verdicts.refusal(row)
            if len(self.rows):
                raise refusal.within(f"catalog, {self.rows.labels(t.ENTRY)[entries[row]][:60]!r}")
            station = self.road.sections[g.STATION][sections[row]]
            raise self.road.refusal(station, str(refusal), refusal.field, refusal.code)

    def named(self, names: NDArray[np.object_]) -> Rows:
        """Each name's entry, and `NO_ENTRY` for a blank."""
        known = {it.casefold(): at for at, it in enumerate(self.rows.labels(t.ENTRY))}
        for name in (it for it in names if it and it.casefold() not in known):
            offered = ", ".join(map(repr, self.rows.labels(t.ENTRY)))
            lack = f"the catalogue has {offered}" if known else _NO_CATALOG
            raise Refused(f"inlets names {name[:60]!r}, but {lack}", t.GIVEN.name, "unknown_name")
        blank = NO_ENTRY if len(self) > 1 else 0
        return np.array([known.get((it or "").casefold(), blank) for it in names], np.intp)


def catalog_of(road: Road) -> Catalog:
    sections = road.sections
    rows = rows_of(t.CATALOG, sections.options, sections.registry)
    if len(rows) > MOST_ENTRIES or (not len(rows) and sections.options[t.CATALOG] is not None):
        raise Refused(f"a catalog has 1 to {MOST_ENTRIES} rows", t.CATALOG.name, "invalid")
    names = [it.casefold() for it in rows.labels(t.ENTRY)]
    repeated = np.array([names.count(it) > 1 for it in names], bool)
    rows.refuse(repeated, "conflict", "name", "its name is repeated")
    in_ditch = sections.chose(INLET_TYPE, "ditch")
    elsewhere = ~np.isnan(rows[INLET_TYPE]) & np.where(
        rows.chose(INLET_TYPE, "ditch"), not in_ditch.all(), in_ditch.any()
    )
    message = "a ditch's inlets are for a road whose own inlet_type is ditch, which takes no others"
    rows.refuse(elsewhere, "conflict", INLET_TYPE.name, message)
    widths = np.unique(sections[g.GUTTER_WIDTH][sections[g.GUTTER_DEPRESSION] > 0])
    differs = np.abs(rows[g.GUTTER_WIDTH][:, None] - widths).max(axis=1, initial=0.0) > 1e-6
    message = "gutter_width is not that of the road's depressed gutter, so leave it blank"
    rows.refuse(differs, "conflict", g.GUTTER_WIDTH.name, message)
    check_none_refused(t.CATALOG, rows)
    catalog = Catalog(road, rows)
    entries, rows_of_road = np.meshgrid(range(len(catalog)), _distinct_sections(road))
    catalog.check(rows_of_road.ravel(), entries.ravel(), in_sag=False)
    return catalog


def _distinct_sections(road: Road) -> Rows:
    names = road.sections.columns.keys() - {it.name for it in t.PROFILE}
    values = np.nan_to_num([road.sections.columns[it] for it in names], nan=-1.0)
    return np.flatnonzero(np.diff(values, prepend=np.nan).any(axis=0))
