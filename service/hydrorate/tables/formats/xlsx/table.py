"""The table on a worksheet, and the splice that puts results beside it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from statistics import median_low

import numpy as np
import polars as pl
from xlsxwriter.utility import xl_col_to_name

from hydrorate.arrays import Rows
from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.engine.options import LAST_HEADER_ROW
from hydrorate.errors import Refused
from hydrorate.tables import verbatim
from hydrorate.tables.formats.xlsx.package import Workbook
from hydrorate.tables.formats.xlsx.parsing import damaged, xml_of
from hydrorate.tables.formats.xlsx.ranges import Range, Ranges
from hydrorate.tables.formats.xlsx.sheet import ROW_AND_COLUMN, Sheet, place_of
from hydrorate.tables.formats.xlsx.writing import cells_xml
from hydrorate.tables.table import Answered, Block, Placement, Reading, Table, slices_of

# So many empty columns end a table, and have room for any calculation's results.
_GAP = 64


class WorkbookTable(Table):
    format = "xlsx"

    def __init__(self, source: Path, reading: Reading) -> None:
        book = Workbook(source.read_bytes(), reading.limits)
        states = {name: entry.get("state", "visible") for name, (_, entry) in book.sheets.items()}
        names = [name for name in states if reading.sheet or states[name] == "visible"]
        name = reading.choose("sheet", names, lambda it: [*_top(Sheet(book, it).cells()).values()])
        self._sheet = Sheet(book, name, reading.first_rows)
        pieces = list(self._sheet.cells())
        self._ranges, top = Ranges(self._sheet), _top(pieces)
        if not top:
            raise Refused(f"sheet {name!r} is empty", "sheet", "missing")
        self._header_row = list(top)[reading.header_among([*top.values()], [*top])[0]]
        self.titles = [cells for row, cells in top.items() if row < self._header_row]
        self._index(pieces)
        reading.limits.check_rows(len(self._rows))
        headers = dict(enumerate(top[self._header_row]))
        used = set(self._filled.select("column").unique().collect()["column"])
        self._merges = defaultdict(list)
        for first, left, last, right in self._ranges.merges:
            self._merges[left].append((first, last))
            # A result under a merge would be hidden.
            used.update(range(left, right + 1) if last >= self._header_row else ())
            if first < self._header_row <= last and left < len(top.get(first, ())):
                headers[left] = top[first][left]
        self._columns, self._end = _layout(used, [at for at in headers if headers[at]])
        self.headers = [headers.get(at, "") for at in self._columns]

    @property
    def _filled(self) -> pl.LazyFrame:
        """The `row` and `column` of each cell that holds anything, from the header down."""
        cells = self._places.lazy().filter("filled").select(**ROW_AND_COLUMN)
        return cells.filter(pl.col("row") >= self._header_row)

    def _index(self, pieces: list[pl.DataFrame]) -> None:
        """Empties `pieces` as it goes, so that a large sheet's cells are never held twice."""
        places, rows, self._names, self._with_data = [], [], dict[int, str](), set[int]()
        below = (pl.col("row") > self._header_row) & ~pl.col("row").is_in(self._ranges.totals_rows)
        is_data = below & pl.col("token").is_not_null()
        data = pl.when(is_data).then(pl.col("token", "unit"))
        place = place_of(pl.col("row").cast(pl.Int64), pl.col("column"))
        while pieces:
            cells = pieces.pop(0)
            places.append(cells.select("offset", "style", "formula", "filled", data, place=place))
            named = cells.filter(pl.col("token").str.starts_with('"'), row=self._header_row)
            self._names.update(zip(named["column"], verbatim.unquoted(named["token"]), strict=True))
            body = cells.filter(is_data)
            rows.append(body["row"].unique(maintain_order=True))
            self._with_data.update(body["column"].unique())
        self._places = pl.concat(places, rechunk=True)
        if not (self._places["place"].diff() > 0).all():
            raise damaged("its cells are out of order")
        self._rows = pl.concat(rows).cast(pl.Int64).to_numpy()

    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        for some in slices_of(len(self._rows), len(positions), BLOCK_ROWS):
            rows = self._rows[some]
            cells = dict.fromkeys(positions, verbatim.blanks(len(rows)))
            units = dict.fromkeys(positions, pl.Series(dtype=pl.String).clear(len(rows)))
            for at in positions:
                if self._columns[at] in self._with_data:
                    tokens, shown = self._cells_at(self._columns[at], rows)
                    cells[at], units[at] = verbatim.from_tokens(tokens), shown.cast(pl.String)
            yield Block(cells, rows, units=units)

    def _cells_at(self, column: int, rows: Rows) -> pl.DataFrame:
        """One column's cells in these rows. A merged cell counts for every row that it spans."""
        if column in self._merges:
            first, last = np.array(self._merges[column]).T
            merge = np.searchsorted(first, rows, "right") - 1
            rows = np.where((merge >= 0) & (rows <= last[merge]), first[merge], rows)
        present, wanted = self._places["place"].to_numpy(), place_of(rows, column)
        found = np.searchsorted(present[:-1], wanted)
        indexes = pl.Series(found).set(pl.Series(present[found] != wanted), None)
        return self._places.select(pl.col("token", "unit").gather(indexes))

    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        sheet, book = self._sheet, self._sheet.book
        replaced = [self._columns[at] for at in placement.replaced]
        added = range(self._end, self._end + len(placement.names))
        trees = {book.main: book.root, **self._ranges.tables}
        before = {part: xml_of(root) for part, root in trees.items()}
        bottom = self._rows.max(initial=self._header_row)
        area = Range(self._header_row, 0, bottom, max([*replaced, *added]))
        names = self._names | dict(zip(added, placement.names, strict=True))
        headed = {at for at, header in zip(self._columns, self.headers, strict=True) if header}
        new = self._ranges.grow_tables(area, names, self._filled)
        self._ranges.grow_filters(area, headed, self._filled)
        self._ranges.show(added)
        for settings in book.root.iterfind("{*}calcPr") if replaced else ():
            settings.set("fullCalcOnLoad", "1")
        changed: dict[str, Iterable[bytes]] = {
            part: [xml] for part, root in trees.items() if (xml := xml_of(root)) != before[part]
        }
        changed[sheet.part] = self._spliced(
            answered, replaced, new | {at: names[at] for at in added}
        )
        book.write_with(changed, target)

    def _spliced(
        self, answered: Iterable[Answered], replaced: Sequence[int], headers: Mapping[int, str]
    ) -> Iterator[bytes]:
        """The sheet's XML. A row's `spans` stays as it was, being only a hint."""
        xml, (done, last) = self._sheet.xml, self._sheet.scan.span
        before, after = self._sheet.around()
        yield before
        edits = [self._edit([pl.Series([headers[at]])], [self._header_row], at) for at in headers]
        for block, results in answered:
            rows, columns = block.row_numbers, results.get_columns()
            for at, column in zip(replaced, columns, strict=False):
                edits.append(self._edit([column], rows, at, replacing=True))
            edits.append(self._edit(columns[len(replaced) :], rows, self._end))
            _, starts, ends, cells = (it.to_list() for it in pl.concat(edits).sort("place"))
            *resumed, done = done, *ends
            kept = map(xml.__getitem__, map(slice, resumed, starts))
            yield b"".join(chain.from_iterable(zip(kept, cells, strict=True)))
            edits = []
        yield xml[done:last] + after

    def _edit(
        self, columns: list[pl.Series], numbers: Rows | list[int], at: int, replacing: bool = False
    ) -> pl.DataFrame:
        """For each row, the bytes from `start` to `end` that give way to new `cells`."""
        rows = pl.Series("row", numbers, pl.Int64)
        place = place_of(rows, at)
        old, following = (
            self._places[self._places["place"].search_sorted(edge, "left")]
            for edge in (place, place + len(columns))
        )
        there, styles = old["place"] == place, None
        if replacing:
            for row in rows.filter(there & old["formula"]):
                raise Refused(
                    f"cell {xl_col_to_name(at)}{row} holds a formula where an earlier result is "
                    "to be replaced; clear it, or name the new results with prefix=",
                    "prefix",
                    "conflict",
                )
            styles = old["style"].set(~there, None).fill_null(0)
        cells = cells_xml(columns, rows, at, self._sheet.prefix, styles=styles).cast(pl.Binary)
        edit = {"place": place, "start": old["offset"], "end": following["offset"], "cells": cells}
        return pl.DataFrame(edit).filter(bool(columns))


def _top(pieces: Iterable[pl.DataFrame]) -> dict[int, list[str]]:
    """The first rows that hold anything, as text, by number."""
    top: dict[int, list[str]] = {}
    for cells in pieces:
        cells = cells.drop_nulls("token")
        cells = cells.filter(pl.col("row").rle_id() < LAST_HEADER_ROW - len(top))
        texts = verbatim.unquoted(cells["token"])
        for row, column, text in zip(cells["row"], cells["column"], texts, strict=True):
            line = top.setdefault(row, [])
            line += [*[""] * (column - len(line)), text]
        if len(top) == LAST_HEADER_ROW:
            break
    return top


def _layout(used: set[int], headed: list[int]) -> tuple[list[int], int]:
    """The table's columns, less those in wide gaps to its right, and the first that is free."""
    columns, gaps = list(range(median_low(headed) + 1)), []
    for at in sorted(it for it in used.union(headed) if it > columns[-1]):
        if at - columns[-1] > _GAP:
            gaps.append(columns[-1] + 1)
            columns.append(at)
        columns += range(columns[-1] + 1, at + 1)
    return columns, min(gaps, default=columns[-1] + 1)
