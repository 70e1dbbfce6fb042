"""GeoPackage and shapefiles, through GDAL."""

import math
import os
import re
import shutil
import warnings
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyogrio
import shapely

from hydrorate.errors import Refused, WrongEncoding
from hydrorate.scratch import folder_beside
from hydrorate.tables.columns.meaning import SHAPEFILE_NAME_LENGTH
from hydrorate.tables.crs import for_gdal
from hydrorate.tables.damage import parsing
from hydrorate.tables.formats import gis_files
from hydrorate.tables.formats.batches import BatchTable, batches_of
from hydrorate.tables.formats.gdal import MEASURED, NOT_UTF8, gdal_errors
from hydrorate.tables.geometry import shapes_in
from hydrorate.tables.results import distinct
from hydrorate.tables.table import Heading, Reading, by_position
from hydrorate.tables.texts import as_text
from hydrorate.tables.verbatim import VERBATIM

# Or GDAL drops a shapefile's measures when its first shape has none.
_ALL_SHAPES = {"ADJUST_GEOM_TYPE": "ALL_SHAPES"}
# How a GeoPackage says that it has no coordinate system.
_UNDEFINED = re.compile(r'\w+\["Undefined[ _]', re.IGNORECASE)
# The characters that GDAL gives a shapefile's number, unless its field states a width.
_NUMBER_WIDTH = 24
_ALIAS, _DOMAIN = b"GDAL:OGR:alternative_name", b"GDAL:OGR:domain_name"

# A GeoPackage's views and triggers may then call only functions that SQLite knows to be harmless.
pyogrio.set_gdal_config_options({"OGR_SQLITE_PRAGMA": "trusted_schema=OFF"})


class LayerTable(BatchTable):
    def __init__(self, source: Path, reading: Reading, format: str) -> None:
        self.format, self._encoding = format, reading.encoding
        # An upload has no suffix. Its folder is cleared even if this process is killed.
        beside = not source.suffix and os.access(source.parent, os.W_OK)
        scratch = Path(mkdtemp(prefix=".hydrorate-", dir=source.parent if beside else None))
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        if format == "gpkg":
            source = gis_files.geopackage(source, scratch)
            with gdal_errors():
                layers = {name: (source, name) for name, _ in pyogrio.list_layers(source)}
        elif source.suffix.lower() != ".shp":
            found = gis_files.unzipped(source, scratch, reading.limits)
            layers = {name: (path, None) for name, path in found.items()}
        else:
            layers = {source.stem: (gis_files.shapefile(source), None)}
        self._name = reading.choose("layer", layers, lambda name: [_info(*layers[name])["fields"]])
        self._source, self._layer = layers[self._name]
        self._info = _info(self._source, self._layer)
        reading.limits.check_rows(self._info["features"])
        with self._opened() as batches:
            super().__init__(_with_codes(batches.schema), reading.limits)
        with gdal_errors():
            aliases, domains = _tagged(self._schema, _ALIAS), _tagged(self._schema, _DOMAIN)
        self.aliases = {self.headers[at]: alias for at, alias in aliases.items()}
        coded = {at: gis_files.coded_values(self._source, name) for at, name in domains.items()}
        self.labels = {at: labels for at, labels in coded.items() if labels}
        if self.geometry:
            crs = self._info["crs"]
            self.geometry = replace(self.geometry, crs=None if _UNDEFINED.match(crs or "") else crs)
            self.headers = [*self.headers]
            self.headers[self.geometry.position] = self._info["geometry_name"] or "geometry"

    @contextmanager
    def _opened(self) -> Iterator[pa.RecordBatchReader]:
        # Unless it looks at the values, GDAL reads a shapefile's 19-digit ids as floats.
        shapefile = {"ADJUST_TYPE": "YES", "encoding": self._encoding, **_ALL_SHAPES}
        options = {"return_fids": True} if self.format == "gpkg" else shapefile
        layer = pyogrio.open_arrow(self._source, layer=self._layer, use_pyarrow=True, **options)
        with gdal_errors(), layer as (_, batches):
            yield batches

    def _read(self) -> Iterator[pa.RecordBatch]:
        with self._opened() as batches:
            for labelled in batches:
                columns = [getattr(it, "indices", it) for it in labelled.columns]
                batch = pa.record_batch(columns, schema=self._schema)
                with parsing(pa.ArrowInvalid, complaint=NOT_UTF8, kind=WrongEncoding):
                    batch.validate(full=True)
                yield batch

    def _write(self, batches: pa.RecordBatchReader, target: Path) -> None:
        """A GeoPackage keeps its other layers."""
        table, info, options = batches.read_all(), self._info, {}
        kind = info["geometry_type"]
        if self.format == "gpkg":
            options = {"FID": info["fid_column"], "GEOMETRY_NAME": info["geometry_name"]}
        elif self.geometry and kind == "Unknown":
            kind, options = _geometry_type(table.column(self.geometry.position), self.format)
        with _delivered(target, self.format, re.split(r"[/\\:]", self._name)[-1]) as path:
            if self.format == "gpkg":
                gis_files.copy_geopackage(self._source, path)
            _write(
                table,
                path,
                self.geometry.position if self.geometry else None,
                layer=self._layer,
                geometry_type=kind,
                crs=for_gdal(info["crs"]),
                layer_metadata=info["layer_metadata"] if self.format == "gpkg" else None,
                layer_options={name: value for name, value in options.items() if value},
            )


