"""A district's exports, against `discharge` of what each gate did."""

import csv
import io
from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hydrorate import Refused, radial_gate
from hydrorate.api.headers import DEFAULTS_HEADER

HOUR, DAY = 3600, 86_400
GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7}
SITES = [
    {"site": "CK01", **GATE, "gates": 2, "sill_elevation": 100, "full_opening": 2},
    {"site": "CK02", **GATE, "width": 3, "gates": 1, "sill_elevation": 90, "full_opening": 1.5},
]
TAGS = "upstream_level:US,tailwater_level:DS,opening_1:G1,opening_2:G2"


def at(minutes, start="2026-06-14T00:00"):
    return str(np.datetime64(start) + int(minutes))


def export(*reports, **more):
    """Each is a site, a tag, its minutes and its value or values."""
    rows = [
        {"site": site, "time": at(minute), "tag": tag, "value": str(value), **more}
        for site, tag, minutes, values in reports
        for minute, value in zip(minutes, np.broadcast_to(values, len(minutes)), strict=True)
    ]
    return pl.DataFrame(rows).sort("time", maintain_order=True)


def steady(site, sill, *openings, step=15):
    """Each sensor on a clock of its own, from before the day to after it."""
    values = {"US": sill + 3, "DS": sill + 2.4} | {f"G{n}": it for n, it in enumerate(openings, 1)}
    return [
        (site, tag, range(-30 + 2 * lag, 1480, step), value)
        for lag, (tag, value) in enumerate(values.items())
    ]


def the_day(table, **options):
    found = radial_gate.record(
        table, **{"sites": SITES, "columns": TAGS, "period": "day"} | options
    )
    return {it["site"]: it for it in found.filter(start=date(2026, 6, 14)).to_dicts()}


def refusal(table, **options):
    with pytest.raises(Refused) as raised:
        the_day(table, **options)
    return raised.value


@pytest.fixture(scope="module")
def both(discharge):
    return discharge(opening=None, openings=[0.9, 0.5]).discharge


def test_sites_with_their_own_gates_and_clocks(discharge, both):
    table = export(*steady("CK01", 100, 0.9, 0.5), *steady("ck02 ", 90, 0.6), *steady("X", 1, 0.2))
    days = the_day(table)
    assert days["CK01"]["volume"] == pytest.approx(DAY * both)
    assert days["ck02"]["volume"] == pytest.approx(DAY * discharge(width=3, opening=0.6).discharge)
    assert [it["status"] for it in days.values()] == ["ok", "ok", "error"]
    assert "unknown_site" in days["X"]["codes"]
    assert (days["CK01"]["volume_unit"], days["CK01"]["model"]) == ("cubic metres", "physics")


def test_two_sites_need_no_table_of_sites(record, every, discharge):
    days = record(
        every(60, 25) * 2,
        site=["A"] * 25 + ["B"] * 25,
        opening=[0.2] * 25 + [0.9] * 25,
        period="day",
    )
    assert days["site"].to_list() == ["A", "B"]
    assert days["volume"].to_list() == pytest.approx(DAY * discharge(opening=[0.2, 0.9]).discharge)


def test_a_gate_that_never_reports_is_not_taken_for_none():
    days = the_day(export(*steady("CK01", 100, 0.9), *steady("CK02", 90, 0.6, 0.6)))
    assert [it["status"] for it in days.values()] == ["error", "error"]


def test_a_tag_of_another_gate_is_asked_about(both):
    table = export(*steady("CK01", 100, 0.9, 0.5))
    asked = refusal(table, columns="upstream_level:US,tailwater_level:DS,opening:G1")
    assert asked.code == "overlooked_column"
    assert the_day(table, **asked.ways_on[0])["CK01"]["volume"] == pytest.approx(DAY * both)


