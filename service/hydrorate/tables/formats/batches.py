"""What Arrow, Parquet and GDAL's layers share: record batches, kept as they are on the way back."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from hydrorate.tables import verbatim
from hydrorate.tables.crs import DEGREES, LONGITUDE_LATITUDE, crs_text
from hydrorate.tables.damage import parsing
from hydrorate.tables.geometry import as_wkb, converting, reshaped, with_gdal, wkb_of
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Answered, Block, Geometry, Heading, Placement, Table, slices_of
from hydrorate.tables.texts import as_text

ARROW_ERRORS = (pa.ArrowException, OSError, UnicodeError)
_EXTENSION, EXTENSION_METADATA = b"ARROW:extension:name", b"ARROW:extension:metadata"


class BatchTable(Table):
    def __init__(self, schema: pa.Schema, limits: Limits) -> None:
        self._schema, self._limits = schema, limits
        with parsing(UnicodeError):
            self.headers = schema.names
        self.geometry, self._shape_encoding = _geometry_of(schema)

    @abstractmethod
    def _read(self) -> Iterable[pa.RecordBatch]: ...

    @abstractmethod
    def _write(self, batches: pa.RecordBatchReader, target: Path) -> None: ...

    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        """A block's origin is its batch."""
        done = size = 0
        for batch in self._valid_batches():
            self._limits.check_rows(done + len(batch))
            for rows in slices_of(len(batch), len(self.headers)):
                part = batch[rows]
                with parsing(
                    *ARROW_ERRORS, pl.exceptions.PolarsError, pl.exceptions.PanicException
                ):
                    if self._limits.max_bytes is not None:
                        size += sum(_unpacked(column).nbytes for column in part.columns)
                        self._limits.check_bytes(size)
                    cells = {at: pl.Series(_unpacked(part.column(at))) for at in positions}
                if self.geometry and (at := self.geometry.position) in cells:
                    cells[at] = _wkb(_unpacked(part.column(at)), self._shape_encoding)
                yield Block(cells, done + 1 + np.arange(rows.start, rows.stop), origin=part)
            done += len(batch)

    def _valid_batches(self) -> Iterator[pa.RecordBatch]:
        """At least one, however empty."""
        with parsing(*ARROW_ERRORS):
            batches = filter(len, self._read())
            first = next(batches, None) or pa.RecordBatch.from_pylist([], self._schema)
            for batch in chain([first], batches):
                batch.validate(full=True)
                yield batch

    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        def widened(batch: pa.RecordBatch, frame: pl.DataFrame) -> pa.RecordBatch:
            results = _arrays(frame)
            names = placement.result_headers(self.headers)
            fields = map(pa.field, names, (array.type for array in results))
            schema = pa.schema(placement.placed(self._schema, fields), self._schema.metadata)
            return pa.record_batch(placement.placed(batch.columns, results), schema=schema)

        self._write(_reader(widened(block.origin, frame) for block, frame in answered), target)


def _unpacked(array: pa.Array) -> pa.Array:
    """With every repeat written out, as a dictionary or a view does not."""
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    # polars has no such decimals, and no zone that is an offset of part of an hour.
    zone = getattr(array.type, "tz", None) or ""
    if pa.types.is_decimal256(array.type) or zone.endswith((":30", ":45")):
        return array.cast(pa.large_string())
    views = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return array.cast(views[array.type]) if array.type in list(views) else array


def _arrays(columns: Iterable[pl.Series]) -> list[pa.Array]:
    plain = (as_text(it) if it.dtype == pl.Enum else it for it in columns)
    return [column.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest()) for column in plain]


def _reader(batches: Iterator[pa.RecordBatch]) -> pa.RecordBatchReader:
    first = next(batches)
    return pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))


def _geometry_of(schema: pa.Schema) -> tuple[Geometry | None, str]:
    """The column that GeoParquet's metadata or else GeoArrow's names, and its encoding."""
    found: list[tuple[Geometry, str]] = []
    described = verbatim.decoded((schema.metadata or {}).get(b"geo", b"{}"), Any)
    for position, field in enumerate(schema):
        tags = field.metadata or {}
        match described:
            case {
                "primary_column": field.name,
                "columns": {field.name: {"encoding": str(encoding)} as own},
            }:
                crs, primary = own.get("crs", LONGITUDE_LATITUDE), True
            case _:
                family, _, encoding = tags.get(_EXTENSION, b"").decode("latin-1").partition(".")
                crs, primary = None, False
                if family not in ("geoarrow", "ogc") or encoding == "box":
                    continue
        match verbatim.decoded(tags.get(EXTENSION_METADATA) or b"{}", Any):
            case {"crs": stated}:
                crs = crs or stated
        if isinstance(crs, str) and crs.startswith("{"):
            crs = verbatim.decoded(crs, Any)
        geometry = Geometry(position, crs if isinstance(crs, str | dict) else None)
        found.insert(0 if primary else len(found), (geometry, encoding.upper()))
    return found[0] if found else (None, "")