def _with_codes(schema: pa.Schema) -> pa.Schema:
    """GDAL gives some coded fields as dictionaries, indexed by the codes, even by unlisted ones."""
    fields = (it.with_type(getattr(it.type, "index_type", it.type)) for it in schema)
    return pa.schema(fields, schema.metadata)


def _tagged(schema: pa.Schema, tag: bytes) -> dict[int, str]:
    tags = (field.metadata or {} for field in schema)
    return {at: it[tag].decode() for at, it in enumerate(tags) if tag in it}


def _info(source: Path, layer: str | None) -> dict[str, Any]:
    with gdal_errors(), warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always")
        options = {} if layer else _ALL_SHAPES
        info: dict[str, Any] = pyogrio.read_info(source, layer=layer, **options)
    # pyogrio has no name for a measured kind of shape, so GDAL must take it from the shapes.
    if any(MEASURED in str(remark.message) for remark in remarks):
        info["geometry_type"] = "Unknown"
    return info


@contextmanager
def _delivered(target: Path, format: str, name: str) -> Iterator[Path]:
    with folder_beside(target) as scratch:
        yield (path := Path(scratch, f"layer.{format}"))
        gis_files.deliver(path, target, name)


def _write(table: pa.Table, target: Path, geometry: int | None, **options: Any) -> None:
    is_shapefile = target.suffix == ".shp"
    if is_shapefile:
        if geometry is None:
            message = "a shapefile needs geometry, and this table has none"
            raise Refused(message, "format", "unsupported")
        _check_numbers_fit(table)
    width = SHAPEFILE_NAME_LENGTH if is_shapefile else None
    names = distinct([name[:width] for name in table.column_names], [], width)
    fields = [field.with_name(name) for field, name in zip(table.schema, names, strict=True)]
    table = pa.table(table.columns, schema=pa.schema(fields))
    geometry_name = None if geometry is None else names[geometry]
    with gdal_errors(writing_in=target.parent):
        pyogrio.write_arrow(table, target, geometry_name=geometry_name, **options)
    if is_shapefile:
        gis_files.check_written(target, len(table))


def _check_numbers_fit(table: pa.Table) -> None:
    """GDAL cuts a shapefile's number to its field's width, even before the decimal point."""
    for field, column in zip(table.schema, table.columns, strict=True):
        if not pa.types.is_floating(field.type):
            continue
        width = int((field.metadata or {}).get(b"GDAL:OGR:width", 0)) or _NUMBER_WIDTH
        numbers = pl.Series(column).cast(pl.Float64).to_numpy()
        finite = numbers[np.isfinite(numbers)]
        for number in (finite.min(initial=0), finite.max(initial=0)):
            if len(str(math.trunc(number))) > width:
                message = f"a shapefile cannot hold {number:g}, in {field.name!r}; ask for gpkg"
                raise Refused(message, "format", "unsupported")


def _geometry_type(shapes: pa.ChunkedArray, format: str) -> tuple[str, dict[str, str]]:
    """GDAL's name for the kind that all the shapes are, which ArcGIS needs, and layer options."""
    parsed = shapes_in(pl.Series(shapes.drop_null()))
    kinds, z = {shape.geom_type for shape in parsed}, "Z" * bool(shapely.has_z(parsed).any())
    if format == "shp":  # Which has one kind for all lines, and one for all polygons
        kinds = {re.sub("Multi(?!Point)", "", kind) for kind in kinds}
        if len(kinds) > 1 or "GeometryCollection" in kinds:
            message = f"a shapefile cannot hold {' and '.join(sorted(kinds))} shapes; ask for gpkg"
            raise Refused(message, "format", "unsupported")
        if z and not (shapely.has_z(parsed) | shapely.is_empty(parsed)).all():
            message = "a shapefile would put the shapes that have no Z at height 0; ask for gpkg"
            raise Refused(message, "format", "unsupported")
    if len(kinds) != 1:
        return "Unknown", {}
    if not shapely.has_m(parsed).any():
        return f"{kinds.pop()} {z}".strip(), {}
    measured = f"{kinds.pop().replace('LineString', 'arc').upper()}{z}M"
    return "Unknown", {"SHPT": measured} if format == "shp" else {}


read = LayerTable


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path, format: str) -> None:
    flat = (by_position(map(_flat, frame)) for frame in frames)
    table, geometry = batches_of(heading, flat).read_all(), heading.geometry
    place = geometry.position if geometry else None
    options, own = dict[str, Any](), dict[str, str]()
    if geometry:
        options["crs"] = for_gdal(geometry.crs)
        options["geometry_type"], own = _geometry_type(table.column(place), format)
    if format == "gpkg":
        fields = [it for at, it in enumerate(heading.names) if at != place]
        own["FID"] = distinct(["fid"], heading.names)[0]
        own["GEOMETRY_NAME"] = distinct(["geom"], fields)[0]
        # Older programs warn of any later version.
        options |= {"layer": target.stem, "dataset_options": {"VERSION": "1.3"}}
    with _delivered(target, format, target.stem) as path:
        _write(table, path, place, layer_options=own, **options)


def _flat(column: pl.Series) -> pl.Series:
    """A layer's fields hold neither lists nor whole numbers past 63 bits."""
    unfit = column.dtype.is_nested() or column.dtype in (pl.UInt64, pl.Null, pl.Duration)
    return as_text(column) if unfit and column.dtype != VERBATIM else column