def test_a_logbooks_gate_is_shut_until_it_is_opened(record, flow):
    times = ["2026-06-01", "2026-06-25", "2026-07-01"]
    month = record(times, opening=[0, 0.9, 0.9], period="month", max_gap=24 * 24 * 60)
    assert month["volume"][0] == pytest.approx(6 * DAY * flow)


def test_levels_change_evenly_however_far(record, discharge):
    found = record([at(0), at(120)], tailwater_depth=[2.95, 2.2], period="day")
    each_second = discharge(tailwater_depth=np.linspace(2.95, 2.2, 2 * HOUR)).discharge
    assert found["volume"][0] == pytest.approx(each_second.sum(), rel=0.005)


@pytest.mark.parametrize("how", ["mapped", "in a column", "in the tag"])
def test_positions_on_change_and_in_percent(discharge, both, how):
    moves = ("CK01", "G1", [-30, 367], [0, 45]), ("CK01", "G2", [-30], [25])
    table, columns = export(*steady("CK01", 100), *moves), TAGS
    is_gate = pl.col("tag").str.starts_with("G")
    if how == "mapped":
        columns = TAGS.replace("_1:", "_1(%):").replace("_2:", "_2(%):")
    elif how == "in a column":
        table = table.with_columns(Units=pl.when(is_gate).then(pl.lit("%")).otherwise(pl.lit("m")))
    else:
        table = table.with_columns(
            pl.col("tag").replace({f"G{n}": f"opening_{n} (%)" for n in "12"})
        )
        columns = "upstream_level:US,tailwater_level:DS"
    day = the_day(table, columns=columns, openings_logged="on_change")["CK01"]
    before = discharge(opening=None, openings=[0, 0.5]).discharge
    assert day["volume"] == pytest.approx(367 * 60 * before + (DAY - 367 * 60) * both)
    assert the_day(table, columns=columns)["CK01"]["coverage"] < 0.1


def test_percent_read_as_metres_gives_no_volume():
    assert the_day(export(*steady("CK01", 100, 45, 25)))["CK01"]["volume"] is None


@pytest.mark.parametrize("lost", ["Comm Fail", "-9999", ""])
def test_a_lost_position_is_unknown_until_the_next(lost):
    gates = ("CK01", "G1", [-30, 360, 720], ["0.9", lost, "0.9"]), ("CK01", "G2", [-30], [0.5])
    day = the_day(export(*steady("CK01", 100), *gates), openings_logged="on_change")["CK01"]
    assert day["coverage"] == pytest.approx(0.75, abs=0.011)


@pytest.mark.parametrize(("silent", "whole"), [(120, True), (121, False)])
def test_a_silent_level_is_bridged_up_to_max_gap(silent, whole):
    minutes = [*range(-30, 601, 15), *range(600 + silent, 1500, 15)]
    reports = ("CK01", "US", minutes, 103), *steady("CK01", 100, 0.9, 0.5)[1:]
    assert (the_day(export(*reports))["CK01"]["coverage"] == 1) is whole


def test_an_outage_of_zeros_is_a_gap(record, every, flow):
    up = np.where((np.arange(25) > 4) & (np.arange(25) < 12), 0, 1)
    water = {"upstream_depth": None, "tailwater_depth": None, "sill_elevation": 100}
    water |= {"upstream_level": 103 * up, "tailwater_level": 102.4 * up}
    (day,) = record(every(60, 25), opening=0.9 * up, **water, period="day").to_dicts()
    assert (day["volume"], day["status"]) == (pytest.approx(16 * HOUR * flow), "extrapolated")
    depths = {"upstream_depth": 3 * up, "tailwater_depth": 2.4 * up}
    assert record(every(60, 25), opening=0.9 * up, **depths, period="day")["status"][0] != "ok"


@pytest.mark.parametrize("tag", ["US", "DS"])
def test_one_sensors_zero_does_not_leak_into_the_rows_beside_it(both, tag):
    table = export(*steady("CK01", 100, 0.9, 0.5), ("CK01", tag, [607], 0))
    assert the_day(table)["CK01"]["volume"] == pytest.approx(DAY * both)


