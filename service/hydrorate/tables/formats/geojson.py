"""GeoJSON. Only `properties` is opened: geometry and every other member pass through as text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from msgspec import Raw

from hydrorate.calculations.evaluation import BLOCK_ROWS
from hydrorate.errors import Unreadable
from hydrorate.tables import verbatim
from hydrorate.tables.formats.json_objects import Objects, keys_of
from hydrorate.tables.formats.json_text import (
    NULL,
    column_of,
    items,
    member_parts,
    members,
    opening,
    write_items,
)
from hydrorate.tables.geometry import LONGITUDE_LATITUDE, as_geojson, crs_text, reshaped
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Answerer, Block, Geometry, Heading, Table, spans
from hydrorate.tables.texts import as_json

_NO_PROPERTIES = Raw(b"{}")
# Valid JSON cannot hold this character, so it can mark the place of the properties.
_GAP = "\x01"
_LONGEST_CRS = 2**16


class _Feature(msgspec.Struct, gc=False):
    properties: Raw = NULL
    id: Raw = NULL
    geometry: Raw = NULL


class GeoJsonTable(Table):
    """After the properties come the features' own ids, if they have any, and their geometry."""

    format = "geojson"

    def __init__(self, collection: dict[str, Raw], limits: Limits) -> None:
        if opening(collection.get("features", NULL)) != "[":
            raise Unreadable("GeoJSON must be a FeatureCollection, with an array of features")
        self._collection, self._limits = collection, limits
        self._features = items(collection["features"], limits)
        self._has_ids = False
        self._keys = keys_of((objects for _, objects in self._parts()), limits)
        limits.check_shape(len(self._features), len(self._keys))
        self.headers = list(self._keys)
        if self._has_ids:
            taken = any(key.strip().casefold() == "id" for key in self._keys)
            self.headers.append("feature_id" if taken else "id")
        self.geometry = Geometry(len(self.headers), _crs_name(collection.get("crs", NULL)))
        self.headers.append("geometry")

    def _parts(self) -> Iterator[tuple[list[_Feature], Objects]]:
        for start, end in spans(len(self._features), BLOCK_ROWS):
            array = msgspec.json.encode(self._features[start:end])
            try:
                features = msgspec.json.decode(array, type=list[_Feature])
            except msgspec.ValidationError:
                raise Unreadable("every item of features must be a Feature object") from None
            self._has_ids = self._has_ids or any(feature.id is not NULL for feature in features)
            yield features, Objects([_properties(it.properties) for it in features], start + 1)

    def _block(
        self, features: list[_Feature], objects: Objects, positions: Sequence[int], *, exact: bool
    ) -> Block:
        block = objects.block(self._keys, [at for at in positions if at < len(self._keys)], exact)
        others = {
            at: column_of(it.geometry if at == len(self.headers) - 1 else it.id for it in features)
            for at in positions
            if at >= len(self._keys)
        }
        return replace(block, cells={**block.cells, **others})

    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        return (self._block(*part, positions, exact=True) for part in self._parts())

    def write_back(self, target: Path, answer: Answerer) -> None:
        frame = msgspec.json.encode(self._collection | {"features": Raw(_GAP)})
        before, after = frame.split(_GAP.encode())
        with target.open("wb") as file:
            file.write(before)
            write_items(file, self._answered(answer))
            file.write(after)

    def _answered(self, answer: Answerer) -> Iterator[list[pl.Series | str]]:
        gap = Raw(_GAP)
        blocks = spans(len(self._features), BLOCK_ROWS)
        for (start, end), (features, objects) in zip(blocks, self._parts(), strict=True):
            results = answer(self._block(features, objects, answer.positions, exact=False))
            opened = [members(feature, self._limits) for feature in self._features[start:end]]
            for feature in opened:
                feature["properties"] = gap
            before, after = verbatim.json_lines(opened).str.splitn(_GAP, 2).struct.unnest()
            yield [before, *objects.extended(answer.names, results), after]


def _properties(value: Raw) -> Raw:
    """Some writers give null, or an empty array, for a feature without any."""
    return _NO_PROPERTIES if len(value) < 5 and bytes(value) in (b"null", b"[]") else value


def _crs_name(member: Raw) -> str | None:
    crs: Any = msgspec.json.decode(member) if len(member) < _LONGEST_CRS else {}
    match crs:
        case None:
            return LONGITUDE_LATITUDE
        case {"properties": {"name": str(name)}}:
            code = re.fullmatch(r"urn:ogc:def:crs:(\w+):[\d.]*:(\w+)", name)
            return f"{code[1]}:{code[2]}" if code else name
    return None


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    geometry = heading.geometry
    place = geometry.position if geometry else None
    others = [at for at in range(len(heading.names)) if at != place]

    def parts(frame: pl.DataFrame) -> list[pl.Series | str]:
        shapes = "null" if place is None else as_json(frame.to_series(place)).fill_null("null")
        properties = member_parts([heading.names[at] for at in others], frame[:, others])
        return ['{"type":"Feature","properties":{', *properties, '},"geometry":', shapes, "}"]

    with target.open("wb") as file:
        file.write(b'{"type":"FeatureCollection",')
        crs = crs_text(geometry) if geometry else None
        if crs and crs not in (LONGITUDE_LATITUDE, "EPSG:4326"):
            name = re.sub(r"^(\w+):(\w+)$", r"urn:ogc:def:crs:\1::\2", crs)
            member = {"type": "name", "properties": {"name": name}}
            file.write(b'"crs":' + msgspec.json.encode(member) + b",")
        file.write(b'"features":')
        write_items(file, map(parts, reshaped(heading, frames, as_geojson)))
        file.write(b"}")
