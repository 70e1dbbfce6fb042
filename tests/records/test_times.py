"""Expected moments are the standard library's, with its own zone database."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused
from hydrorate.engine.options import Options
from hydrorate.tables.times.timeline import timelines_of

DENVER = "America/Denver"


def read(time=None, *, date=None, tz_cd=None, am_pm=None, **options):
    given = {"time": time, "date": date, "tz_cd": tz_cd, "am_pm": am_pm}
    columns = {name: np.array(it, dtype=object) for name, it in given.items() if it is not None}
    return timelines_of(columns, Options.of(**options), [np.arange(len(time or date))])[0]


def in_utc(timeline):
    return [
        None if np.isnan(it) else f"{datetime.fromtimestamp(it, UTC):%Y-%m-%d %H:%M}"
        for it in timeline.moments
    ]


def on_clocks(zone, start, minutes, count):
    first = datetime.fromisoformat(start).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    steps = (first + timedelta(minutes=minutes * at) for at in range(count))
    return [it.astimezone(ZoneInfo(zone)) for it in steps]


def without_zone(moments):
    return [f"{it:%Y-%m-%d %H:%M}" for it in moments]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-25T13:00", "2024-01-25 13:00:00.000", "2024-01-25t13:00:00z", "2024/1/25 13:00"),
        *("2024-01-25T06:00:00-07:00", "2024-01-25 18:30+0530", "2024-01-25 14:00:00+01"),
        *("2024-01-25 06:00 MST", "2024-01-25 06:00 GMT-7", "2024-01-25 12:59:59,997"),
        *("20240125T130000Z", "202401251300", "25/01/2024 13:00", "1/25/2024 1:00 PM"),
        *("1/25/24 1:00:00 p.m.", "25.01.2024  13:00", "25.01.2024, 13:00", "25-Jan-2024 13:00"),
        *("25-JAN-24 13:00", "25Jan2024 13:00", "Thursday, January 25, 2024 1 PM"),
        *("25Jan2024 1300", "25 Jan 2024, 1300", "2024-01-25 0600 MST"),
        "1/25/2024 1:00\N{NARROW NO-BREAK SPACE}PM",
        # Excel's =DATE(2024,1,25)+TIME(13,0,0).
        *("45316.5416666667", "45316,54166667"),
    ],
)
def test_one_moment_as_people_write_it(text):
    assert read([text]).moments[0] == datetime(2024, 1, 25, 13, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-24 24:00",
        "1/25/2024 12:00 AM",
        "2024-01-25",
        "45316",
        "20240125",
        "24Jan2024 2400",
        "24JAN24:2400",
    ],
)
def test_midnight(text):
    assert in_utc(read([text])) == ["2024-01-25 00:00"]


@pytest.mark.parametrize(
    "clocks",
    [
        ["00:00", "13:00", "24:00"],
        ["12:00 AM", "1:00 PM", "24:00:00"],
        ["0", "1300", "2400"],
        ["0", "0.5416666667", "1"],
        ["1899-12-30", "13:00:00", "1899-12-31"],
    ],
)
@pytest.mark.parametrize("day", ["2024-01-25", "25.01.2024", "45316", "2024-01-25 00:00:00"])
def test_date_and_time_in_two_columns(day, clocks):
    expected = ["2024-01-25 00:00", "2024-01-25 13:00", "2024-01-26 00:00"]
    assert in_utc(read(clocks, date=[day] * 3)) == expected


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *((it, "invalid") for it in ("2024-02-30 01:00", "2024-01-25 24:15", "Total", "-9999")),
        *((it, "invalid") for it in ("0224-01-25 13:00", "2024-01-25 13:00 XYZ", "1706187600")),
        *(("13:00", "missing"), (None, "missing"), ("2042-01-25 13:00", "stray_time")),
    ],
)
def test_a_bad_time_costs_only_its_row(record, text, code):
    rows = record(["2024-01-25 12:00", text, "2024-01-25 14:00"])
    assert list(rows.status) == ["ok", "error", "ok"]
    assert rows.codes[1] == code


def test_a_blank_time_beside_a_date_is_not_midnight():
    assert in_utc(read([None, "01:00"], date=["2024-01-25"] * 2)) == [None, "2024-01-25 01:00"]


def test_an_ambiguous_order_is_refused_and_each_way_on_works():
    texts = ["01/02/2024 13:00", "01/03/2024 13:00"]
    with pytest.raises(Refused) as raised:
        read(texts)
    assert raised.value.code == "ambiguous_date"
    found = [in_utc(read(texts, **way))[0] for way in raised.value.ways_on]
    assert found == ["2024-02-01 13:00", "2024-01-02 13:00"]


@pytest.mark.parametrize(
    ("texts", "first"),
    [
        (["01/02/2024", "01/12/2024", "01/13/2024"], "2024-01-02 00:00"),
        (["11.02.2024", "12.02.2024", "13.02.2024"], "2024-02-11 00:00"),
        (["02/02/2024 01:00", "02/02/2024 02:00"], "2024-02-02 01:00"),
        ([*(f"01/{it}/2024" for it in range(10, 20)), "20/01/2024"], "2024-01-10 00:00"),
    ],
)
def test_the_column_settles_the_order(texts, first):
    assert in_utc(read(texts))[0] == first


@pytest.mark.parametrize(
    "texts",
    [
        ["01/02/2024", "01/03/2024", "13/01/2024", "01/04/2024"],
        ["13/01/2024", "01/14/2024"],
        ["24/01/15", "24/01/16"],
        ["2024-11-01", "2024-12-01", "13/01/2024", "14/01/2024"],
    ],
    ids=["one slip", "both orders", "short years", "half converted by a spreadsheet"],
)
def test_weak_evidence_does_not_settle_it(texts):
    with pytest.raises(Refused) as raised:
        read(texts)
    assert raised.value.code == "ambiguous_date"


@pytest.mark.parametrize("minutes", [15, 60])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("start", ["2024-03-09 22:00", "2024-11-02 22:00"])
def test_a_clock_change_is_resolved_by_row_order(start, order, minutes):
    moments = on_clocks(DENVER, start, minutes, 30)[::order]
    found = read(without_zone(moments), timezone=DENVER).moments
    assert found.tolist() == [it.timestamp() for it in moments]


def test_a_repeated_hour_with_a_lost_row_downloaded_twice():
    moments = on_clocks(DENVER, "2024-11-03 00:00", 15, 16)
    del moments[5]
    found = read(without_zone(moments * 2), timezone=DENVER).moments
    assert found.tolist() == [it.timestamp() for it in moments * 2]


@pytest.mark.parametrize("text", ["2024-03-10 02:30", "2024-11-03 01:30"])
def test_a_time_that_came_never_or_twice_is_not_guessed(record, text):
    assert list(record([text], timezone=DENVER).codes) == ["clock_change"]
    assert list(record([text], timezone="-07:00").status) == ["ok"]


@pytest.mark.parametrize(
    ("zone", "start", "hours"),
    [
        (DENVER, "2024-03-09", 23),
        (DENVER, "2024-11-02", 25),
        ("America/Santiago", "2024-09-07", 23),
        ("Australia/Lord_Howe", "2024-04-06", 24.5),
    ],
)
def test_a_day_is_as_long_as_it_was(record, flow, zone, start, hours):
    moments = on_clocks(zone, start, 15, int(4 * (48 + hours)) + 1)
    shuffled = random.Random(1).sample(without_zone(moments), len(moments))
    for days in (
        record(without_zone(moments), timezone=zone, period="day"),
        record(shuffled, timezone=zone, period="day"),
        record([it.astimezone(UTC) for it in moments], timezone=zone, period="day"),
        record([it.isoformat() for it in moments], period="day"),
    ):
        assert days["volume"].to_list() == pytest.approx(
            [flow * 3600 * it for it in (24, hours, 24)]
        )
        assert days["coverage"].to_list() == [1, 1, 1]
        assert days["start"][0] == date.fromisoformat(start)


LOGBOOK = [f"2026-06-{day} {hour}:00" for day in (14, 15) for hour in ("08", "12", "04")]


@pytest.mark.parametrize("texts", [LOGBOOK, LOGBOOK[::-1], LOGBOOK[:3]])
def test_a_clock_of_12_hours_is_asked_about(texts):
    with pytest.raises(Refused) as raised:
        read(texts)
    assert raised.value.code == "ambiguous_date"
    by_order, as_written = (in_utc(read(texts, **way)) for way in raised.value.ways_on)
    assert (by_order, as_written) == ([it.replace("04:", "16:") for it in texts], texts)


@pytest.mark.parametrize(
    "texts",
    [
        *([*LOGBOOK, f"2026-06-16 {it}"] for it in ("00:59", "13:00")),
        *(sorted(LOGBOOK), sorted(LOGBOOK)[::-1], sorted(LOGBOOK[:3])[::-1]),
    ],
)
def test_a_clock_of_24_hours_shows_by_its_hours_or_its_order(texts):
    assert in_utc(read(texts)) == texts


def test_a_day_that_does_not_show_its_noon_fails_its_rows(record):
    rows = record([*LOGBOOK, "2026-06-16 09:00"], time_format="12h")
    assert (list(rows.status), rows.codes[6]) == (["ok"] * 6 + ["error"], "ambiguous_date")


def test_a_column_of_am_and_pm():
    clocks = ["12:30", "12:30", "4:00", "16:00", "16:00", "4:00"]
    halves = ["AM", "p.m.", "PM", "PM", "AM", None]
    found = in_utc(read(clocks, date=["2024-01-25"] * 6, am_pm=halves))
    assert [it and it[11:] for it in found] == ["00:30", "12:30", "16:00", "16:00", None, None]


def test_clock_zone_keeps_its_own_abbreviations():
    texts = ["2024-06-15 06:00 MST", "2024-06-15 07:00 MDT", "2024-06-15 07:00 EST"]
    assert in_utc(read(texts, clock_zone=DENVER)) == ["2024-06-15 13:00"] * 3


def test_usgs_zone_codes():
    moments = on_clocks(DENVER, "2024-11-03 00:00", 30, 8)
    found = read(without_zone(moments), tz_cd=[it.tzname() for it in moments]).moments
    assert found.tolist() == [it.timestamp() for it in moments]


def test_an_unknown_zone_code_fails_only_its_row():
    codes = ["MST", "Denver", "ACST", "+01:00"]
    found = in_utc(read(["2024-01-25 13:00"] * 4, tz_cd=codes))
    assert found == ["2024-01-25 20:00", None, "2024-01-25 03:30", "2024-01-25 12:00"]


@pytest.mark.parametrize("minutes", [15, 60])
@pytest.mark.parametrize("start", ["2024-03-09", "2024-11-02"])
def test_a_clock_change_with_no_zone_puts_its_day_in_doubt(record, start, minutes):
    texts = without_zone(on_clocks(DENVER, start, minutes, 75 * 60 // minutes))
    days = record(texts, period="day")
    assert days["status"].to_list()[:3] == ["ok", "extrapolated", "ok"]
    assert "clock_change" in days["codes"][1]
    assert record(texts, period="day", timezone="UTC")["status"][1] == "ok"


def test_times_with_and_without_a_zone_need_timezone():
    texts = ["2024-01-25 06:00", "2024-01-25T14:00Z"]
    with pytest.raises(Refused) as raised:
        read(texts)
    assert raised.value.field == "timezone"
    assert in_utc(read(texts, timezone=DENVER)) == ["2024-01-25 13:00", "2024-01-25 14:00"]


@pytest.mark.parametrize("zone", ["+02:00", " 02:00", "UTC 2", "utc+2", "Africa/Cairo", "EET"])
def test_zones_as_typed(zone):
    assert in_utc(read(["2024-01-25 15:00"], timezone=zone)) == ["2024-01-25 13:00"]


@pytest.mark.parametrize("zone", ["Denver", "", "*", "+25:00"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(Refused) as raised:
        read(["2024-01-25 15:00"], timezone=zone)
    assert raised.value.field == "timezone"


@pytest.mark.parametrize(
    "column",
    [
        list,
        pl.Series,
        pd.Series,
        pd.DatetimeIndex,
        lambda times: np.array(times, dtype="datetime64[ns]"),
        lambda times: np.array(times, dtype="datetime64[s]"),
        lambda times: pl.Series(times).dt.replace_time_zone(DENVER),
        lambda times: pd.Series(times).dt.tz_localize(DENVER),
    ],
)
def test_pythons_own_times(record, every, flow, column):
    days = record(column(every(60, 25)), period="day")
    assert days.select("start", "volume").rows() == [
        (date(2024, 6, 1), pytest.approx(86400 * flow))
    ]


@given(st.lists(st.none() | st.text("0123456789-/.: TZAPMJan+,é", max_size=22), min_size=1))
def test_any_text_is_a_time_or_a_fault(texts):
    try:
        timeline = read(texts, timezone=DENVER, date_order="dmy")
    except Refused as refusal:
        assert refusal.code in {"ambiguous_date", "conflict"}
        return
    failed = sorted(row for fault in timeline.faults for row in fault.rows)
    assert failed == np.flatnonzero(np.isnan(timeline.moments)).tolist()
