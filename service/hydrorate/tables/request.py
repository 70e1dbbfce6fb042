"""What is asked of a table, and what is reported back. Light to import: no polars here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hydrorate.engine.declaration import Declaration
from hydrorate.engine.options import LAST_HEADER_ROW, Options
from hydrorate.engine.quantities import Input, Measure, Quantity
from hydrorate.engine.units import Units
from hydrorate.errors import Refused, TooLarge

MAX_ROWS = 2_000_000
MAX_BYTES = 256 * 2**20
# A worksheet's width, which no real table in any format exceeds.
MAX_COLUMNS = 16_384


@dataclass(frozen=True)
class Format:
    media_type: str
    suffixes: tuple[str, ...]


FORMATS: Mapping[str, Format] = {
    "json": Format("application/json", (".json",)),
    "csv": Format("text/csv", (".csv", ".tsv", ".txt")),
    "geojson": Format("application/geo+json", (".geojson",)),
    "esrijson": Format("application/json", (".esrijson", ".json")),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", (".xlsx",)),
    "parquet": Format("application/vnd.apache.parquet", (".parquet", ".geoparquet")),
    "arrow": Format("application/vnd.apache.arrow.file", (".arrow", ".arrows", ".feather", ".ipc")),
    "gpkg": Format("application/geopackage+sqlite3", (".gpkg",)),
    "shp": Format("application/zip", (".shp", ".zip")),
}


@dataclass(frozen=True)
class Limits:
    """None is no limit. `max_bytes` holds for a file's size, and for its size once unpacked."""

    max_rows: int | None = MAX_ROWS
    max_bytes: int | None = MAX_BYTES

    def check_rows(self, count: int) -> None:
        if self.max_rows is not None and count > self.max_rows:
            raise TooLarge(f"the table has over {self.max_rows:,} rows; split it, or use the CLI")

    def check_bytes(self, count: int, what: str = "the table, once unpacked,") -> None:
        if self.max_bytes is not None and count > self.max_bytes:
            raise TooLarge(f"{what} is over {self.max_bytes:,} bytes; split it, or use the CLI")

    def check_shape(self, rows: int, columns: int) -> None:
        """An empty cell counts as a byte, or a sparse table could unpack without bound."""
        if columns > MAX_COLUMNS:
            raise TooLarge(f"the table has over {MAX_COLUMNS:,} columns")
        self.check_rows(rows)
        self.check_bytes(rows * columns)


NO_LIMITS = Limits(None, None)


@dataclass(frozen=True)
class BatchRequest:
    """`constants` are in `options.units`.

    `columns` is the caller's text, such as `flow:Q10,cross_slope:XS`. `sheet` names a worksheet or
    a layer, and `encoding` that of a text file or a shapefile. `by_suffix` says that
    `output_format` was only taken from the target's suffix, which the table's own may share.
    Of all that is given beside the table, `bare` names what takes its unit from the system, and
    `in_us` what came in feet or the like.
    """

    options: Options = field(default_factory=Options)
    units_stated: bool = False
    constants: Mapping[str, Any] = field(default_factory=dict)
    columns: str | None = None
    prefix: str = ""
    output_format: str | None = None
    limits: Limits = field(default_factory=Limits)
    sheet: str | None = None
    encoding: str | None = None
    by_suffix: bool = False
    result_units: Units | None = None
    bare: tuple[str, ...] = ()
    in_us: tuple[str, ...] = ()
    ignore: str | None = None
    terms: str | None = None
    header_row: int | None = None
    takes_constants: bool = True

    @classmethod
    def of(cls, declared: Declaration, given: Mapping[str, Any], limits: Limits) -> "BatchRequest":
        """From a door's validated parameters, in which a number may be a `Measure`."""
        bare = [
            name
            for name, item in declared.inputs.items()
            if name in given and has_unit(item) and not isinstance(given[name], Measure)
        ]
        in_us = [
            name for name, it in given.items() if isinstance(it, Measure) and it.unit.implies_us
        ]
        given = declared.converted(given, given.get("units", "si"))
        return replace(
            cls.told(given, limits),
            options=Options.among(given, declared.option_names),
            constants={name: given[name] for name in declared.constants if name in given},
            bare=tuple(bare),
            in_us=tuple(in_us),
        )

    @classmethod
    def told(cls, given: Mapping[str, Any], limits: Limits) -> "BatchRequest":
        """With only `units`, and the options that any table takes."""
        if (row := given.get("header_row")) not in (None, *range(1, LAST_HEADER_ROW + 1)):
            message = f"header_row must be a whole number from 1 to {LAST_HEADER_ROW}"
            raise Refused(message, "header_row", bounds=(1, LAST_HEADER_ROW))
        texts = ("columns", "ignore", "terms", "sheet", "encoding", "prefix", "result_units")
        return cls(
            Options(units=given.get("units", "si")),
            units_stated="units" in given,
            output_format=given.get("format"),
            limits=limits,
            header_row=None if row is None else int(row),
            **{name: given[name] for name in texts if name in given},
        )


def has_unit(item: Input) -> bool:
    return isinstance(item, Quantity) and item.dimension.depends_on_system
