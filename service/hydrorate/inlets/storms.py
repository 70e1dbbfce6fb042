"""The design storm and the check storm: their inputs, and each inlet's intensity in them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import Amount, Cases, Span, outside
from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import INTENSITY, NUMBER, TIME
from hydrorate.engine.wording import range_text
from hydrorate.errors import Refused
from hydrorate.hydraulics.rainfall import Idf
from hydrorate.inlets import glossary as g
from hydrorate.inlets import limits
from hydrorate.inlets.rainfall.idf import idf_of

IDF = NamedTable(
    "idf",
    "Intensity by duration, in place of `rainfall_intensity`: MINUTES:INTENSITY pairs such as "
    "5:7.1,10:5.9,30:3.8; a,b,c of a / (t + b)^c or B=,D=,E= of B / (t + D)^E, with t in minutes; "
    "or a table such as NOAA's Atlas 14",
    reader="hydrorate.inlets.rainfall.file:read_rainfall",
    header_score="hydrorate.inlets.rainfall.headings:likeness_to_a_header",
    typed=True,
)
RETURN_PERIOD = Quantity(
    "return_period", NUMBER, "Years; picks a column of the `idf` file", Limits(positive=True)
)
CHECK_IDF = replace(IDF, name="check_idf", description="As `idf`, for the check storm")
CHECK_RETURN_PERIOD = replace(
    RETURN_PERIOD,
    name="check_return_period",
    description="Years of the check storm, in `check_idf` or else in `idf`",
)
OPTIONS = (IDF, RETURN_PERIOD, CHECK_IDF, CHECK_RETURN_PERIOD)

# An intensity beside an IDF may be its value, rounded.
_ROUNDING = 0.01


@dataclass(frozen=True)
class Storm:
    """`source` is the option behind `idf`."""

    intensity: Quantity
    idf: Idf | None
    source: str

    @property
    def is_check(self) -> bool:
        return self.intensity is g.CHECK_INTENSITY

    def coefficient(self, usual: Column, check_factor: Column) -> Column:
        return np.minimum(usual * check_factor, 1.0) if self.is_check else usual

    def intensities(self, cases: Cases) -> Column:
        """Each row's, as given or from the IDF at its `inlet_time`."""
        given, name = cases[self.intensity], self.intensity.name
        if self.idf is None:
            return given
        found = self.idf(cases[g.INLET_TIME])
        if not cases.has(g.INLET_TIME):
            message = "inlet_time is not given, so the IDF is read at 5 minutes"
            cases.note(cases.answerable(), "assumed", message, g.INLET_TIME.name)
        self.check_duration(cases)
        cases.refuse(
            np.abs(given - found) > _ROUNDING * found,
            "conflict",
            name,
            f"{name} is %s, but {self.source} gives %s at this inlet_time; give only one of them",
            cases.as_given(self.intensity),
            Amount(found, INTENSITY, 4),
        )
        cases.check_plausible(self.intensity, found)
        return found

    def check_duration(self, cases: Cases) -> None:
        if (idf := self.idf) is None:
            return
        beyond, name = outside(cases[g.INLET_TIME], idf.span), g.INLET_TIME.name
        if not np.count_nonzero(beyond):
            return
        words, span = f"{self.source}'s {range_text(idf.span, TIME.si)}", Span(*idf.span, TIME)
        if cases.options.extrapolate:
            cases.extrapolated(beyond, "outside_idf", f"{name} is outside {words}", name, span)
        else:
            cases.refuse(
                beyond,
                "outside_idf",
                name,
                f"{name} is %s, outside {words}; add that duration, or set extrapolate=true",
                Amount(cases[g.INLET_TIME], TIME, 4),
                span=span,
                ways_on=[{"extrapolate": True}],
            )


def given_storms(cases: Cases) -> tuple[Storm, ...]:
    """The design storm, and any check storm."""
    design, check = storms_of(cases.options)
    if check.idf or cases.has(check.intensity):
        return design, check
    for limit in filter(cases.has, limits.OF_THE_CHECK):
        message = f"{limit.name} needs check_intensity, check_idf or check_return_period"
        raise Refused(message, g.CHECK_INTENSITY.name, "missing")
    return (design,)


@lru_cache(maxsize=8)
def storms_of(options: Options) -> tuple[Storm, Storm]:
    """The design storm and the check storm."""

    def storm(intensity: Quantity, source: NamedTable, period: Quantity, used: bool) -> Storm:
        given, years = options[source], options[period]
        if years is not None and given is None:
            raise Refused(f"{period.name} needs a rainfall file as idf", IDF.name, "missing")
        idf = idf_of(given, source.name, (period.name, years), options.units) if used else None
        return Storm(intensity, idf, source.name)

    has_own = options[CHECK_IDF] is not None
    checks = has_own or options[CHECK_RETURN_PERIOD] is not None
    return (
        storm(g.RAINFALL_INTENSITY, IDF, RETURN_PERIOD, options[IDF] is not None),
        storm(g.CHECK_INTENSITY, CHECK_IDF if has_own else IDF, CHECK_RETURN_PERIOD, checks),
    )
