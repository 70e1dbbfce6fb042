"""The reasons to refuse a whole table before any row is answered."""

from collections.abc import Mapping, Sequence

import polars as pl

from hydrorate.calculations.declaration import Calculation
from hydrorate.calculations.evaluation import unknown_name
from hydrorate.calculations.glossary import Label, Quantity
from hydrorate.errors import Refused
from hydrorate.tables.headers import is_unit, resembles
from hydrorate.tables.request import BatchRequest
from hydrorate.tables.sources import Source, Wanted, check_units_are_plain, listed
from hydrorate.tables.table import Block, Table
from hydrorate.tables.texts import as_text


def check_table(
    table: Table,
    sources: Mapping[str, Source],
    wanted: Wanted,
    calculation: Calculation,
    request: BatchRequest,
) -> None:
    numeric = [name for name, item in calculation.inputs.items() if isinstance(item, Quantity)]
    for name in request.constants:
        if name not in numeric:
            raise unknown_name(name, numeric)
        if name in sources:
            raise Refused(
                f"{name} is given both for all rows and in column {sources[name].header!r}; drop "
                f"the one value, or set the column aside with columns={name}:",
                name,
            )
    if len(table.headers) == (table.geometry is not None) and not len(next(table.blocks([]))):
        return
    given = {*sources, *request.constants}
    used = {source.position for source in sources.values()}
    unused = {at: header for at, header in enumerate(table.headers) if at not in used}
    _check_nothing_lacks(calculation, request, given, table.headers, list(unused.values()))
    for name, item in calculation.inputs.items():
        if name not in given and name not in wanted.mapped:
            _check_not_overlooked(table, item, unused)
    if not request.units_stated:
        check_units_are_plain(
            sources.values(), (calculation.inputs[name] for name in request.constants)
        )


def check_no_units_row(block: Block, sources: Mapping[str, Source]) -> None:
    """Units under the header would fail one row, and leave the others read in the wrong units."""
    for name, source in sources.items():
        column = block.cells[source.position]
        if isinstance(source.item, Quantity) and len(column) and not column.dtype.is_numeric():
            text = (as_text(column.head(1)).item() or "").strip()
            if is_unit(text):
                raise Refused(
                    f"row {block.row_numbers[0]} holds units; delete it, and put them in the "
                    f"headers, as in '{source.header.strip()} ({text.strip('()[]')})'",
                    name,
                )


def _check_nothing_lacks(
    calculation: Calculation,
    request: BatchRequest,
    given: set[str],
    headers: Sequence[str],
    unused: Sequence[str],
) -> None:
    lacking = calculation.lacking(given, request.options)
    if lacking:
        name = lacking[0][0]
        item = calculation.inputs[name]
        example = next((header for header in unused if resembles(header, item)), "COLUMN")
        once = f", or give one {name} for all rows" if isinstance(item, Quantity) else ""
        raise Refused(
            f"no column gives {'; nor '.join(need for _, need in lacking)}. The columns found are "
            f"{listed(headers)}; map one with columns={name}:{example}{once}",
            name,
        )


def _check_not_overlooked(table: Table, item: Quantity | Label, unused: Mapping[int, str]) -> None:
    similar = [at for at, header in unused.items() if resembles(header, item)]
    if not similar:
        return
    for at, column in next(table.blocks(similar)).cells.items():
        if isinstance(item, Label) or not _is_words(column):
            raise Refused(
                f"column {unused[at]!r} looks like {item.name}, which changes the answer; use it "
                f"with columns={item.name}:{unused[at]}, or do without with columns={item.name}:",
                item.name,
            )


def _is_words(column: pl.Series) -> bool:
    texts = as_text(column).str.strip_chars()
    return bool((texts != "").any()) and not texts.str.contains(r"^[+-]?[.,]?[0-9]").any()
