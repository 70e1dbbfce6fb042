"""A logger's files through a real server and the command line."""

import io
import json
import os

import openpyxl
import polars as pl
import pytest

from support import ROOT, as_flags, run_cli

PATH = "/radial-gate/record"
GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7}
READINGS = {"opening": 0.9, "upstream_depth": 3.0, "tailwater_depth": 2.4}
DAILY = {**GATE, "period": "day", "format": "json"}


def csv(header, times, separator=","):
    rows = [[header, *READINGS], *([it, *map(str, READINGS.values())] for it in times)]
    return "\n".join(map(separator.join, rows)).encode()


def workbook(headers, rows):
    book = openpyxl.Workbook()
    for row in [[*headers, *READINGS], *([*it, *READINGS.values()] for it in rows)]:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(times):
    pl.DataFrame({"time": times}).with_columns(**READINGS).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


FILES = {
    "timestamp": lambda times: csv("TIMESTAMP", map(str, times)),
    "american": lambda times: csv("Date/Time", (f"{it:%m/%d/%Y %I:%M %p}" for it in times)),
    "two columns": lambda times: csv("Date;Time", (f"{it:%d.%m.%Y;%H:%M}" for it in times), ";"),
    "only a date column": lambda times: csv("Date", map(str, times)),
    "usgs": lambda times: (
        b"# A note\n#\n" + csv("datetime\ttz_cd", (f"{it}\tMST" for it in times), "\t")
    ),
    "date cells": lambda times: workbook(["Time"], ([it] for it in times)),
    "date and time cells": lambda times: workbook(
        ["Date", "Time"], ([it.date(), it.time()] for it in times)
    ),
    "serial numbers": lambda times: workbook(["Time"], ([45458 + at / 24] for at in range(25))),
    "parquet": lambda times: parquet(pl.Series(times)),
    "zoned parquet": lambda times: parquet(pl.Series(times).dt.replace_time_zone("Asia/Kolkata")),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_day_as_it_is_exported(client, every, flow, kind):
    answer = client.post(PATH, params=DAILY, content=FILES[kind](every(60, 25, "2024-06-15")))
    (day,) = answer.raise_for_status().json()
    assert (day["start"], day["coverage"], day["status"]) == ("2024-06-15", 1, "ok")
    assert day["volume"] == pytest.approx(86_400 * flow)


@pytest.mark.parametrize(
    ("header", "midnight"),
    [
        *((it, "2024-06-15 06:00") for it in ("Time (UTC)", "time_utc", "Timestamp (GMT+00:00)")),
        *((it, "2024-06-14 23:00") for it in ("Date-Time (MST)", "Time [MST]")),
        *((it, "2024-06-14 23:00") for it in ("Time (-07:00)", "Time (UTC\N{MINUS SIGN}7)")),
    ],
)
def test_a_zone_in_the_header(client, every, header, midnight):
    content = csv(header, map(str, every(60, 25, midnight)))
    days = client.post(PATH, params=DAILY | {"timezone": "America/Denver"}, content=content).json()
    assert [(it["start"], it["coverage"]) for it in days] == [("2024-06-15", 1)]


def test_an_ambiguous_date_is_a_422_with_ways_on(client):
    answer = client.post(PATH, params=GATE, content=csv("time", ["01/02/2024 13:00"]))
    (problem,) = answer.json()["detail"]
    assert (answer.status_code, problem["code"]) == (422, "ambiguous_date")
    assert problem["ways_on"] == [{"date_order": "dmy"}, {"date_order": "mdy"}]


def test_the_doors_agree_on_volumes(client, record, every, tmp_path):
    times = every(60, 20) + every(180, 12, "2024-06-03")
    content = csv("time", map(str, times))
    by_http = client.post(PATH, params=DAILY | {"max_gap": 180}, content=content)
    by_cli = run_cli("radial-gate", "record", *as_flags(DAILY), "--max-gap", "3hr", stdin=content)
    by_python = record(times, period="day", max_gap=180)
    assert by_http.json() == json.loads(by_cli.stdout) == json.loads(by_python.write_json())
    assert by_http.headers["X-Hydrorate-Rows-Error"] == "1"
    assert by_cli.returncode == 1


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet", "arrow", "geojson"])
def test_volumes_in_each_format(client, every, flow, format):
    content = csv("time", map(str, every(60, 25)))
    answer = client.post(PATH, params=DAILY | {"format": format}, content=content)
    file = io.BytesIO(answer.raise_for_status().content)
    volume = {
        "csv": lambda: pl.read_csv(file)["volume"][0],
        "xlsx": lambda: openpyxl.load_workbook(file).active["B2"].value,
        "parquet": lambda: pl.read_parquet(file)["volume"][0],
        "arrow": lambda: pl.read_ipc(file)["volume"][0],
        "geojson": lambda: json.load(file)["features"][0]["properties"]["volume"],
    }[format]()
    assert volume == pytest.approx(86_400 * flow)


def test_a_column_for_each_gate(client, discharge):
    content = (
        "time,opening_1 (mm),opening_2 (mm),upstream_depth,tailwater_depth\n"
        "2024-06-01 00:00,900,-2,3,2.4\n2024-06-01 00:15,900,,3,2.4\n"
        "2024-06-01 00:30,900,9999,3,2.4\n2024-06-01 01:00,900,0,3,2.4\n"
    )
    (day,) = client.post(PATH, params=DAILY, content=content).json()
    assert day["volume"] == pytest.approx(
        3600 * discharge(opening=None, openings=[0.9, 0]).discharge
    )
    assert {"missing", "no_data", "bridged"} <= set(day["codes"].split())


def test_a_trained_model(every):
    model = ROOT / "tests/training/fixtures/format-1/radial-gate/old-calibrate"
    flags = as_flags({**GATE, "model": model.name, "extrapolate": True})
    own = {"env": os.environ | {"HYDRORATE_ARTIFACTS": str(model.parents[1])}}
    one = json.loads(run_cli("radial-gate", "discharge", *flags, *as_flags(READINGS), **own).stdout)
    content = csv("time", map(str, every(60, 25)))
    done = run_cli("radial-gate", "record", *flags, "--period=day", stdin=content, **own)
    (day,) = pl.read_csv(done.stdout).to_dicts()
    assert (day["volume"], day["model"]) == (pytest.approx(86_400 * one["discharge"]), model.name)
