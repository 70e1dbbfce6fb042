"""A rainfall table from a file of any format, with what its user tells of it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import NUMBER
from hydrorate.engine.words import key_of, words_of
from hydrorate.errors import Refused, TooLarge, WayOn
from hydrorate.inlets.rainfall import headings as h
from hydrorate.inlets.rainfall.idf import Rainfall
from hydrorate.inlets.rainfall.table import (
    ALL,
    DURATION,
    IGNORED,
    VALUES,
    Doubt,
    Field,
    RainfallTable,
    Told,
)
from hydrorate.tables.cells import read_cells
from hydrorate.tables.columns.sources import Source
from hydrorate.tables.files import open_table
from hydrorate.tables.request import BatchRequest, Limits
from hydrorate.tables.table import Block, Comma, Reading, Table
from hydrorate.tables.texts import as_text

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 2**20, 2000, 100
_MOST_UNPACKED, _MOST_NOTES = 16 * MOST_BYTES, 10_000
# Atlas 14 follows its estimates with a block for each of these.
_BOUND = re.compile(r"\b(upper|lower) (bound|limit)\b", re.I)
_ANY_NUMBER = Source(Quantity("cell", NUMBER, ""), 0, "", None)


def read_rainfall(source: Path, request: BatchRequest) -> Rainfall:
    if source.stat().st_size > MOST_BYTES:
        raise TooLarge(f"the file is over the limit of {MOST_BYTES:,} bytes")
    limits, score = Limits(None, _MOST_UNPACKED), h.likeness_to_a_header
    table = _opened(
        source, Reading(limits, request.sheet, score, request.encoding, request.header_row)
    )
    told = _told(request.columns or "", request.ignore or "", table.fields)
    try:
        return table.read(told)
    except Doubt as doubt:
        ways_on = list(map(_as_options, table.ways_to_settle(doubt, told)))
        shown = (" and ".join(f"{key}={value}" for key, value in it.items()) for it in ways_on[:4])
        how = "; or ".join(shown) or "columns=duration(UNIT):COLUMN,values(UNIT):*"
        message = f"{doubt}. Correct the file, or say what is true of it, as in {how}"
        raise Refused(message, None, doubt.code, ways_on=ways_on) from None


def _opened(source: Path, reading: Reading) -> RainfallTable:
    table = open_table(source, reading)
    if len(table.headers) > MOST_COLUMNS:
        raise TooLarge(f"the table has over {MOST_COLUMNS} columns")
    header, notes = [it.strip() for it in table.headers], [it for row in table.titles for it in row]
    for note in filter(_BOUND.search, notes):
        raise Refused(
            f"{note[:100]!r} heads a bound of the estimates; give the estimates themselves"
        )
    rows = _rows(table)
    if rows and (joined := _joined(header, rows[0])):
        notes += [upper for upper, both in zip(header, joined, strict=True) if upper not in both]
        header, rows = joined, rows[1:]
    body, in_bounds = [], False
    for row in rows:
        if not (any(row[1:]) and any(map(_is_number, row))):
            notes += row
            in_bounds |= any(map(_BOUND.search, row))
        elif not in_bounds:
            body.append(row)
    if sum(map(h.is_duration, header)) > 1:
        notes.append(header[0])
        header, *body = map(list, zip(["duration", *header[1:]], *body, strict=True))
    if not body:
        raise Refused("there are no rows of a duration and its rainfall")
    counts, fields = Counter(tuple(words_of(it)) for it in header), []
    for at, (heading, *cells) in enumerate(zip(header, *body, strict=True)):
        clear = key_of(heading) and counts[tuple(words_of(heading))] == 1 and len(heading) < 100
        if any(map(_is_number, cells)):
            name = heading.replace(",", " ") if clear else f"column {at + 1}"
            fields.append(_field(name, heading[:200], cells, table.comma))
        else:
            notes += [heading, *cells]
    notes = list(dict.fromkeys(filter(None, map(str.strip, notes))))
    if sum(map(len, notes)) > _MOST_NOTES:
        raise TooLarge(f"the titles and notes are over {_MOST_NOTES:,} characters")
    return RainfallTable(fields, notes)


def _rows(table: Table) -> list[list[str]]:
    """As text, with the unit that a workbook's format shows. Only a note may spill over."""
    rows: list[list[str]] = []
    for block in table.blocks(range(len(table.headers))):
        if len(rows) + len(block) > MOST_ROWS:
            raise TooLarge(f"the table has over {MOST_ROWS:,} rows")
        columns = (
            zip_longest(as_text(it), block.units.get(at, ())) for at, it in block.cells.items()
        )
        for index, pairs in enumerate(zip(*columns, strict=True)):
            rows.append([f"{cell} {unit or ''}".strip() if cell else "" for cell, unit in pairs])
            if fault := block.faults.get(index):
                if any(map(_is_number, rows[-1])):
                    raise Refused(f"row {block.row_numbers[index]}: {fault}")
                rows[-1][-1] += f" {fault}"  # It quotes the rest, which may name a unit.
    return rows


