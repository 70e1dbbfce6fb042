"""An earlier answer, edited and answered again, has its results replaced."""

import io
import json
import zipfile

import openpyxl
import polars as pl
import pyogrio
import pytest

from hydrorate.errors import Refused
from hydrorate.tables.batch import write_frame
from support import CALCULATIONS, is_job

STREET = "name,SL,Sx,n,Q,L\nA,0.01,0.04,0.013,0.01,1\nB,0.01,0.04,0.013,0.01,1\n"
RESULTS = CALCULATIONS["/curb-inlet/length"].result_names
POINT = {"type": "Point", "coordinates": [1, 2]}
FORMATS = ["csv", "json", "columns", "geojson", "xlsx", "parquet", "arrow", "gpkg", "shp"]


def saved(frame, format, folder):
    path = folder / f"edited.{format}"
    if format == "columns":
        path.write_text(json.dumps(frame.to_dict(as_series=False)))
    elif format in ("geojson", "gpkg", "shp"):
        features = [
            {"type": "Feature", "properties": row, "geometry": POINT} for row in frame.to_dicts()
        ]
        layer = folder / "edited.geojson"
        layer.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        if format != "geojson":
            about, table = pyogrio.read_arrow(layer)
            shape = {"geometry_name": "wkb_geometry", "geometry_type": "Point", "crs": about["crs"]}
            pyogrio.write_arrow(table, path, **shape)
    else:
        write_frame(frame, path, format)
    return path


def opened(path, format):
    """By a reader other than ours."""
    if format in ("geojson", "gpkg", "shp"):
        return pl.DataFrame(pyogrio.read_arrow(path)[1].to_pydict())[:, :-1]
    if format in ("json", "columns"):
        return pl.DataFrame(json.loads(path.read_bytes()))
    if format == "xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return pl.DataFrame(rows, header, orient="row")
    return {"csv": pl.read_csv, "parquet": pl.read_parquet, "arrow": pl.read_ipc}[format](path)


@pytest.fixture
def first(answer):
    def run(table=STREET, **request):
        return pl.read_csv(answer(table, **request).path)

    return run


