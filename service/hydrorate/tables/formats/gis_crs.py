"""A coordinate system in the forms that only GDAL can give."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyogrio

from hydrorate.errors import Refused
from hydrorate.tables.crs import for_gdal
from hydrorate.tables.formats.gis_errors import gdal_errors
from hydrorate.tables.verbatim import decoded


@contextmanager
def _empty_layer(crs: str | dict[str, Any], format: str) -> Iterator[Path]:
    """pyogrio translates a coordinate system only as part of a layer."""
    table = pa.table({"id": pa.array([], pa.int32()), "shape": pa.array([], pa.binary())})
    with TemporaryDirectory(prefix="hydrorate-") as scratch, gdal_errors(Path(scratch)):
        path = Path(scratch, f"layer.{format}")
        pyogrio.write_arrow(
            table, path, geometry_name="shape", geometry_type="Point", crs=for_gdal(crs)
        )
        yield path


def projjson(crs: str) -> Any:
    with _empty_layer(crs, "gpkg") as path, pyogrio.open_arrow(path, use_pyarrow=True) as layer:
        tags = layer[1].schema.field(-1).metadata
    stated = decoded(tags[b"ARROW:extension:metadata"], Any)["crs"]
    return decoded(stated, Any) if isinstance(stated, str) else stated


def esri_wkt(crs: str | dict[str, Any]) -> str:
    with _empty_layer(crs, "shp") as path:
        if not path.with_suffix(".prj").exists():
            raise Refused("ArcGIS has no form for this coordinate system", "format", "unsupported")
        return path.with_suffix(".prj").read_text("utf-8")
