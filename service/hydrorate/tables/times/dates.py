"""Dates as people write them. A column as a whole shows the order of its days and months."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from hydrorate.arrays import Column
from hydrorate.errors import Refused

YEARS = (1850, 2199)

_WEEKDAY = r"^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]* "
# Formats by the shape that they are tried on, since %Y would take 24 for a year.
_UNMISTAKABLE = {
    r"\d{4} \d\d? \d\d?": "%Y %m %d",
    r"\d{8}": "%Y%m%d",
    r"\d{4} [A-Z]+ \d\d?": "%Y %B %d",
    r"\d\d? ?[A-Z]+ ?\d{4}": "%d %B %Y",
    r"\d\d? ?[A-Z]+ ?\d\d": "%d %B %y",
    r"[A-Z]+ \d\d? \d{4}": "%B %d %Y",
}
_BY_ORDER = {
    "dmy": {r"\d\d? \d\d? \d{4}": "%d %m %Y", r"\d\d? \d\d? \d\d": "%d %m %y"},
    "mdy": {r"\d\d? \d\d? \d{4}": "%m %d %Y", r"\d\d? \d\d? \d\d": "%m %d %y"},
    "ymd": {r"\d\d \d\d \d\d": "%y %m %d"},
}
# An order that fails on this many times as many dates as another is not the column's.
_DECISIVE = 5


def days_of(texts: pl.Series, order: str | None) -> Column:
    """Days since 1970, or NaN, for texts in capitals."""
    distinct = texts.drop_nulls().unique(maintain_order=True)
    plain = distinct.str.replace_all(r"[-/.,\s]+", " ").str.strip_chars()
    plain = plain.str.replace(_WEEKDAY, "").str.replace("SEPT ", "SEP ", literal=True)
    days = _parsed(plain, _UNMISTAKABLE)
    readings = {name: _parsed(plain, formats) for name, formats in _BY_ORDER.items()}
    ordered = readings[order or _evident_order(distinct, readings)]
    _check_not_swapped(distinct, days, ordered)
    found = pl.Series(np.where(np.isnan(days), ordered, days))
    return texts.replace_strict(distinct, found, default=None, return_dtype=pl.Float64).to_numpy()


def _parsed(texts: pl.Series, formats: Mapping[str, str]) -> Column:
    text = pl.col("text")
    date = pl.coalesce(
        pl.when(text.str.contains(f"^{shape}$")).then(text).str.to_date(format, strict=False)
        for shape, format in formats.items()
    )
    days = pl.when(date.dt.year().is_between(*YEARS)).then(date.cast(pl.Int32).cast(pl.Float64))
    return texts.to_frame("text").select(days).to_series().to_numpy()


def _evident_order(texts: pl.Series, readings: Mapping[str, Column]) -> str:
    read = {name: ~np.isnan(days) for name, days in readings.items()}
    by_any = np.any(list(read.values()), axis=0)
    misses = {name: int((by_any & ~read[name]).sum()) for name in readings}
    best = min(misses, key=misses.__getitem__)

    def is_rival(name: str) -> bool:
        both = read[name] & read[best]
        theirs, ours = readings[name][both], readings[best][both]
        if misses[best]:
            return misses[name] < _DECISIVE * misses[best]
        if not misses[name]:
            return not np.array_equal(theirs, ours)
        # One date alone may be a slip, if it would scatter the others.
        return misses[name] == 1 and bool(both.any() and np.ptp(theirs) < np.ptp(ours))

    orders = [name for name in readings if name == best or is_rival(name)]
    if len(orders) == 1:
        return best
    differing = by_any & (readings[orders[0]] != readings[orders[1]])
    raise Refused(
        f"the dates, such as {texts[int(differing.argmax())]!r}, do not settle the order of day, "
        f"month and year; state {' or '.join(f'date_order={name}' for name in orders)}",
        "date_order",
        "ambiguous_date",
        ways_on=[{"date_order": name} for name in orders],
    )


def _check_not_swapped(texts: pl.Series, plain: Column, ordered: Column) -> None:
    """A spreadsheet set to the other order converts days 1 to 12, wrongly, and leaves the rest."""
    converted, left = (
        pl.Series(days[~np.isnan(days)]).cast(pl.Int32).cast(pl.Date) for days in (plain, ordered)
    )
    if len(converted) < 2 or not len(left):
        return
    scattered = converted.dt.month().n_unique() > converted.dt.day().n_unique()
    if scattered and (converted.dt.day() <= 12).all() and (left.dt.day() > 12).all():
        raise Refused(
            f"some dates are text, such as {texts[int(np.nanargmin(ordered))]!r}, and a "
            "spreadsheet seems to have swapped day and month in the others, such as "
            f"{converted[1]}; use the logger's own file",
            "time",
            "ambiguous_date",
        )
