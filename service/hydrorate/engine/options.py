"""The options that apply to a whole request."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, get_args

from hydrorate.engine.quantities import Choice, Label, Limits, Option, Quantity, Switch
from hydrorate.engine.units import NUMBER, Units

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


def table_options(formats: Iterable[str]) -> tuple[Option, ...]:
    return (
        Choice("format", "The answer's format, if not the table's own", tuple(formats)),
        Label("columns", "Which columns hold which inputs, such as flow:Q10,cross_slope(%):XS"),
        Label("ignore", "Columns to set aside, such as Point,Northing"),
        Label("terms", "The table's own words for choices, such as CI:curb,GI:grate"),
        Quantity(
            "header_row", NUMBER, "The header's row, from 1", Limits(1, LAST_HEADER_ROW, whole=True)
        ),
        Label("prefix", "Text to put before the name of every result column"),
        Label("sheet", "The worksheet or layer to read"),
        Label("encoding", "Of a text file or a shapefile, such as cp1251, if it is found wrongly"),
    )


@dataclass(frozen=True)
class Options:
    """`model` is None for the default. `own` are the options of one declaration, as given."""

    model: str | None = None
    units: Units = "si"
    extrapolate: bool = False
    own: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(
        cls, model: str | None = None, units: Units = "si", extrapolate: bool = False, **own: Any
    ) -> "Options":
        return cls(model, units, extrapolate, tuple(own.items()))

    @classmethod
    def taken_from(cls, given: dict[str, Any], names: Iterable[str]) -> "Options":
        """Remove the named options from a validated request, leaving its inputs."""
        return cls.of(**{name: given.pop(name) for name in names if name in given})

    def __getitem__(self, option: Option) -> Any:
        if option in COMMON_OPTIONS:
            return getattr(self, option.name)
        return dict(self.own).get(option.name, option.default)
