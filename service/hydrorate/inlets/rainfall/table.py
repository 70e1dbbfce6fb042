"""Rainfall from a table's cells. What they do not state is asked about, with the ways that work."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.spellings import WrittenUnit, units_named_in
from hydrorate.engine.units import HOUR, MINUTE
from hydrorate.engine.words import is_placeholder, key_of
from hydrorate.errors import Refused
from hydrorate.inlets.rainfall import headings as h
from hydrorate.inlets.rainfall.idf import Rainfall, checked_curve

ALL, DURATION, VALUES, IGNORED = "*", "duration", "values", "ignored"
# By a column's name, or ALL: what it holds, and its unit or "".
Told = Mapping[str, tuple[str, str]]

_USUAL_UNITS = ("mm/h", "in/h", "mm", "in")
_A_FIGURE = re.compile(r"\d[ -]*(%|[^\W\d]+)")


@dataclass(frozen=True, eq=False)
class Field:
    """A column. `numbers` has NaN where a cell starts with none, and `tails` what follows them."""

    name: str
    header: str
    cells: Sequence[str]
    numbers: Column
    tails: Sequence[str]


class Doubt(Refused):
    """`answers` may settle it, and `failing_those` are tried only if none does."""

    def __init__(
        self,
        message: str,
        code: str,
        answers: Iterable[Told] = (),
        failing_those: Iterable[Told] = (),
    ) -> None:
        super().__init__(message, None, code)
        self.answers = list(answers), list(failing_those)


@dataclass(frozen=True)
class RainfallTable:
    """`notes` are the titles and footnotes, and the cells of columns that hold no numbers."""

    fields: Sequence[Field]
    notes: Sequence[str]

    def ways_to_settle(self, doubt: Doubt, told: Told) -> list[Told]:
        """Each is followed through any further doubts, and kept only if it ends in rainfall."""
        for answers in doubt.answers:
            ways: list[Told] = []
            for way in ({**told, **it} for it in answers if not it.items() <= told.items()):
                try:
                    self.read(way)
                    ways.append(way)
                except Doubt as further:
                    ways += self.ways_to_settle(further, way)
            if ways:
                return ways
        return []

    def read(self, told: Told) -> Rainfall:
        fields = [it for it in self.fields if _role(it, told) != IGNORED]
        timed = [it for it in fields if _role(it, told) == DURATION] or [
            it
            for it in fields
            if it.name not in told and (h.heads_durations(it.header) or h.is_duration(it.cells[0]))
        ]
        if not timed:
            answers = ({it.name: (DURATION, "")} for it in fields[:3] if it.name not in told)
            raise Doubt("no column is headed as the durations", "missing_column", answers)
        seconds = self._seconds(timed[0], told)
        # The Bureau of Meteorology gives each duration twice.
        others = [it for it in fields if it is not timed[0] and not _repeats(it, seconds)]
        corner = h.unit_stated(timed[0].header, h.OF_DURATIONS)[1]
        notes = [*self.notes, re.sub(r"(?i)\bin $", "", corner)]
        periods = _periods(others, notes, told)
        curves = {it: _curve(field, seconds, notes, told) for it, field in periods.items()}
        for often, rare in pairwise(periods):
            if (curves[rare] < 0.99 * curves[often]).any():
                raise Doubt(
                    f"{periods[rare].name!r} would be a rarer storm than {periods[often].name!r}, "
                    "but is lighter",
                    "impossible",
                    _counting("%", others, told),
                )
        return Rainfall(
            tuple(np.sort(seconds).tolist()),
            tuple((years, tuple(curve.tolist())) for years, curve in curves.items()),
            "".join(self.notes[:1])[:200],
        )

    def _seconds(self, field: Field, told: Told) -> Column:
        said = told.get(field.name, ("", ""))[1]
        unit = h.OF_DURATIONS.get(key_of(said)) or h.unit_stated(field.header, h.OF_DURATIONS)[0]
        if not said and not all(map(key_of, field.tails)):
            # The hours of a "24 hour storm" are a figure's, not the rows'.
            named = _named([_A_FIGURE.sub(" ", it) for it in self.notes], h.OF_DURATIONS)
            answers = [{field.name: (DURATION, it.symbol)} for it in named if it != unit]
            usual = [{field.name: (DURATION, it)} for it in ("min", "hr") if not unit]
            if answers or not unit:
                message = _unclear(f"the durations in {field.name!r}", unit, named)
                raise Doubt(message, "unclear_units", answers, usual)
        units = _units_of_cells(field, unit, h.AFTER_A_DURATION, [])
        seconds: Column = field.numbers / [it.per_si for it in units]
        if seconds.min() < MINUTE * 0.99:
            raise Doubt(f"{field.name!r} has a duration of under a minute", "impossible")
        return seconds


def _role(field: Field, told: Told) -> str:
    return told.get(field.name, ("", ""))[0]


def _repeats(field: Field, seconds: Column) -> bool:
    unit = h.unit_stated(field.header, h.OF_DURATIONS)[0]
    return bool(unit and np.allclose(field.numbers / unit.per_si, seconds, rtol=0.01))


def _named(notes: Iterable[str], known: Mapping[str, WrittenUnit]) -> dict[WrittenUnit, str]:
    """Each of the `known` units that a note names, with that note."""
    return {unit: it for it in notes for _, unit in units_named_in(it) if unit in known.values()}


def _unclear(what: str, unit: WrittenUnit | None, named: Mapping[WrittenUnit, str]) -> str:
    quoted = " and ".join({repr(note[:100]): None for it, note in named.items() if it != unit})
    found = f"would be read in {unit.symbol}" if unit else "have no unit that is known"
    return f"{what} {found}" + (f", but the file says {quoted}" if quoted else "")


def _units_of_cells(
    field: Field, unit: WrittenUnit | None, known: Mapping[str, WrittenUnit], answers: list[Told]
) -> list[WrittenUnit]:
    units = []
    for cell, number, tail in zip(field.cells, field.numbers, field.tails, strict=True):
        own = known.get(key_of(tail)) if key_of(tail) else unit
        if not own or math.isnan(number):
            what = "an empty cell" if is_placeholder(cell) else f"{cell[:40]!r}, not a number"
            raise Doubt(f"column {field.name!r} has {what}", "invalid", answers)
        units.append(own)
    return units


def _period(field: Field, told: Told) -> tuple[float, str] | None:
    if role := _role(field, told):
        found = h.period_of(role)
        return (found[0], found[1] or "yr") if found else None
    return h.period_of(h.unit_stated(field.header, h.OF_VALUES)[1])


def _counting(kind: str, fields: Iterable[Field], told: Told) -> list[Told]:
    """The answers that bare numbers count `kind`. A workbook holds 10% as 0.1."""
    bare = {it.name: found[0] for it in fields if (found := _period(it, told)) and not found[1]}
    largest = max(bare.values(), default=0)
    scales = [it for it in (100, 1) if largest * it < 100] if kind == "%" else [1]
    return [{name: (f"{it * scale:g}{kind}", "") for name, it in bare.items()} for scale in scales]


def _periods(
    fields: Sequence[Field], notes: Sequence[str], told: Told
) -> dict[float | None, Field]:
    """By years, the commonest storm first."""
    found = {it: period for it in fields if (period := _period(it, told))}
    unknown = [it for it in fields if it not in found]
    digits = {
        it.name: re.findall(r"\d+(?:\.\d+)?", h.BRACKETS.sub("", it.header)) for it in unknown
    }
    if len(fields) == 1 and unknown and (fields[0].name in told or not digits[fields[0].name]):
        return {None: fields[0]}
    if unknown or not fields:
        aside: Told = {it.name: (IGNORED, "") for it in unknown}
        taken = {None, *((number, "") for number, _ in found.values())}
        numbered = {
            name: (it[0], "")
            for name, it in digits.items()
            if len(it) == 1 and h.period_of(it[0]) not in taken
        }
        alone = [{**aside, it.name: (VALUES, "")} for it in unknown[:4] if not found]
        names = ", ".join(repr(it.name) for it in unknown[:10])
        message = f"no return period is known for {names}" if names else "no column holds rain"
        answers = [{**aside, **numbered}, aside] if numbered else [aside]
        raise Doubt(message, "unused_column" if names else "missing_column", answers, alone)
    counted = {kind: it for it in notes for kind in h.frequencies_in(_A_FIGURE.sub(" ", it))}
    counted |= {kind: it.header for it, (_, kind) in found.items() if kind == "%"}
    if counted.keys() - {"yr"} and not all(kind for _, kind in found.values()):
        quoted = " and ".join({repr(it[:100]): None for it in counted.values()})
        message = f"the numbers that head the columns may not be years, as the file says {quoted}"
        answers = [it for kind in counted for it in _counting(kind, fields, told)]
        raise Doubt(message, "unclear_units", answers)
    years = {field: h.years_of(*period) for field, period in found.items()}
    # Beside the Bureau's 0.5EY, which is the 2-year storm, its 50% is that of 1.44 years.
    exact = {years[it] for it, (_, kind) in found.items() if kind == "EY"}
    for field, (number, kind) in found.items():
        if kind == "%" and years[field] in exact:
            years[field] = round(-1 / math.log(1 - number / 100), 2)
    last = {years[it]: it for it in fields}
    if len(last) < len(fields):
        first = {years[it]: it for it in reversed(fields)}
        one, other = next((it, last[at]) for at, it in first.items() if it is not last[at])
        either = (
            {it.name: (IGNORED, "") for it in fields if it not in kept.values()}
            for kept in (first, last)
        )
        message = f"{one.name!r} and {other.name!r} are for one return period"
        raise Doubt(message, "ambiguous_column", either)
    return {it: last[it] for it in sorted(last)}


def _curve(field: Field, seconds: Column, notes: Sequence[str], told: Told) -> Column:
    """Intensities, in order of duration."""
    role, said = told.get(field.name, ("", ""))
    said = said or told.get(ALL, ("", ""))[1]
    unit = h.OF_VALUES[key_of(said)] if said else _unit_shown(field, notes)
    units = _units_of_cells(field, unit, h.OF_VALUES, [] if role else [{field.name: (IGNORED, "")}])
    spans = np.where([it in h.DEPTHS.values() for it in units], seconds, 1)
    try:
        curve = checked_curve(seconds, field.numbers / [it.per_si for it in units] / spans, "it")
        # The world's records lie near 422 mm in an hour, and grow with the root of the duration.
        records = 0.422 * (curve.durations / HOUR) ** 0.475
        share = (curve.intensities * curve.durations / records).max()
        if not 0.003 <= share <= 1:
            how = "heavier" if share > 1 else "lighter"
            raise Refused(f"it is {how} than any design storm", code="impossible")
    except Refused as refusal:
        # People write mm for mm/h.
        is_depth = unit in h.DEPTHS.values() and not said
        hourly = [{ALL: (VALUES, f"{unit.symbol}/h")}] if is_depth else []
        message = f"{field.name!r} is read in {unit.symbol}, but {refusal}"
        raise Doubt(message, refusal.code, hourly) from None
    return curve.intensities


def _unit_shown(field: Field, notes: Sequence[str]) -> WrittenUnit:
    """That of its header or cells, or else of a note, unless a note names another."""
    unit, rest = h.unit_stated(field.header, h.OF_VALUES)
    unit = unit or h.OF_VALUES.get(key_of(field.tails[0]))
    strange = any(not (h.frequencies_in(it) or h.period_of(it)) for it in h.BRACKETS.findall(rest))
    if not (unit or strange):
        unit = next(filter(None, map(h.unit_of_all, notes)), None)
    named = _named([rest] if strange and not unit else [*notes, rest], h.OF_VALUES)
    if unit and named.keys() <= {unit}:
        return unit
    usual = () if strange else _USUAL_UNITS
    symbols = [it.symbol for it in named if it != unit or len(named) > 1] or usual
    hourly = [f"{it}/h" for it in symbols if it in h.DEPTHS and f"{it}/h" not in symbols]
    answers, failing_those = ([{ALL: (VALUES, it)} for it in each] for each in (symbols, hourly))
    message = _unclear(f"the values in {field.name!r}", unit, named)
    raise Doubt(message, "unclear_units", answers, failing_those)
