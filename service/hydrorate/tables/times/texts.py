"""The date, the time of day and the zone in a column of texts."""

import numpy as np
import polars as pl

from hydrorate.engine.units import DAY, HOUR, MINUTE
from hydrorate.tables.texts import each_once, enumerated
from hydrorate.tables.times.zone_names import ZONE_AT_END, offset_in

_CLOCK = r"[0-9]{1,2}(?::[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[AP]M)?| ?[AP]M)"
_FROM_CLOCK = rf"(?:^|[T ,_]+)(?<clock>{_CLOCK}) ?(?<zone>[A-Z+-].*)?$"
_WHOLE_DATE = r"[0-9]+[-/. ]?[A-Z]+[-/. ]?[0-9]+|[0-9]+[-/.][0-9]+[-/.][0-9]+"
# Spellings that become a usual one first.
_RESPELT = {
    r"\s\s+|[^\S ]": " ",
    r"([AP])\. ?M\.?": "${1}M",
    r"^([0-9]{8})[T ]?([0-9]{2})([0-9]{2})([0-9]{2})": "${1}T${2}:${3}:${4}",
    r"^([0-9]{8})[T ]?([0-9]{2})([0-9]{2})": "${1}T${2}:${3}",
    rf"^({_WHOLE_DATE})[T ,:]+([0-9]{{2}})([0-9]{{2}})( .*)?$": "${1} ${2}:${3}${4}",
    # A workbook's time of day is a moment of its first day.
    r"^(1899-12-30|1904-01-01)( [A-Z].*)?$": "00:00${2}",
    r"^(1899-12-31|1904-01-02)( [A-Z].*)?$": "24:00${2}",
    r"^1899-12-3[01][T ]": "",
}
_CLOCK_FORMATS = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f%p", "%I:%M%p")
# Excel's serial numbers for 1950 to 2099, and for 1970.
_SERIALS, _SERIAL_OF_1970 = (18_264, 73_051), 25_569


def with_zone_of(header: str, column: pl.Series) -> pl.Series:
    """Texts that have no zone get that of a header such as `Time (UTC)`."""
    zone = offset_in(header)
    if not zone:
        return column
    texts = column.str.strip_chars()
    stated = _split(texts)["zone"].is_not_null() | (texts == "")
    return texts.zip_with(
        stated, texts + (" UTC" if zone[0] in "+-" else " ") + zone.replace(" ", "")
    )


def parts_of(texts: pl.Series) -> pl.DataFrame:
    """`date` and `zone` as written, and `clock` in seconds: null if absent, NaN if unreadable.

    `halved` is whether it has AM or PM.
    A spreadsheet's serial number gives a date and a clock. A small number is a time of day.
    """
    parts = _split(texts)
    clocks = parts["clock"].drop_nulls().unique()
    number = pl.col("date").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    number = pl.when(pl.col("clock").is_null(), number.is_finite()).then(number)
    parts = parts.with_columns(
        number=number,
        halved=pl.col("clock").str.ends_with("M").fill_null(False),
        clock=pl.col("clock").replace_strict(
            clocks, _seconds(clocks), default=None, return_dtype=pl.Float64
        ),
    )
    number = pl.col("number")
    serial = pl.when(number.is_between(*_SERIALS)).then(number)
    day = (serial.floor() - _SERIAL_OF_1970).cast(pl.Int32).cast(pl.Date).cast(pl.String)
    small = pl.when(number.is_between(0, 2400)).then(number)
    as_hhmm = pl.when(small % 1 == 0, small % 100 < 60, small.max() >= 100).then(
        small // 100 * HOUR + small % 100 * MINUTE
    )
    of_day = pl.when(small.max() <= 1).then(small * DAY).otherwise(as_hhmm)
    return parts.select(
        "zone",
        "halved",
        date=pl.when(of_day.is_null()).then(pl.coalesce(day, "date")),
        clock=pl.coalesce("clock", pl.when(serial % 1 > 0).then(serial % 1 * DAY), of_day).round(),
    )


def _split(texts: pl.Series) -> pl.DataFrame:
    texts = texts.str.to_uppercase()
    for pattern, usual in _RESPELT.items():
        if texts.str.contains(pattern).any():
            texts = texts.str.replace_all(pattern, usual)
    # Groups are slow to extract, and a long record has few distinct times of day.
    dates = texts.str.replace(_FROM_CLOCK, "")
    ends = enumerated(texts.str.strip_prefix(dates))
    parts = each_once(ends, lambda it: it.str.extract_groups(_FROM_CLOCK)).struct.unnest()
    parts = parts.with_columns(text=dates)
    bare = pl.when(pl.col("clock").is_null()).then("text")
    return parts.select(
        "clock",
        date=pl.coalesce(bare.str.replace(ZONE_AT_END, ""), pl.col("text").replace("", None)),
        zone=pl.coalesce("zone", bare.str.extract(ZONE_AT_END)),
    )


def _seconds(clocks: pl.Series) -> pl.Series:
    text = pl.col("text").str.replace_many({" ": "", ",": "."})
    text = text.str.replace(r"^([0-9]+)([AP])", "${1}:00${2}")
    time = pl.coalesce(text.str.to_time(format, strict=False) for format in _CLOCK_FORMATS)
    seconds = pl.when(text.str.contains(r"^24:00(:00(\.0+)?)?$")).then(DAY)
    seconds_of_day = seconds.otherwise(time.cast(pl.Int64) / 1e9).fill_null(np.nan)
    return clocks.to_frame("text").select(seconds_of_day).to_series()