@pytest.mark.parametrize(("other", "averaged"), [(3.01, True), (3.02, True), (3.021, False)])
def test_readings_of_one_time_are_averaged_within_the_noise(record, discharge, other, averaged):
    found = record([at(0), at(60), at(60)], upstream_depth=[3, 3, other])
    mean = discharge(upstream_depth=(3 + other) / 2).discharge if averaged else np.nan
    assert found.discharge[1:] == pytest.approx([mean, mean], nan_ok=True)


def test_water_years(record, flow):
    times = [at(60 * it, "2025-09-30T00:00") for it in range(73)]
    years = record(times, period="year", year_start=10)
    assert years["start"].to_list() == [date(2024, 10, 1), date(2025, 10, 1)]
    assert years["volume"].to_list() == pytest.approx([DAY * flow, 2 * DAY * flow])
    with pytest.raises(Refused, match="year_start"):
        record(times, period="year", year_start=13)


def test_a_site_changes_on_its_date(record, every, discharge):
    sites = [{"site": "A", **GATE}, {"site": "A", "valid_from": "2024-06-02", "width": 2}]
    days = record(every(60, 49), site="A", sites=sites, **dict.fromkeys(GATE), period="day")
    assert days["volume"][1] == pytest.approx(DAY * discharge(width=2).discharge)
    assert days["volume"][0] == pytest.approx(DAY * discharge().discharge, rel=0.011)


def test_each_site_passes_the_repeated_hour_for_itself(record, flow):
    hours = [f"2026-11-01 {it:02}:00" for it in (0, 1, 1, *range(2, 24))] + ["2026-11-02 00:00"]
    days = record(
        np.repeat(hours, 2), site=["A", "B"] * 26, timezone="America/Denver", period="day"
    )
    assert days["volume"].to_list() == pytest.approx([25 * HOUR * flow] * 2)


def test_a_column_of_quality_is_used_or_asked_about():
    table = export(*steady("CK01", 100, 0.9, 0.5), Note="x")
    bad = pl.col("time").is_between(pl.lit(at(300)), pl.lit(at(660)))
    table = table.with_columns(Q=pl.when(bad).then(0).otherwise(192))
    asked = refusal(table)
    assert asked.code == "unused_column"
    assert the_day(table, **asked.ways_on[-1])["CK01"]["coverage"] == 1
    assert refusal(table, **asked.ways_on[0]).field == "terms"
    day = the_day(table, **asked.ways_on[0], terms="192:good,0:bad")["CK01"]
    assert day["coverage"] == pytest.approx(0.75, abs=0.03)


def test_a_tags_unit_is_never_passed_over():
    table = export(*steady("CK01", 100, 0.9, 0.5))
    assert refusal(table.with_columns(Measure=pl.lit("ft"))).code == "unused_column"
    assert refusal(table.with_columns(unit=pl.lit("ft"))).field == "units"
    mixed = pl.when(pl.int_range(pl.len()) > 20).then(pl.lit("m")).otherwise(pl.lit("cm"))
    assert refusal(table.with_columns(unit=mixed)).code == "unclear_units"


def test_rows_over_http_come_back_wide(client, flow):
    lines = ["Historian export", "Time;Point;Reading"]
    lines += [f"{at(0)};{tag};{it}" for tag, it in (("US", "3,0"), ("DS", "2,4"), ("G", "0,9"))]
    columns = "tag:Point,value:Reading,upstream_depth:US,tailwater_depth:DS,opening:G"
    answer = client.post(
        "/radial-gate/record", params={**GATE, "columns": columns}, content="\n".join(lines)
    )
    (row,) = csv.DictReader(io.StringIO(answer.text))
    assert list(row)[:4] == ["Time", "US", "DS", "G"]
    assert float(row["discharge"]) == pytest.approx(flow)


