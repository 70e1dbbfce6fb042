"""Columns whose cells each have their own type, as in JSON or a worksheet, held as JSON text."""

from collections.abc import Iterable
from typing import Any

import msgspec
import polars as pl

from hydrorate.tables.damage import parsing

_FIELD = "verbatim JSON"
VERBATIM = pl.Struct({_FIELD: pl.String})

ENCODER = msgspec.json.Encoder()


def from_tokens(tokens: pl.Series) -> pl.Series:
    return tokens.set(tokens == "null", None).alias(_FIELD).to_frame().to_struct()


def tokens_of(column: pl.Series) -> pl.Series:
    return column.struct.unnest().to_series()


def token_of(text: str) -> str:
    return ENCODER.encode(text).decode()


def lines_of(text: str) -> pl.Series:
    lines: pl.Series = pl.Series([text]).str.split("\n").item()
    return lines


def json_lines(values: Iterable[Any]) -> pl.Series:
    """Each value as JSON. A `msgspec.Raw` stays as it is, and must hold no line break."""
    return lines_of(ENCODER.encode_lines(values).decode())[:-1]


def column_of(values: Iterable[Any]) -> pl.Series:
    return from_tokens(json_lines(values))


def blanks(count: int) -> pl.Series:
    return pl.Series(dtype=VERBATIM).clear(count)


def columns_in(cells: pl.Series, count: int) -> list[pl.Series]:
    """Columns that were laid end to end, so that thousands cost polars' overhead only once."""
    rows = len(cells) // max(1, count)
    return [cells.slice(index * rows, rows) for index in range(count)]


def decoded(text: bytes | str | msgspec.Raw, shape: Any) -> Any:
    """JSON from a caller's file."""
    with parsing(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(text, type=shape)


def quoted(texts: pl.Series) -> pl.Series:
    """Text as JSON strings."""
    tokens = pl.select(pl.format('"{}"', texts)).to_series()
    special = texts.str.contains(r'["\\\x00-\x1f]').arg_true()
    if len(special):
        tokens = tokens.scatter(special, json_lines(texts.gather(special).to_list()))
    return tokens


def unquoted(tokens: pl.Series) -> pl.Series:
    """Strings without their quotes and escapes, and any other value as it was written."""
    if not (is_string := tokens.str.starts_with('"')).any():
        return tokens
    texts = tokens.str.strip_prefix('"').str.strip_suffix('"')
    escaped = (is_string & tokens.str.contains("\\", literal=True)).arg_true()
    if len(escaped):
        array = f"[{','.join(tokens.gather(escaped))}]"
        texts = texts.scatter(escaped, decoded(array, list[str]))
    return texts


def settled(tokens: pl.Series) -> pl.Series:
    """A column in the one type that holds all these values exactly, which is text at worst."""
    if tokens.null_count() == len(tokens):
        return tokens
    whole = tokens.cast(pl.Int64, strict=False)
    if whole.null_count() == tokens.null_count():
        return whole
    if tokens.is_in(["true", "false"]).all():
        return tokens == "true"
    numbers = tokens.cast(pl.Float64, strict=False)
    exact = numbers.is_finite().all() and not tokens.str.contains(r"^-?\d{16,}$").any()
    return numbers if exact and numbers.null_count() == tokens.null_count() else unquoted(tokens)