@pytest.mark.parametrize("converted", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_every_result_is_replaced_in_its_place(answer, hec22, tmp_path, format, converted):
    table = "length,status,SL,Sx,n,Q\n" + "".join(
        f"7,built,0.01,0.04,0.013,{flow}\n" for flow in (0.01, 0.01, -1)
    )
    before = pl.read_csv(answer(table).path)
    edited = before.with_columns(Q=pl.Series([0.02, -1, 0.01]), checked=pl.lit("yes"))
    to = "parquet" if converted else None
    suffix = ".json" if format == "columns" else f".{to or format}"
    path = answer(saved(edited, format, tmp_path), to, suffix=suffix).path
    after = opened(path, to or format).drop("fid", "geom", "geometry", strict=False)
    assert after.columns == edited.columns
    assert after["length_1"].to_list() == [hec22(flow=0.02), None, hec22()]
    assert after["hec22_len"].to_list() == [hec22(flow=0.02), None, hec22()]
    assert after["status_1"].to_list() == ["ok", "error", "ok"]
    assert [bool(message) for message in after["message"]] == [False, True, False]
    own = after.select(pl.col("length").cast(int), "status", "checked")
    assert own.rows() == [(7, "built", "yes")] * 3


@pytest.mark.parametrize("prefix", ["", "new_", "second_run_"])
@pytest.mark.parametrize("format", ["csv", "json", "geojson", "xlsx", "parquet", "gpkg", "shp"])
def test_answering_twice_changes_nothing(answer, tmp_path, format, prefix):
    layer = saved(pl.read_csv(STREET.encode()), "geojson", tmp_path)
    request = {"path": "/curb-inlet/capture", "prefix": prefix, "suffix": f".{format}"}
    once = answer(layer, format, **request).path
    assert opened(answer(once, **request).path, format).equals(opened(once, format))


@pytest.mark.parametrize("calculation", CALCULATIONS.values(), ids=CALCULATIONS)
def test_each_calculation_knows_its_own_answer(answer, calculation):
    example = calculation.example
    once = answer(
        json.dumps(example if is_job(calculation) else [example]), "csv", path=calculation.path
    )
    assert answer(once.path, path=calculation.path).content == once.content


def test_another_prefix_or_calculation_adds_its_own_results(answer, first, hec22):
    assert first(first().write_csv(), prefix="b_").columns[-1] == "b_codes"
    both = first(first().write_csv(), path="/curb-inlet/capture")
    again = first(
        both.with_columns(Q=0.02, status=pl.lit("error"), status_1=pl.lit("error")).write_csv()
    )
    assert again.columns == both.columns
    assert again.select("length", "status", "status_1").row(0) == (hec22(flow=0.02), "ok", "error")


@pytest.mark.parametrize("order", [list, sorted])
def test_a_gates_opening_is_not_taken_for_an_earlier_result(first, order):
    flows = first("Y0,YT,B,R,h,opening\n3,1,4,4,3,0.5\n", path="/radial-gate/discharge")
    edited = flows.select(order(flows.columns)).with_columns(pl.col("discharge") / 2)
    back = first(edited.write_csv(), path="/radial-gate/opening")
    assert back["opening"][0] == 0.5 > back["opening_1"][0]


def test_results_that_were_moved_or_put_in_capitals(first, hec22):
    before = first(STREET.replace("name", "length")).with_columns(Q=0.02)
    moved = before.select(sorted(before.columns)).rename(lambda it: it.upper().replace("_", " "))
    after = first(moved.write_csv())
    assert after.columns == moved.columns
    assert after.select("LENGTH", "LENGTH 1").row(0) == ("A", hec22(flow=0.02))


def test_an_older_releases_answer_gains_the_later_results_once(first, hec22):
    after = first(first().drop("hec22_len", "codes").with_columns(Q=0.02).write_csv())
    assert after.columns[-3:] == ["message", "hec22_len", "codes"]
    assert after["length"][0] == hec22(flow=0.02)
    assert first(after.write_csv()).equals(after)


def test_a_few_like_names_are_the_callers_own(first, hec22):
    after = first(
        "length,SL,Sx,n,Q,model,status,message\n7,0.01,0.04,0.013,0.01,a,b,c\n", ignore="model"
    )
    assert after.row(0)[:9] == (7, 0.01, 0.04, 0.013, 0.01, "a", "b", "c", hec22())


@pytest.mark.parametrize(
    ("header", "edit"),
    [
        ("name,SL,Sx,n,Q", lambda it: it.drop("length_lo")),
        ("length,SL,Sx,n,Q", lambda it: it.drop("length_1")),
        ("SL,Sx,n,Q,Length", lambda it: it.drop("length_1")),
        ("length,SL,Sx,n,Q", lambda it: it.select(*it.columns[1:6], "length", *it.columns[6:])),
    ],
)
def test_part_of_an_answer_is_asked_about(first, asked, hec22, header, edit):
    cells = {"SL": 0.01, "Sx": 0.04, "n": 0.013, "Q": 0.01}
    table = pl.DataFrame([{name: cells.get(name, 7) for name in header.split(",")}])
    edited = edit(first(table.write_csv())).with_columns(Q=0.02)
    refusal = asked(edited.write_csv())
    ((row,),) = refusal.answers
    assert (refusal.field, row["new_length"]) == ("prefix", hec22(flow=0.02))
    assert list(row)[: edited.width] == edited.columns


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize(
    "cells",
    ["R-3067,2,existing", "ADCP,m,approved", "ADCP,si,ok", "a,si,built", "a,m,ok", "a,,", ",,"],
)
def test_a_table_never_answered_keeps_every_column(first, case, cells):
    for path, header, row in [
        ("/curb-inlet/length", "SL,Sx,n,Q,Length", "0.01,0.02,0.016,.05,3.0"),
        ("/radial-gate/discharge", "Y0,YT,W,B,R,h,Discharge", "3,0,0.8,4,4,2.7,14.2"),
    ]:
        table = case(f"{header},Model,Units,Status") + f"\n{row},{cells}\n"
        own = pl.read_csv(table.encode())
        assert first(table, path=path, ignore="model,units").select(own.columns).equals(own)


@pytest.mark.parametrize("lacking", [(), ("codes",), ("message", "codes")])
@pytest.mark.parametrize("deleted", ["hec22_len", "model", "units"])
def test_a_column_inserted_and_a_result_deleted(first, deleted, lacking):
    fresh = first(STREET.replace("0.01,1", "0.02,1"))
    stale = first().drop(deleted, *lacking).with_columns(Q=0.02)
    for place in range(7, stale.width + 1):
        after = first(stale.clone().insert_column(place, pl.Series("chosen", [8, 9])).write_csv())
        assert after["chosen"].to_list() == [8, 9]
        assert sorted(after.columns) == sorted([*fresh.columns, "chosen"])
        assert after.select(fresh.columns).equals(fresh)
    assert first(after.write_csv()).equals(after)


def test_results_that_were_cleared_are_filled_again(first):
    once = first()
    assert first(once.with_columns(**dict.fromkeys(RESULTS)).write_csv()).equals(once)


def test_two_sets_of_results(first, hec22):
    once = first().with_columns(Q=0.02)
    copies = [
        "length_1",
        "length_l_1",
        "length_h_1",
        "hec22_le_1",
        "model_1",
        "units_1",
        "status_1",
        "message_1",
        "codes_1",
    ]
    twice = once.with_columns(**dict(zip(copies, RESULTS, strict=True)))
    assert first(twice.write_csv()).select("length", "length_1").row(0) == (hec22(flow=0.02),) * 2


def test_a_column_that_feeds_an_input_is_kept(first):
    request = {"path": "/curb-inlet/capture"}
    before = first(**request)
    after = first(before.write_csv(), columns="flow:bypass", **request)
    assert after.columns == [*before.columns, "bypass_1"]
    assert after["bypass"].equals(before["bypass"])
    assert after["captured"][0] + after["bypass_1"][0] == pytest.approx(before["bypass"][0])


@pytest.mark.parametrize("prefix", ["", "new_"])
def test_the_earlier_units_are_checked(answer, prefix):
    once = answer(STREET, units="us", prefix=prefix).content
    with pytest.raises(Refused, match=f"'{prefix}units' says 'US units'"):
        answer(once, prefix=prefix)
    assert answer(once, units="us", prefix=prefix).content == once


def test_a_csv_keeps_its_dialect_its_empty_rows_and_its_odd_ones(answer):
    top = "Main Street\r\nname;SL;Sx;n;Q\r\n"
    rows = '"a;b";0,01;0,04;0,013;0,02\r\n\r\nc;d;0,01;0,04;0,013;0,01\r\n'
    new = "e;0,01;0,04;0,013;0,03\r\n"
    edited = answer(top + rows.replace("0,02", "0,01")).content.decode()
    again = answer(edited.replace("0,013;0,01;", "0,013;0,02;", 1) + new).content.decode()
    lines, fresh = again.splitlines(), answer(top + rows + new).content.decode().splitlines()
    assert lines[:4] + lines[5:] == fresh[:4] + fresh[5:]
    assert lines[4].startswith("c;d;0,01;0,04;0,013;;") and lines[4].endswith(";0,01")


def test_json_keeps_its_own_values_to_the_digit(answer):
    once = answer('[{"id":1.10,"SL":1e-2,"Sx":0.04,"Q":0.01,"tags":{"length":1}}]').content
    assert answer(once).content == once


def edited_workbook(answer, **cells):
    book = openpyxl.load_workbook(io.BytesIO(answer(STREET, "xlsx").content))
    book.calculation.fullCalcOnLoad = False
    book.active["G2"].number_format = "0.00"
    for place, value in cells.items():
        book.active[place] = value
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_workbook_keeps_its_formats_and_recalculates(answer, hec22):
    new_row = {"B4": 0.01, "C4": 0.04, "D4": 0.013, "E4": 0.03}
    path = answer(edited_workbook(answer, E2=0.02, P2="=G2*2", **new_row)).path
    sheet = openpyxl.load_workbook(io.BytesIO(path.read_bytes())).active
    assert (sheet["G2"].value, sheet["G2"].number_format) == (hec22(flow=0.02), "0.00")
    assert (sheet["G4"].value, sheet["P2"].value) == (hec22(flow=0.03), "=G2*2")
    assert b'fullCalcOnLoad="1"' in zipfile.ZipFile(path).read("xl/workbook.xml")


def test_a_formula_among_the_results_is_not_overwritten(answer):
    with pytest.raises(Refused, match="cell G3 holds a formula"):
        answer(edited_workbook(answer, G3="=G2"))
