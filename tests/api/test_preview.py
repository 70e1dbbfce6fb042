"""A look at a table before it is answered, and what a caller can then say about it."""

import csv
import io

import openpyxl
import pytest

CAPTURE = "/curb-inlet/capture"
# HEC-22's length for full capture, by hand: 0.817 Q^0.42 S_L^0.3 (n S_x)^-0.6.
LENGTH = pytest.approx(0.817 * 0.01**0.42 * 0.01**0.3 * (0.013 * 0.02) ** -0.6, rel=1e-3)
IN_FEET = f"SL,Sx,n,Q,L\n0.01,0.02,0.013,{0.01 / 0.3048**3},6\n"


@pytest.fixture
def preview(client):
    def ask(content, **query):
        response = client.post(
            "/preview", params={"calculation": CAPTURE, **query}, content=content
        )
        assert response.status_code == 200, response.text
        return response.json()

    return ask


@pytest.fixture
def answer(client):
    return lambda content, **query: client.post(f"{CAPTURE}/batch", params=query, content=content)


def matches(found):
    return {it["input"]: (it["header"], it["unit"]) for it in found["matches"]}


def row_of(response):
    assert response.status_code == 200, response.text
    [row] = csv.DictReader(io.StringIO(response.text))
    return row


def test_a_table_that_would_be_refused_shows_what_is_certain(preview):
    table = "Main Street\nstatus;Sx (%);Q;flow;n (furlongs);XS\n" + "007;2,5;1;2;3;4\n" * 6
    found = preview(table)
    assert (found["sheets"], found["sheet"]) == ([], None)
    assert found["columns"][0] == {"header": "status", "cells": ["007"] * 5}
    assert matches(found) == {"cross_slope": ("Sx (%)", "%")}
    assert {"result": "status", "header": "status_1"} in found["results"]
    chosen = preview(table, columns="flow(cfs):Q,cross_slope:XS,inlet_length:gone")
    assert matches(chosen) == {"flow": ("Q", "cfs"), "cross_slope": ("XS", None)}


def test_sheets_are_listed_whether_or_not_one_can_be_read(preview):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title in ("Old", "New"):
        book.create_sheet(title).append(["SL", title])
    book.save(saved)
    for sheet, read, headers in (
        (None, None, []),
        ("Sheet", "Sheet", []),
        ("new", "New", ["SL", "New"]),
    ):
        found = preview(saved.getvalue(), **({"sheet": sheet} if sheet else {}))
        assert (found["sheets"], found["sheet"]) == (["Sheet", "Old", "New"], read)
        assert [it["header"] for it in found["columns"]] == headers


def test_what_is_no_table_is_refused(client):
    response = client.post("/preview", params={"calculation": CAPTURE}, content="%PDF")
    assert (response.status_code, response.json()["detail"][0]["code"]) == (422, "unreadable")


def test_a_unit_in_columns_takes_the_place_of_the_headers(answer):
    table = "SL,Sx (ft/ft),n,storm,L\n1,2,0.013,10,2\n"
    slopes = "longitudinal_slope(%):SL,cross_slope (pct):Sx (ft/ft)"
    [way_on] = answer(table, columns=slopes).json()["detail"][0]["ways_on"]
    assert way_on == {"columns": "longitudinal_slope(%):SL,cross_slope(%):Sx (ft/ft),flow:storm"}
    assert (
        float(row_of(answer(table, columns=f"{slopes},flow(L/s):storm"))["full_length"]) == LENGTH
    )


@pytest.mark.parametrize("columns", ["flow(ft):Q", "flow():Q", "inlet_type(m):Q"])
def test_a_unit_of_another_kind_is_refused(answer, columns):
    assert answer(IN_FEET, columns=columns).json()["detail"][0]["field"] == "columns"


def test_every_published_unit_can_be_stated(client, preview):
    [route] = (it for it in client.get("/calculations").json() if it["name"] == "route")
    by_dimension = {it["dimension"]: it for it in route["inputs"] if "accepted_units" in it}
    assert {"ratio", "%"} < by_dimension["ratio"]["accepted_units"].keys()
    for item in by_dimension.values():
        for unit in item["accepted_units"]:
            columns = f"{item['name']}({unit}):x"
            found = preview("x,y\n1,2\n", calculation=route["path"], columns=columns)
            assert matches(found) == {item["name"]: ("x", unit)}


def test_results_in_other_units_never_pass_for_the_tables_own(answer):
    first = answer(IN_FEET, units="us", result_units="si")
    row = row_of(first)
    assert (float(row["full_length"]), row["units"]) == (LENGTH, "si from us")
    assert row["efficiency"] == row_of(answer(IN_FEET, units="us"))["efficiency"]
    assert answer(first.content).json()["detail"][0]["ways_on"] == [{"units": "us"}]
    assert answer(first.content, units="us").content == answer(IN_FEET, units="us").content


def test_rows_that_fail_a_check_are_counted(client):
    # HEC-22's spread here is (Q n / (0.376 Sx^1.67 SL^0.5))^0.375, or 1.39 m.
    table = "id,bypass_to,max_spread\nA,,1.3\nB,,1.5\nC,,\nD,,-1\n"
    query = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.013, "flow": 0.01}
    query["inlet_length"] = 2

    def route(content, **more):
        return client.post("/curb-inlet/route", params=query | more, content=content)

    assert route(table).headers["X-Hydrorate-Failing"] == "spread_ok:1,passes:1"
    assert "X-Hydrorate-Failing" not in route(table.replace("1.3", "1.5")).headers
    sheet = route(table, format="html", result_units="us")
    assert sheet.json()["detail"][0]["field"] == "result_units"


def test_any_declared_table_is_previewed(preview, client):
    road = {"calculation": "/curb-inlet/layout"}
    assert matches(preview("station (ft),Z\n0,9\n", **road))["station"] == ("station (ft)", "ft")
    zones = preview("A,end\n1,2\n", table="zones", columns="start:A", **road)
    assert matches(zones) == {"start": ("A", None), "end": ("end", None)}
    rain = preview("Rain,at,Elm\nminutes,10-yr\n5,150\n", table="idf", **road)
    assert [it["header"] for it in rain["columns"]][:2] == ["minutes", "10-yr"]
    for query in (road | {"table": "sites"}, {"calculation": "/radial-gate/rating"}):
        refused = client.post("/preview", params=query, content="a\n1\n")
        assert (refused.status_code, refused.json()["detail"][0]["field"]) == (422, "table")


def test_a_long_export_is_shown_as_written_and_by_its_tags(preview):
    export = "time,Pt,value\n2026-06-14 00:00,G1,1\n2026-06-14 00:00,G2,2\n"
    found = preview(export, calculation="/radial-gate/record", columns="tag:Pt")
    assert [it["header"] for it in found["columns"]] == ["time", "G1", "G2"]
    assert matches(found["long_export"]) == {"tag": ("Pt", None), "value": ("value", None)}


def test_a_long_workbook_is_shown_by_its_first_rows(preview):
    def workbook(rows):
        book = openpyxl.Workbook()
        for row in [["SL", "Sx", "Q"], *([0.01, 0.02, 0.01 + at] for at in range(rows))]:
            book.active.append(row)
        book.active.merge_cells("A2:A3")
        book.save(content := io.BytesIO())
        return content.getvalue()

    assert preview(workbook(1500)) == preview(workbook(50))