def _is_number(cell: str) -> bool:
    """Alone, or with as little after it as a unit would be."""
    number, tail = h.split(cell)
    return bool(number) and len(words_of(tail)) <= (4 if key_of(tail) in h.OF_VALUES else 1)


def _joined(header: Sequence[str], row: Sequence[str]) -> list[str] | None:
    """A header of two rows. Words over a row of return periods are said of them all."""
    at = next((at for at, it in enumerate(header) if h.heads_durations(it)), None)
    if at is None or not any([*row[:at], *row[at + 1 :]]):
        return None
    if row[at] and key_of(row[at]) not in h.OF_DURATIONS:
        return None
    return [
        lower if h.split(lower)[0] else f"{upper} {lower}".strip()
        for upper, lower in zip(header, row, strict=True)
    ]


def _field(name: str, header: str, cells: Sequence[str], comma: Comma) -> Field:
    digits, tails = zip(*map(h.split, cells), strict=True)
    block = Block({0: pl.Series(digits)}, np.arange(len(cells)))
    return Field(name, header, cells, read_cells(block, _ANY_NUMBER, comma, "si").values, tails)


def _told(columns: str, ignore: str, fields: Sequence[Field]) -> Told:
    names = {tuple(words_of(it.name)): it.name for it in fields}

    def column(text: str, option: str) -> str:
        if name := names.get(tuple(words_of(text))):
            return name
        known = ", ".join(map(repr, names.values()))
        message = f"no column of numbers is named {text.strip()[:60]!r}; there are {known}"
        raise Refused(message, option, "missing_column")

    told = {column(it, "ignore"): (IGNORED, "") for it in ignore.split(",") if it.strip()}
    for pair in filter(None, re.split(r",(?=[^,]*:)", columns.strip(", "))):
        found = re.fullmatch(r" *([^(:]+?) *(?:\(([^:]+)\))? *:(.*)", pair)
        if not found or not (found[1] in (DURATION, VALUES) or h.period_of(found[1])):
            example = "duration(min):Tc,10(mm/h):I10, or values(mm/h):* for every curve"
            raise Refused(f"{pair[:60]!r} is not a pair such as {example}", "columns")
        role, unit, header = found.groups("")
        known = h.OF_DURATIONS if role == DURATION else h.OF_VALUES
        if unit and key_of(unit) not in known:
            symbols = ", ".join({it.symbol: None for it in known.values()})
            raise Refused(f"{role} is in {unit!r}, not one of {symbols}", "columns")
        name = ALL if (role, header.strip()) == (VALUES, ALL) else column(header, "columns")
        if name in told:
            raise Refused(f"{name!r} is named twice", "columns", "conflict")
        told[name] = role, unit
    return told


def _as_options(told: Told) -> WayOn:
    used = {column: it for column, it in told.items() if it[0] != IGNORED}
    pairs = (f"{role}{unit and f'({unit})'}:{column}" for column, (role, unit) in used.items())
    options = {"columns": ",".join(pairs), "ignore": ",".join(it for it in told if it not in used)}
    return {option: value for option, value in options.items() if value}
