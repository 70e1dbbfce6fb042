"""A street designed through each door, and then checked again by `route`."""

import io

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hydrorate import curb_inlet
from roads import SECTION, seeded_road
from support import as_flags, run_cli

PROFILE = "Station,Elevation,Curve length\n0+00,105,\n2+50.00,100,60\n6+00,105.25,\n"
RAIN = "Rainfall (mm/h)\nminutes,10-yr,100-yr\n5,120,190\n10,96,150\n30,55,90\n"
GIVEN = {
    **{name: value for name, value in SECTION.items() if name != "rainfall_intensity"},
    "return_period": 10,
    "check_return_period": 100,
    "check_max_depth": 0.058,
}
RESULTS = ["total_flow", "captured", "bypass", "spread", "approach_spread", "spread_ok", "status"]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "road.csv").write_text(PROFILE)
    (tmp_path / "rain.csv").write_text(RAIN)
    return tmp_path


def inputs_of(table):
    return (
        table[:, : table.columns.index("total_flow")]
        .drop("station", "side", "name", "cost")
        .to_dict()
    )


def test_every_door_gives_the_same_inlets(client, files):
    python = curb_inlet.layout(files / "road.csv", idf=files / "rain.csv", **GIVEN, fixed=[100])
    assert python["role"].to_list().count("fixed") == 1
    assert "check_max_depth" in python["governed_by"]

    given = GIVEN | {"fixed": "1+00", "format": "parquet"}
    done = run_cli(
        "curb-inlet", "layout", "road.csv", "--idf=rain.csv", *as_flags(given), cwd=files
    )
    parts = {"file": ("road.csv", PROFILE), "idf": ("rain.csv", RAIN)}
    form = client.post("/curb-inlet/layout", params=given, files=parts)
    plain = client.post("/curb-inlet/layout", params=given | {"idf": RAIN}, content=PROFILE)
    for answer in (done.stdout, form.content, plain.content):
        assert_frame_equal(pl.read_parquet(io.BytesIO(answer)), python)
    assert float(form.headers["x-hydrorate-leaves-end"]) == 0


@pytest.mark.parametrize("format", ["csv", "json", "xlsx", "parquet"])
@pytest.mark.parametrize("units", ["si", "us"])
def test_route_takes_the_table_as_it_is_and_answers_alike(client, format, units):
    road = pl.DataFrame(seeded_road(3, points=7))
    if units == "us":
        lengths = "station", "elevation", "curve_length", "drained_width", "max_spread"
        road = road.with_columns(
            pl.col(*lengths, "inlet_length", "opening_height") / 0.3048, rainfall_intensity=4.7
        )

    def post(path, content, format):
        query = {"units": units, "format": format} | (
            {"transitions": "step"} if path == "layout" else {}
        )
        return client.post(f"/curb-inlet/{path}", params=query, content=content).raise_for_status()

    designed = pl.DataFrame(post("layout", road.write_csv(), "json").json())
    routed = post("route", post("layout", road.write_csv(), format).content, "json").json()
    assert "sag" in designed["role"]
    assert set(routed[0]) == set(designed.columns)
    assert_frame_equal(pl.DataFrame(routed)[RESULTS], designed[RESULTS], rel_tol=1e-9)


def test_route_agrees_under_the_same_idf_and_shows_a_moved_inlet(files):
    storms = {"idf": files / "rain.csv", "return_period": 10, "check_return_period": 100}
    table = curb_inlet.layout(files / "road.csv", **GIVEN | storms)
    inputs = inputs_of(table)
    again = curb_inlet.route(**inputs, **storms)
    assert again.captured == pytest.approx(table["captured"].to_numpy())
    assert again.chk_depth == pytest.approx(table["chk_depth"].to_numpy())
    moved = curb_inlet.route(**inputs | {"area": inputs["area"] * 1.1}, **storms)
    assert (table["spread_ok"][0], moved.spread_ok[0]) == (True, False)


