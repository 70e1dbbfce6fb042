"""What a zone's clocks showed, and when. All times are seconds since 1970."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Mask
from hydrorate.engine.units import DAY, HOUR
from hydrorate.errors import Refused
from hydrorate.tables.times.zone_names import offset_of

_MONTHS_OF_CHANGE = (3, 4, 9, 10, 11)
# A change falls between midnight and this hour, on a Sunday in nearly every country.
_LATEST_CHANGE = 4 * HOUR
_SEASONS = np.array(["2015-01", "2015-07", "2025-01", "2025-07"], "datetime64[s]").astype(float)


@dataclass(frozen=True)
class Zone:
    """An IANA zone, or a `fixed` offset where that is not NaN."""

    name: str
    fixed: float

    @classmethod
    def named(cls, text: str, option: str = "timezone") -> "Zone":
        # In a query a + arrives as a space.
        name = re.sub(r"^(UTC|GMT)? *(?=[0-9])", "+", text.strip(), flags=re.IGNORECASE)
        # The zones of these names keep summer time.
        zone = cls(name, np.nan if name in ("WET", "CET", "EET") else offset_of(name))
        try:
            if re.fullmatch(r"[\w/+:\- ]+", name):
                zone.moments(np.zeros(1), "earliest")
                return zone
        except pl.exceptions.PolarsError:
            pass
        raise Refused(
            f"{option} is {text[:60]!r}, but must be a name such as America/Denver, or an offset "
            "such as -07:00",
            option,
        )

    def moments(self, shown: Column, which: Literal["earliest", "latest"]) -> Column:
        """When the clocks showed each time. NaN if they skipped it."""
        if not np.isnan(self.fixed):
            return shown - self.fixed
        zoned = _datetimes(shown).dt.replace_time_zone(
            self.name, ambiguous=which, non_existent="null"
        )
        return (zoned.dt.epoch("ms") // 1000).cast(pl.Float64).to_numpy()

    def clocks(self, moments: Column) -> Column:
        """What the clocks showed at each moment."""
        if not np.isnan(self.fixed):
            return moments + self.fixed
        shown = _datetimes(moments).dt.convert_time_zone(self.name).dt.replace_time_zone(None)
        return (shown.dt.epoch("ms") // 1000).cast(pl.Float64).to_numpy()

    def offsets(self) -> set[float]:
        """Seconds ahead of UTC, in winter and in summer."""
        return set(self._by_season())

    def _by_season(self) -> list[float]:
        return list(_SEASONS - self.moments(_SEASONS, "earliest"))

    @cached_property
    def abbreviations(self) -> dict[str, float]:
        """The offset of each that the zone has for itself."""
        if not np.isnan(self.fixed):
            return {}
        names = _datetimes(_SEASONS).dt.replace_time_zone(self.name).dt.to_string("%Z")
        return dict(zip(names.str.to_uppercase(), self._by_season(), strict=True))

    def starts(self, midnights: Column) -> Column:
        """When each day began, even if the clocks skipped its midnight."""
        moments = self.moments(midnights, "earliest")
        return np.where(np.isnan(moments), self.moments(midnights - 1, "latest") + 1, moments)


def _datetimes(seconds: Column) -> pl.Series:
    return pl.Series(seconds * 1000, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("ms"))


def _oldest_first(shown: Column) -> slice:
    steps = np.diff(shown[~np.isnan(shown)])
    return slice(None, None, -1 if np.sign(steps).sum() < 0 else 1)


def passes(shown: Column, twice: Mask) -> Column:
    """For the rows of an hour that came `twice`: 0 in its first pass, 1 in its second, or NaN."""
    which = np.full(len(shown), np.nan)
    if not twice.any():
        return which
    order = _oldest_first(shown)
    rows = np.arange(len(shown))[order][twice[order]]
    time = pl.col("time")
    frame = pl.DataFrame({"time": shown[rows], "row": rows}).with_columns(
        day=time // DAY,
        run=(pl.col("row").diff().abs() != 1).fill_null(True).cum_sum(),
        copies=pl.len().over(time),
        copy=pl.int_range(pl.len()).over(time),
    )
    frame = frame.with_columns(back=(time.diff() < 0).fill_null(False).over("run", "day"))
    found = (
        pl.when((pl.col("copies") == 2).all().over("day"))
        .then("copy")
        .when(pl.col("back").sum().over("run", "day") == 1)
        .then(pl.col("back").cum_sum().over("run", "day"))
    )
    which[rows] = frame.select(found.cast(pl.Float64)).to_series().to_numpy()
    return which


def like_clock_changes(shown: Column) -> Mask:
    """The rows at which times of no known zone skip or repeat an hour, as clocks do."""
    found = np.zeros(len(shown), dtype=bool)
    rows = np.flatnonzero(~np.isnan(shown))
    if len(rows) < 3:
        return found
    in_order = rows[np.argsort(shown[rows], kind="stable")]
    steps = np.diff(shown[in_order])
    usual = np.median(steps[steps > 0]) if steps.any() else np.inf
    found[in_order[1:][steps == usual + HOUR]] = True
    # An hour's times that come twice, between times that come once.
    repeats = np.flatnonzero(steps == 0)
    _, first, count = np.unique(
        shown[in_order[repeats]] // DAY, return_index=True, return_counts=True
    )
    hours = repeats[first[count * usual == HOUR]]
    found[in_order[hours]] = found[in_order[hours + 1]] = True
    days = (shown[found] // DAY).astype("datetime64[D]")
    months = days.astype("datetime64[M]").astype(int) % 12 + 1
    in_season = np.is_busday(days, "Sun") & np.isin(months, _MONTHS_OF_CHANGE)
    found[found] = in_season & (shown[found] % DAY <= _LATEST_CHANGE)
    return found
