"""A design's inlets as columns in the caller's units, with the values that were in fact used."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask
from hydrorate.engine.quantities import Choice, Input, Quantity
from hydrorate.engine.units import AREA, FLOW, INTENSITY, LENGTH, RATIO, TIME, Dimension
from hydrorate.inlets import glossary as g
from hydrorate.inlets import limits, links
from hydrorate.inlets.design import Design
from hydrorate.inlets.kinds import INLET_TYPE
from hydrorate.inlets.road.table import SIDES
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.sheet.labels import LABELS
from hydrorate.inlets.storms import storms_of
from hydrorate.tables.printed.table import Cell, Field, Style, Table, station_style

_VERDICTS = {False: "FAILS", True: "passes", None: "not checked"}
# In SI and in US units.
_DECIMALS = {AREA: (4, 4), FLOW: (4, 3), INTENSITY: (1, 2), LENGTH: (2, 2), TIME: (1, 1)}


def words_of(choice: Choice, codes: Column, blank: str | None = None) -> list[str | None]:
    return [choice.values[int(code)] if code == code else blank for code in codes.tolist()]


def kinds_using(item: Input) -> Sequence[str]:
    return ROUTE.used_when.get(item.name, {}).get(INLET_TYPE.name, INLET_TYPE.values)


class Inlets:
    def __init__(self, design: Design) -> None:
        self.design, self.placed, self.units = design, design.placed, design.options.units
        self.results: dict[str, NDArray[Any]] = design.answer.arrays()
        self.refused: Mask = design.answer.verdicts.refused
        self.ids: list[str | None] = design.inputs[g.INLET_ID.name].tolist()
        self.targets = links.link(self.ids, design.inputs[g.BYPASS_TO.name].tolist())[0]
        self._blank = np.full(len(self), np.nan)
        self.metre, self.cumec = self.size(LENGTH), self.size(FLOW)
        self.storms = storms_of(design.options)
        self.roles = self.chosen(g.ROLE, "grade")
        self.in_sag: Mask = (self.given(g.LONGITUDINAL_SLOPE) == 0) | (self.roles == "sag")
        self.widest: Column = np.fmax(self.results["spread"], self.results["approach_spread"])
        self.road = self.placed.street.road if self.placed is not None else None
        self.sides: Sequence[str] = SIDES if self.road and self.road.sides > 1 else [""]
        self.side_of = np.zeros(len(self), int) if self.placed is None else self.placed.sides

    def __len__(self) -> int:
        return len(self.ids)

    def given(self, item: Input) -> Column:
        column: Column = self.design.inputs.get(item.name, self._blank)
        return column

    def chosen(self, choice: Choice, blank: str | None) -> NDArray[np.object_]:
        return np.array(words_of(choice, self.given(choice), blank), object)

    def used(self, item: Quantity) -> Column:
        """With its default, and blank where the inlet's kind has no use for it."""
        values = self.given(item)
        if item.shown_default is not None:
            # A refused row's blank may be a cell that could not be read.
            values = np.where(np.isnan(values) & ~self.refused, item.shown_default, values)
        return np.where(np.isin(self.kinds, [*kinds_using(item), ""]), values, np.nan)

    @cached_property
    def kinds(self) -> NDArray[np.str_]:
        """Empty where a refused row does not say."""
        kinds = self.chosen(INLET_TYPE, "")
        unsure = self.refused & (INLET_TYPE.name in self.design.inputs)
        return np.where((kinds == "") & ~unsure, INLET_TYPE.default, kinds).astype(str)

    @property
    def names(self) -> list[str | None]:
        """In the catalogue."""
        return [None] * len(self) if self.placed is None else self.placed.names

    @property
    def has_check_storm(self) -> bool:
        return self.storms[1].idf is not None or g.CHECK_INTENSITY.name in self.design.inputs

    def answered_or_given(self, result: Quantity, item: Input) -> Column:
        """A row that was refused, or had no use for `item`, still shows what it gave."""
        values = self.results[result.name]
        return np.where(np.isnan(values), self.given(item), values)

    def failing(self, verdict: str) -> frozenset[int]:
        return frozenset(np.flatnonzero(np.equal(self.results[verdict], False)).tolist())

    @cached_property
    def not_passing(self) -> frozenset[int]:
        return self.failing(limits.PASSES.name) | frozenset(np.flatnonzero(self.refused).tolist())

    @cached_property
    def verdicts(self) -> list[str]:
        passes = zip(self.results[limits.PASSES.name].tolist(), self.refused, strict=True)
        return ["REFUSED" if refused else _VERDICTS[it] for it, refused in passes]

    @cached_property
    def governing(self) -> list[str | None]:
        return [it and f"the {LABELS.terms[it]}" for it in self.results["governed_by"].tolist()]

    @cached_property
    def costs(self) -> Column:
        """Blank without a catalogue."""
        if self.placed is None or not len(self.placed.street.catalog.rows):
            return self._blank
        return self.placed.street.catalog.costs[self.placed.entries]

    def place(self, metres: float, side: int | None = None) -> str:
        station = station_style(self.units).text(float(metres) / self.metre)
        return f"station {station} {'' if side is None else self.sides[side]}".strip()

    def size(self, dimension: Dimension) -> float:
        return dimension.unit(self.units).in_si

    def symbol(self, dimension: Dimension) -> str:
        return dimension.unit(self.units).symbol

    def style(self, dimension: Dimension) -> Style:
        return Style(_DECIMALS.get(dimension, (3, 3))[self.units == "us"])

    def field(
        self, name: str, values: Column, dimension: Dimension = RATIO, decimals: int | None = None
    ) -> Field:
        style = self.style(dimension) if decimals is None else Style(decimals)
        return Field(name, values.tolist(), self.symbol(dimension), style)

    def verdict_fields(self) -> tuple[Field, Field]:
        return Field("Verdict", self.verdicts), Field("Governed by", self.governing, prose=True)

    def names_and_stations(self) -> tuple[Field, Field]:
        names = Field("Inlet", self.ids)
        if self.placed is None:
            texts: Sequence[Cell] = self.design.stations or [None] * len(self)
            return names, Field("Station", texts)
        return names, self.stations("Station", self.placed.stations)

    def stations(self, name: str, metres: Column) -> Field:
        cells = (metres / self.metre).tolist()
        return Field(name, cells, self.symbol(LENGTH), station_style(self.units))

    def table(
        self,
        name: str,
        title: str,
        fields: Sequence[Field],
        notes: Sequence[str],
        stressed: frozenset[int],
    ) -> Table:
        """With a row for each inlet, which starts with where it is."""
        sides = Field("Side", [self.sides[it] or None for it in self.side_of])
        table = Table(name, title, (*self.names_and_stations(), sides, *fields), notes, stressed)
        return table.without_empty_fields()
