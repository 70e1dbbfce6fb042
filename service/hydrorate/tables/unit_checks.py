"""Refusing a table that shows signs of other units than those in which it would be read."""

import re
from collections.abc import Collection, Iterable, Mapping

from hydrorate.calculations.declaration import Input
from hydrorate.calculations.glossary import Quantity
from hydrorate.calculations.units import Units
from hydrorate.errors import Refused
from hydrorate.tables.headers import is_cut_short, is_unit
from hydrorate.tables.sources import Source, listed
from hydrorate.tables.table import Block, Table
from hydrorate.tables.texts import as_text

_UNITS_COLUMN = re.compile(r"units?(_\d+)?", re.IGNORECASE)
_US_TITLE = re.compile(r"\b(cfs|us customary|(us|english|imperial) units)\b", re.IGNORECASE)
_OTHER_NAMES = {"metric": "si", **dict.fromkeys(("english", "imperial", "ft", "feet", "cfs"), "us")}
_ROWS_OF_UNITS = 3


def check_units(
    table: Table, sources: Collection[Source], stated: Units | None, constants: Iterable[Input] = ()
) -> None:
    for row in table.titles:
        for source in sources:
            if source.position < len(row):
                _check_is_no_unit(row[source.position], source, "the row above the header")
    bare = [source for source in sources if source.unit is None and _has_unit(source.item)]
    unsure = [source.header for source in bare] + [it.name for it in constants if _has_unit(it)]
    if not unsure:
        return
    confirmed = _check_units_columns(table, stated or "si")
    if confirmed or stated:
        return
    for source in bare:
        if is_cut_short(source.header) and source.header.strip() == f"{source.item.name}_":
            raise Refused(
                f"column {source.header!r} seems to have lost its unit to a shapefile's "
                "10 characters; state units=si or units=us",
                "units",
            )
    signs = [f"column {it.header!r}" for it in sources if it.unit and it.unit.us]
    signs += ["the title" for row in table.titles if _US_TITLE.search(" ".join(row))]
    for sign in signs:
        raise Refused(
            f"{sign} is in US units, but no unit is given for {listed(unsure)}; "
            "state units=us or units=si",
            "units",
        )


def check_no_units_row(block: Block, sources: Mapping[str, Source]) -> None:
    """Units under the header would fail one row, and leave the others read in the wrong units."""
    for source in sources.values():
        column = block.cells[source.position].head(_ROWS_OF_UNITS)
        if not column.dtype.is_numeric():
            for number, text in zip(block.row_numbers, as_text(column), strict=False):
                _check_is_no_unit(text or "", source, f"row {number}")


def _check_is_no_unit(text: str, source: Source, where: str) -> None:
    if isinstance(source.item, Quantity) and is_unit(text):
        raise Refused(
            f"{where} holds units; delete it, and put them in the headers, as in "
            f"'{source.header.strip()} ({text.strip().strip('()[]')})'",
            source.item.name,
        )


def _check_units_columns(table: Table, units: Units) -> bool:
    """Whether a `units` column, as our own answers have, names this system. Refuses the other."""
    other = "us" if units == "si" else "si"
    places = [at for at, name in enumerate(table.headers) if _UNITS_COLUMN.fullmatch(name.strip())]
    confirmed = False
    for block in table.blocks(places) if places else ():
        for at, column in block.cells.items():
            named = as_text(column).str.strip_chars().str.to_lowercase().replace(_OTHER_NAMES)
            if (named == other).any():
                raise Refused(
                    f"column {table.headers[at]!r} says {other}, but the table would be read as "
                    f"{units}; state units={other}, or rename that column. One table has one "
                    "system, unless its headers give their own units",
                    "units",
                )
            confirmed = confirmed or (named == units).any()
    return confirmed


def _has_unit(item: Input) -> bool:
    return isinstance(item, Quantity) and item.dimension.si != item.dimension.us
