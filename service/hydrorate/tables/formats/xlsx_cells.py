"""Columns as the XML of worksheet cells. Text is always a string cell, so never a formula."""

from collections.abc import Iterable, Sequence

import polars as pl
from xlsxwriter.utility import xl_col_to_name

from hydrorate.errors import Refused
from hydrorate.tables import verbatim
from hydrorate.tables.formats.xlsx_sheet import EPOCH, MILLISECONDS_A_DAY
from hydrorate.tables.formats.xlsx_text import escaped
from hydrorate.tables.request import MAX_COLUMNS
from hydrorate.tables.table import Comma
from hydrorate.tables.texts import as_json, as_text

_LONGEST_TEXT = 32_767
_FIRST_DAY = 61
# Excel keeps 15 digits, so a longer whole number goes in as text.
_NUMBER = r"^-?((0|[1-9][0-9]{0,14})|[0-9]+(\.[0-9]+)?[eE][+-]?[0-9]{1,2}|[0-9]+\.[0-9]+)$"
# Text that shows the same as a number: not 007, 1.10 or 1e5.
_PLAIN_NUMBER = r"^(0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.[0-9]*[1-9])$"
# Left as text, 2,250 would read as thousands in a workbook, which has no dialect to settle it.
_DECIMAL_COMMA_NUMBER = r"^-?(0|[1-9][0-9]*)(,[0-9]+)?$"


def typed(texts: pl.Series, comma: Comma) -> pl.Series:
    """Text from a format without types, with its plain numbers made numbers."""
    pattern = _DECIMAL_COMMA_NUMBER if comma == "decimal" else _PLAIN_NUMBER
    plain = texts.str.contains(pattern) & (texts.str.count_matches("[0-9]") <= 15)
    numbers = texts.str.replace(",", ".", literal=True)
    return verbatim.from_tokens(numbers.zip_with(plain, verbatim.quoted(texts)))


def cells_xml(
    columns: Iterable[pl.Series],
    rows: pl.Series,
    first_column: int,
    prefix: str = "",
    date_styles: Sequence[str] = (),
) -> pl.Series:
    """Each row's cells. `date_styles` are those for a date, and for a date with a time."""
    row = pl.lit(rows.cast(pl.String))
    cells = []
    for index, column in enumerate(columns, first_column):
        if index >= MAX_COLUMNS:
            raise Refused(f"a worksheet holds only {MAX_COLUMNS:,} columns; ask for CSV", "format")
        start = [pl.lit(f'<{prefix}c r="{xl_col_to_name(index)}'), row]
        for attributes, (opening, closing), values in _contents(column, prefix, date_styles):
            if values.null_count() < len(values):
                around = pl.lit(f'"{attributes}>{opening}'), pl.lit(f"{closing}</{prefix}c>")
                cells.append(pl.concat_str(*start, around[0], pl.lit(values), around[1]))
    nothing = pl.lit(pl.repeat("", len(rows), eager=True))
    return pl.select(pl.concat_str(nothing, *cells, ignore_nulls=True)).to_series()


def _contents(
    column: pl.Series, prefix: str, date_styles: Sequence[str]
) -> list[tuple[str, tuple[str, str], pl.Series]]:
    """For each kind of cell: its attributes, the tags around its value, and the values of it."""
    value = f"<{prefix}v>", f"</{prefix}v>"
    text = f'<{prefix}is><{prefix}t xml:space="preserve">', f"</{prefix}t></{prefix}is>"
    dtype = column.dtype
    if dtype.is_float():
        return [("", value, as_json(column))]
    if dtype == pl.Date or (isinstance(dtype, pl.Datetime) and dtype.time_zone is None):
        days = (column.cast(pl.Datetime("ms")) - EPOCH).cast(pl.Int64) / MILLISECONDS_A_DAY
        if (days >= _FIRST_DAY).all():
            return [(f' s="{date_styles[dtype != pl.Date]}"', value, as_json(days))]
    texts, others = as_text(column), []
    if dtype == verbatim.VERBATIM or dtype.is_numeric() or dtype == pl.Boolean:
        tokens = as_json(column)
        number, truth = tokens.str.contains(_NUMBER), tokens.is_in(["true", "false"])
        bits = (tokens == "true").cast(pl.UInt8).cast(pl.String)
        others = [("", value, tokens.set(~number, None)), (' t="b"', value, bits.set(~truth, None))]
        texts = texts.set(number | truth, None)
    if (texts.str.len_chars() > _LONGEST_TEXT).any():
        raise Refused(f"a cell holds only {_LONGEST_TEXT:,} characters; ask for CSV", "format")
    return [*others, (' t="inlineStr"', text, escaped(texts.set(texts == "", None)))]
