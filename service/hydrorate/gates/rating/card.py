"""A rating's workbook: the plain table for programs, and then an operator's card to print."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl
from xlsxwriter.utility import xl_col_to_name

from hydrorate.arrays import Column, Rows
from hydrorate.engine.quantities import Quantity
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.levels import DATUMS
from hydrorate.gates.rating.cells import Rating
from hydrorate.gates.regime import is_of_laboratory
from hydrorate.gates.sites import SITE
from hydrorate.models.model import Model
from hydrorate.tables.printed.table import AS_GIVEN, Cell, Field, Style, Table
from hydrorate.tables.printed.worksheet import Worksheet, new_workbook

# More would print too small on one page's width, so they go on to another worksheet.
MOST_COLUMNS = 15

_UNITS = {
    "ft": "feet (ft)",
    "cfs": "cubic feet per second (cfs)",
    "m": "metres (m)",
    "m3/s": "cubic metres per second (m3/s)",
}
_NAMES = {
    "upstream_depth": "Upstream depth over sill",
    "tailwater_depth": "Downstream depth over sill",
    "upstream_level": "Upstream water elevation",
    "tailwater_level": "Downstream water elevation",
    "upstream_datum": "Upstream gauge's zero at",
    "tailwater_datum": "Downstream gauge's zero at",
    "full_opening": "Fully open at",
}
_GAUGES = {"upstream_level": "Upstream gauge reads", "tailwater_level": "Downstream gauge reads"}
_KEY = "* marks a less sure number, and a letter in brackets an empty cell. See the notes."
# The messages of these refusals have each cell's own numbers.
_REASONS = {
    "no_solution": "no opening passes this flow at these levels. The sheet Results has the limit",
    "reverse_flow": "the tailwater is too high for water to flow downstream",
}


def write(rating: Rating, plain: pl.DataFrame, gate_name: str, default: Model) -> bytes:
    day, found = datetime.now(UTC).date(), _values(rating)
    (model,) = rating.answer.models_used()
    origin = f"hydrorate {version('hydrorate')}, model {model.id}, {day} (UTC)"
    named = ", ".join(filter(None, [gate_name, rating.site and f"Site: {rating.site}"]))
    title = named or "Radial gate rating"
    top = [
        (title, True),
        (_dimensions(rating), False),
        (f"{_basis(model, default)}  Made by {origin}.", False),
        (_subject(rating), True),
    ]
    cases = np.arange(len(found)).reshape(-1, len(_headings(rating)))
    bands = np.array_split(cases, math.ceil(cases.shape[1] / MOST_COLUMNS), axis=1)
    with new_workbook(file := io.BytesIO(), title, day) as book:
        _write_plain(book.add_worksheet("Results"), plain)
        for number, band in enumerate(bands, 1):
            table = _table(rating, "Card" if number == 1 else f"Card {number}", band)
            key = [(_KEY, False)] if any(it.letter for it in _notes(rating, band)) else []
            Worksheet(book, table).fill([*top, *key], origin, top_on_each_page=True)
        if named:
            book.get_worksheet_by_name("Card").activate()
    return file.getvalue()


def _write_plain(page: Any, plain: pl.DataFrame) -> None:
    for row, cells in enumerate([plain.columns, *plain.rows()]):
        for column, cell in enumerate(cells):
            if cell is not None:
                write = page.write_string if isinstance(cell, str) else page.write_number
                if write(row, column, cell):
                    message = "a row's message is too long for a worksheet's cell; ask for CSV"
                    raise Refused(message, "format", "too_large")
    page.freeze_panes(1, 0)
    page.set_column_pixels(0, plain.width - 1, 125)
    page.set_landscape()
    page.fit_to_pages(1, 0)


def _values(rating: Rating) -> Column:
    return np.asarray(rating.answer.columns[rating.found.name])


def _unit(rating: Rating, item: object) -> str:
    assert isinstance(item, Quantity)
    return item.dimension.unit(rating.options.units).symbol


def _in_words(name: str) -> str:
    return _NAMES.get(name) or name.replace("_", " ").capitalize()


def _level_in_words(rating: Rating, name: str) -> str:
    by_gauge = name in DATUMS and DATUMS[name].name in rating.fixed
    return _GAUGES[name] if by_gauge else _in_words(name)


def _basis(model: Model, default: Model) -> str:
    if model is default:
        return "Worked out from the gate's size alone, with no flow measured at this site."
    if model.manifest.trained_on != "measured":
        return "Fitted to computed flows, not to measured ones."
    if is_of_laboratory(model, default):
        return "From tests of a laboratory gate, with no flow measured at this site."
    return "Fitted to measured flows."


def _dimensions(rating: Rating) -> str:
    fixed = dict(rating.fixed) if g.OPENINGS.name in rating.fixed else {"gates": 1, **rating.fixed}
    fixed.pop(SITE.name, None)
    names = {"width": "Width of each"}
    if rating.found is g.OPENING and g.OPENINGS.name in fixed:
        fixed = {"gates": 1, **fixed}
        names |= {"gates": "Gates that move", "openings": "Other gates held at"}
    parts = [
        f"{names.get(name, _in_words(name))}: "
        f"{', '.join(map(AS_GIVEN.text, np.atleast_1d(value).tolist()))} "
        f"{_unit(rating, DISCHARGE.inputs[name])}".rstrip()
        for name, value in fixed.items()
    ]
    if (regime := rating.options[g.FORCED_REGIME]) != "auto":
        parts.append(f"Flow taken as {regime}")
    return ".  ".join(parts) + "."


def _subject(rating: Rating) -> str:
    flow, length = (_UNITS[_unit(rating, it)] for it in (g.DISCHARGE, g.OPENING))
    measured = "An opening is measured straight up from the sill to the gate's lip."
    if rating.found is g.OPENING:
        return f"Gate opening in {length}, for each total flow wanted in {flow}.  {measured}"
    each = f", at each gate opening in {length}" if rating.across.name in rating.varied else ""
    return f"Total flow through all the gates in {flow}{each}.  {measured}"


def _headings(rating: Rating) -> list[str]:
    if rating.across.name not in rating.varied:
        return ["Flow"]
    unit = _unit(rating, rating.across)
    return [f"{it:.12g} {unit}" for it in np.unique(rating.varied[rating.across.name])]


@dataclass(frozen=True)
class _Note:
    """One with no `letter` casts no doubt on its `cases`, so they are not marked."""

    letter: str
    text: str
    cases: Rows


def _notes(rating: Rating, band: Rows) -> Iterator[_Note]:
    verdicts, letters = rating.answer.verdicts, (xl_col_to_name(it).lower() for it in range(702))
    shown = band.ravel()
    for remark, rows in verdicts.remarked().items():
        if (cases := np.intersect1d(rows[~verdicts.refused[rows]], shown)).size:
            if remark.status == "ok":
                yield _Note("", f"Note: {remark.message}.", cases)
            else:
                letter = next(letters)
                yield _Note(letter, f"*{letter}  Extrapolated: {remark.message}.", cases)
    messages, codes = verdicts.messages_and_codes()
    refused = shown[verdicts.refused[shown]]
    causes = codes.to_array()[refused]
    for code in dict.fromkeys(causes):
        cases, letter = refused[causes == code], next(letters)
        said = list(dict.fromkeys(messages[case] for case in cases))
        more = ". That is the first such cell; the sheet Results has each" * (len(said) > 1)
        yield _Note(letter, f"({letter})  Empty: {_REASONS.get(code, said[0] + more)}.", cases)


def _table(rating: Rating, name: str, band: Rows) -> Table:
    """`band` holds the case of each cell."""
    found, notes, headings = _values(rating), list(_notes(rating, band)), _headings(rating)
    letters: dict[int, list[str]] = {}
    for note in notes:
        for case in note.cases.tolist() if note.letter else ():
            letters.setdefault(case, []).append(note.letter)
    marks = {case: ",".join(each) for case, each in letters.items()}
    decimals, refused = _decimals(found), rating.answer.verdicts.refused

    def column(cases: list[int]) -> Field:
        cells: list[Cell] = [f"({marks[it]})" if refused[it] else float(found[it]) for it in cases]
        styles = [
            Style(decimals, mark=f"*{marks[it]}  " if it in marks and not refused[it] else "")
            for it in cases
        ]
        return Field(headings[cases[0]], cells, styles=styles, figures=True)

    levels = [
        Field(
            _level_in_words(rating, it),
            rating.varied[it][band[:, 0]].tolist(),
            _unit(rating, DISCHARGE.inputs[it]),
            _in_full(rating.varied[it]),
        )
        for it in rating.down
    ]
    texts = [note.text for note in sorted(notes, key=lambda note: not note.letter)]
    return Table(name, name, [*levels, *map(column, band.T.tolist())], texts)


def _in_full(values: Column) -> Style:
    """The fewest decimals that show every one of these."""
    exact = (it for it in range(7) if np.allclose(values.round(it), values, rtol=0, atol=1e-9))
    return Style(next(exact, None))


def _decimals(values: Column) -> int:
    """Enough for four digits of the largest number, and two of the smallest."""
    powers = np.floor(np.log10(values[values > 0]))
    return int(np.clip(max(3 - powers.max(), 1 - powers.min()), 0, 6)) if powers.size else 0
