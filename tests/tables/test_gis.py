"""Layers, written and checked by GDAL's own programs."""

import json
import subprocess
import sys

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import pytest
import shapely
from pyarrow import feather

from hydrorate.errors import Refused, Unreadable
from hydrorate.tables.formats.parquet import _Shapes

POINT = {"type": "Point", "coordinates": [3114000.123456789, 10070000.5]}
OWN = {"name": "007", "street": "Émile", "asset": 2**60 + 1, "length": 3.5}
CASE = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.01, "manning_n": 0.013}
LAYER = {
    "type": "FeatureCollection",
    "name": "inlets",
    "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::2277"}},
    "features": [
        {"type": "Feature", "id": 12, "properties": OWN | CASE, "geometry": POINT},
        {"type": "Feature", "id": 40, "properties": OWN | CASE | {"flow": None}, "geometry": None},
    ],
}


@pytest.fixture
def convert(gdal, tmp_path):
    def run(source, name, *options):
        subprocess.run([gdal, *options, tmp_path / name, source], check=True, capture_output=True)
        return tmp_path / name

    return run


@pytest.fixture
def layer(tmp_path):
    (tmp_path / "inlets.geojson").write_text(json.dumps(LAYER))
    return tmp_path / "inlets.geojson"


@pytest.mark.parametrize("source", ["geojson", "gpkg", "shp", "parquet", "arrow", "esrijson"])
@pytest.mark.parametrize("target", ["geojson", "gpkg", "shp"])
def test_a_layer_keeps_its_shapes_its_system_and_its_fields(
    answer, hec22, convert, layer, source, target
):
    if source in ("parquet", "arrow", "esrijson"):
        given = answer(layer, source, prefix="old_").path
    else:
        options = ["-lco", "ENCODING=UTF-8"] if source == "shp" else []
        given = convert(layer, f"given.{source}", *options)
    answered = answer(given, target, suffix=f".{target}")
    options = ["-oo", "ADJUST_TYPE=YES"] if target == "shp" else []
    back = json.loads(convert(answered.path, "back.geojson", *options).read_text())
    first, second = back["features"]
    assert back["crs"] == LAYER["crs"]
    assert first["geometry"]["coordinates"] == pytest.approx(POINT["coordinates"], rel=1e-15)
    assert second["geometry"] is None
    own = OWN | {"asset": str(OWN["asset"])} if source == "esrijson" else OWN
    assert {key: first["properties"][key] for key in OWN} == own
    assert first["properties"]["length_1"] == hec22()
    assert second["properties"]["status"] == "error"


def test_every_result_is_found_in_a_shapefile_made_from_the_answer(answer, convert, layer):
    answered = answer(layer.read_bytes())
    results = list(answered.json["features"][0]["properties"])[len(OWN | CASE) :]
    table = convert(convert(answered.path, "made.shp"), "made.csv")
    assert table.read_text().splitlines()[0].split(",")[len(OWN | CASE) :] == results


def test_a_geopackage_keeps_its_feature_ids_and_other_layers(answer, convert, layer):
    convert(layer, "city.gpkg", "-preserve_fid")
    city = convert(layer, "city.gpkg", "-update", "-nln", "roads", "-select", "street")
    answered = answer(city, suffix=".gpkg").path
    inlets = convert(answered, "inlets.json", "-preserve_fid", "-sql", "select * from inlets")
    assert [feature["id"] for feature in json.loads(inlets.read_text())["features"]] == [12, 40]
    roads = convert(answered, "roads.csv", "-sql", "select street from roads")
    assert roads.read_text().count("Émile") == 2


# A process of its own, since SQLite's locks do not hold within one.
EDITOR = """
import sqlite3, sys
file = sqlite3.connect(sys.argv[1])
for sql in sys.stdin:
    print(file.executescript(sql), flush=True)
"""


