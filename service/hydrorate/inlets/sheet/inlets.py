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
from hydrorate.inlets import links
from hydrorate.inlets.design import Design
from hydrorate.inlets.kinds import INLET_TYPE
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.storms import storms_of
from hydrorate.tables.printed.table import Cell, Field, Style, station_style

# In SI and in US units.
_DECIMALS = {AREA: (4, 4), FLOW: (4, 3), INTENSITY: (1, 2), LENGTH: (2, 2), TIME: (1, 1)}


def words_of(choice: Choice, codes: Column, blank: str | None = None) -> list[str | None]:
    return [choice.values[int(code)] if code == code else blank for code in codes.tolist()]


def kinds_using(item: Input) -> Sequence[str]:
    return ROUTE.used_when.get(item.name, {}).get(INLET_TYPE.name, INLET_TYPE.values)


class Inlets:
    def __init__(self, design: Design) -> None:
        self.design, self.road, self.units = design, design.alignment, design.options.units
        self.results: dict[str, NDArray[Any]] = design.answer.arrays()
        self.refused: Mask = design.answer.verdicts.refused
        self.ids: list[str | None] = design.inputs[g.INLET_ID.name].tolist()
        self.targets = links.link(self.ids, design.inputs[g.BYPASS_TO.name].tolist())[0]
        self.storms = storms_of(design.options)
        self.in_sag: Mask = design.inputs[g.LONGITUDINAL_SLOPE.name] == 0

    def __len__(self) -> int:
        return len(self.ids)

    def given(self, item: Input) -> Column:
        column: Column = self.design.inputs.get(item.name, np.full(len(self), np.nan))
        return column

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
        kinds = np.array(words_of(INLET_TYPE, self.given(INLET_TYPE), ""), dtype=object)
        unsure = self.refused & (INLET_TYPE.name in self.design.inputs)
        return np.where((kinds == "") & ~unsure, INLET_TYPE.default, kinds).astype(str)

    @property
    def has_check_storm(self) -> bool:
        return self.storms[1].idf is not None or g.CHECK_INTENSITY.name in self.design.inputs

    def answered_or_given(self, result: Quantity, item: Input) -> Column:
        """A row that was refused, or had no use for `item`, still shows what it gave."""
        values = self.results[result.name]
        return np.where(np.isnan(values), self.given(item), values)

    def failing(self, verdict: str) -> frozenset[int]:
        return frozenset(
            row for row, ok in enumerate(self.results[verdict].tolist()) if ok is False
        )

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

    def names_and_stations(self) -> tuple[Field, Field]:
        names = Field("Inlet", self.ids)
        if self.road is None:
            texts: Sequence[Cell] = self.design.stations or [None] * len(self)
            return names, Field("Station", texts)
        stations = self.road.stations.tolist()
        return names, Field("Station", stations, self.symbol(LENGTH), station_style(self.units))
