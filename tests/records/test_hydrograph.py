"""A record's `hydrograph` table."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

import hydrorate
from hydrorate.errors import Refused

GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "tailwater_depth": 2.2}


def log(minutes, start=datetime(2026, 6, 14), **columns):
    times = [f"{start + timedelta(minutes=int(it)):%d %b %Y %H:%M}" for it in minutes]
    return pl.DataFrame({"time": times, "opening": 0.6, "upstream_depth": 3.0, **columns})


def drawn(table, **options):
    options = {"period": "day", "result_table": "hydrograph", **options}
    return hydrorate.radial_gate.record(table, **GATE, **options)


def test_a_gap_is_a_refused_reading_or_a_silence_over_max_gap():
    table = log([241, 0, 120, 250, 260, 270], upstream_depth=[3, 3, 3, 3, None, 3])
    found = drawn(table)
    assert found["time"][:3].to_list() == [
        f"2026-06-14T0{it}:00" for it in ("0:00", "2:00", "4:01")
    ]
    assert found["after_gap"].to_list() == [False, False, True, False, True, True]
    assert found["discharge"].is_null().to_list() == [False] * 4 + [True, False]
    assert not drawn(table, max_gap=121)["after_gap"][2]


def test_the_clock_repeats_an_hour_and_the_moments_run_on():
    # Denver's clocks went back at 08:00 UTC on 1 November 2026.
    table = log([0, 60, 120], datetime(2026, 11, 1, 7))
    found = drawn(table, clock_zone="UTC", timezone="America/Denver")
    assert [it[11:16] for it in found["time"]] == ["01:00", "01:00", "02:00"]
    assert np.diff(found["moment"]).tolist() == [3600, 3600]
    assert drawn(table, clock_zone="UTC", timezone="-07:00")["time"][0] == "2026-11-01T00:00:00"


def test_each_site_of_a_long_record_keeps_its_peaks_and_gaps():
    random, count = np.random.default_rng(25), 6000
    sites = []
    for site in "AB":
        depths = random.uniform(2.6, 3.2, count)
        depths[random.choice(count, 5)] = np.nan
        minutes = np.cumsum(np.where(random.random(count) < 0.001, 200, 5))
        sites.append(log(minutes, site=site, upstream_depth=depths).fill_nan(None))
    thinned = drawn(pl.concat(sites))
    for site, table in zip("AB", sites, strict=True):
        own, whole = thinned.filter(site=site), hydrorate.radial_gate.record(table, **GATE)
        assert len(own) < count / 3
        assert own["discharge"].min() == np.nanmin(whole["discharge"])
        assert own["discharge"].max() == np.nanmax(whole["discharge"])
        # A line is drawn between two rows just where the whole record has no break.
        moments = table["time"].str.to_datetime("%d %b %Y %H:%M").dt.epoch("s").to_numpy()
        lost = np.isnan(whole["discharge"])
        breaks = (np.diff(moments) > 7200) | lost[1:] | lost[:-1]
        places = np.searchsorted(moments, own["moment"])
        assert places[[0, -1]].tolist() == [0, count - 1]
        expected = np.logical_or.reduceat(breaks, places[:-1])
        assert expected.sum() > 5
        assert own["after_gap"].to_list() == [False, *expected]


def test_a_site_without_a_time_or_a_flow_spoils_no_other():
    table = log([0, 60] * 3, site=[*"AABBCC"], opening=[0.6, 0.6, None, None, 0.6, 0.6])
    table[[4, 5], "time"] = "never"
    found = drawn(table)
    assert found.select("site", "status").rows() == [("A", "ok")] * 2 + [("B", "error")] * 2


def test_it_needs_a_period():
    with pytest.raises(Refused, match="give period"):
        drawn(log([0, 60]), period=None)
