"""Coded values and aliases. A layer must answer as the plain table that a GIS would show."""

import json
import sqlite3
from contextlib import closing

import polars as pl
import pytest

from hydrorate.tables.batch import write_frame
from hydrorate.tables.files import open_table
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Reading
from support import CFS

CASE = {"SL": 0.01, "Sx": 0.04, "Q": 0.01, "n": 0.013}
# The GeoPackage standard's schema extension, without the columns' constraints.
SCHEMA = """
    CREATE TABLE gpkg_data_columns (table_name TEXT, column_name TEXT, name TEXT, title TEXT,
        description TEXT, mime_type TEXT, constraint_name TEXT);
    CREATE TABLE gpkg_data_column_constraints (constraint_name TEXT, constraint_type TEXT,
        value TEXT, min NUMERIC, min_is_inclusive BOOLEAN, max NUMERIC, max_is_inclusive BOOLEAN,
        description TEXT);
    INSERT INTO gpkg_data_columns (table_name, column_name, name, constraint_name)
        VALUES ('inlets', 'Q', 'Flow (cfs)', NULL), ('inlets', 'asset', NULL, 'kinds');
"""


def label(path, header, code):
    table = open_table(path, Reading(Limits(), None, len))
    return table.labels.get(table.headers.index(header), {}).get(code)


def domain(**codes):
    return {"type": "codedValue", "codedValues": [{"name": k, "code": v} for k, v in codes.items()]}


@pytest.fixture
def feature_set(tmp_path):
    def write(**members):
        fields = [{"name": "asset", "domain": domain(Curb=1, Grate=2)}, {"name": "CLASS"}]
        features = [{"attributes": CASE | {"asset": 2, "CLASS": 1}}]
        (tmp_path / "set").write_text(
            json.dumps({"fields": fields, "features": features} | members)
        )
        return tmp_path / "set"

    return write


@pytest.fixture
def geopackage(tmp_path):
    def write(codes, labels):
        write_frame(
            pl.DataFrame({"asset": codes, **CASE}), path := tmp_path / "inlets.gpkg", "gpkg"
        )
        with closing(sqlite3.connect(path)) as file, file:
            file.executescript(SCHEMA)
            file.executemany(
                "INSERT INTO gpkg_data_column_constraints "
                "VALUES ('kinds', 'enum', ?, NULL, NULL, NULL, NULL, ?)",
                labels.items(),
            )
        return path

    return write


def test_an_esri_domain_labels_its_codes(feature_set):
    assert [label(feature_set(), "asset", it) for it in "123"] == ["Curb", "Grate", None]


@pytest.mark.parametrize(("code", "cell"), [(2, 2), (2, 2.0), (2.0, 2), ("2", 2.0)])
def test_a_whole_code_is_read_with_or_without_a_decimal(answer, feature_set, hec22, code, cell):
    fields = [{"name": "n", "domain": domain(**{"0.016": code})}]
    source = feature_set(fields=fields, features=[{"attributes": CASE | {"n": cell}}])
    assert answer(source, "json").column("length") == [hec22(n=0.016)]


@pytest.mark.parametrize(
    ("field", "listed", "code"),
    [("subtypeField", "subtypes", "code"), ("typeIdField", "types", "id")],
)
def test_subtypes_label_their_field_and_may_bring_domains(feature_set, field, listed, code):
    subtypes = [
        {code: 1, "name": "Street", "domains": {"asset": {"type": "inherited"}}},
        {code: 2, "name": "Ditch", "domains": {"asset": domain(Slotted=1, Grate=2, Combination=3)}},
    ]
    path = feature_set(**{field: "class", listed: subtypes})
    assert label(path, "CLASS", "2") == "Ditch"
    assert [label(path, "asset", it) for it in "123"] == ["Curb or Slotted", "Grate", "Combination"]


@pytest.mark.parametrize(("curb", "grate", "unlisted"), [(1, 2, 7), (-1, 5000, 7), ("C", "G", "X")])
def test_a_geopackage_keeps_its_codes_and_their_labels(answer, geopackage, curb, grate, unlisted):
    codes = [grate, curb, unlisted, None]
    source = geopackage(codes, {curb: "Tall", grate: "Wide"})
    written = answer(source, suffix=".gpkg").path
    assert [label(it, "asset", str(grate)) for it in (source, written)] == ["Wide", "Wide"]
    assert answer(source, "json").column("asset") == codes
    assert answer(written, "json").column("asset") == codes


def test_a_geopackages_alias_gives_the_unit(answer, geopackage, hec22):
    answered = answer(geopackage([1], {}), "json", units="si")
    assert answered.column("length") == [hec22(flow=0.01 * CFS)]
