"""GDAL's failures as ours, and the forms of a coordinate system that only it can give."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from hydrorate.errors import Refused, Unreadable, WrongEncoding
from hydrorate.tables.crs import for_gdal
from hydrorate.tables.damage import parsing
from hydrorate.tables.formats import gis_files
from hydrorate.tables.verbatim import decoded

MEASURED = "Measured (M) geometry"
NOT_UTF8 = "the layer's text is not UTF-8; name its code page in a .cpg file, or with encoding="


@contextmanager
def gdal_errors(writing_in: Path | None = None) -> Iterator[None]:
    try:
        with (
            warnings.catch_warnings(),
            parsing(UnicodeError, complaint=NOT_UTF8, kind=WrongEncoding),
        ):
            warnings.filterwarnings("ignore", "'crs' was not provided")
            warnings.filterwarnings("ignore", re.escape(MEASURED))
            yield
    except (DataSourceError, DataLayerError) as error:
        if writing_in:
            gis_files.check_room(writing_in, error)
        raise Unreadable(f"GDAL reports: {error}") from None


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