@pytest.mark.parametrize("name", ["city.gpkg", "city.db"])
def test_a_geopackage_that_is_open_elsewhere_is_read_as_committed(answer, convert, layer, name):
    convert(layer, "city.gpkg")
    city = convert(layer, "city.gpkg", "-update", "-nln", "roads", "-nlt", "NONE")
    city = city.rename(city.with_name(name))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", EDITOR, city], **pipes) as editor:

        def commit(sql):
            print(sql, file=editor.stdin, flush=True)
            assert editor.stdout.readline()

        commit("PRAGMA journal_mode=WAL; UPDATE roads SET street = 'New'")
        answered = answer(city, suffix=".gpkg", sheet="inlets").path
        assert pyogrio.read_arrow(answered, layer="roads")[1]["street"].to_pylist() == ["New"] * 2
        commit("CREATE VIRTUAL TABLE notes USING fts5(words)")
        with pytest.raises(Unreadable, match="virtual table"):
            answer(city, sheet="inlets")


def with_field(name, value):
    feature = {"type": "Feature", "properties": {name: value} | CASE, "geometry": POINT}
    return json.dumps(LAYER | {"features": [feature]})


@pytest.mark.parametrize("name", ["geom", "GEOM"])
def test_a_field_may_have_the_name_of_a_geopackages_shapes(answer, name):
    meta, table = pyogrio.read_arrow(answer(with_field(name, "x"), "gpkg", suffix=".gpkg").path)
    assert table[name].to_pylist() == ["x"]
    assert table[meta["geometry_name"]].to_pylist() == [shapely.Point(POINT["coordinates"]).wkb]


# 24 characters, and 25.
@pytest.mark.parametrize(("fits", "too_wide"), [(9e23, 2e24), (-9e22, -2e23)])
def test_a_shapefile_never_cuts_a_numbers_whole_part(answer, fits, too_wide):
    written = answer(with_field("big", fits), "shp", suffix=".shp").path
    assert pyogrio.read_arrow(written)[1]["big"].to_pylist() == [fits]
    with pytest.raises(Refused, match=r"cannot hold .* in 'big'"):
        answer(with_field("big", too_wide), "shp")


def test_gdals_failure_with_room_to_spare_is_passed_on(answer, layer, monkeypatch):
    def fail(*_, **__):
        raise pyogrio.errors.DataSourceError("cannot write")

    monkeypatch.setattr(pyogrio, "write_arrow", fail)
    with pytest.raises(Unreadable, match="cannot write"):
        answer(layer, "gpkg")


def test_an_archive_cut_short_is_called_one(answer, layer):
    with pytest.raises(Unreadable, match=r"zip archive .* cut short"):
        answer(answer(layer, "shp").content[:-100])


def test_a_shapefile_of_no_stated_code_page_takes_an_encoding(answer, convert, layer):
    layer.write_text(json.dumps(LAYER).replace("\\u00c9mile", "Мира"), encoding="utf-8")
    given = convert(layer, "given.shp", "-lco", "ENCODING=CP1251")
    given.with_suffix(".cpg").unlink()
    with pytest.raises(Unreadable, match="encoding="):
        answer(given, "json")
    assert answer(given, "json", encoding="windows-1251").column("street") == ["Мира"] * 2


def test_a_flat_format_gets_the_shapes_as_wkt(answer, layer):
    assert ",12,POINT (3114000.123456789 10070000.5)," in answer(layer, "csv").content.decode()


def test_a_shapefile_is_written_only_with_shapes(answer):
    with pytest.raises(Refused, match="needs geometry"):
        answer(json.dumps([CASE]), "shp", suffix=".shp")


def test_without_the_extra_the_message_names_it(answer, layer, monkeypatch):
    monkeypatch.delitem(sys.modules, "hydrorate.tables.formats.gis", raising=False)
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    with pytest.raises(Unreadable, match=r"\.\[gis\]"):
        answer(layer, "gpkg", suffix=".gpkg")


@pytest.mark.parametrize("suffix", ["shp", "gpkg"])
def test_measures_survive(answer, convert, tmp_path, suffix):
    (tmp_path / "m.csv").write_text('WKT,SL,Sx,Q\n"POINT ZM (1 2 3 4)",0.01,0.04,0.01\n')
    given = convert(tmp_path / "m.csv", f"given.{suffix}", "-nlt", "POINTZM")
    back = convert(answer(given, suffix=f".{suffix}").path, "back.csv", "-lco", "GEOMETRY=AS_WKT")
    assert back.read_text().splitlines()[1].startswith('"POINT ZM (1 2 3 4)"')


