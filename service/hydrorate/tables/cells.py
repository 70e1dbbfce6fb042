"""Cells as people write them, turned into numbers and labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows
from hydrorate.engine.drawn_lengths import advice_on, drawn_length
from hydrorate.engine.quantities import (
    STATION_MARK,
    Choice,
    Input,
    Label,
    Quantity,
    Series,
    Timestamp,
)
from hydrorate.engine.spellings import NUMBER_AND_UNIT, UNITS, WrittenUnit, unit_after_a_number
from hydrorate.engine.units import LENGTH, Dimension, Units
from hydrorate.engine.verdicts import Fault
from hydrorate.engine.wording import unstated_units
from hydrorate.engine.words import is_placeholder
from hydrorate.tables import verbatim
from hydrorate.tables.columns.sources import Source, term_key
from hydrorate.tables.table import Block, Comma
from hydrorate.tables.texts import as_text, coded, labelled
from hydrorate.tables.times.texts import with_zone_of

_RowUnits = list[tuple[Rows, WrittenUnit]]

_SHOWN = 60
_NO_UNITS = pl.Series(dtype=pl.String)
_LEAD = r"^[+-]?[1-9][0-9]{0,2}"
EITHER_COMMA = _LEAD + r",[0-9]{3}$"
EITHER_POINT = _LEAD + r"\.[0-9]{3}$"
_GROUPED_BY_COMMAS = _LEAD + r"(,[0-9]{3})+(\.[0-9]*)?$"
_GROUPED_BY_POINTS = _LEAD + r"(\.[0-9]{3})+,[0-9]*$"
_GROUPED_BY_SPACES = _LEAD + r"([\s'\u{2019}][0-9]{3})+([.,][0-9]*)?$"
_FULL_WIDTH_OFFSET = 0xFEE0
_LOOK_ALIKES = {chr(ord(sign) + _FULL_WIDTH_OFFSET): sign for sign in "0123456789.,+-%"} | {
    "\N{MINUS SIGN}": "-"
}


@dataclass(frozen=True)
class Cells:
    """An input's column, blank where a cell is one of the `faults`.

    `unitless` are the numbers that neither their header nor their cell gave a unit.
    """

    values: NDArray[Any]
    faults: Sequence[Fault] = ()
    unitless: Column = field(default_factory=lambda: np.empty(0))
    implies_us: bool = False

    def check_not_in_us_units(self, header: str) -> None:
        if self.implies_us:
            raise unstated_units(f"column {header!r} has values in US units")


def read_cells(block: Block, source: Source, comma: Comma, units: Units) -> Cells:
    """Numbers come in `units`, from the unit of their cell or header if there is one."""
    item, column = source.item, block.cells[source.position]
    if isinstance(item, Timestamp):
        codes, texts = coded(column)
        return Cells(
            read_labels(with_zone_of(source.header, texts.extend_constant(None, 1)))[codes]
        )
    if isinstance(item, Label) and item.shared and column.dtype in (pl.String, pl.Enum):
        codes, texts = coded(column)
        return Cells(read_labels(texts.extend_constant(None, 1))[codes])
    if isinstance(item, Label):
        return Cells(read_labels(column))
    if not isinstance(item, Quantity):
        return _read_each_once(item, as_text(column), source.words)
    size, column = item.dimension.unit(units).in_si, labelled(column, source.words)
    if not isinstance(item, Series):
        shown = block.units.get(source.position, _NO_UNITS)
        return _read_numbers(item, column, source.unit, shown, comma, size)
    texts = as_text(column)
    lists = _read_each_once(item, texts.str.replace_all(",", ".") if comma == "decimal" else texts)
    return Cells(lists.values / (source.unit.per_si * size if source.unit else 1), lists.faults)


def _read_each_once(item: Input, texts: pl.Series, words: Mapping[str, str] = {}) -> Cells:
    codes, distinct = coded(texts)
    values: list[Any] = [None] * (len(distinct) + 1)
    complaints = np.full(len(values), "", dtype=object)
    advice = "; name other words in terms, as in terms=WORD:CHOICE" * isinstance(item, Choice)
    for code, cell in enumerate(distinct):
        text = words.get(term_key(cell), cell)
        try:
            values[code] = None if is_placeholder(text) else item.read(text)
        except ValueError as error:
            complaints[code] = f"{item.name} is {text[:_SHOWN]!r}, but {error}{advice}"
    if not complaints.any():
        return Cells(item.column(values)[codes])
    rows = np.flatnonzero(complaints.astype(bool)[codes])
    fault = Fault(rows, "invalid", item.name, complaints[codes[rows]].tolist())
    return Cells(item.column(values)[codes], [fault])


def _read_numbers(
    item: Quantity,
    column: pl.Series,
    headed: WrittenUnit | None,
    shown: pl.Series,
    comma: Comma,
    size: float,
) -> Cells:
    """A cell's own unit wins over one `shown` by its format, and that over the header's."""
    if column.dtype.is_numeric():
        # By way of text, a 32-bit 0.1 stays 0.1, and does not step over a bound.
        exact = column.cast(pl.String) if column.dtype in (pl.Float16, pl.Float32) else column
        values, written, faults = exact.cast(pl.Float64).to_numpy(), _RowUnits(), list[Fault]()
    else:
        values, written, faults = _read_texts(item, as_text(column), comma)
    formatted = [
        ((shown == key).arg_true().to_numpy(), unit)
        for key in (shown.drop_nulls().unique() if shown.count() else ())
        if (unit := UNITS[item.dimension].get(key))
    ]
    own: list[tuple[Rows | slice, WrittenUnit]] = [(slice(None), headed)] if headed else []
    converted, unitless = values.copy(), np.ones(len(values), dtype=bool)
    for rows, unit in (*own, *formatted, *written):
        converted[rows], unitless[rows] = values[rows] / (unit.per_si / (1 / size)), False
    return Cells(converted, faults, values[unitless], any(it.implies_us for _, it in written))


def _read_texts(
    item: Quantity, texts: pl.Series, comma: Comma
) -> tuple[Column, _RowUnits, list[Fault]]:
    """Only the texts that are not plain numbers are parsed."""
    if item.stationed:
        texts = texts.str.replace(STATION_MARK, "${1}${2}")
    plain = texts
    if comma == "decimal":
        plain = texts.str.replace(",", ".", literal=True)
        plain = plain.set(texts.str.contains(".", literal=True), None)
    values = plain.cast(pl.Float64, strict=False).to_numpy(writable=True)
    rows = np.flatnonzero(~np.isfinite(values))
    rows = rows[(texts[rows] != "").arg_true().to_numpy()] if len(rows) else rows
    if not len(rows):
        return values, [], []

    parsed, units = _parse(texts.gather(rows), comma, item.dimension)
    values[rows] = parsed["value"].to_numpy()
    written = [(rows[(parsed["unit"] == it).arg_true().to_numpy()], units[it]) for it in units]
    failed = parsed.with_columns(row=rows).filter(pl.col("value").is_null(), pl.col("text") != "")
    advice = {text: advice_on(text, item.dimension) for text in failed["text"].unique()}
    messages = [
        f"{item.name} is {text!r}, which could be {text.replace(',', '.')} or "
        f"{text.replace(',', '').replace('.', '')}; write it without a thousands separator, "
        "or with a fourth decimal"
        if doubtful
        else f"{item.name} is {text[:_SHOWN]!r}, not a number{advice[text]}"
        for text, doubtful in failed.select("text", "doubtful").iter_rows()
    ]
    return values, written, [Fault(failed["row"].to_numpy(), "invalid", item.name, messages)]


def _parse(
    texts: pl.Series, comma: Comma, dimension: Dimension
) -> tuple[pl.DataFrame, dict[str, WrittenUnit]]:
    """Each text's value and its unit as written, and what those units are."""
    frame = texts.fill_null("").str.strip_chars().to_frame("text")
    digits = frame["text"].str.replace_many(_LOOK_ALIKES)
    number, written = digits.str.extract_groups(NUMBER_AND_UNIT).struct.unnest()
    candidates = written.drop_nulls().unique()
    units = {it: unit for it in candidates if (unit := unit_after_a_number(it, dimension))}
    if units:
        digits = number.zip_with(written.is_in(list(units)).fill_null(False), digits)
    doubtful = pl.repeat(False, len(frame), eager=True)
    if comma != "thousands":
        doubtful = digits.str.contains(EITHER_POINT if comma else EITHER_COMMA)
    for pattern, mark in (
        (_GROUPED_BY_SPACES, r"[\s'\u{2019}]"),
        (_GROUPED_BY_POINTS, r"\."),
        (_GROUPED_BY_COMMAS, ","),
    ):
        grouped = digits.str.contains(pattern)
        if mark == "," and comma == "decimal":
            grouped &= ~digits.str.contains(EITHER_COMMA)
        if grouped.any():
            digits = digits.str.replace_all(mark, "").zip_with(grouped, digits)
    value = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    value = value.set(doubtful | ~value.is_finite(), None)
    frame = frame.with_columns(value=value, unit=written, doubtful=doubtful)
    unread = frame["text"].filter(value.is_null()).unique() if dimension == LENGTH else ()
    if drawn := {text: length for text in unread if (length := drawn_length(text))}:
        units |= {unit.symbol: unit for _, unit in drawn.values()}
        lengths = [(text, number, unit.symbol) for text, (number, unit) in drawn.items()]
        found = pl.DataFrame(lengths, ["text", "value", "unit"], orient="row")
        known = frame.select("text").join(found, on="text", how="left", maintain_order="left")
        frame = frame.with_columns(known[it].fill_null(frame[it]) for it in ("value", "unit"))
    return frame, units


def read_labels(column: pl.Series) -> NDArray[np.object_]:
    """The numbers 7 and 7.0 are both "7", as is the text "7.0" that pandas writes for them."""
    if column.dtype.is_float():
        column = column.fill_nan(None)
    texts = as_text(column).str.strip_chars()
    if texts.str.ends_with(".0").any():
        texts = texts.str.replace(r"^(-?[0-9]+)\.0$", "$1")
    if column.dtype == verbatim.VERBATIM or column.dtype.is_decimal():
        numeric = column.dtype.is_decimal() or ~verbatim.tokens_of(column).str.starts_with('"')
        whole = texts.str.contains(r"^-?[0-9]+\.0+$") & numeric
        texts = texts.str.replace(r"\.0+$", "").zip_with(whole, texts)
    if 2 * texts.n_unique() > len(texts):
        return texts.set(texts == "", None).to_numpy(writable=True)
    # Equal labels share one string, since a long table repeats its sites and times.
    codes, distinct = coded(texts.fill_null(""))
    return distinct.set(distinct == "", None).to_numpy()[codes]