@settings(max_examples=10)
@given(st.integers(0, 2**31))
def test_a_long_export_in_any_order_is_its_wide_one(seed):
    random, minutes = np.random.default_rng(seed), range(0, 1441, 60)
    ranges = {"US": (102.8, 103.2), "DS": (102, 102.5), "G1": (0.3, 1), "G2": (0.3, 1)}
    values = {tag: random.uniform(*ends, len(minutes)).round(3) for tag, ends in ranges.items()}
    wide = pl.DataFrame({"site": "CK01", "time": [*map(at, minutes)], **values})
    long = export(*(("CK01", tag, minutes, it) for tag, it in values.items()))
    assert the_day(long.sample(fraction=1, shuffle=True, seed=seed)) == the_day(wide)


def moving(*minutes):
    """CK01's first gate goes from 0.3 to 0.9 m at these minutes."""
    first = ("CK01", "G1", [-30, *minutes], [0.3] + [0.9] * len(minutes))
    return export(*steady("CK01", 100), first, ("CK01", "G2", [-30], 0.5))


def of_the_move(column, text):
    is_move = (pl.col("tag") == "G1") & (pl.col("value") == "0.9")
    return pl.when(is_move).then(pl.lit(text, pl.String)).otherwise(column).alias(column)


@pytest.mark.parametrize("order", [["time"], ["tag", "time"]])
@pytest.mark.parametrize("newest_first", [False, True])
def test_a_move_whose_time_is_refused_leaves_its_gate_in_doubt(order, newest_first):
    table = moving(367).sort(order, descending=newest_first)
    assert the_day(table, openings_logged="on_change")["CK01"]["status"] == "ok"
    day = the_day(table.with_columns(of_the_move("time", "###")), openings_logged="on_change")
    assert day["CK01"]["status"] == "extrapolated"
    assert "missed_move" in day["CK01"]["codes"]


@pytest.mark.parametrize("column", ["site", "tag"])
def test_a_move_of_no_site_or_tag_is_refused(column):
    found = refusal(
        moving(367).with_columns(of_the_move(column, None)), openings_logged="on_change"
    )
    assert (found.code, found.field) == ("missing", column)


@pytest.mark.parametrize("sites", [{}, {"sites": None, **GATE, "sill_elevation": 100}])
def test_a_move_of_a_misspelt_site_is_refused(sites):
    table = moving(367).with_columns(of_the_move("site", "CK0l"))
    found = refusal(table, openings_logged="on_change", **sites)
    assert (found.code, found.field) == ("unknown_site", "site")


@pytest.mark.parametrize("misspelt", [[5], [5, 6], [5, 20], [5, 6, 7, 8]])
def test_misspelt_rows_with_levels_are_refused_or_leave_their_site_in_doubt(
    record, every, misspelt
):
    sites, openings = np.full(25, "A"), np.full(25, np.nan)
    sites[misspelt], openings[[0, 5]] = "B", (0.3, 0.9)
    given = {"site": sites, "opening": openings, "period": "day", "openings_logged": "on_change"}
    if len(misspelt) > 2:
        assert "missed_move" in record(every(60, 25), **given)["codes"][0]
    else:
        with pytest.raises(Refused, match="'B' has no run of levels"):
            record(every(60, 25), **given)


@pytest.mark.parametrize("begun", [-30, 300])
@pytest.mark.parametrize("sites", [{}, {"sites": None, **GATE, "sill_elevation": 100}])
def test_a_move_misspelt_with_the_upstream_gauge_alone_leaves_its_site_in_doubt(sites, begun):
    astray = pl.col("time").is_between(pl.lit(at(begun)), pl.lit(at(begun + 180)))
    astray &= (pl.col("tag") == "US") | (pl.col("value") == "0.9")
    table = moving(begun + 20).with_columns(
        site=pl.when(astray).then(pl.lit("CK1")).otherwise("site")
    )
    day = the_day(table, openings_logged="on_change", **sites)["CK01"]
    assert "missed_move" in day["codes"]


