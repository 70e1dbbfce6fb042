"""A table's rows placed in time, and the days, months or years that they span."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows, merged, numbered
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
    """`moments` are seconds since 1970, and NaN in the rows of `faults`.

    Without a `zone`, days are by the times as `shown`. At `clock_changes` those may be an hour out.
    """

    moments: Column
    shown: Column
    zone: Zone | None
    faults: list[Fault]
    clock_changes: Mask

    def periods(
        self, period: str, rows: Rows, first_month: int = 1
    ) -> tuple[NDArray[np.datetime64], Column]:
        """The first day of each period from the first row's to the last's, and their edges."""
        rows = rows[~np.isnan(self.moments[rows])]
        rows = rows[np.argsort(self.moments[rows], kind="stable")]
        moments, shown = self.moments[rows], self.shown[rows]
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


def timeline_of(
    columns: Mapping[str, NDArray[Any]], options: Options, records: Sequence[Rows] = ()
) -> Timeline:
    """`records` are the rows of each logger, whose order means something only among themselves."""

    def by_record(find: Callable[[Rows], NDArray[Any]]) -> NDArray[Any]:
        each = records or [np.arange(len(codes))]
        return merged(len(codes), ((it, {"": find(it)}) for it in each))[""]

    timezone, clock_zone = (
        None if options[it] is None else Zone.named(options[it], it.name)
        for it in (TIMEZONE, CLOCK_ZONE)
    )
    zone = clock_zone or timezone
    given = [it.name for it in (DATE, TIME, AM_PM, ZONE_CODE) if it.name in columns]
    # Many sites share their times, so each is read once.
    cells = [columns[it].tolist() for it in given]
    codes, distinct = numbered([*zip(*cells, strict=True)] if given[1:] else cells[0])
    texts = pl.DataFrame(
        distinct, dict.fromkeys(given, pl.String), orient="row" if given[1:] else None
    )
    parts, stated = _parts(texts)
    days, of_day = days_of(parts["date"], options[DATE_ORDER])[codes], options[TIME_FORMAT]
    shown = days * DAY + by_record(lambda it: clocks_of(days[it], parts[codes[it]], of_day))
    zoned, offsets = (it[codes] for it in offsets_of(stated, timezone, clock_zone))
    moments = shown - np.where(zoned, offsets, 0.0)
    faults: list[Fault] = []
    failed = np.zeros(len(codes), dtype=bool)

    def written(where: Mask) -> pl.Series:
        joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).str.head(_SHOWN)
        return texts[codes[where]].select(joined).to_series()

    def refuse(where: Mask, code: str, complaint: str) -> None:
        if (where := where & ~failed).any():
            messages = [f"time is {text!r}, {complaint}" for text in written(where)]
            faults.append(Fault(np.flatnonzero(where), code, TIME.name, messages))
            failed[where], moments[where] = True, np.nan

    refuse(parts["date"].is_null().to_numpy()[codes], "missing", "which has no date")
    refuse(parts["clock"].is_null().to_numpy()[codes], "missing", "which has no time of day")
    unread = np.isnan(days + parts["clock"].to_numpy()[codes])
    refuse(unread, "invalid", "not a date and time such as 2026-03-08 14:30")
    refuse(np.isnan(shown), "ambiguous_date", "and its day's rows do not show if it is AM or PM")
    refuse(np.isnan(moments), "invalid", "whose zone is not known; write an offset such as -07:00")
    local = np.where(zoned | failed, np.nan, shown)
    unzoned = ~np.isnan(local)
    if zone:
        early, late = zone.moments(local, "earliest"), zone.moments(local, "latest")
        which = by_record(lambda it: passes(local[it], early[it] < late[it]))
        moments[unzoned] = np.where(which == 1, late, early)[unzoned]
        skipped = f"which clocks in {zone.name} skipped; if the logger keeps standard time, give "
        refuse(unzoned & np.isnan(early), "clock_change", skipped + "its offset as timezone")
        twice = f"which came twice in {zone.name}, and the order of the rows does not show which"
        refuse((early < late) & np.isnan(which), "clock_change", twice)
    elif unzoned.any() and (zoned & ~failed).any():
        raise Refused(
            f"{written(zoned & ~failed)[0]!r} has a zone and {written(unzoned)[0]!r} has none; "
            "give timezone for the times without one",
            TIMEZONE.name,
            "missing",
        )
    refuse(
        by_record(lambda it: _strays(moments[it])),
        "stray_time",
        "over a year from every other row's",
    )
    changes = (
        np.zeros(len(codes), dtype=bool)
        if zone
        else by_record(lambda it: like_clock_changes(local[it]))
    )
    return Timeline(moments, shown, timezone or zone, faults, changes)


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
