"""The options that apply to a whole request."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from hydrorate.engine.quantities import Choice, Label, Limits, Listing, Option, Quantity, Switch
from hydrorate.engine.units import NUMBER, Units
from hydrorate.engine.verdicts import Remark

MODEL = Label("model", "The model that answers; `/models` describes each")
UNITS = Choice(
    "units",
    "`si` (m, m3/s, mm/h, ha) or `us` (ft, cfs, in/h, acres), for inputs and results",
    get_args(Units),
    default="si",
)
EXTRAPOLATE = Switch(
    "extrapolate", "Answer outside the model's tested ranges, with status `extrapolated`"
)
COMMON_OPTIONS = (MODEL, UNITS, EXTRAPOLATE)
RESULT_UNITS = Choice(
    "result_units", "The system of the result columns, if not that of `units`", get_args(Units)
)

# Above it may stand a title and notes.
LAST_HEADER_ROW = 100


COLUMNS = Listing("columns", "Which columns hold which inputs, such as flow:Q10,cross_slope(%):XS")
IGNORE = Listing("ignore", "Columns to set aside, such as Point,Northing")
TERMS = Listing("terms", "The table's own words for choices, such as CI:curb,GI:grate")
HEADER_ROW = Quantity(
    "header_row", NUMBER, "The header's row, from 1", Limits(1, LAST_HEADER_ROW, whole=True)
)
SHEET = Label("sheet", "The worksheet or layer to read")
ENCODING = Label(
    "encoding", "Of a text file or a shapefile, such as cp1251, if it is found wrongly"
)
# What may be told of any table.
TABLE_OPTIONS: tuple[Option, ...] = (COLUMNS, IGNORE, TERMS, HEADER_ROW, SHEET, ENCODING)
PREFIX = Label("prefix", "Text to put before the name of every result column")
# Among a request's values, the remarks that no caller gave.
NOTICES = "notices"


@dataclass(frozen=True)
class Options:
    """`model` is None for the default. `own` are the options of one declaration.

    They are as given, but for a further table, which has been read. `notices` are said of every
    answered row.
    """

    model: str | None = None
    units: Units = "si"
    extrapolate: bool = False
    own: tuple[tuple[str, Any], ...] = ()
    notices: tuple[Remark, ...] = ()

    @classmethod
    def of(
        cls, model: str | None = None, units: Units = "si", extrapolate: bool = False, **own: Any
    ) -> "Options":
        notices = own.pop(NOTICES, ())
        return cls(model, units, extrapolate, tuple(own.items()), notices)

    @classmethod
    def among(cls, given: Mapping[str, Any], names: Iterable[str]) -> "Options":
        """The named options of a validated request."""
        return cls.of(**{name: given[name] for name in (*names, NOTICES) if name in given})

    def noting(self, notices: Iterable[Remark]) -> "Options":
        return replace(self, notices=(*notices, *self.notices))

    def with_own(self, option: Option, value: Any) -> "Options":
        return replace(self, own=tuple({**dict(self.own), option.name: value}.items()))

    def __getitem__(self, option: Option) -> Any:
        if option in COMMON_OPTIONS:
            return getattr(self, option.name)
        return dict(self.own).get(option.name, option.default)
