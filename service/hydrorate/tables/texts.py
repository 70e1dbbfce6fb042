"""Any column as plain text or as JSON, for the formats that cannot hold its own type."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import BinaryIO, cast

import msgspec
import polars as pl

from hydrorate.arrays import Rows
from hydrorate.tables import verbatim
from hydrorate.tables.damage import parsing
from hydrorate.tables.table import by_position

# A timestamp may lie beyond any calendar, as a database's "infinity" does.
_DATE_ERRORS = (pl.exceptions.PanicException, OverflowError, ValueError)


def each_once(column: pl.Series, form: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`form` of a column, of which an enum needs only its categories done."""
    if isinstance(column.dtype, pl.Enum):
        return form(column.dtype.categories)[column.to_physical()]
    return form(column)


def by_type(
    columns: Sequence[pl.Series], form: Callable[[pl.Series], pl.Series]
) -> list[pl.Series]:
    """`form` of each column, by one call for all of a type. Dates are judged a column at a time."""
    groups, formed = defaultdict(list), dict[int, pl.Series]()
    for at, column in enumerate(columns):
        groups[at if column.dtype.is_temporal() else column.dtype].append(at)
    for places in groups.values():
        cells = each_once(pl.concat(columns[at] for at in places), form)
        formed |= zip(places, verbatim.columns_in(cells, len(places)), strict=True)
    return [formed[at] for at in range(len(columns))]


def as_text(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype == pl.String:
        return column
    if dtype == verbatim.VERBATIM:
        return verbatim.unquoted(verbatim.tokens_of(column))
    if dtype.is_nested():
        return as_json(column)
    if dtype == pl.Binary:
        return column.bin.encode("hex")
    if dtype.is_temporal():
        with parsing(*_DATE_ERRORS):
            return column.dt.to_string("iso:strict" if dtype != pl.Duration else "iso")
    return each_once(column, lambda it: it.cast(pl.String))


def words_in(column: pl.Series) -> pl.Series:
    """The filled cells, if the column's type can hold words at all."""
    if column.dtype not in (pl.String, pl.Enum, pl.Categorical, verbatim.VERBATIM):
        return pl.Series(dtype=pl.String)
    texts = as_text(column).str.strip_chars()
    return texts.filter(texts != "")


def labels_of(pairs: Iterable[tuple[object, object]]) -> dict[str, str]:
    """A GIS field's labels, by their codes as text.

    A code with several labels, as subtypes may give it, has them all, and so names no one choice.
    """
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for code, label in pairs:
        if code is not None and isinstance(label, str) and label.strip():
            found[str(code).removesuffix(".0")][label] = None
    return {code: " or ".join(labels) for code, labels in found.items()}


def labelled(column: pl.Series, labels: Mapping[str, str]) -> pl.Series:
    return as_text(column).str.strip_suffix(".0").replace(dict(labels)) if labels else column


def enumerated(texts: pl.Series) -> pl.Series:
    """As an enum of the distinct texts, in order of appearance."""
    return texts.cast(pl.Enum(texts.drop_nulls().unique(maintain_order=True)))


def coded(column: pl.Series) -> tuple[Rows, pl.Series]:
    """Each cell's place among the distinct texts, or an enum's own. A null's is past them."""
    known = column if column.dtype == pl.Enum else enumerated(as_text(column))
    distinct = cast(pl.Enum, known.dtype).categories
    return known.to_physical().cast(pl.Int64).fill_null(len(distinct)).to_numpy(), distinct


def as_json(column: pl.Series) -> pl.Series:
    """Null stays null, and so does a number that JSON cannot write."""
    dtype = column.dtype
    if dtype == verbatim.VERBATIM:
        return verbatim.tokens_of(column)
    if dtype.is_nested():
        with parsing(*_DATE_ERRORS):
            cells = column.to_list()
        values = msgspec.to_builtins(cells, str_keys=True)
        return verbatim.json_lines(values).set(column.is_null(), None)
    if dtype.is_float():
        texts, finite = column.cast(pl.String), column.is_finite()
        return texts if finite.all() else texts.set(~finite, None)
    if dtype.is_numeric() or dtype == pl.Boolean:
        return column.cast(pl.String)
    if dtype == pl.Enum:
        return each_once(
            column, lambda texts: pl.Series([*map(verbatim.token_of, texts.to_list())])
        )
    return verbatim.quoted(as_text(column))


def write_lines(
    columns: Iterable[pl.Series], file: BinaryIO, separator: str = ",", line_end: str = "\n"
) -> None:
    """Cells that need no more quoting. polars writes past Python's buffer."""
    file.flush()
    by_position(columns).write_csv(
        file,
        include_header=False,
        separator=separator,
        line_terminator=line_end,
        quote_style="never",
    )
