"""Parquet and GeoParquet, a batch at a time.

pyarrow is large, but a file must come back with its types and metadata. polars 2.2 alone loses an
Arrow file's `geo`, changes `date64` and JSON, and cannot open GEOMETRY or a repeated name. arro3
0.9 loses GEOMETRY, UUID, JSON and the order of categories, and can abort on a damaged file.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hydrorate.tables.crs import LONGITUDE_LATITUDE
from hydrorate.tables.damage import parsing
from hydrorate.tables.formats.batches import (
    ARROW_ERRORS,
    EXTENSION_METADATA,
    BatchTable,
    batches_of,
    geoarrow_tags,
)
from hydrorate.tables.table import Heading, Reading, rows_per_block
from hydrorate.tables.verbatim import decoded


class ParquetTable(BatchTable):
    format = "parquet"

    def __init__(self, source: Path, reading: Reading) -> None:
        with parsing(*ARROW_ERRORS):
            self._file = pq.ParquetFile(source, pre_buffer=False, buffer_size=2**20)
            schema = self._file.schema_arrow
        reading.limits.check_rows(self._file.metadata.num_rows)
        # pyarrow passes on Parquet's own type for shapes only as an extension type.
        self._native = dict(_native_shapes(self._file))
        fields = (it.with_metadata(self._native.get(it.name, it.metadata or {})) for it in schema)
        super().__init__(pa.schema(fields, schema.metadata), reading.limits)

    def _read(self) -> Iterator[pa.RecordBatch]:
        yield from self._file.iter_batches(rows_per_block(len(self.headers)), use_threads=False)

    def _write(self, batches: pa.RecordBatchReader, target: Path) -> None:
        def typed(field: pa.Field) -> pa.Field:
            if field.name not in self._native:
                return field
            shapes = _Shapes(field.type, self._native[field.name][EXTENSION_METADATA])
            return pa.field(field.name, shapes, field.nullable)

        schema = pa.schema(map(typed, batches.schema), batches.schema.metadata)
        _write(batches.cast(schema) if self._native else batches, target)


class _Shapes(pa.ExtensionType):  # type: ignore[misc]
    def __init__(self, storage: pa.DataType, described: bytes) -> None:
        self._described = described
        super().__init__(storage, "geoarrow.wkb")

    def __arrow_ext_serialize__(self) -> bytes:
        return self._described

    @classmethod
    def __arrow_ext_deserialize__(cls, storage: pa.DataType, described: bytes) -> "_Shapes":
        return cls(storage, described)


def _native_shapes(file: pq.ParquetFile) -> Iterator[tuple[str, dict[bytes, bytes]]]:
    """The columns of Parquet's types GEOMETRY and GEOGRAPHY, with GeoArrow's tags for them."""
    for column in file.schema:
        own = decoded(column.logical_type.to_json(), Any)
        if own["Type"] in ("Geometry", "Geography"):
            crs = own.get("crs") or LONGITUDE_LATITUDE
            if isinstance(crs, str):
                stored = (file.metadata.metadata or {}).get(crs.removeprefix("projjson:").encode())
                crs = decoded(stored, Any) if stored else re.sub("^srid:", "EPSG:", crs)
            edges = {"edges": "spherical"} if own["Type"] == "Geography" else {}
            yield column.path, geoarrow_tags({"crs": crs} | edges)


def _write(batches: pa.RecordBatchReader, target: Path) -> None:
    repetitive = [field.name for field in batches.schema if not pa.types.is_floating(field.type)]
    with parsing(pa.ArrowNotImplementedError):  # A type that only Arrow has
        writer = pq.ParquetWriter(target, batches.schema, use_dictionary=repetitive)
    with writer:
        for batch in batches:
            writer.write_batch(batch)


read = ParquetTable


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    _write(batches_of(heading, frames), target)
