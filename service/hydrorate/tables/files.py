"""Find a file's format from its content, and the code that reads or writes that format."""

import re
import zipfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from msgspec import Raw

from hydrorate.errors import Refused, Unreadable
from hydrorate.tables.damage import ZIP_ERRORS, parsing
from hydrorate.tables.encoding import as_text_file, check_encoding
from hydrorate.tables.formats import csv, esrijson, geojson, json, json_objects, json_text
from hydrorate.tables.formats.gis_files import SHAPEFILE_START, shapefiles_in
from hydrorate.tables.geometry import with_gdal
from hydrorate.tables.request import FORMATS
from hydrorate.tables.table import Reading, Table, Writer

_SIGNATURES = {
    b"PK\x03\x04": "xlsx",
    b"PAR1": "parquet",
    b"ARROW1": "arrow",
    b"\xff\xff\xff\xff": "arrow",
    b"SQLite format 3\0": "gpkg",
    SHAPEFILE_START: "shp",
}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password; save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"%PDF": "a PDF, not a table",
}
_JSON_START = re.compile(r"\{|\[\s*([\[\]{\"0-9-]|null|true|false|$)")


def open_table(source: Path, reading: Reading) -> Table:
    if reading.encoding is not None:
        check_encoding(reading.encoding)
    reading.limits.check_bytes(source.stat().st_size, "the file")
    table = _open(source, reading)
    reading.limits.check_shape(0, len(table.headers))
    return table


def _open(source: Path, reading: Reading) -> Table:
    with source.open("rb") as file:
        start = file.read(16)
    for signature, what in _NOT_READ.items():
        if start.startswith(signature):
            raise Unreadable(f"this file is {what}")
    for signature, format in _SIGNATURES.items():
        if start.startswith(signature):
            if format == "xlsx" and _is_zipped_shapefile(source):
                format = "shp"
            elif format == "shp" and source.suffix.lower() != ".shp":
                raise Unreadable("a .shp has no fields; zip it with its .dbf, .shx and .prj")
            table: Table = _function(format, "read")(source, reading)
            return table
    return _open_text(source, reading)


def _is_zipped_shapefile(source: Path) -> bool:
    complaint = "the zip archive or workbook is damaged or cut short"
    with parsing(*ZIP_ERRORS, OSError, complaint=complaint), zipfile.ZipFile(source) as archive:
        return bool(shapefiles_in(archive))


def _open_text(source: Path, reading: Reading) -> Table:
    text = as_text_file(source, reading.encoding)
    with text.open() as file:
        head = file.read(2**16)
    start = head.lstrip()
    if not start.rstrip("\x1a"):
        raise Unreadable("the file is empty")
    if start.count("\0") > len(start) / 50:
        raise Unreadable("this is not text, nor a known format")
    if re.match(r"<[?!]|<html", start, re.IGNORECASE):
        raise Unreadable("this file is XML or HTML; save it as CSV, .xlsx or GeoJSON")
    if not _JSON_START.match(start):
        return csv.CsvTable(text, head, reading)
    if start.startswith("["):
        _, rows = json_text.load(text, list[Raw])
        reading.limits.check_rows(len(rows))
        return json_objects.ObjectsTable(rows)
    content, members = json_text.load(text, json_text.Members)
    if json_text.opening(members.get("type", b"")) == '"':
        return geojson.GeoJsonTable(members, reading.limits)
    if esrijson.is_feature_set(members):
        return esrijson.EsriTable(members, reading.limits)
    if json_text.opening(members.get("error", b"")) == "{":
        said = json_text.opening(members["error"], 300)
        raise Unreadable(f"this is a server's error, not a layer: {said}")
    if json_objects.may_repeat_a_key(content, members) and json_objects.repeated_keys(content):
        raise Unreadable("a column's name is given twice; rename one of them")
    return json.ColumnsTable(members)


def writer_of(format: str) -> Writer:
    if format not in FORMATS:
        raise Refused(f"format {format!r} is not one of {', '.join(FORMATS)}", "format")
    return _function(format, "write")


def _function(format: str, name: str) -> Callable[..., Any]:
    """Imported on demand, since pyarrow and GDAL are slow to load."""
    is_layer = format in ("gpkg", "shp")
    module = with_gdal("gis") if is_layer else import_module(f"hydrorate.tables.formats.{format}")
    function: Callable[..., Any] = getattr(module, name)
    return partial(function, format=format) if is_layer else function
