"""Rows that are no cases: notes among the numbers, and sums under them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows
from hydrorate.engine.verdicts import Fault
from hydrorate.tables.table import Table
from hydrorate.tables.texts import words_in

# People annotate and sum the tables that they keep by hand, which are short.
KEPT_BY_HAND = 10_000
A_SUM = r"(?i)\b((sub|grand ?)?totals?|sums?)\b"
_ROUNDING = 1e-3


def without_numbers(numbers: Sequence[Column], row_numbers: Rows) -> tuple[Rows, Rows]:
    """Such rows among a table's first, and those that end this block."""
    blank = np.flatnonzero(np.isnan(numbers[0])) if numbers else row_numbers[:0]
    for column in numbers[1:]:
        blank = blank[np.isnan(column[blank])]
    last = blank[blank == np.arange(len(row_numbers) - len(blank), len(row_numbers))]
    found = row_numbers[blank]
    return found[found <= KEPT_BY_HAND], row_numbers[last]


def notes_in(table: Table, row_numbers: Rows) -> list[str]:
    """The cells of those rows, but for values that could not be read."""
    notes: list[str] = []
    for block in table.blocks(range(len(table.headers))) if len(row_numbers) else ():
        rows = np.flatnonzero(np.isin(block.row_numbers, row_numbers))
        texts = pl.concat(words_in(it.gather(rows)) for it in block.cells.values())
        notes.extend(texts.filter(texts.str.contains(r"^\s*[^\s0-9+.-]")))
        if len(block) and block.row_numbers[-1] >= row_numbers.max():
            break
    return notes


def sums_among(
    numbers: Sequence[Column], labels: Collection[NDArray[Any]], *, are_ids: bool
) -> list[Fault]:
    """Rows that are called a total and nothing else, or are called one and hold a sum.

    A list of named things may also end in a row that sums every column, whatever it is called.
    """
    if not (numbers and labels and 2 < len(numbers[0]) <= KEPT_BY_HAND):
        return []
    values = np.nan_to_num(np.column_stack(numbers), posinf=0.0, neginf=0.0)
    with np.errstate(all="ignore"):
        summing = np.abs(2 * values - np.cumsum(values, axis=0)) < _ROUNDING * np.abs(values)
    summing &= np.cumsum(values != 0, axis=0) > 2
    sums = np.zeros(len(values), dtype=bool)
    sums[-1] = are_ids and summing[-1].sum() > 2 and (summing[-1] | (values[-1] == 0)).all()
    for column in labels:
        texts = pl.Series(column.tolist(), dtype=pl.String).fill_null("")
        alone = texts.str.contains(rf"^\W*{A_SUM}\W*$").to_numpy()
        sums |= alone | (texts.str.contains(A_SUM).to_numpy() & summing.any(axis=1))
    message = "this row is a sum of those above it, not a case; delete it"
    return [Fault(rows := np.flatnonzero(sums), "bad_row", None, [message] * len(rows))]