@pytest.mark.parametrize("format", ["json", "html"])
@pytest.mark.parametrize(("by", "is_moved"), [(0.49, False), (0.51, True), (-30, True)])
def test_a_new_station_never_keeps_the_old_water(client, format, by, is_moved):
    table = curb_inlet.layout(PROFILE.encode(), **SECTION)
    second = pl.int_range(len(table)) == 1
    moved = table.with_columns(pl.col("station") + by * second)

    def refused(edited):
        query = {"format": format}
        answer = client.post("/curb-inlet/route", params=query, content=edited.write_csv())
        return int(answer.headers["X-Hydrorate-Rows-Error"])

    # The inlets below it are refused too, down to the sag.
    assert refused(moved) == is_moved * table["role"].to_list().index("sag")
    assert refused(moved.with_columns(laid_out_at=pl.when(~second).then("laid_out_at"))) == 0


def test_python_refuses_a_moved_inlet_too():
    table = curb_inlet.layout(PROFILE.encode(), **SECTION)[:1].with_columns(bypass_to=None)
    inputs = inputs_of(table)
    for station, codes in (("1+00.2", ""), (100, ""), ("1+10", "conflict"), ("here", "conflict")):
        routed = curb_inlet.route(**inputs, station=[station], laid_out_at=[100.0])
        assert list(routed.codes) == [codes]


@pytest.mark.parametrize(
    ("station", "laid_out_at", "is_moved"),
    [
        ("1,234.6", "1234.5678", False),
        ("1,235", "1234.5678", False),
        ("1234,6", "1234,5678", False),
        ("1.234,6", "1234,5678", False),
        ("1\N{NO-BREAK SPACE}235", "1234,5678", False),
        ("12+34,57", "1234,5678", False),
        ("371.700", "371.599", False),
        ("1235,1", "1234,5678", True),
        ("1,250", "1,234", True),
        ("1,234.6", "1.2346", True),
        *(("1300", emptied, False) for emptied in ("NULL", "<Null>", "-")),
    ],
)
@pytest.mark.parametrize("header", ["station", "chainage"])
def test_stations_as_spreadsheets_save_them(client, header, station, laid_out_at, is_moved):
    table = [{"id": "A", "bypass_to": None, header: station, "laid_out_at": laid_out_at}]
    query = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016}
    query |= {"flow": 0.02, "inlet_length": 3}
    (row,) = client.post("/curb-inlet/route", params=query, json=table).json()
    assert row["codes"] == "conflict" * is_moved


def test_a_typed_client_can_hand_a_layouts_stations_to_route(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    rows = [
        it["properties"] for it in schemas.values() if "laid_out_at" in it.get("properties", ())
    ]
    assert len(rows) > 1
    for field in (row[name] for row in rows for name in ("station", "laid_out_at")):
        assert "number" in [it["type"] for it in field.get("anyOf", [field])]


@pytest.mark.parametrize("headers", ["station,station_1", "station_id,stations"])
def test_other_tables_stations_are_not_read(client, headers):
    table = f"id,bypass_to,SL,Sx,n,Q,inlet_length,{headers}\nA,,0.01,0.02,0.016,0.02,3,5,9\n"
    assert client.post("/curb-inlet/route", content=table).headers["X-Hydrorate-Rows-Ok"] == "1"


@pytest.mark.parametrize("format", ["csv", "html"])
def test_a_layout_counts_the_inlets_that_fail_the_check_storm(client, files, format):
    sparse = GIVEN | {"min_spacing": 80}
    table = curb_inlet.layout(files / "road.csv", idf=files / "rain.csv", **sparse)
    failing, given = table.filter(~pl.col("check_ok"))["id"], sparse | {"format": format}
    done = run_cli(
        "curb-inlet", "layout", "road.csv", "--idf=rain.csv", *as_flags(given), cwd=files
    )
    line = f"{len(failing)} over a limit of the check storm: {failing[0]!r}"
    assert line in done.stderr.decode()

    def headers(**changes):
        query = given | {"idf": RAIN} | changes
        return client.post("/curb-inlet/layout", params=query, content=PROFILE).headers

    assert {f"check_ok:{len(failing)}", f"passes:{(~table['passes']).sum()}"} <= set(
        headers()["X-Hydrorate-Failing"].split(",")
    )
    assert "X-Hydrorate-Failing" not in headers(min_spacing=3)
