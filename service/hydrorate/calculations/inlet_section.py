"""The gutter at an inlet: its depressions, its clogging and its curb."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hydrorate.calculations import glossary as g
from hydrorate.calculations.cases import Cases, above
from hydrorate.calculations.full_capture import check_gutter_depth
from hydrorate.hydraulics import Column, Rows

HEC22 = "hec22"
OPTIONAL = (g.CLOGGING, g.GUTTER_DEPRESSION, g.LOCAL_DEPRESSION, g.GUTTER_WIDTH, g.CURB_HEIGHT)
DEFAULTS = {"clogging": 0.0, "gutter_depression": 0.0, "local_depression": 0.0}

_USUAL_CURB = 0.1524


@dataclass(frozen=True)
class Section:
    cross_slope: Column
    gutter_depression: Column
    total_depression: Column
    width: Column

    def __getitem__(self, rows: Rows) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @property
    def gutter(self) -> tuple[Column, Column, Column]:
        """The shape upstream of the inlet, as the functions of `hydraulics.gutter` take it."""
        return self.cross_slope, self.gutter_depression, self.width


def section_of(cases: Cases) -> Section:
    continuous, width = cases[g.GUTTER_DEPRESSION], cases.filled(g.GUTTER_WIDTH, 0.0)
    total = continuous + cases[g.LOCAL_DEPRESSION]
    cases.refuse(
        (total > 0) & (width == 0),
        g.GUTTER_WIDTH.name,
        "gutter_width is required, and above 0, with a depression",
    )
    return Section(cases[g.CROSS_SLOPE], continuous, total, width)


def check_curb(cases: Cases, curb_depth: Column, field: g.Quantity) -> None:
    check_gutter_depth(cases, curb_depth, field)
    curb = cases[g.CURB_HEIGHT]
    cases.extrapolated(above(curb_depth, curb), "the water is over curb_height")
    cases.note(
        np.isnan(curb) & (curb_depth > _USUAL_CURB),
        "the water would overtop a usual curb (0.15 m, 6 in); give curb_height to check it",
    )