@pytest.mark.parametrize("target", ["shp", "gpkg"])
def test_measures_survive_a_conversion_after_an_empty_shape(answer, convert, tmp_path, target):
    rows = 'WKT,SL,Sx,Q\n,0.01,0.04,0.01\n"POINT ZM (1 2 3 4)",0.01,0.04,0.01\n'
    (tmp_path / "m.csv").write_text(rows)
    given = convert(tmp_path / "m.csv", "m.shp", "-nlt", "POINTZM", "-oo", "KEEP_GEOM_COLUMNS=NO")
    there = answer(answer(given, "parquet").path, target).path
    assert b"POINT ZM (1 2 3 4)" in answer(answer(there).path, "csv").content
    with pytest.raises(Refused, match="measures"):
        answer(there, "geojson")


def test_geoparquet_states_the_system_as_projjson(answer, layer):
    geo = json.loads(pq.read_schema(answer(layer, "parquet").path).metadata[b"geo"])
    crs = geo["columns"]["geometry"]["crs"]
    assert (crs["type"], crs["id"]) == ("ProjectedCRS", {"authority": "EPSG", "code": 2277})


def test_an_unknown_system_never_becomes_degrees(answer, convert, layer):
    given = convert(layer, "given.shp")
    given.with_suffix(".prj").unlink()
    for source in (given, convert(given, "given.gpkg")):
        with pytest.raises(Refused, match="no known coordinate system"):
            answer(source, "geojson")
    unnamed = answer(convert(given, "unnamed.geojson"), "shp", suffix=".shp").path
    assert not unnamed.with_suffix(".prj").exists()


def test_a_system_without_a_code_is_kept(answer, convert, layer):
    answered = convert(layer, "own.gpkg", "-a_srs", "+proj=tmerc +lon_0=-97.25 +datum=NAD83")
    for target in ("parquet", "geojson", "esrijson", "arrow", "shp"):
        answered = answer(answered, target, suffix=f".{target}").path
    assert '"Central_Meridian",-97.25' in answered.with_suffix(".prj").read_text()


XY = [{"x": 0.0, "y": 0.0}, {"x": 1.0, "y": 0.0}, {"x": 1.0, "y": 1.0}, {"x": 0.0, "y": 0.0}]
INTERLEAVED = pa.list_(pa.field("xyz", pa.float64()), 3)


@pytest.mark.parametrize(
    ("encoding", "shapes", "wkt"),
    [
        ("point", pa.array([None, XY[1]]), "POINT (1 0)"),
        ("point", pa.array([None, [1, 2, 3]], INTERLEAVED), "POINT Z (1 2 3)"),
        ("linestring", pa.array([None, XY[:2]]), "LINESTRING (0 0, 1 0)"),
        ("multipolygon", pa.array([None, [[XY]]]), "MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0)))"),
        ("wkt", pa.array([None, "POINT (1 0)"]), "POINT (1 0)"),
    ],
)
def test_native_encodings_are_shapes(answer, tmp_path, encoding, shapes, wkt):
    geo = {"primary_column": "at", "columns": {"at": {"encoding": encoding}}}
    columns = {"at": shapes} | {name: [value] * 2 for name, value in CASE.items()}
    feather.write_feather(pa.table(columns, metadata={"geo": json.dumps(geo)}), tmp_path / "in")
    there = answer(tmp_path / "in", "geojson").path
    assert pl.read_csv(answer(there, "csv").path)["geometry"].to_list() == [None, wkt]


def test_parquets_own_geometry_type_is_kept(answer, tmp_path):
    kind = _Shapes(pa.binary(), b'{"crs":"EPSG:2277"}')
    shapes = pa.ExtensionArray.from_storage(kind, pa.array([shapely.Point(1, 2).wkb]))
    table = pa.table({"at": shapes} | {name: [value] for name, value in CASE.items()})
    pq.write_table(table, tmp_path / "in", store_schema=False)
    back = answer(tmp_path / "in").path
    assert str(pq.ParquetFile(back).schema.column(0).logical_type) == "Geometry(crs=EPSG:2277)"
    assert b"\nPOINT (1 2)," in answer(back, "csv").content
    assert answer(back, "geojson").json["crs"] == LAYER["crs"]
