"""Volumes against integrals by hand, of flows that `discharge` gives."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused
from support import CFS, FOOT

HOUR, DAY = 3600, 86_400


def refusal(function, *time, **inputs):
    with pytest.raises(Refused) as raised:
        function(*time, **inputs)
    return raised.value


def test_a_steady_day_with_the_ratings_error_shared_by_all_rows(record, discharge, every):
    (day,), one = record(every(15, 97), period="day").to_dicts(), discharge()
    found = day["volume"], day["vol_lo"], day["vol_hi"]
    assert found == pytest.approx((DAY * one.discharge, DAY * one.q_lo, DAY * one.q_hi))
    assert (day["start"], day["coverage"], day["status"]) == (date(2024, 6, 1), 1, "ok")
    assert day["codes"] == one.codes


def test_acre_feet(record, every, flow):
    metres = {"width": 4, "radius": 4, "trunnion_height": 2.7, "opening": 0.9}
    metres |= {"upstream_depth": 3, "tailwater_depth": 2.4}
    feet = {name: value / FOOT for name, value in metres.items()}
    days = record(every(60, 25), **feet, units="us", period="day")
    # 1 cfs for a day is 86,400 / 43,560 acre-feet.
    assert days["volume"][0] == pytest.approx(flow / CFS * 1.983471, rel=1e-6)


def test_an_interval_is_split_at_midnight(record, discharge):
    days = record(
        ["2024-12-31 23:30", "2025-01-01 01:30"], tailwater_depth=[2.4, 2.45], period="year"
    )
    first, last = discharge(tailwater_depth=[2.4, 2.45]).discharge
    # Two trapezoids, of half an hour and of an hour and a half.
    midnight = first + (last - first) / 4
    expected = [(first + midnight) * HOUR / 4, (midnight + last) * HOUR * 3 / 4]
    assert days["volume"].to_list() == pytest.approx(expected)
    assert days["coverage"].to_list() == pytest.approx([0.5 / 24 / 366, 1.5 / 24 / 365])


def test_months(record, every, flow):
    months = record(every(120, 12 * 60 + 1, "2024-01-01"), period="month")
    assert months["volume"].to_list() == pytest.approx([31 * DAY * flow, 29 * DAY * flow])
    assert months["start"].to_list() == [date(2024, 1, 1), date(2024, 2, 1)]


@pytest.mark.parametrize(
    ("lost", "options", "hours"),
    [(7, {}, 24), (8, {}, 21.75), (8, {"max_gap": 135}, 24), (8, {"max_gap": 134.9}, 21.75)],
)
@pytest.mark.parametrize("reading", ["absent", None, -9999, "Eqp"])
def test_a_gap_is_bridged_up_to_the_limit(record, every, flow, lost, options, hours, reading):
    times, depths = every(15, 97), [3.0] * 97
    depths[40 : 40 + lost] = [reading] * lost
    if reading == "absent":
        del times[40 : 40 + lost], depths[40 : 40 + lost]
    (day,) = record(times, upstream_depth=depths, period="day", **options).to_dicts()
    assert (day["volume"], day["coverage"]) == pytest.approx((flow * hours * HOUR, hours / 24))
    expected = ("ok", "bridged") if hours == 24 else ("extrapolated", "partial")
    assert (day["status"], day["codes"].split()[0]) == expected
    assert (f"row 41 and {lost - 1} more" in day["message"]) == (reading != "absent")


def test_a_day_without_data_is_null_and_a_closed_day_is_zero(record, every):
    times = every(60, 25) + every(60, 25, "2024-06-03")
    days = record(times, opening=0, period="day")
    assert days.select("volume", "vol_lo", "coverage", "status", "codes").rows() == [
        (0, 0, 1, "ok", ""),
        (None, None, 0, "error", "no_readings"),
        (0, 0, 1, "ok", ""),
    ]


def test_a_dead_sensor_gives_periods_and_no_volumes(record, every):
    days = record(every(60, 49), upstream_depth=-9999, period="day")
    assert days.select("volume", "coverage").rows() == [(None, 0)] * 2


def test_an_extrapolated_row_shows_in_the_periods_that_use_it(record, discharge, every):
    openings = [0.9] * 73
    openings[24] = 2.9
    days = record(every(60, 73), opening=openings, period="day")
    assert days["status"].to_list() == ["extrapolated", "extrapolated", "ok"]
    assert set(days["codes"][0].split()) == set(discharge(opening=2.9).codes.split())


def test_repeated_times(record, every, flow):
    times = every(60, 25)
    assert record(times * 2, period="day")["volume"][0] == pytest.approx(DAY * flow)
    times, openings = [*times, times[5], times[9]], [0.9] * 25 + [0.3, None]
    rows = record(times, opening=openings)
    assert [rows.codes[5], rows.codes[25], rows.status[9]] == [*["conflicting_time"] * 2, "ok"]
    (day,) = record(times, opening=openings, period="day").to_dicts()
    assert day["volume"] == pytest.approx(DAY * flow)
    assert {"bridged", "conflicting_time"} <= set(day["codes"].split())


def test_a_mistyped_year_makes_no_more_periods(record, every):
    days = record([*every(60, 25), *every(60, 1, "2124-06-01")], period="day")
    assert len(days) == 1
    assert "row 26" in days["message"][0]
    refused = refusal(record, [*every(60, 25), *every(60, 2, "2034-07-01")], period="day")
    assert refused.code == "stray_time"
    assert "rows 25 and 26" in str(refused)
    assert len(record([*every(60, 25), *every(60, 2, "2034-05-01")], period="year")) == 11


def test_a_coarse_record_asks_for_max_gap(record, every, flow):
    (way,) = refusal(record, every(1440, 3), period="day").ways_on
    days = record(every(1440, 3), period="day", **way)
    assert days["volume"].to_list() == pytest.approx([DAY * flow] * 2)


@pytest.mark.parametrize(
    ("time", "options", "field"),
    [
        (["2024-06-01"], {"period": "day", "max_gap": 0}, "max_gap"),
        (["2024-06-01"], {"period": "day", "max_gap": 44_641}, "max_gap"),
        (["2024-06-01"], {"max_gap": 60}, "period"),
        (["noon"], {"period": "day"}, "time"),
        ([], {"period": "day"}, "time"),
    ],
)
def test_refusals(record, time, options, field):
    assert refusal(record, time, **options).field == field


def test_one_row_covers_nothing(record):
    assert record(["2024-06-01"], period="day")["codes"].to_list() == ["no_readings"]


def test_a_model_with_no_interval(record, every, discharge):
    (day,) = record(every(60, 25), period="day", model="lr", extrapolate=True).to_dicts()
    one = discharge(model="lr", extrapolate=True)
    assert day["volume"] == pytest.approx(DAY * one.discharge)
    assert (day["vol_lo"], one.q_lo, day["model"]) == (None, None, "lr")


@given(st.lists(st.tuples(st.integers(1, 900), st.floats(0, 1.4)), min_size=2), st.randoms())
def test_periods_add_up_to_the_held_flows_in_any_order(record, discharge, steps, random):
    minutes, openings = np.cumsum([it for it, _ in steps]), np.array([it for _, it in steps])
    flows, lengths = discharge(opening=openings).discharge, np.diff(minutes)
    expected = (60 * lengths * flows[:-1])[lengths <= 600].sum()
    order = random.sample(range(len(steps)), len(steps))
    times = (np.datetime64("2024-12-31T00:00") + minutes).astype(str)
    for period in ("day", "year"):
        found = record(
            times[order], opening=openings[order], period=period, max_gap=600, time_format="24h"
        )
        assert found["volume"].sum() == pytest.approx(expected)
        assert found["coverage"].is_between(0, 1).all()
