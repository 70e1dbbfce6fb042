"""A column of shapes, from WKB or GeoJSON into the form that another format holds.

Of several geometry columns, only the primary one is converted as geometry. What a target cannot
hold is refused: an unknown system in GeoJSON, whose readers would take it for degrees; measures in
GeoJSON; mixed kinds of shape in a shapefile or Esri JSON; mixed dimensions in a shapefile; and
curves, except from WKB into Parquet or Arrow.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from hydrorate.errors import Refused, Unreadable
from hydrorate.tables import verbatim
from hydrorate.tables.damage import parsing
from hydrorate.tables.table import Heading

# A shapefile's mark for no measure is any number below this.
_NO_MEASURE = -1e38

converting = partial(
    parsing,
    shapely.errors.ShapelyError,
    NotImplementedError,
    complaint="a geometry cannot be converted ({cause}); ask for the answer in its own format",
)


def as_wkb(column: pl.Series) -> pl.Series:
    return column if column.dtype == pl.Binary else wkb_of(shapes_in(column))


def wkb_of(shapes: NDArray[Any]) -> pl.Series:
    return pl.Series(shapely.to_wkb(shapes, flavor="iso").tolist(), dtype=pl.Binary)


def as_wkt(column: pl.Series) -> pl.Series:
    texts = shapely.to_wkt(shapes_in(column), rounding_precision=-1)
    return pl.Series(texts.tolist(), dtype=pl.String)


def as_geojson(column: pl.Series) -> pl.Series:
    if column.dtype == verbatim.VERBATIM:
        return column
    shapes = shapes_in(column)
    measures = shapely.get_coordinates(shapes[shapely.has_m(shapes)], include_m=True)[:, 2]
    if measures[measures > _NO_MEASURE].any():
        message = "GeoJSON cannot hold these shapes' measures (M); ask for gpkg, esrijson or csv"
        raise Refused(message, "format", "unsupported")
    with converting():
        texts = shapely.to_geojson(shapes)
    return verbatim.from_tokens(pl.Series(texts.tolist(), dtype=pl.String))


def reshaped(
    heading: Heading, frames: Iterable[pl.DataFrame], form: Callable[[pl.Series], pl.Series]
) -> Iterator[pl.DataFrame]:
    for frame in frames:
        if heading.geometry:
            shapes = frame.to_series(heading.geometry.position)
            frame = frame.with_columns(form(shapes).alias(shapes.name))
        yield frame


def shapes_in(column: pl.Series) -> NDArray[Any]:
    with converting():
        if column.dtype == pl.Binary:
            return shapely.from_wkb(np.array(column.to_list(), dtype=object))
        return shapely.from_geojson(np.array(verbatim.tokens_of(column).to_list(), dtype=object))


def with_gdal(module: str) -> ModuleType:
    try:
        return import_module(f"hydrorate.tables.formats.{module}")
    except ModuleNotFoundError:
        raise Unreadable(
            "GeoPackage, shapefiles and translating a coordinate system need the gis extra: "
            "in a clone, pip install '.[gis]'"
        ) from None
