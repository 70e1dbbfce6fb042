"""GeoJSON. Only `properties` is opened: geometry and every other member pass through as text."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import or_
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from msgspec import Raw

from hydrorate.errors import Refused, Unreadable
from hydrorate.tables.crs import DEGREES, LONGITUDE_LATITUDE, crs_text
from hydrorate.tables.damage import parsing
from hydrorate.tables.formats.json_objects import NULL, OBJECTS, ObjectsTable
from hydrorate.tables.formats.json_text import (
    Members,
    Parts,
    member_parts,
    opening,
    value_part,
    write_items,
)
from hydrorate.tables.geometry import as_geojson, reshaped
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Answered, Block, Geometry, Heading, Placement
from hydrorate.tables.texts import as_json
from hydrorate.tables.verbatim import column_of, decoded, json_lines

_EMPTY = (NULL, Raw(b"[]"))
# Valid JSON cannot hold this character, so it can mark a place to fill.
_GAP = "\x01"
_NUMBER = rb"\s*(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\s*"
_FIRST_POINT = re.compile(rb'"coordinates"\s*:[\s\[]*\[' + _NUMBER + b"," + _NUMBER)


class FeatureTable(ObjectsTable):
    """After the fields come the features' own ids, if they have any, and their geometry."""

    _own: str  # The member of a feature that holds its fields

    def __init__(self, collection: Members, limits: Limits, declared: Sequence[str] = ()) -> None:
        if opening(collection.get("features", NULL)) != "[":
            raise Unreadable("GeoJSON must be a FeatureCollection, with an array of features")
        _check_whole(collection)
        self._collection, self._texts = collection, decoded(collection["features"], list[Raw])
        limits.check_rows(len(self._texts))
        members = [(name, Raw, NULL) for name in ("own", "id", "geometry")]
        shape = msgspec.defstruct("Feature", members, rename={"own": self._own}, gc=False)
        with parsing(msgspec.DecodeError, complaint="each of features must be a Feature object"):
            features: list[Any] = list(map(msgspec.json.Decoder(shape).decode, self._texts))
        # Some writers give null, or an empty array, for a feature without properties.
        super().__init__([Raw(b"{}") if it.own in _EMPTY else it.own for it in features])
        headers, self._others = list(dict.fromkeys([*self.headers, *declared])), {}
        if any(feature.id is not NULL for feature in features):
            self._others[len(headers)] = [feature.id for feature in features]
            taken = any(key.strip().casefold() == "id" for key in headers)
            headers.append("feature_id" if taken else "id")
        shapes = self._others[len(headers)] = [feature.geometry for feature in features]
        first = next((shape for shape in shapes if opening(shape) == "{"), NULL)
        self.geometry = Geometry(len(headers), self._crs(first))
        self.headers = [*headers, "geometry"]

    @abstractmethod
    def _crs(self, first_shape: Raw) -> Any: ...

    def _verbatim(
        self, rows: slice, positions: Sequence[int]
    ) -> tuple[dict[int, pl.Series], dict[int, str]]:
        cells, faults = super()._verbatim(rows, [at for at in positions if at not in self._others])
        others = {at: column_of(self._others[at][rows]) for at in self._others.keys() & positions}
        return cells | others, faults

    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        frame = msgspec.json.encode(self._collection | {"features": Raw(_GAP)})
        before, after = frame.split(_GAP.encode())
        with target.open("wb") as file:
            file.write(before)
            write_items(file, (self._features(*each, placement) for each in answered))
            file.write(after)

    def _features(self, block: Block, results: pl.DataFrame, placement: Placement) -> Parts:
        gap = {self._own: Raw(_GAP)}
        with parsing(msgspec.DecodeError):
            features = map(OBJECTS.decode, self._texts[block.origin])
            hollow = json_lines(map(or_, features, repeat(gap)))
        before, after = hollow.str.splitn(_GAP, 2).struct.unnest()
        return [before, *self._with_results(block, results, placement), after]


class GeoJsonTable(FeatureTable):
    format, _own = "geojson", "properties"

    def _crs(self, first_shape: Raw) -> Any:
        match member(self._collection, "crs"):
            case None:
                # Programs also leave it out for a projected layer whose system they do not know.
                first = _FIRST_POINT.search(first_shape)
                far = first and (abs(float(first[1])) > 360 or abs(float(first[2])) > 90)
                return None if far else LONGITUDE_LATITUDE
            case {"properties": {"name": str(name)}} if name.startswith("{"):
                return decoded(name, dict[str, Any])
            case {"properties": {"name": str(name)} | {"href": str(name)}}:
                return crs_text(name)
            case {"type": "EPSG", "properties": {"code": code}}:
                return f"EPSG:{code}"
        return None


def member(members: Members, name: str, shape: Any = Any) -> Any:
    """None if it is null, or not there."""
    return decoded(members.get(name, NULL), shape | None)


def _check_whole(collection: Members) -> None:
    """ArcGIS marks a page of a layer, in its GeoJSON too."""
    own = collection.get("properties", NULL)
    for members in (collection, decoded(own, Members) if opening(own) == "{" else {}):
        if members.get("exceededTransferLimit") == Raw(b"true"):
            raise Unreadable(
                "exceededTransferLimit is true, so the server sent only part of the layer; fetch "
                "the rest with resultOffset, or delete that member to answer this part alone"
            )


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    geometry = heading.geometry
    place = geometry.position if geometry else None
    crs = crs_text(geometry.crs) if geometry else None
    others = [at for at in range(len(heading.names)) if at != place]

    def parts(frame: pl.DataFrame) -> Parts:
        if place is not None and not crs and as_json(frame.to_series(place)).count():
            raise Refused(
                "the layer has no known coordinate system, and GeoJSON's readers would take it "
                "for degrees; give it one, as with a .prj file, or ask for gpkg or esrijson",
                "format",
                "unsupported",
            )
        shapes = "null" if place is None else value_part(frame.to_series(place))
        properties = member_parts([heading.names[at] for at in others], frame[:, others])
        return ['{"type":"Feature","properties":{', *properties, '},"geometry":', shapes, "}"]

    with target.open("wb") as file:
        file.write(b'{"type":"FeatureCollection",')
        if crs and crs not in DEGREES:
            name = re.sub(r"^(\w+):(\w+)$", r"urn:ogc:def:crs:\1::\2", crs)
            named = {"type": "name", "properties": {"name": name}}
            file.write(b'"crs":' + msgspec.json.encode(named) + b",")
        file.write(b'"features":')
        write_items(file, map(parts, reshaped(heading, frames, as_geojson)))
        file.write(b"}")
