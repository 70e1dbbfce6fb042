"""Columns as worksheet cells, and as a new workbook. Text is a string cell, never a formula."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.errors import Refused
from hydrorate.tables import verbatim
from hydrorate.tables.formats.xlsx.package import Workbook
from hydrorate.tables.formats.xlsx.parsing import encoded
from hydrorate.tables.formats.xlsx.sheet import EPOCH, LAST_ROW, MILLISECONDS_A_DAY, Sheet
from hydrorate.tables.geometry import as_wkt, reshaped
from hydrorate.tables.request import MAX_COLUMNS, Limits
from hydrorate.tables.table import Comma, Heading
from hydrorate.tables.texts import as_json, as_text, by_type

_LONGEST_TEXT = 32_767
_FIRST_DAY = 61
# Excel keeps 15 digits, so a longer whole number goes in as text.
_NUMBER = r"^-?((0|[1-9][0-9]{0,14})|[0-9]+(\.[0-9]+)?[eE][+-]?[0-9]{1,2}|[0-9]+\.[0-9]+)$"
# Text that shows the same as a number: not 007, 1.10 or 1e5.
_PLAIN_NUMBER = r"^(0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.[0-9]*[1-9])$"
# Left as text, 2,250 would read as thousands in a workbook, which has no dialect to settle it.
_DECIMAL_COMMA_NUMBER = r"^-?(0|[1-9][0-9]*)(,[0-9]+)?$"


def write(heading: Heading, frames: Iterable[pl.DataFrame], target: Path) -> None:
    """xlsxwriter makes all but the cells, for which it is several times too slow."""
    with xlsxwriter.Workbook(blank := io.BytesIO(), {"in_memory": True}) as new:
        results = new.add_worksheet("Results")
        results.freeze_panes(1, 0)
        results.set_column_pixels(0, 255, 125)
        for column, code in enumerate(("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")):
            results.write_blank(0, column, None, new.add_format({"num_format": code}))
    book = Workbook(blank.getvalue(), Limits())
    sheet = Sheet(book, "Results")
    list(sheet.scan)  # Which finds where the rows go
    before, after = sheet.around()

    def rows_xml(columns: Sequence[pl.Series], first: int) -> bytes:
        rows = pl.int_range(first, first + len(columns[0]), eager=True)
        _check_holds(first + len(rows) - 1, LAST_ROW, "rows")
        cells = cells_xml(columns, rows, 0, date_styles=book.date_styles)
        lines = pl.select(pl.format('<row r="{}">{}</row>', rows, cells).str.join(""))
        return bytes(lines.cast(pl.Binary).item())

    def content() -> Iterator[bytes]:
        yield before + rows_xml([pl.Series([name]) for name in heading.names], 1)
        first = 2
        pieces = (piece for frame in frames for piece in frame.iter_slices(BLOCK_ROWS))
        for frame in reshaped(heading, pieces, as_wkt):
            columns = frame.get_columns()
            untyped = by_type(columns[: heading.untyped], lambda it: _typed(it, heading.comma))
            yield rows_xml([*untyped, *columns[heading.untyped :]], first)
            first += len(frame)
        yield after

    book.write_with({sheet.part: content()}, target)


def cells_xml(
    columns: Sequence[pl.Series],
    rows: pl.Series,
    first_column: int,
    prefix: str = "",
    date_styles: Sequence[str] = (),
    styles: pl.Series | None = None,
) -> pl.Series:
    """Each row's cells. `date_styles` are for a date, and for a date with a time.

    With `styles`, one for each row, even an empty cell is written.
    """

    def after_address(column: pl.Series) -> pl.Series:
        kinds = (
            pl.format(f"{attributes}>{tags}</{prefix}c>", pl.lit(values))
            for attributes, tags, values in _contents(column, prefix, date_styles)
        )
        return pl.select(pl.coalesce(kinds)).to_series()

    row, cells = pl.lit(rows.cast(pl.String) + '"'), []
    for index, rest in enumerate(by_type(columns, after_address), first_column):
        _check_holds(index + 1, MAX_COLUMNS, "columns")
        if styles is not None:
            rest = ' s="' + styles.cast(pl.String) + '"' + rest.fill_null("/>")
        parts = [pl.lit(f'<{prefix}c r="{xl_col_to_name(index)}'), row, pl.lit(rest)]
        # Joined first, a blank cell is left out whole.
        cells += [pl.concat_str(parts)] if rest.has_nulls() else parts
    nothing = pl.lit(pl.repeat("", len(rows), eager=True))
    return pl.select(pl.concat_str(nothing, *cells, ignore_nulls=True)).to_series()


def _contents(
    column: pl.Series, prefix: str, date_styles: Sequence[str]
) -> list[tuple[str, str, pl.Series]]:
    """For each kind of cell: its attributes, the tags around its value, and the values of it."""
    value = f"<{prefix}v>{{}}</{prefix}v>"
    dtype = column.dtype
    if dtype.is_float():
        return [("", value, as_json(column))]
    if dtype == pl.Date or (isinstance(dtype, pl.Datetime) and dtype.time_zone is None):
        days = (column.cast(pl.Datetime("ms")) - EPOCH).cast(pl.Int64) / MILLISECONDS_A_DAY
        if (days >= _FIRST_DAY).all():
            return [(f' s="{date_styles[dtype != pl.Date]}"', value, as_json(days))]
    others = []
    if dtype == verbatim.VERBATIM or dtype.is_numeric() or dtype == pl.Boolean:
        tokens = as_json(column)
        number, truth = tokens.str.contains(_NUMBER), tokens.is_in(["true", "false"])
        bits = (tokens == "true").cast(pl.UInt8).cast(pl.String)
        others = [("", value, tokens.set(~number, None)), (' t="b"', value, bits.set(~truth, None))]
        column = verbatim.unquoted(tokens.set(number | truth, None))
    texts = _escaped(column)
    spaces = ' xml:space="preserve"' * bool(texts.str.contains(r"\s").any())
    text = f"<{prefix}is><{prefix}t{spaces}>{{}}</{prefix}t></{prefix}is>"
    return [*others, (' t="inlineStr"', text, texts)]


def _escaped(column: pl.Series) -> pl.Series:
    texts = as_text(column)
    lengths = texts.str.len_chars().fill_null(0).to_numpy()
    _check_holds(lengths.max(initial=0), _LONGEST_TEXT, "characters in a cell")
    texts = encoded(texts).str.replace_many(["&", "<", ">"], ["&amp;", "&lt;", "&gt;"])
    return texts.set(texts == "", None)


def _typed(texts: pl.Series, comma: Comma) -> pl.Series:
    """Text from a format without types, with its plain numbers made numbers."""
    if texts.dtype != pl.String:
        return texts
    pattern = _DECIMAL_COMMA_NUMBER if comma == "decimal" else _PLAIN_NUMBER
    plain = texts.str.contains(pattern) & ~texts.str.contains("([0-9][.,]?){16}")
    numbers = texts.str.replace(",", ".", literal=True)
    return verbatim.from_tokens(numbers.zip_with(plain, verbatim.quoted(texts)))


def _check_holds(count: int, most: int, what: str) -> None:
    if count > most:
        raise Refused(f"a worksheet holds only {most:,} {what}; ask for CSV", "format", "too_large")
