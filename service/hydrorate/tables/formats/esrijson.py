"""ArcGIS's feature sets, which differ from GeoJSON in their names, fields and shapes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from msgspec import Raw

from hydrorate.errors import Unreadable
from hydrorate.tables import verbatim
from hydrorate.tables.crs import DEGREES, crs_text
from hydrorate.tables.formats import esri_shapes
from hydrorate.tables.formats.geojson import FeatureTable, member
from hydrorate.tables.formats.json_text import Members, member_parts, write_items
from hydrorate.tables.geometry import as_wkb, reshaped, shapes_in, with_gdal
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Answered, Heading, Placement, by_position, slices_of
from hydrorate.tables.texts import as_text, labels_of
from hydrorate.tables.verbatim import ENCODER, decoded

_FIRST_FEATURE = re.compile(rb'\[\s*(\]|\{.*?"(attributes|geometry)"\s*:)')
# Esri numbers its own systems above EPSG's.
_LAST_EPSG_CODE = 32767
_LAST_MILLISECOND = 253_402_300_799_999  # Of the year 9999
# The members that name the field and list its subtypes, and a subtype's member for its code.
_SUBTYPES = (("subtypeField", "subtypes", "code"), ("typeIdField", "types", "id"))


def is_feature_set(members: Members) -> bool:
    return bool(_FIRST_FEATURE.match(members.get("features", b"")))


class EsriTable(FeatureTable):
    format, _own = "esrijson", "attributes"

    def __init__(self, collection: Members, limits: Limits) -> None:
        self._fields = member(collection, "fields", list[dict[str, Any]]) or []
        declared = [field["name"] for field in self._fields if isinstance(field.get("name"), str)]
        super().__init__(collection, limits, declared)
        dates = [it.get("name") for it in self._fields if it.get("type") == "esriFieldTypeDate"]
        aliases = member(collection, "fieldAliases", dict[str, Any]) or {}
        aliases |= {str(it.get("name")): it["alias"] for it in self._fields if "alias" in it}
        self.aliases = {name: it for name, it in aliases.items() if isinstance(it, str)}
        self._dates = {at for at, name in enumerate(self.headers) if name in dates}
        coded = _labels(collection, self._fields)
        self.labels = {at: coded[it] for at, it in enumerate(self.headers) if coded.get(it)}

    def _crs(self, first_shape: Raw) -> str | None:
        """A set that names no system has that of its first shape."""
        for holder in (self._collection, decoded(first_shape, Members | None) or {}):
            if crs := _crs_of(member(holder, "spatialReference")):
                return crs
        return None

    def _verbatim(
        self, rows: slice, positions: Sequence[int]
    ) -> tuple[dict[int, pl.Series], dict[int, str]]:
        cells, faults = super()._verbatim(rows, positions)
        cells |= {at: _dates(cells[at]) for at in self._dates & cells.keys()}
        if self.geometry and (at := self.geometry.position) in cells:
            shapes = [decoded(it, dict[str, Any] | None) for it in self._others[at][rows]]
            self._check_convertible(shapes)
            has_z, has_m = (self._collection.get(it) == Raw(b"true") for it in ("hasZ", "hasM"))
            cells[at] = esri_shapes.to_wkb(shapes, has_z, has_m)
        return cells, faults

    def _check_convertible(self, shapes: Iterable[dict[str, Any] | None]) -> None:
        references = [it.get("spatialReference") for it in shapes if it]
        if any(map(_loses_height, [member(self._collection, "spatialReference"), *references])):
            raise Unreadable(
                "a vertical coordinate system is converted only by EPSG codes; give them as "
                "latestWkid and latestVcsWkid, or ask for the answer in the file's own format"
            )
        systems = set(map(_crs_of, references)) - {None, self.geometry and self.geometry.crs}
        if systems or "transform" in self._collection:
            raise Unreadable(
                "shapes that are quantized, or in several coordinate systems, cannot be "
                "converted; ask for the answer in the file's own format"
            )

    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        answered = [Answered(block, by_position(map(_held, it))) for block, it in answered]
        names = placement.result_headers(self.headers)
        results = pl.concat(results for _, results in answered)
        new = dict(zip(names, map(_field, names, results), strict=True))
        if self._fields:
            texts = decoded(self._collection["fields"], list[Raw])
            own = [
                field | new.pop(name) | {"alias": field.get("alias", name)} if name in new else text
                for field, text in zip(self._fields, texts, strict=True)
                for name in [str(field.get("name"))]
            ]
            self._collection["fields"] = Raw(ENCODER.encode([*own, *new.values()]))
        if aliases := member(self._collection, "fieldAliases", Members):
            added = {name: name for name in names if name not in aliases}
            self._collection["fieldAliases"] = Raw(ENCODER.encode(aliases | added))
        super().write_back(target, answered, placement)


def _labels(collection: Members, fields: Sequence[dict[str, Any]]) -> dict[str, dict[str, str]]:
    """By field. Subtypes name the codes of one field, and may each give others another domain."""
    subtypes: list[dict[str, Any]] = [{}]
    labels = {}
    for field_key, list_key, code_key in _SUBTYPES:
        if listed := member(collection, list_key, list[dict[str, Any]]):
            subtypes, field = listed, str(member(collection, field_key)).casefold()
            labels[field] = labels_of((it.get(code_key), it.get("name")) for it in subtypes)
            break
    return {
        name: labels.get(name.casefold())
        or labels_of(pair for subtype in subtypes for pair in _coded_values(it, subtype))
        for it in fields
        for name in [str(it.get("name"))]
    }


def _coded_values(field: dict[str, Any], subtype: dict[str, Any]) -> list[tuple[object, object]]:
    domains = subtype.get("domains")
    own = domains.get(str(field.get("name"))) if isinstance(domains, dict) else None
    inherited = not isinstance(own, dict) or not own or own.get("type") == "inherited"
    match field.get("domain") if inherited else own:
        case {"codedValues": list(values)}:
            return [(it.get("code"), it.get("name")) for it in values if isinstance(it, dict)]
    return []


def _crs_of(reference: Any) -> str | None:
    if not isinstance(reference, dict):
        return None
    code = _code(reference.get("latestWkid") or reference.get("wkid"))
    height = _height_code(reference)
    if not code:
        return str(reference.get("wkt2") or reference.get("wkt") or "") or None
    code = 3857 if code == 102100 else code  # Web Mercator's older number
    if code > _LAST_EPSG_CODE:
        return f"ESRI:{code}"
    return f"EPSG:{code}+{height}" if 0 < height <= _LAST_EPSG_CODE else f"EPSG:{code}"


def _height_code(reference: dict[str, Any]) -> int:
    return _code(reference.get("latestVcsWkid") or reference.get("vcsWkid"))


def _loses_height(reference: Any) -> bool:
    if not isinstance(reference, dict) or not _height_code(reference):
        return False
    return not re.search(r"\+\d+$|VERT_?CR?S\[", _crs_of(reference) or "")


def _code(value: object) -> int:
    """Scripts also write it as "2277" or 2277.0."""
    digits = re.fullmatch(r"(\d{1,9})(\.0)?", str(value))
    return int(digits[1]) if digits else 0


def _reference(crs: str | dict[str, Any]) -> dict[str, Any]:
    text = str(crs_text(crs))
    if text in DEGREES:
        return {"wkid": 4326}
    if code := re.fullmatch(r"(?:EPSG|ESRI):(\d{1,9})(?:\+(\d{1,9}))?", text.upper()):
        return {"wkid": int(code[1])} | ({"vcsWkid": int(code[2])} if code[2] else {})
    return {"wkt": with_gdal("gdal").esri_wkt(crs)}


def _dates(column: pl.Series) -> pl.Series:
    """Milliseconds since 1970 as ISO text."""
    tokens = verbatim.tokens_of(column)
    counts = tokens.cast(pl.Int64, strict=False)
    counts = counts.set(~counts.is_between(-_LAST_MILLISECOND, _LAST_MILLISECOND), None)
    texts = counts.cast(pl.Datetime("ms")).dt.to_string('"%Y-%m-%dT%H:%M:%S%.fZ"')
    return verbatim.from_tokens(texts.zip_with(texts.is_not_null(), tokens))


def _held(column: pl.Series) -> pl.Series:
    """In a type that ArcGIS has, which true and false are not."""
    dtype = column.dtype
    if dtype == pl.Boolean:
        return column.cast(pl.Int16)
    if dtype.is_integer():
        if column.cast(pl.Int32, strict=False).null_count() == column.null_count():
            return column.cast(pl.Int32)
        return column if (column.cast(pl.Float64).abs() < 2**53).all() else as_text(column)
    return column if dtype.is_numeric() or dtype in (pl.Date, pl.Datetime) else as_text(column)


def _field(name: str, column: pl.Series) -> dict[str, Any]:
    kinds: dict[Any, str] = {pl.Int16: "SmallInteger", pl.Int32: "Integer", pl.String: "String"}
    kind = "Date" if column.dtype.is_temporal() else kinds.get(column.dtype.base_type(), "Double")
    field: dict[str, Any] = {"name": name, "type": f"esriFieldType{kind}", "alias": name}
    if kind == "String":
        field["length"] = column.str.len_bytes().append(pl.Series([255], dtype=pl.UInt32)).max()
    return field


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    from hydrorate.tables.formats.batches import batches_of

    typed = batches_of(Heading(heading.names), reshaped(heading, frames, as_wkb)).read_all()
    whole, names, shapes = list(map(pl.Series, typed.columns)), [*heading.names], None
    head: dict[str, Any] = {}
    if geometry := heading.geometry:
        del names[geometry.position]
        head, shapes = esri_shapes.from_shapes(shapes_in(whole.pop(geometry.position)))
        head |= {"spatialReference": _reference(geometry.crs)} if geometry.crs else {}
    columns = list(map(_held, whole))
    head["fields"] = list(map(_field, names, columns))
    frame = by_position(it.dt.epoch("ms") if it.dtype.is_temporal() else it for it in columns)
    blocks = (
        ['{"attributes":{', *member_parts(names, frame[rows]), "}"]
        + (["}"] if shapes is None else [',"geometry":', shapes[rows], "}"])
        for rows in slices_of(*frame.shape)
    )
    with target.open("wb") as file:
        file.write(ENCODER.encode(head)[:-1] + b',"features":')
        write_items(file, blocks)
        file.write(b"}")
