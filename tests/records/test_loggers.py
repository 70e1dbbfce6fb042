"""The headers that Campbell and HOBO loggers write."""

from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hydrorate import radial_gate
from support import as_flags, run_cli

PATH = "/radial-gate/record"
GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "units": "si"}
STATION = '"TOA5","Check 7, 10 ft gates","CR1000","1","CR1000.Std.32","CPU:gate.CR1","2","Hourly"'
NAMES = '"TIMESTAMP","RECORD","opening","upstream_depth","Tail_Avg","Batt"'
UNITS = '"TS","RN","cm","meters","mm","Volts"'
PROCESSING = '"","","Smp","Smp","Avg","Min"'
MAPPED = GATE | {"columns": "tailwater_depth:Tail_Avg"}


def toa5(*top, readings="90,3,2400"):
    rows = [f'"2024-06-15 {hour:02}:00:00",{hour},{readings},12.6' for hour in range(7)]
    return "\r\n".join([STATION, *top, *rows, ""]).encode()


@pytest.mark.parametrize(
    "file",
    [
        toa5(NAMES, UNITS, PROCESSING),
        toa5(NAMES, UNITS),
        toa5(NAMES, '"TS","RN","","","",""', PROCESSING, readings="0.9,3,2.4"),
        toa5(NAMES, readings="0.9,3,2.4").replace(b"10 ft ", b""),
        toa5(NAMES, UNITS, PROCESSING).replace(b",", b";").replace(b'"', b""),
        b"Check 7\r\n" + toa5("", NAMES, "", UNITS, PROCESSING),
    ],
    ids=["whole", "no processing", "blank units", "both lines deleted", "saved again", "spaced"],
)
def test_toa5_is_read_in_the_units_of_its_third_line(client, flow, file):
    answer = client.post(PATH, params=MAPPED | {"format": "json"}, content=file)
    assert [row["discharge"] for row in answer.json()] == pytest.approx([flow] * 7)


def test_toa5_is_answered_as_toa5_and_keeps_its_units_when_converted(client, flow, tmp_path):
    (file := tmp_path / "gate.dat").write_bytes(toa5(NAMES, UNITS, PROCESSING))
    answer = run_cli("radial-gate", "record", str(file), *as_flags(MAPPED)).stdout
    station, names, units, processing, first, *_ = answer.decode().splitlines()
    assert station == STATION
    assert names.startswith(f"{NAMES},discharge,")
    added = "," * (names.count(",") - NAMES.count(","))
    assert (units, processing) == (UNITS + added, PROCESSING + added)
    assert float(first.split(",")[6]) == pytest.approx(flow)
    assert client.post(PATH, params=MAPPED, content=answer).content == answer
    rows = client.post(PATH, params=MAPPED | {"format": "json"}, content=answer).json()
    assert {"TIMESTAMP", "opening (cm)", "Tail_Avg (mm)"} <= rows[0].keys()


@pytest.mark.parametrize(
    ("names", "units"),
    [(NAMES, UNITS.replace("cm", unit)) for unit in ("mV", "psi")]
    + [(NAMES.replace("opening", "opening_ft"), UNITS)],
)
def test_toa5_in_a_unit_that_does_not_fit_is_refused(client, names, units):
    answer = client.post(PATH, params=MAPPED, content=toa5(names, units, PROCESSING))
    (problem,) = answer.json()["detail"]
    assert problem["code"] == "unclear_units"
    assert "line of units" in problem["msg"]


@pytest.mark.parametrize("header", ["Date Time, GMT-07:00", "Date Time - GMT -07:00", "time utc-7"])
def test_the_zone_in_a_hobo_header_counts(client, flow, header):
    level = "Water Level, meters (LGR S/N: 12, SEN S/N: 12)"
    rows = [f"{hour},06/15/24 {hour:02}:00:00 PM,3" for hour in range(4, 8)]
    file = "\n".join(['"Plot Title: Check 7"', f'"#","{header}","{level}"', *rows])
    given = GATE | {"opening": 0.9, "tailwater_depth": 2.4, "date_order": "mdy"}
    given["columns"] = "upstream_depth:Water Level meters LGR SN 12 SEN SN 12"
    given |= {"period": "day", "timezone": "UTC", "format": "json"}
    days = client.post(PATH, params=given, content=file).json()
    # 16:00 to 19:00 there is 23:00 to 02:00 in UTC.
    assert [day["start"] for day in days] == ["2024-06-15", "2024-06-16"]
    assert [day["volume"] for day in days] == pytest.approx([3600 * flow, 7200 * flow])


def test_parquet_of_half_hour_zone_and_wide_decimals(tmp_path, flow):
    moments = [datetime(2026, 6, 14, hour, 30, tzinfo=UTC) for hour in range(16, 22)]
    columns = {
        "time": pa.array(moments, pa.timestamp("us", "+05:30")),
        "opening": pa.array([Decimal("0.9")] * 6, pa.decimal256(50, 2)),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "log.parquet")
    gate = {"width": 4, "radius": 4, "trunnion_height": 2.7}
    days = radial_gate.record(path, **gate, upstream_depth=3, tailwater_depth=2.4, period="day")
    # From 22:00 to 03:00 in India.
    assert days["volume"].to_list() == pytest.approx([2 * 3600 * flow, 3 * 3600 * flow])
