"""A table's rows placed in time, and the days, months or years that they span."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows, numbered
from hydrorate.engine.options import Options
from hydrorate.engine.units import DAY
from hydrorate.engine.verdicts import Fault
from hydrorate.errors import Refused
from hydrorate.tables.times.dates import days_of
from hydrorate.tables.times.half_days import clocks_of, in_half
from hydrorate.tables.times.names import (
    AM_PM,
    CLOCK_ZONE,
    DATE,
    DATE_ORDER,
    PERIODS,
    TIME,
    TIME_FORMAT,
    TIMEZONE,
    ZONE_CODE,
)
from hydrorate.tables.times.stated_zones import offsets_of
from hydrorate.tables.times.texts import parts_of
from hydrorate.tables.times.zones import Zone, like_clock_changes, passes

_SHOWN = 60
_STRAY = 366 * DAY


@dataclass(frozen=True)
class Timeline:
    """Of one logger's `rows`. `moments` are seconds since 1970, and NaN in the rows of `faults`.

    Without a `zone`, days are by the times as `shown`. At `clock_changes` those may be an hour out.
    """

    rows: Rows
    moments: Column
    shown: Column
    zone: Zone | None
    faults: list[Fault]
    clock_changes: Mask

    @cached_property
    def order(self) -> Rows:
        """The places of the rows, oldest first, and then of those that have no time."""
        return np.argsort(self.moments, kind="stable")

    @cached_property
    def timed(self) -> Rows:
        return self.order[: np.count_nonzero(~np.isnan(self.moments))]

    def periods(self, period: str, first_month: int) -> tuple[NDArray[np.datetime64], Column]:
        """The first day of each period from the first row's to the last's, and their edges."""
        moments, shown = self.moments[self.timed], self.shown[self.timed]
        ends = (moments[[0, -1]] + (-DAY, DAY)).astype(np.int64).astype("datetime64[s]")
        first, last = ends.astype(f"datetime64[{PERIODS[period]}]")
        starts = np.arange(first - 1, last + 2)
        if period == "year":
            starts = starts.astype("datetime64[M]") + (first_month - 1)
        days = starts.astype("datetime64[D]")
        midnights = days.astype(np.float64) * DAY
        if self.zone:
            edges = self.zone.starts(midnights)
        else:
            before = np.searchsorted(np.maximum.accumulate(shown), midnights) - 1
            edges = midnights - (shown - moments)[np.maximum(before, 0)]
        edges = np.fmax.accumulate(edges)
        start = int(np.searchsorted(edges, moments[0], "right")) - 1
        # A last reading at midnight ends a period, and does not begin another.
        stop = max(int(np.searchsorted(edges, moments[-1])), start + 1)
        return days[start:stop], edges[start : stop + 1]


def timelines_of(
    columns: Mapping[str, NDArray[Any]], options: Options, records: Iterable[Rows]
) -> list[Timeline]:
    """`records` are the rows of each logger, whose order means something only among themselves."""
    return list(map(_Times(columns, options).timeline, records))


class _Times:
    """Many sites share their times, so each distinct one is read once."""

    def __init__(self, columns: Mapping[str, NDArray[Any]], options: Options) -> None:
        timezone, clock_zone = (
            None if options[it] is None else Zone.named(options[it], it.name)
            for it in (TIMEZONE, CLOCK_ZONE)
        )
        self._of_clock, self._of_periods = clock_zone or timezone, timezone or clock_zone
        self._format = options[TIME_FORMAT]
        given = [it.name for it in (DATE, TIME, AM_PM, ZONE_CODE) if it.name in columns]
        cells = [columns[it].tolist() for it in given]
        self._codes, distinct = numbered([*zip(*cells, strict=True)] if given[1:] else cells[0])
        self._texts = pl.DataFrame(
            distinct, dict.fromkeys(given, pl.String), orient="row" if given[1:] else None
        )
        parts, stated = _parts(self._texts)
        self._days = days_of(parts["date"], options[DATE_ORDER])
        self._clocks = [parts[it].to_numpy() for it in ("clock", "timed", "halved")]
        self._zoned, self._offsets = offsets_of(stated, timezone, clock_zone)
        read = ~np.isnan(self._days + self._clocks[0])
        self._unread = (
            (parts["date"].is_null().to_numpy(), "missing", "which has no date"),
            (parts["clock"].is_null().to_numpy(), "missing", "which has no time of day"),
            (~read, "invalid", "not a date and time such as 2026-03-08 14:30"),
        )
        kinds = [np.flatnonzero(read & it) for it in (~np.isnan(self._offsets), ~self._zoned)]
        if not self._of_clock and all(map(len, kinds)):
            zoned, unzoned = self._written(np.array([it[0] for it in kinds]))
            raise Refused(
                f"{zoned!r} has a zone and {unzoned!r} has none; "
                "give timezone for the times without one",
                TIMEZONE.name,
                "missing",
            )

    def _written(self, codes: Rows) -> pl.Series:
        joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).str.head(_SHOWN)
        return self._texts[codes].select(joined).to_series()

    def timeline(self, rows: Rows) -> Timeline:
        codes, zone = self._codes[rows], self._of_clock
        days, zoned = self._days[codes], self._zoned[codes]
        clocks, timed, halved = (it[codes] for it in self._clocks)
        shown = days * DAY + clocks_of(days, clocks, timed, halved, self._format)
        moments = shown - np.where(zoned, self._offsets[codes], 0.0)
        faults, failed = list[Fault](), np.zeros(len(rows), dtype=bool)

        def refuse(where: Mask, code: str, complaint: str) -> None:
            if (where := where & ~failed).any():
                said = [
                    f"time is {it!r}, {complaint}" if it else "time is blank, but is required"
                    for it in self._written(codes[where])
                ]
                faults.append(Fault(rows[where], code, TIME.name, said))
                failed[where], moments[where] = True, np.nan

        for where, code, complaint in self._unread:
            refuse(where[codes], code, complaint)
        halves = "and its day's rows do not show if it is AM or PM"
        refuse(np.isnan(shown), "ambiguous_date", halves)
        unknown = "whose zone is not known; write an offset such as -07:00"
        refuse(np.isnan(moments), "invalid", unknown)
        local = np.where(zoned | failed, np.nan, shown)
        if zone:
            early, late = zone.moments(local, "earliest"), zone.moments(local, "latest")
            which = passes(local, early < late)
            np.copyto(moments, np.where(which == 1, late, early), where=~zoned)
            skipped = f"which clocks in {zone.name} skipped; if the logger keeps standard time, "
            refuse(np.isnan(moments), "clock_change", skipped + "give its offset as timezone")
            twice = f"which came twice in {zone.name}, and the rows' order does not show which"
            refuse((early < late) & np.isnan(which), "clock_change", twice)
        refuse(_strays(moments), "stray_time", "over a year from every other row's")
        changes = np.zeros_like(failed) if zone else like_clock_changes(local)
        return Timeline(rows, moments, shown, self._of_periods, faults, changes)


def _parts(texts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each row's date and clock, and the zone that each of its cells states.

    A date that is not beside a column of times is at midnight, as spreadsheets write it.
    """
    both = {it.name: parts_of(texts[it.name]) for it in (TIME, DATE) if it.name in texts}
    found = list(both.values())
    time, date = found[0], found[-1]
    midnight = pl.when(pl.lit(time["date"]).is_not_null()).then(0.0)
    clock = pl.coalesce("clock", pl.when(pl.lit(date["clock"]) > 0).then(date["clock"]))
    halved = pl.lit(time["halved"] | date["halved"])
    if AM_PM.name in texts:
        clock = pl.when(halved).then(clock).otherwise(in_half(clock, pl.lit(texts[AM_PM.name])))
        halved = halved | clock.is_not_null()
    parts = time.select(
        date=pl.coalesce("date", date["date"]),
        clock=pl.coalesce(clock, midnight),
        timed=clock.is_not_null(),
        halved=halved,
    )
    stated = pl.DataFrame({name: it["zone"] for name, it in both.items()})
    return parts, stated.with_columns(it for it in texts if it.name == ZONE_CODE.name)


def _strays(moments: Column) -> Mask:
    """Times that lie far from all others, where most do not."""
    distinct = np.unique(moments[~np.isnan(moments)])
    far = np.diff(distinct, prepend=-np.inf, append=np.inf) > _STRAY
    alone = distinct[far[:-1] & far[1:]]
    return np.isin(moments, alone if 2 * len(alone) < len(distinct) else [])
