"""Parquet and GeoParquet, a batch at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hydrorate.tables.formats.batches import BATCH_ROWS, BatchTable, batches_of, unpacked_size
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Heading, Reading

_VALUE_BYTES = {"INT32": 4, "FLOAT": 4, "INT64": 8, "DOUBLE": 8, "INT96": 8}


class ParquetTable(BatchTable):
    format = "parquet"

    def __init__(self, source: Path, reading: Reading) -> None:
        self._file = pq.ParquetFile(source, pre_buffer=False, buffer_size=2**20)
        super().__init__(self._file.schema_arrow, reading.limits)
        reading.limits.check_shape(self._file.metadata.num_rows, len(self.headers))
        _check_unpacked_size(source, self._file, reading.limits)

    def _read(self) -> Iterator[pa.RecordBatch]:
        yield from self._file.iter_batches(BATCH_ROWS, use_threads=False)

    def _write(self, batches: pa.RecordBatchReader, target: Path) -> None:
        _write(batches, target)


def _check_unpacked_size(source: Path, file: pq.ParquetFile, limits: Limits) -> None:
    """The footer gives the size of all but repeated text, which is measured as a dictionary."""
    if limits.max_bytes is None:
        return
    # Asked directly about a damaged column, pyarrow aborts the process. A scan raises instead.
    file.scan_contents()
    metadata = file.metadata
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    total = 0
    for index in range(metadata.num_columns):
        column, chunks = metadata.schema.column(index), [group.column(index) for group in groups]
        width = _VALUE_BYTES.get(column.physical_type, max(1, column.length))
        stored = sum(max(it.total_uncompressed_size, it.num_values * width) for it in chunks)
        limits.check_bytes(total + stored)
        if column.physical_type == "BYTE_ARRAY" and chunks:
            size = 0
            for batch in _unrepeated(source, metadata, column.path, chunks, limits.max_bytes):
                size += sum(map(unpacked_size, batch.columns))
                limits.check_bytes(total + size)
            stored = max(stored, size)
        total += stored


def _unrepeated(
    source: Path,
    metadata: pq.FileMetaData,
    path: str,
    chunks: list[pq.ColumnChunkMetaData],
    room: int,
) -> Iterator[pa.RecordBatch]:
    """A text column as a dictionary, or where it cannot be, in batches that must fit in `room`."""
    if any(encoding.startswith("DELTA") for chunk in chunks for encoding in chunk.encodings):
        longest = max(1, *(chunk.total_uncompressed_size for chunk in chunks))
        rows, coded = min(BATCH_ROWS, max(1, room // longest)), None
    else:
        rows, coded = BATCH_ROWS, [path]
    with pq.ParquetFile(source, metadata=metadata, read_dictionary=coded) as file:
        yield from file.iter_batches(rows, columns=[path], use_threads=False)


def _write(batches: pa.RecordBatchReader, target: Path) -> None:
    repetitive = [field.name for field in batches.schema if not pa.types.is_floating(field.type)]
    with (
        target.open("wb") as file,
        pq.ParquetWriter(file, batches.schema, use_dictionary=repetitive) as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


def read(source: Path, reading: Reading) -> ParquetTable:
    return ParquetTable(source, reading)


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    _write(batches_of(heading, frames), target)
