"""Delimited text, read in pieces and answered in the dialect that it came in."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from pathlib import Path

import numpy as np
import polars as pl

from hydrorate.engine.options import LAST_HEADER_ROW
from hydrorate.tables.cells import EITHER_COMMA, EITHER_POINT
from hydrorate.tables.encoding import TextFile
from hydrorate.tables.formats.csv_dialect import Dialect, candidates, check_closed, unquoted
from hydrorate.tables.geometry import as_wkt, reshaped
from hydrorate.tables.request import MAX_COLUMNS
from hydrorate.tables.table import (
    Answered,
    Block,
    Comma,
    Heading,
    Placement,
    Reading,
    Table,
    slices_of,
)
from hydrorate.tables.texts import as_text, by_type, each_once, write_lines

_PIECE_CHARACTERS = 2**21
# Enough of a row that is too wide, to tell whether it is the header.
_GLANCED_CELLS = 256
_NUMBER = re.compile(r"\s*[+-]?[0-9][0-9.,]*\s*")


class CsvTable(Table):
    format = "csv"
    untyped = True

    def __init__(self, text: TextFile, start: str, reading: Reading) -> None:
        readings = []
        for dialect in candidates(start):
            records = next(dialect.records(text, len(start)))
            top = _first_rows(records["cells"])
            readings.append((*reading.header_among(top), dialect, records, top))
        index, _, self._dialect, records, top = max(readings, key=lambda reading: reading[1])
        check_closed(records)
        self._header_at, *under = _toa5_lines(top, index) or [index]
        end = max([self._header_at, *under]) + 1
        self._text, self._top, rows = text, records[:end], records["cells"][end:]
        *titles, self.headers = top[: self._header_at + 1]
        reading.limits.check_shape(0, len(records["cells"][self._header_at]))
        self.titles = [row for row in titles if not (under and _is_toa5(row))]
        if under:
            units = enumerate(map(str.strip, top[under[0]]))
            self.stated_units = {at: unit for at, unit in units if unit}
        self._usual_width = int(np.median(rows.list.len().to_numpy())) if len(rows) else 0
        self.comma = self._comma_in(rows, reading)
        self.media_type = f"text/csv; charset={text.charset}"

    def _comma_in(self, rows: pl.Series, reading: Reading) -> Comma:
        """The numbers that can be read only one way show how to read the others.

        The inputs' own columns speak first, since a name such as 1.1 is no evidence.
        """
        separator = self._dialect.separator
        inputs = [at for at, header in enumerate(self.headers) if reading.score([header])]
        for some in (rows.list.gather(inputs, null_on_oob=True) if inputs else rows, rows):
            cells = unquoted(some.explode()).str.strip_chars(" %")
            commas, points = (
                cells.filter(~cells.str.contains(either))
                .str.contains(rf"^[+-]?[0-9]*{mark}[0-9]+([eE][+-]?[0-9]+)?$")
                .any()
                for mark, either in ((",", EITHER_COMMA), (r"\.", EITHER_POINT))
            )
            if points:
                return "thousands" if separator == "," and not commas else None
            if commas:
                return "decimal"
        grouped = cells.str.contains(EITHER_POINT).any()
        return "decimal" if separator == ";" and not grouped else None

    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        for piece in self._dialect.records(self._text, _PIECE_CHARACTERS):
            check_closed(piece)
            body = piece[max(0, len(self._top) + 1 - piece["row"][0]) :]
            for rows in slices_of(len(body), len(self.headers)):
                yield self._block(body[rows], positions)

    def _block(self, records: pl.DataFrame, positions: Sequence[int]) -> Block:
        """Of the records that are not empty. Its origin is those, and their places among all."""
        dialect, width = self._dialect, len(self.headers)
        filled = dialect.filled(records["text"])
        records = records if filled.all() else records.filter(filled)
        lengths, faults = records["cells"].list.len(), {}
        if (lengths > width).any():
            surplus = records["cells"].list.slice(width).list.join(dialect.separator)
            # Even an empty cell too many shows a shift, unless the other rows end so too.
            spilt = (dialect.filled(surplus) | (lengths > max(width, self._usual_width))).arg_true()
            faults = {
                index: f"the row has {lengths[index]} cells but the header has {width}; look for "
                f"a {dialect.separator!r} in a number or in unquoted text. Its surplus is "
                f"{surplus[index]!r}"
                for index in spilt
            }
        cells = dict(zip(positions, _columns_at(records, positions), strict=True))
        if records["quoted"].any():
            cells = {at: unquoted(column) for at, column in cells.items()}
        numbers = records["row"].to_numpy().astype(np.intp)
        return Block(cells, numbers, faults, origin=(records, filled))

    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        dialect = self._dialect
        encoder = codecs.getincrementalencoder(self._text.codec)("replace")
        names = dialect.quoted(pl.Series(placement.names, dtype=pl.String))
        above, header = self._top["text"][: self._header_at], self._top["text"][self._header_at]
        under = self._top["text"][self._header_at + 1 :] + dialect.separator * len(names)
        top = dialect.line_end.join([*above, dialect.separator.join([header, *names]), *under])
        with target.open("wb") as file:
            file.write(encoder.encode(top + dialect.line_end))
            for block, results in answered:
                lines = file if self._text.codec == "utf-8" else io.BytesIO()
                columns = self._columns(block, results, placement)
                write_lines(columns, lines, dialect.separator, dialect.line_end)
                if isinstance(lines, io.BytesIO):
                    file.write(encoder.encode(lines.getvalue().decode()))

    def _columns(self, block: Block, results: pl.DataFrame, place: Placement) -> list[pl.Series]:
        """Short rows are padded and surplus cells moved to the end, so that results line up."""
        dialect, width, (records, filled) = self._dialect, len(self.headers), block.origin
        own, cells, blank = [records["text"]], records["cells"], dialect.separator * (width - 1)
        if place.replaced or (cells.list.len() != width).any():
            own, blank = _columns_at(records, range(width)), ""
        columns = place.placed(own, (_written(it, dialect, self.comma) for it in results))
        if spilt := list(block.faults):
            last = as_text(columns[-1]).fill_null("")
            surplus = cells.gather(spilt).list.slice(width).list.join(dialect.separator)
            columns[-1] = last.scatter(spilt, last.gather(spilt) + dialect.separator + surplus)
        if not filled.all():
            places = (filled.cum_sum() - 1).set(~filled, None)
            columns = [column.gather(places) for column in columns]
            columns[0] = as_text(columns[0]).fill_null(blank)
        return columns


def _columns_at(records: pl.DataFrame, positions: Sequence[int]) -> list[pl.Series]:
    cells = pl.col("cells").list
    named = (cells.get(at, null_on_oob=True).alias(str(own)) for own, at in enumerate(positions))
    return records.select(named).get_columns()


def _first_rows(cells: pl.Series) -> list[list[str]]:
    first = cells[:LAST_HEADER_ROW]
    first = first.list.head(_GLANCED_CELLS).zip_with(first.list.len() > MAX_COLUMNS, first)
    texts = iter(unquoted(first.explode()).to_list())
    return [list(islice(texts, width)) for width in first.list.len().to_list()]


def _is_toa5(row: Sequence[str]) -> bool:
    return next(filter(None, map(str.strip, row)), "").upper() == "TOA5"


def _toa5_lines(top: Sequence[Sequence[str]], likeliest: int) -> list[int]:
    """A Campbell logger's header, then its units and processing, unless someone deleted those."""
    filled = (at for at, row in enumerate(top) if any(map(str.strip, row)))
    lines = list(dropwhile(lambda at: not _is_toa5(top[at]), filled))
    if lines and lines[0] > likeliest:
        return []
    under = takewhile(lambda at: not any(map(_NUMBER.fullmatch, top[at])), lines[2:4])
    return [*lines[1:2], *under]


def _written(column: pl.Series, dialect: Dialect, comma: Comma = None) -> pl.Series:
    if column.dtype.is_float() and comma == "decimal":
        return dialect.quoted(as_text(column).str.replace(".", ",", literal=True))
    if column.dtype.is_numeric():
        return column
    return each_once(column, lambda it: dialect.quoted(as_text(it)))


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    dialect = Dialect()
    with target.open("wb") as file:
        file.write((",".join(dialect.quoted(pl.Series(heading.names))) + "\n").encode())
        for frame in reshaped(heading, frames, as_wkt):
            write_lines(by_type(frame.get_columns(), lambda it: _written(it, dialect)), file)
