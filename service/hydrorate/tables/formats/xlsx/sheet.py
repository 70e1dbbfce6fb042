"""A worksheet's cells, and the XML around them. Only the cells that exist take any room."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar
from uuid import uuid4

import polars as pl
from xlsxwriter.utility import xl_col_to_name

from hydrorate.arrays import Rows
from hydrorate.tables import verbatim
from hydrorate.tables.formats.xlsx.package import Workbook
from hydrorate.tables.formats.xlsx.parsing import Element, damaged, decoded, tree, xml_of
from hydrorate.tables.formats.xlsx.plain_rows import SheetScan
from hydrorate.tables.request import MAX_COLUMNS

LAST_ROW = 2**20
EPOCH = datetime(1899, 12, 30)
MILLISECONDS_A_DAY = 86_400_000
COLUMNS = {xl_col_to_name(at): at for at in range(MAX_COLUMNS)}
ROW_AND_COLUMN = {
    "row": pl.col("place") // (MAX_COLUMNS + 1),
    "column": pl.col("place") % (MAX_COLUMNS + 1),
}

_LETTERS = pl.Enum(list(COLUMNS))
_LAST_DAY = 2_958_465
_Rows = TypeVar("_Rows", pl.Expr, pl.Series, Rows)


def place_of(rows: _Rows, column: Any) -> _Rows:
    """A cell's place orders it in the sheet. A row's end is in the column after the last."""
    places: _Rows = rows * (MAX_COLUMNS + 1) + column
    return places


class Sheet:
    def __init__(self, book: Workbook, name: str, first_rows: int | None = None) -> None:
        self.book, (self.part, self.entry) = book, book.sheets[name]
        self.xml = book.read(self.part)
        if first_rows:
            self.xml = _cut_after(first_rows, self.xml)
        self.scan = SheetScan(self.xml)

    @cached_property
    def root(self) -> Element:
        """The sheet without its rows, once the cells have been read."""
        if not self.scan.span:
            raise damaged(f"{self.part} has no data")
        return tree(self.xml[: self.scan.span[0]] + self.xml[self.scan.span[1] :])

    @property
    def prefix(self) -> str:
        """What the tags of new cells need, to be in the sheet's namespace."""
        return "".join(f"{it.prefix}:" for it in self.root.iterfind("{*}sheetData") if it.prefix)

    def around(self) -> tuple[bytes, bytes]:
        """The XML of `root` before the rows' place, and after it."""
        # The stated extent is optional, and would be wrong once there are more cells.
        for extent in self.root.findall("{*}dimension"):
            self.root.remove(extent)
        next(self.root.iter("{*}sheetData")).text = mark = uuid4().hex
        before, _, after = xml_of(self.root).partition(mark.encode())
        return before, after

    def cells(self) -> Iterator[pl.DataFrame]:
        """Some rows at a time. A cell's `token` is its value as JSON, or null if it shows none.

        It is `filled` even then if it holds a formula, or the empty text that one spills into it.
        """
        for cells in self.scan:
            cells = cells.with_columns(pl.col("t").fill_null("n"), pl.col("s").fill_null("0"))
            unit = pl.col("s").replace_strict(self.book.style_units, default=None)
            yield cells.select(
                "offset",
                row=pl.col("row").cast(pl.Int32),
                column=_columns(cells),
                token=self._tokens(cells),
                unit=pl.when(pl.col("t") == "n").then(unit).cast(pl.String).cast(pl.Categorical),
                style=pl.col("s").cast(pl.UInt16, strict=False),
                formula=pl.col("formula").is_not_null(),
                filled=pl.col("t") == "str",
            ).with_columns(pl.col("filled") | pl.col("formula") | pl.col("token").is_not_null())

    def _tokens(self, cells: pl.DataFrame) -> pl.Series:
        tokens = pl.repeat(None, len(cells), dtype=pl.String, eager=True)
        kinds = cells["t"].set(cells["value"].fill_null("") == "", "end")
        for kind in set(kinds.unique()) - {"end"}:
            some = cells.select("s", "value").with_row_index().filter(kinds == kind)
            if kind == "n":
                found = self._numbers(some["value"].str.strip_chars(), some["s"])
            elif kind == "b":
                found = some["value"].is_in(["1", "true"]).cast(pl.String)
            elif kind == "s":
                indexes = some["value"].str.strip_chars().cast(pl.UInt32, strict=False)
                if not (indexes < len(self.book.shared_strings)).fill_null(False).all():
                    raise damaged("a cell's text is missing")
                found = self.book.shared_strings.gather(indexes)
            else:
                found = verbatim.quoted(decoded(some["value"]))
            tokens = tokens.scatter(some["index"], found)
        # A formula that was never calculated must not pass for a blank.
        saved = tokens.is_not_null() | ((cells["t"] == "str") & cells["value"].is_not_null())
        unsaved = (cells["formula"].is_not_null() & ~saved).arg_true()
        if len(unsaved):
            tokens = tokens.scatter(unsaved, verbatim.quoted("=" + cells["formula"][unsaved]))
        return tokens.set(tokens == '""', None)

    def _numbers(self, values: pl.Series, styles: pl.Series) -> pl.Series:
        """Excel writes 0.07 as 7.0000000000000007E-2, which goes back to the shortest form."""
        numbers = values.cast(pl.Float64, strict=False)
        shortest = numbers.cast(pl.String).str.strip_suffix(".0")
        tokens = values.zip_with(values.str.contains(r"^(0|-?[1-9][0-9]*)$"), shortest)
        odd = ~numbers.is_finite().fill_null(False)
        if odd.any():
            tokens = verbatim.quoted(values).zip_with(odd, tokens)
        rows = (styles.is_in(self.book.date_styles) & numbers.is_between(0, _LAST_DAY)).arg_true()
        if len(rows):
            settings = self.book.root.iterfind("{*}workbookPr")
            late = any(it.get("date1904") in ("1", "true") for it in settings)
            spent = (numbers[rows] * MILLISECONDS_A_DAY).round().cast(pl.Int64)
            moments = spent.cast(pl.Duration("ms")) + (datetime(1904, 1, 1) if late else EPOCH)
            texts = moments.dt.to_string("%Y-%m-%dT%H:%M:%S%.f").str.strip_suffix("T00:00:00")
            texts = texts.str.slice(11).zip_with((spent < MILLISECONDS_A_DAY) & (spent > 0), texts)
            tokens = tokens.scatter(rows, verbatim.quoted(texts))
        return tokens


def _cut_after(rows: int, xml: bytes) -> bytes:
    """Merges and the like come after the rows, and are kept."""
    last = next(islice(re.finditer(rb"</(\w+:|)row>", xml), rows - 1, None), None)
    if last and (end := xml.rfind(b"</%ssheetData>" % last[1], last.end())) > 0:
        return xml[: last.end()] + xml[end:]
    return xml


def _columns(cells: pl.DataFrame) -> pl.Expr:
    """A cell that does not state its column follows the one before."""
    letters = cells["r"].str.strip_chars_end("0123456789")
    indexes = letters.cast(_LETTERS, strict=False).to_physical().cast(pl.Int32)
    if indexes.null_count() > letters.null_count():
        raise damaged("a cell is in no column")
    column = pl.lit(indexes)
    if (letters.is_null() & (cells["t"] != "end")).any():
        index = pl.int_range(pl.len(), dtype=pl.Int32)
        row_start = pl.when(pl.col("t").shift(fill_value="end") == "end").then(-index)
        column = index + (column - index).fill_null(row_start).forward_fill()
    return pl.when(pl.col("t") == "end").then(MAX_COLUMNS).otherwise(column)