def test_a_gates_report_within_the_gauges_silence_does_not_lift_the_doubt():
    table = pl.concat([moving(610), export(*steady("CK02", 90, 0.6))])
    silent = (pl.col("site") == "CK01") & pl.col("time").is_between(
        pl.lit(at(611)), pl.lit(at(900))
    )
    table = pl.concat([table.filter(~silent), export(("CK01", "G2", [610], 0.5))])
    given = {"sites": None, **GATE, "sill_elevation": 100, "openings_logged": "on_change"}
    assert "missed_move" in the_day(table, **given)["CK01"]["codes"]


@pytest.mark.parametrize(("minute", "is_refused"), [(420, False), (421, True)])
def test_a_run_of_levels_vouches_only_for_the_moves_beside_it(minute, is_refused):
    astray = ("CK1", "US", range(0, 301, 15), 103), ("CK1", "G1", [minute], 0.9)
    table = pl.concat([moving(), export(*astray)])
    if is_refused:
        assert refusal(table, openings_logged="on_change").code == "unknown_site"
    else:
        assert the_day(table, openings_logged="on_change")["CK1"]["status"] == "error"


def test_a_gauges_outage_casts_no_doubt_on_the_gates_of_listed_sites():
    out = (pl.col("tag") == "US") & pl.col("time").is_between(pl.lit(at(400)), pl.lit(at(600)))
    table = pl.concat([moving(367).filter(~out), export(*steady("CK02", 90, 0.6))])
    assert "missed_move" not in the_day(table, openings_logged="on_change")["CK01"]["codes"]


def test_hundreds_of_other_tags_can_be_set_aside(both):
    others = [("CK01", f"PUMP_STATION_BATTERY_{n:03}", [0], 12.6) for n in range(200)]
    table = export(*steady("CK01", 100, 0.9, 0.5), *others)
    (way_on,) = refusal(table, openings_logged="on_change").ways_on
    day = the_day(table, openings_logged="on_change", **way_on)["CK01"]
    assert day["volume"] == pytest.approx(DAY * both)


def test_a_site_without_levels_costs_the_others_nothing_if_it_is_listed():
    table = pl.concat([moving(367), export(("CK02", "G1", [0, 400], 0.5))])
    days = the_day(table, openings_logged="on_change")
    assert [days[it]["status"] for it in ("CK01", "CK02")] == ["ok", "error"]


@pytest.mark.parametrize("logged", ["on_change", "sampled"])
def test_a_renamed_tag_is_not_counted_as_a_further_gate(both, logged):
    gates = ("CK01", "G1", range(-900, -60, 15), 0.9), ("CK01", "G2", range(-60, 1500, 15), 0.5)
    table = export(*steady("CK01", 100), *gates)
    given = {"sites": None, **GATE, "sill_elevation": 100, "openings_logged": logged}
    day = the_day(table, **given)["CK01"]
    assert (day["volume"], day["status"]) == (None, "error")
    if logged == "on_change":
        assert the_day(table, **given, gates=2)["CK01"]["volume"] == pytest.approx(DAY * both)


@pytest.mark.parametrize("wide", [False, True])
def test_a_tag_that_is_not_read_may_hold_a_gates_moves(both, wide):
    moves = ("CK01", "G1", [-30], 0.9), ("CK01", "G2", [-30], 0.5), ("CK01", "POS_B", [400], 0.1)
    table = export(*steady("CK01", 100), *moves)
    if wide:
        table = table.pivot("tag", index=["site", "time"], values="value")
    asked = refusal(table, openings_logged="on_change")
    assert (asked.code, asked.ways_on) == ("unused_column", [{"ignore": "POS_B"}])
    day = the_day(table, openings_logged="on_change", ignore="POS_B")["CK01"]
    assert day["volume"] == pytest.approx(DAY * both)


