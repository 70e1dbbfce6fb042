"""A rating's workbook: the plain table for programs, and then an operator's card to print."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from xlsxwriter.utility import xl_col_to_name

from hydrorate.arrays import Column, Rows
from hydrorate.engine.quantities import Quantity
from hydrorate.gates import glossary as g
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.levels import DATUMS
from hydrorate.gates.opening import OPENING
from hydrorate.gates.rating.cells import Rating
from hydrorate.gates.regime import is_of_laboratory
from hydrorate.gates.sites import SITE
from hydrorate.models.model import Model
from hydrorate.tables.printed.table import AS_GIVEN, Cell, Field, Style, Table, exact_decimals
from hydrorate.tables.printed.words import Labels, origin
from hydrorate.tables.printed.worksheet import Worksheet, add_plain, new_workbook

# More would print too small on one page's width, so they go on to another worksheet.
MOST_COLUMNS = 15

_UNITS = {
    "ft": "feet (ft)",
    "cfs": "cubic feet per second (cfs)",
    "m": "metres (m)",
    "m3/s": "cubic metres per second (m3/s)",
}
_INPUTS = {**OPENING.inputs, **DISCHARGE.inputs}
_LABELS = Labels(
    _INPUTS,
    {
        "upstream_depth": "upstream depth over sill",
        "tailwater_depth": "downstream depth over sill",
        "upstream_level": "upstream water elevation",
        "tailwater_level": "downstream water elevation",
        "b_y0": "gate width over upstream depth",
        "w_y0": "opening over upstream depth",
        "r_y0": "radius over upstream depth",
        "h_y0": "trunnion height over upstream depth",
        "yt_y0": "downstream over upstream depth",
    },
)
_BEFORE_A_SIZE = {
    "width": "Width of each",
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


class _Note(NamedTuple):
    """One with no `letter` casts no doubt on its `cases`, so they are not marked."""

    letter: str
    text: str
    cases: Rows


def write(rating: Rating, plain: pl.DataFrame, gate_name: str, default: Model) -> bytes:
    (model,) = rating.answer.models_used()
    made_by = origin(f"model {model.id}")
    named = ", ".join(filter(None, [gate_name, rating.site and f"Site: {rating.site}"]))
    title = named or "Radial gate rating"
    top = [
        (title, True),
        (_dimensions(rating), False),
        (f"{_basis(model, default)}  Made by {made_by}.", False),
        (_subject(rating), True),
    ]
    headings, notes = _headings(rating), sorted(_notes(rating), key=lambda it: not it.letter)
    cases = np.arange(len(rating.answer.verdicts.refused)).reshape(-1, len(headings))
    levels, columns = _levels(rating, cases[:, 0]), _columns(rating, headings, cases, notes)
    bands = np.array_split(range(len(headings)), math.ceil(len(headings) / MOST_COLUMNS))
    with new_workbook(file := io.BytesIO(), title) as book:
        add_plain(book, "Results", [plain.columns, *plain.rows()])
        for number, band in enumerate(bands, 1):
            name = "Card" if number == 1 else f"Card {number}"
            own = [it for it in notes if np.isin(it.cases, cases[:, band]).any()]
            fields = [*levels, *(columns[it] for it in band)]
            key = [(_KEY, False)] * any(it.letter for it in own)
            table = Table(name, name, fields, [_LABELS.within(it.text) for it in own])
            Worksheet(book, table).fill([*top, *key], made_by, top_on_each_page=True)
        if named:
            book.get_worksheet_by_name("Card").activate()
    return file.getvalue()


def _unit(rating: Rating, name: str) -> str:
    item = _INPUTS[name]
    assert isinstance(item, Quantity)
    return item.dimension.unit(rating.options.units).symbol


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
    names = dict(_BEFORE_A_SIZE)
    if rating.found is g.OPENING and g.OPENINGS.name in fixed:
        fixed = {"gates": 1, **fixed}
        names |= {"gates": "Gates that move", "openings": "Other gates held at"}
    parts = [
        f"{names.get(name) or _LABELS.of(name)}: "
        f"{', '.join(map(AS_GIVEN.text, np.atleast_1d(value).tolist()))} "
        f"{_unit(rating, name)}".rstrip()
        for name, value in fixed.items()
    ]
    if (regime := rating.options[g.FORCED_REGIME]) != "auto":
        parts.append(f"Flow taken as {regime}")
    return ".  ".join(parts) + "."


def _subject(rating: Rating) -> str:
    flow, length = (_UNITS[_unit(rating, it.name)] for it in (g.DISCHARGE, g.OPENING))
    measured = "An opening is measured straight up from the sill to the gate's lip."
    if rating.found is g.OPENING:
        return f"Gate opening in {length}, for each total flow wanted in {flow}.  {measured}"
    each = f", at each gate opening in {length}" if rating.across.name in rating.varied else ""
    return f"Total flow through all the gates in {flow}{each}.  {measured}"


def _headings(rating: Rating) -> list[str]:
    if rating.across.name not in rating.varied:
        return ["Flow"]
    unit = _unit(rating, rating.across.name)
    return [f"{it:.12g} {unit}" for it in np.unique(rating.varied[rating.across.name])]


def _notes(rating: Rating) -> Iterator[_Note]:
    """A letter means the same on every sheet of the card."""
    verdicts, letters = rating.answer.verdicts, (xl_col_to_name(it).lower() for it in range(702))
    for remark, rows in verdicts.remarked().items():
        cases = rows[~verdicts.refused[rows]]
        if remark.status == "ok":
            yield _Note("", f"Note: {remark.message}.", cases)
        elif cases.size:
            letter = next(letters)
            yield _Note(letter, f"*{letter}  Extrapolated: {remark.message}.", cases)
    messages, codes = (it.to_array() for it in verdicts.messages_and_codes())
    for code in dict.fromkeys(codes[verdicts.refused]):
        cases, letter = np.flatnonzero(verdicts.refused & (codes == code)), next(letters)
        first, *others = dict.fromkeys(messages[cases])
        more = ". That is one such cell; the sheet Results has each" * bool(others)
        yield _Note(letter, f"({letter})  Empty: {_REASONS.get(code, first + more)}.", cases)


def _levels(rating: Rating, cases: Rows) -> list[Field]:
    def field(name: str) -> Field:
        by_gauge = name in DATUMS and DATUMS[name].name in rating.fixed
        label, values = _GAUGES[name] if by_gauge else _LABELS.of(name), rating.varied[name][cases]
        return Field(label, values.tolist(), _unit(rating, name), Style(exact_decimals(values)))

    return list(map(field, rating.down))


def _columns(rating: Rating, headings: list[str], cases: Rows, notes: list[_Note]) -> list[Field]:
    """`cases` holds that of each cell."""
    found = np.asarray(rating.answer.columns[rating.found.name])
    letters: dict[int, list[str]] = defaultdict(list)
    for note in notes:
        for case in note.cases.tolist() if note.letter else ():
            letters[case].append(note.letter)
    decimals, refused = _decimals(found), rating.answer.verdicts.refused

    def column(heading: str, cases: list[int]) -> Field:
        marks = {it: ",".join(letters[it]) for it in cases}
        cells: list[Cell] = [f"({marks[it]})" if refused[it] else float(found[it]) for it in cases]
        styles = [
            Style(decimals, mark=f"*{marks[it]}  " if marks[it] and not refused[it] else "")
            for it in cases
        ]
        return Field(heading, cells, styles=styles, figures=True)

    return list(map(column, headings, cases.T.tolist()))


def _decimals(values: Column) -> int:
    """Enough for four digits of the largest number, and two of the smallest."""
    powers = np.floor(np.log10(values[values > 0]))
    return int(np.clip(max(3 - powers.max(), 1 - powers.min()), 0, 6)) if powers.size else 0