def _wkb(array: pa.Array, encoding: str) -> pl.Series:
    """GeoArrow's own encodings are lists, nested by the kind of shape, of points."""
    with converting(KeyError, TypeError, ValueError, AttributeError):
        if encoding == "WKB":
            return pl.Series(array.cast(pa.large_binary()))
        if encoding == "WKT":
            shapes = shapely.from_wkt(array.to_numpy(zero_copy_only=False))
        else:
            points = array.drop_null()
            offsets: list[Any] = []
            while pa.types.is_list(points.type) or pa.types.is_large_list(points.type):
                offsets.insert(0, points.offsets.to_numpy() - points.offsets[0].as_py())
                points = points.flatten()
            if pa.types.is_struct(points.type):
                axes = "".join(points.type.names)
                numbers = np.column_stack(points.flatten())
            else:
                axes = points.type.value_field.name
                numbers = np.array(points.flatten()).reshape(-1, points.type.list_size)
            if axes in ("xym", "xyzm"):
                raise ValueError("it has measures")
            shapes = np.full(len(array), None)
            kind = shapely.GeometryType[encoding]
            shapes[np.array(array.is_valid())] = shapely.from_ragged_array(
                kind, numbers, tuple(offsets) or None
            )
        return wkb_of(shapes)


def batches_of(heading: Heading, frames: Iterable[pl.DataFrame]) -> pa.RecordBatchReader:
    """Frames from another format, with one type for each column."""
    if (geometry := heading.geometry) and isinstance(crs := geometry.crs, str):
        # GeoParquet takes only PROJJSON, or nothing for degrees.
        stated = LONGITUDE_LATITUDE if crs_text(crs) in DEGREES else with_gdal("gdal").projjson(crs)
        heading = replace(heading, geometry=replace(geometry, crs=stated))
    frames = reshaped(heading, frames, as_wkb)
    first = next(frames)
    frames = chain([first], frames)
    if verbatim.VERBATIM in first.dtypes:
        return _reader(_batch(heading, arrays) for arrays in _settled(frames, first.schema))
    return _reader(_batch(heading, _arrays(frame)) for frame in frames)


def _settled(frames: Iterable[pl.DataFrame], schema: pl.Schema) -> Iterator[list[pa.Array]]:
    """A mixed column's type waits for its last cell. Until then an empty cell takes one bit."""
    mixed = [name for name, dtype in schema.items() if dtype == verbatim.VERBATIM]
    held, cells = [], defaultdict(list)
    for frame in frames:
        present = (it for it in frame[mixed] if it.null_count() < len(it))
        tokens = pl.DataFrame({it.name: verbatim.tokens_of(it) for it in present})
        filled = tokens.select(pl.all().is_not_null()).to_dict()
        for name, mask in filled.items():
            cells[name].append(tokens[name].filter(mask))
        held.append((frame.drop(mixed), filled))
    none = [pl.Series(dtype=pl.String)]
    columns = (verbatim.settled(pl.concat(cells.pop(name, none))) for name in mixed)
    values = dict(zip(mixed, _arrays(columns), strict=True))
    nulls = cache(pa.nulls)
    for plain, filled in held:
        arrays = dict(zip(plain.columns, _arrays(plain), strict=True))
        for name, rest in values.items():
            arrays[name] = nulls(len(plain), rest.type)
            if name in filled:
                mask, count = filled[name].to_arrow(), int(filled[name].sum())
                arrays[name] = pc.replace_with_mask(arrays[name], mask, rest[:count])
                values[name] = rest[count:]
        yield [arrays[name] for name in schema]


def geoarrow_tags(described: dict[str, Any]) -> dict[bytes, bytes]:
    return {_EXTENSION: b"geoarrow.wkb", EXTENSION_METADATA: msgspec.json.encode(described)}


def _batch(heading: Heading, arrays: Sequence[pa.Array]) -> pa.RecordBatch:
    fields = list(map(pa.field, heading.names, (array.type for array in arrays)))
    if heading.geometry is None:
        return pa.record_batch(arrays, schema=pa.schema(fields))
    position, crs = heading.geometry.position, heading.geometry.crs
    fields[position] = fields[position].with_metadata(geoarrow_tags({"crs": crs} if crs else {}))
    own: dict[str, object] = {"encoding": "WKB", "geometry_types": []}
    if crs != LONGITUDE_LATITUDE:
        own["crs"] = crs
    name = heading.names[position]
    geo = {"version": "1.1.0", "primary_column": name, "columns": {name: own}}
    return pa.record_batch(arrays, schema=pa.schema(fields, {"geo": msgspec.json.encode(geo)}))