@pytest.mark.parametrize(("first", "status"), [(30, "ok"), (31, "error")])
def test_gates_that_report_in_the_first_hour_are_distinct(first, status):
    table = export(*steady("CK01", 100), ("CK01", "G1", [-30], 0.9), ("CK01", "G2", [first], 0.5))
    given = {**GATE, "sill_elevation": 100, "openings_logged": "on_change"}
    assert radial_gate.record(table, columns=TAGS, **given).status[100] == status


@pytest.mark.parametrize(
    ("silent", "again", "status"), [(120, [], "ok"), (121, [], "extrapolated"), (121, [-30], "ok")]
)
def test_a_gate_may_have_moved_while_its_site_was_silent(silent, again, status):
    minutes = [-60 - silent, *range(-60, 1500, 15)]
    levels = ("CK01", "US", minutes, 103), ("CK01", "DS", minutes, 102.4)
    gates = (("CK01", tag, [minutes[0], *again], 0.5) for tag in ("G1", "G2"))
    day = the_day(export(*levels, *gates), openings_logged="on_change")["CK01"]
    assert (day["status"], day["coverage"]) == (status, 1)


def test_sensors_on_their_own_clocks_leave_no_gap_to_bridge():
    table = export(*steady("CK01", 100, 0.9, 0.5))
    assert "bridged" not in the_day(table)["CK01"]["codes"]
    lost = pl.col("time").is_between(pl.lit(at(300)), pl.lit(at(330)))
    assert "bridged" in the_day(table.filter(~lost))["CK01"]["codes"]


def test_an_export_without_rows_says_so():
    assert "no rows" in str(refusal(moving().clear()))


@pytest.mark.parametrize(("stated", "defaults"), [(",gates", ""), (",canal_width", "gates")])
def test_what_sites_state_is_not_called_a_default(client, stated, defaults):
    sites = f"site,width,radius,trunnion_height{stated}\nA,4,4,2.7,4"
    rows = f"site,time,opening,upstream_depth,tailwater_depth\nA,{at(0)},0.5,3,2.4"
    for path in ("record", "discharge/batch"):
        answer = client.post(f"/radial-gate/{path}", params={"sites": sites}, content=rows)
        assert answer.status_code == 200
        assert answer.headers.get(DEFAULTS_HEADER, "") == defaults


def test_an_answer_goes_through_again_with_the_same_columns(client):
    table = export(*steady("CK01", 100, 45, 25)).with_columns(
        unit=pl.when(pl.col("tag").str.starts_with("G")).then(pl.lit("%")).otherwise(pl.lit("m"))
    )
    query = {"sites": pl.DataFrame(SITES).write_csv(), "columns": TAGS}
    first = client.post("/radial-gate/record", params=query, content=table.write_csv())
    again = client.post("/radial-gate/record", params=query, content=first.text)
    assert first.text.startswith("site,time,US (m),DS (m),G1 (%),G2 (%),discharge")
    assert again.status_code == 200
    days = client.post(
        "/radial-gate/record",
        params=query | {"period": "day", "openings_logged": "on_change", "format": "json"},
        content=first.text,
    )
    assert days.json()[1]["volume"] == pytest.approx(the_day(table)["CK01"]["volume"])


def test_a_position_zeroed_with_a_gauge_is_in_doubt_while_it_is_held(record, every):
    readings = np.full(49, 3.0)
    readings[5] = 0
    openings = np.full(49, np.nan)
    openings[[0, 5]] = 0.9, 0
    water = {"upstream_depth": None, "sill_elevation": 100, "upstream_datum": 100}
    options = {**water, "opening": openings, "period": "day", "openings_logged": "on_change"}
    assert "missed_move" in record(every(60, 49), upstream_level=readings, **options)["codes"][1]
    assert record(every(60, 49), upstream_level=3, **options)["status"][1] == "ok"
